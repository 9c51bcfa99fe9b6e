package console

import (
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/transfer/importing"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

func importForm(v visit, o opening) error {
	return v.whileOpen("import-form", phrase.New("Import applicants"), o)
}

type importFields struct {
	Upload      string `form:"upload"`
	Encoding    string `form:"encoding"`
	SkipInvalid bool   `form:"skip_invalid"`
	Notify      bool   `form:"notify"`
	Preview     string `form:"confirmed"` // the id of the dry run that was confirmed
}

// startImport only checks the file, unless its preview's button was pressed.
func startImport(v visit, o opening) error {
	form, err := web.Bind[importFields](v.Form)
	if err != nil {
		return err
	}
	request := importing.Request{PostingID: o.ID, Upload: form.Upload, Encoding: form.Encoding, DryRun: form.Preview == "", SkipInvalid: form.SkipInvalid, Notify: form.Notify}
	if request.Upload == "" {
		return v.retry(refusal.At("upload", "required", "This is required."), with(importForm, o))
	}
	id, err := importing.Start(v.ctx, v.actor, request, form.Preview)
	return v.finish(err, with(importForm, o), "/imports/"+id, "")
}

type column struct{ Header, Meaning string }

type importPage struct {
	Import  *importing.Status
	Posting opening
	Columns []column
	Valid   int
}

func showImport(v visit) error {
	im, err := importing.Get(v.ctx, v.actor, v.Path("import"))
	if err != nil {
		return err
	}
	o, err := v.posting(im.PostingID)
	if err != nil {
		return err
	}
	var columns []column
	for _, c := range im.Columns {
		columns = append(columns, column{c.Header, v.meaning(o.Posting, c.Field)})
	}
	v.Form.Set("encoding", im.Encoding)
	if advice, found := encodingAdvice()[im.Error.Code]; found && im.DryRun {
		im.Error = advice
	}
	return v.show("import", phrase.New("Import applicants"), importPage{Import: im, Posting: o, Columns: columns, Valid: im.Total - im.Invalid})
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
