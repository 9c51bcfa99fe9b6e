package console

import (
	"strings"

	"jiwon/internal/desk"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/roster"
)

func importForm(v visit, o opening) error {
	return v.whileOpen("import-form", phrase.New("Import applicants"), o)
}

// startImport only checks the file, unless its preview's button was pressed.
func startImport(v visit, o opening) error {
	request := desk.ImportRequest{
		PostingID: o.ID, Upload: v.Form.Get("upload"), Encoding: v.Form.Get("encoding"),
		DryRun: !v.Checked("confirmed"), SkipInvalid: v.Checked("skip_invalid"), Notify: v.Checked("notify"),
	}
	if request.Upload == "" {
		return v.retry(refusal.At("upload", "required", "This is required."), with(importForm, o))
	}
	id, err := v.staff.StartImport(v.ctx, request, v.Form.Get("confirmed"))
	return v.finish(err, with(importForm, o), "/imports/"+id, "")
}

type column struct{ Header, Meaning string }

func showImport(v visit) error {
	im, err := v.staff.Import(v.ctx, v.Path("import"))
	if err != nil {
		return err
	}
	o, err := v.posting(im.PostingID)
	if err != nil {
		return err
	}
	var columns []column
	for _, c := range im.Columns {
		columns = append(columns, column{c.Header, v.meaning(o.Posting.Posting, c.Field)})
	}
	v.Form.Set("encoding", im.Encoding)
	if advice, found := encodingAdvice()[im.Error.Code]; found && im.DryRun {
		im.Error = advice
	}
	return v.show("import", phrase.New("Import applicants"), data{"Import": im, "Posting": o, "Columns": columns, "Valid": im.Total - im.Invalid})
}

// encodingAdvice words the reader's refusals for the page, which has a field where it has an option.
func encodingAdvice() map[string]phrase.Phrase {
	return map[string]phrase.Phrase{
		sheet.NotUTF8:       phrase.New("The file is not UTF-8. Under “Encoding” below, choose “Korean (CP949, EUC-KR)” if Korean Excel saved it, and read it again. Or save it as .xlsx."),
		sheet.IsUTF8:        phrase.New("The file is UTF-8. Under “Encoding” below, choose “UTF-8”, and read it again."),
		sheet.NULBytes:      phrase.New("The file may be UTF-16. Under “Encoding” below, choose “UTF-16”, and read it again. Or save it as .xlsx."),
		sheet.WrongEncoding: phrase.New("The file is not in the chosen encoding. Under “Encoding” below, choose another, and read it again. Or save it as .xlsx."),
	}
}

func (v visit) meaning(p *posting.Posting, field string) string {
	if id, isAnswer := strings.CutPrefix(field, "answers."); isAnswer {
		q, _ := p.Question(id)
		return q.Label
	}
	return v.Say(map[string]phrase.Phrase{
		"name": phrase.New("Name"), "first_name": phrase.New("First name"), "last_name": phrase.New("Last name"),
		"email": phrase.New("Email"), "phone": phrase.New("Phone"), "applied_at": phrase.New("Applied on"),
	}[field])
}

func startExport(v visit, o opening) error {
	format := v.Form.Get("format") // each of the form's buttons makes an export of its own
	id, err := v.staff.StartExport(v.ctx, o.ID, roster.Format(format), v.Key()+format)
	return v.finish(err, with(showPosting, o), "/exports/"+id, "")
}

func showExport(v visit) error {
	export, err := v.staff.Export(v.ctx, v.Path("export"))
	if err != nil {
		return err
	}
	o, err := v.posting(export.PostingID)
	if err != nil {
		return err
	}
	return v.show("export", phrase.New("Export applicants"), data{"Export": export, "Posting": o})
}

func downloadExport(v visit) error {
	export, err := v.staff.Export(v.ctx, v.Path("export"))
	if err != nil {
		return err
	}
	link, err := v.staff.ExportLink(v.ctx, export)
	switch {
	case err != nil:
		return err
	case link == "":
		return refusal.NotFound("file_not_found", "There is no such file.")
	}
	return v.Leave(link)
}
