package console

import (
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/front/web"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/importing"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

func importForm(v visit, o opening) error {
	return v.oncePublished("import-form", phrase.New("Import applicants"), o)
}

func updateForm(v visit, o opening) error {
	return v.show("update-form", phrase.New("Update from a file"), postingPart{Posting: o})
}

type importFields struct {
	Mode         string   `form:"mode"`
	Upload       string   `form:"upload"`
	Files        string   `form:"files"`
	Encoding     string   `form:"encoding"`
	DateOrder    string   `form:"date_order"`
	Decimal      string   `form:"decimal"`
	SkipInvalid  bool     `form:"skip_invalid"`
	SkipExisting bool     `form:"skip_existing"`
	AllowClosed  bool     `form:"allow_closed"`
	Notify       bool     `form:"notify"`
	Untold       bool     `form:"untold"`
	Attach       []string `form:"attach"`    // the doubtful pairings that are confirmed
	LeaveOut     []string `form:"leave_out"` // the other pairings that are rejected
	Preview      string   `form:"preview"`   // the id of the dry run whose page it is
	Confirmed    bool     `form:"confirmed"`
}

// startImport only checks the file, unless a preview was confirmed just as it was shown.
func startImport(v visit, o opening) error {
	form, err := web.Bind[importFields](v.Form)
	again, key, said := with(importForm, o), "", flash("")
	if form.Mode == spreadsheet.UpdateMode {
		again = with(updateForm, o)
	}
	if err != nil {
		return err
	} else if form.Upload == "" {
		return v.retry(usererr.At("upload", "required", "This is required."), again)
	}
	request := importing.Request{
		PostingID: o.ID, Upload: form.Upload, Files: form.Files, Encoding: form.Encoding, DryRun: true,
		SkipInvalid: form.SkipInvalid, Notify: form.Notify, Untold: form.Untold, AllowClosed: form.AllowClosed,
		Choices: spreadsheet.Choices{DateOrder: form.DateOrder, Decimal: form.Decimal, SkipExisting: form.SkipExisting || form.Preview == ""},
	}
	request.Mode, request.ReuseColumns, request.Pairings = form.Mode, true, form.pairings()
	if form.Preview != "" {
		shown, err := importing.Get(v.ctx, v.actor, form.Preview)
		if err != nil {
			return err
		}
		again = with(importPreview, shown)
		if request.Columns, err = v.mapping(o, shown); err != nil {
			return v.retry(err, again)
		}
		if form.Confirmed && asShown(request, shown) {
			request.DryRun, key = false, shown.ID // so that a second click is harmless
		} else if form.Confirmed {
			said = previewChanged
		}
	}
	id, err := importing.Start(v.ctx, v.actor, request, key)
	return v.finish(err, again, "/imports/"+id, said)
}

func (f importFields) pairings() map[string]bool {
	decided := map[string]bool{}
	for _, id := range f.Attach {
		decided[id] = true
	}
	for _, id := range f.LeaveOut {
		decided[id] = false
	}
	return decided
}

func asShown(r importing.Request, shown *importing.Status) bool {
	for _, p := range shown.Findings.Pairings {
		if chosen, isDecided := r.Pairings[p.ID]; p.Chosen != (chosen || !isDecided && !p.Doubtful) {
			return false
		}
	}
	return r.Encoding == shown.Encoding && r.DateOrder == shown.DateOrder && r.Decimal == shown.Decimal &&
		(r.SkipExisting == shown.SkipExisting || shown.Existing == 0) &&
		!slices.ContainsFunc(shown.Findings.Columns, func(c spreadsheet.SeenColumn) bool { return r.Columns[c.Letter] != c.Field })
}

type importPage struct {
	Import    *importing.Status
	Posting   opening
	Columns   []column
	Pairings  []spreadsheet.Pairing // those that need a person first
	Unmatched []spreadsheet.Unmatched
	Dates     bool // ask for the order of day and month
	Numbers   bool // ask for the decimal mark
	ticked    map[string]bool
}

// Reads says which fields have a column.
func (p importPage) Reads() map[string]bool {
	fields := map[string]bool{}
	for _, c := range p.Import.Report.Columns {
		fields[c.Field] = true
	}
	fields["note"] = slices.ContainsFunc(p.Import.Preview, func(row spreadsheet.Row) bool { return len(row.Notes) > 0 })
	return fields
}

// Unconfirmed counts the files that are left out until someone confirms them.
func (p importPage) Unconfirmed() (n int) {
	for _, pair := range p.Pairings {
		if pair.Doubtful && !pair.Chosen {
			n++
		}
	}
	return n
}

// Changed words one value of an update.
func (p importPage) Changed(field, value string) string {
	if field == spreadsheet.OfStage {
		return p.Posting.StageName(value)
	}
	return strings.ReplaceAll(value, "\n", ", ")
}

func (p importPage) Ticked(id string) bool { return p.ticked[id] }

func showImport(v visit) error {
	im, err := importing.Get(v.ctx, v.actor, v.Path("import"))
	if err != nil {
		return err
	}
	v.Form = url.Values{"encoding": {im.Encoding}, "date_order": {im.DateOrder}, "decimal": {im.Decimal}, "allow_closed": {"yes"}}
	boxes := map[string]bool{"skip_existing": im.SkipExisting, "notify": im.Notify, "untold": im.Untold, "skip_invalid": im.SkipInvalid}
	for name, ticked := range boxes {
		if ticked {
			v.Form.Set(name, "yes")
		}
	}
	for _, c := range im.Findings.Columns {
		v.Form.Set(columnField(c), c.Field)
	}
	for _, p := range im.Findings.Pairings {
		if p.Doubtful && p.Chosen {
			v.Form.Add("attach", p.ID)
		} else if !p.Doubtful && !p.Chosen {
			v.Form.Add("leave_out", p.ID)
		}
	}
	return importPreview(v, im)
}

func importPreview(v visit, im *importing.Status) error {
	o, err := v.posting(im.PostingID)
	if err != nil {
		return err
	}
	advice, found := importAdvice()[im.Error.Code]
	if found && im.DryRun && (len(im.Findings.Columns) > 0 || im.Error.Code != roster.NoHeader) {
		im.Error = advice
	}
	dates := im.DateOrder != ""
	for i, p := range im.Problems {
		if p.Message.Code == roster.AmbiguousDate && im.DryRun {
			dates, im.Problems[i].Message = true, dateAdvice(p.Message)
		}
	}
	page := importPage{Import: im, Posting: o, Columns: v.columns(o, im), Dates: dates, ticked: map[string]bool{}}
	page.Numbers = im.Decimal != "" ||
		slices.ContainsFunc(im.Problems, func(p roster.Problem) bool { return p.Message.Code == roster.AmbiguousNumber })
	for _, id := range slices.Concat(v.Form["attach"], v.Form["leave_out"]) {
		page.ticked[id] = true
	}
	page.Pairings, im.Findings.Unmatched = sortFiles(im.Findings)
	page.Unmatched = im.Findings.Unmatched[:min(len(im.Findings.Unmatched), 1000)]
	if im.Updates() {
		return v.show("update", phrase.New("Update from a file"), page)
	}
	return v.show("import", phrase.New("Import applicants"), page)
}

// sortFiles puts first the pairings that need a person, and lists no file in both places.
func sortFiles(f spreadsheet.Findings) ([]spreadsheet.Pairing, []spreadsheet.Unmatched) {
	var first, rest []spreadsheet.Pairing
	paired := map[string]bool{}
	for _, p := range f.Pairings {
		paired[p.File] = true
		if p.Doubtful || p.Contested {
			first = append(first, p)
		} else {
			rest = append(rest, p)
		}
	}
	return append(first, rest...), slices.DeleteFunc(f.Unmatched, func(u spreadsheet.Unmatched) bool { return paired[u.File] })
}

func dateAdvice(problem phrase.Phrase) phrase.Phrase {
	if len(problem.Args) == 0 {
		return phrase.New("The order of day and month is ambiguous. Choose it under “Order of dates”.")
	}
	return phrase.New("The order of day and month is ambiguous. Choose it under “Order of dates”; row %s suggests %s.", problem.Args[0], problem.Args[1])
}

// importAdvice rewords the spreadsheet reader's errors to name the page's fields, not the API's options.
func importAdvice() map[string]phrase.Phrase {
	mapThem := phrase.New("Say below which column holds the name, and which the email or the phone. Then read it again.")
	return map[string]phrase.Phrase{
		roster.NoHeader: mapThem, roster.NoNameColumn: mapThem, roster.NoContactColumn: mapThem,
		roster.NoMatchColumn:  phrase.New("Say below which column holds the application number, the email or the phone. Then read it again."),
		roster.NoUpdateColumn: phrase.New("Say below what each column updates, and read it again. A test score needs a staff field first."),
		roster.RepeatedColumn: phrase.New("Two columns have the same header. Check below which is taken, and read it again."),
		sheet.NotUTF8:         phrase.New("The file is not UTF-8. Under “Encoding” below, choose “Korean (CP949, EUC-KR)” if Korean Excel saved it, and read it again. Or save it as .xlsx."),
		sheet.IsUTF8:          phrase.New("The file is UTF-8. Under “Encoding” below, choose “UTF-8”, and read it again."),
		sheet.NULBytes:        phrase.New("The file may be UTF-16. Under “Encoding” below, choose “UTF-16”, and read it again. Or save it as .xlsx."),
		sheet.WrongEncoding:   phrase.New("The file is not in the chosen encoding. Under “Encoding” below, choose another, and read it again. Or save it as .xlsx."),
	}
}
