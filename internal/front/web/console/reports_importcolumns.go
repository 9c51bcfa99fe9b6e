package console

import (
	"cmp"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/importing"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

// newQuestion adds a question to the posting, with the column as its answers. The API has no such choice.
const newQuestion = "new"

// column is one of an import's file, with the field that says what it holds.
type column struct {
	spreadsheet.SeenColumn
	Choice web.Field
}

func columnField(c spreadsheet.SeenColumn) string { return "columns." + c.Letter }

func (v visit) updateOptions(o opening) (options []web.Option) {
	offer := func(field string, label phrase.Phrase) {
		options = append(options, web.Option{Value: field, Label: v.Say(label)})
	}
	offer("ignore", phrase.New("Leave it out"))
	offer("number", phrase.New("Match by application number"))
	offer("email", phrase.New("Match by email"))
	offer("phone", phrase.New("Match by phone"))
	for _, f := range o.StaffFields {
		offer(roster.ValueOf+f.ID, phrase.New("Staff field: %s", f.Label))
	}
	offer("stage", phrase.New("Stage"))
	offer("tags", phrase.New("Tags"))
	offer("note", phrase.New("A note"))
	offer("revision", phrase.New("The export's revision"))
	return options
}

func (v visit) importOptions(o opening, im *importing.Status) (options []web.Option) {
	offer := func(field string, label phrase.Phrase) {
		options = append(options, web.Option{Value: field, Label: v.Say(label)})
	}
	offer("ignore", phrase.New("Leave it out"))
	offer("name", phrase.New("Name"))
	offer("first_name", phrase.New("First name"))
	offer("last_name", phrase.New("Last name"))
	offer("email", phrase.New("Email"))
	offer("phone", phrase.New("Phone"))
	offer("applied_at", phrase.New("Applied on"))
	offer("stage", phrase.New("Stage"))
	offer("decided_at", phrase.New("Decided on"))
	offer("tags", phrase.New("Tags"))
	offer("note", phrase.New("A note"))
	offer("channel", phrase.New("Channel"))
	if im.FilesID != "" {
		offer("resume", phrase.New("The résumé's file name"))
	}
	for _, q := range o.Questions {
		if q.Type != posting.File || im.FilesID != "" {
			offer(roster.AnswerTo+q.ID, phrase.New("Answer to: %s", phrase.Excerpt(q.Label)))
		}
	}
	offer(newQuestion, phrase.New("Add it as a new question"))
	return options
}

func (v visit) columns(o opening, im *importing.Status) (all []column) {
	options := v.importOptions(o, im)
	if im.Updates() {
		options = v.updateOptions(o)
	}
	for _, c := range im.Findings.Columns {
		choice := v.Field(columnField(c), c.Letter+" · "+c.Header)
		choice.Type, choice.Options = "select", options
		if i := slices.IndexFunc(options, func(o web.Option) bool { return o.Value == c.Suggested }); i >= 0 && im.DryRun {
			choice.Warning = v.Say(phrase.New("It looks like “%s”, which is read only if you choose that.", options[i].Label))
		}
		all = append(all, column{c, choice})
	}
	return all
}

// mapping reads what a preview's form says of each column, and adds the questions that it asks for.
func (v visit) mapping(o opening, shown *importing.Status) (map[string]string, error) {
	mapped, questions := map[string]string{}, slices.Clone(o.Questions)
	if v.Form.Get("encoding") != shown.Encoding && shown.Total == 0 {
		return mapped, nil // its columns were garbled
	}
	for _, c := range shown.Findings.Columns {
		mapped[c.Letter] = cmp.Or(v.Form.Get(columnField(c)), c.Field)
		if mapped[c.Letter] != newQuestion {
			continue
		}
		// Nobody has judged what its answers give away, so a blind posting hides them.
		q := posting.Question{
			ID: ident.Hash(shown.UploadID, c.Letter)[:12], Label: cmp.Or(c.Header, c.Letter), Type: posting.LongText, Identifying: new(true),
		}
		if _, added := o.Question(q.ID); !added {
			questions = append(questions, q)
		}
		mapped[c.Letter] = roster.AnswerTo + q.ID
	}
	if len(questions) == len(o.Questions) {
		return mapped, nil
	}
	_, err := posting.Update(v.ctx, v.actor, o.ID, posting.Edit{Version: o.Version(), Questions: &questions})
	return mapped, err
}
