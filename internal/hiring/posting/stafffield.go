package posting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Limits on staff fields. Their values are in an applicant's list row, which must stay small.
const (
	MaxStaffFields   = 20
	MaxStaffText     = 200 // characters
	MaxStaffURL      = 500
	maxRemovedFields = 50
)

// StaffFieldTypes lists the question types that a staff field may have.
var StaffFieldTypes = []QuestionType{Text, Number, Date, Choice, URL}

// StaffField is a question that staff answer about each applicant, such as a test score.
type StaffField struct {
	ID       string       `json:"id,omitempty" doc:"The key of its value. Made up if left out. No question may have it too."`
	Label    string       `json:"label"`
	Type     QuestionType `json:"type" enum:"text,number,date,choice,url" doc:"It cannot be changed."`
	Options  []string     `json:"options,omitempty" doc:"For choice."`
	Audience Audience     `json:"audience,omitempty" enum:"team,recruiters" doc:"Who reads its values. The recruiters by default. Left out, it stays as it is."`
}

// Question returns the field as a question, so that its values are checked and shown as answers are.
func (f StaffField) Question() Question {
	q := Question{ID: f.ID, Label: f.Label, Type: f.Type, Options: f.Options}
	q.MaxLength = map[QuestionType]int{Text: MaxStaffText, URL: MaxStaffURL}[f.Type]
	return q
}

// StaffField finds a staff field by its id. For a removed one it reports false, but still returns the label and type.
func (p *Posting) StaffField(id string) (StaffField, bool) {
	isIt := func(f StaffField) bool { return f.ID == id }
	if i := slices.IndexFunc(p.StaffFields, isIt); i >= 0 {
		return p.StaffFields[i], true
	}
	if i := slices.IndexFunc(p.RemovedFields, isIt); i >= 0 {
		return p.RemovedFields[i], false
	}
	return StaffField{ID: id, Label: id}, false
}

// ForReviewers reports whether reviewers read the field. Blind ones get no text or link, which could name the applicant.
func (f StaffField) ForReviewers(blind bool) bool {
	return f.Audience == Team && (!blind || f.Type != Text && f.Type != URL)
}

// editStaffFields replaces the staff fields. The values of a removed field stay on the applicants.
func (p *Posting) editStaffFields(given []StaffField, problems *usererr.Fields) {
	if len(given) > MaxStaffFields {
		problems.Add("staff_fields", "too_many", "Give at most %s.", MaxStaffFields)
		return
	}
	var fields, removed []StaffField
	seen := map[string]bool{}
	for i, f := range given {
		f.ID = cmp.Or(f.ID, ident.Short())
		at := fmt.Sprintf("staff_fields[%d]", i)
		problems.Check(at+".id", checkID(f.ID, seen))
		f, err := p.normalStaffField(f, fields)
		problems.Check(at, err)
		fields = append(fields, f)
	}
	for _, f := range slices.Concat(p.RemovedFields, p.StaffFields) {
		if !seen[f.ID] {
			removed = append(removed, StaffField{ID: f.ID, Label: f.Label, Type: f.Type, Audience: Recruiters})
		}
	}
	if len(removed) > maxRemovedFields {
		problems.Add("staff_fields", "too_many_removed", "At most %s staff fields can be removed from one posting.", maxRemovedFields)
	}
	p.StaffFields, p.RemovedFields = fields, removed
}

func (p *Posting) normalStaffField(f StaffField, earlier []StaffField) (_ StaffField, err error) {
	var problems usererr.Fields
	was, _ := p.StaffField(f.ID)
	f.Label, err = normal.RequiredLine(f.Label, 100)
	// A label is the header of the field's column in a spreadsheet.
	if err == nil && slices.ContainsFunc(earlier, func(other StaffField) bool { return strings.EqualFold(other.Label, f.Label) }) {
		err = usererr.Invalid("repeated", "“%s” is given twice.", f.Label)
	}
	problems.Check("label", err)
	if !slices.Contains(StaffFieldTypes, f.Type) {
		problems.Add("type", "unknown_value", "Choose one of: %s.", "text, number, date, choice, url")
	} else if cmp.Or(was.Type, f.Type) != f.Type {
		problems.Add("type", "type_fixed", "A staff field keeps its type. Add another field instead.")
	}
	f.Options, err = normalOptions(f.Question())
	problems.Check("options", err)
	problems.Check("", f.Audience.Check())
	f.Audience = cmp.Or(f.Audience, was.Audience, Recruiters)
	return f, problems.Err()
}

// checkFieldIDs refuses an id that names both a question and a staff field, since a list's filter takes either.
func (p *Posting) checkFieldIDs(problems *usererr.Fields) {
	for _, f := range slices.Concat(p.StaffFields, p.RemovedFields) {
		if p.Answered(f.ID).Type != "" {
			problems.Add("staff_fields", "repeated", "“%s” is the id of both a question and a staff field.", f.ID)
		}
	}
}

// revealedFields lists the staff fields that reviewers read after an edit, and did not before.
func (p *Posting) revealedFields(before *Posting) (revealed usererr.Fields) {
	for i, f := range p.StaffFields {
		if was, _ := before.StaffField(f.ID); was.Audience == Recruiters && f.ForReviewers(p.AlwaysBlind()) {
			revealed.Add(fmt.Sprintf("staff_fields[%d].audience", i), "values_revealed",
				"Reviewers will see every value of “%s” at once.", phrase.Excerpt(f.Label))
		}
	}
	return revealed
}
