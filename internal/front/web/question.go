package web

import (
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

var questionTypes = map[posting.QuestionType]string{
	posting.Text: "text", posting.LongText: "textarea", posting.URL: "url", posting.Choice: "radio", posting.Choices: "checkboxes",
	posting.Date: "date", posting.Month: "year-month", posting.Number: "decimal", posting.File: "file", posting.Group: "group",
}

// hiddenPrefix begins the name under which a script sends a field that a condition hides. Such a value is not an answer:
// it only refills its field if the form is shown again.
const hiddenPrefix = "hidden."

// Question is a posting's question in a form, for the template "question".
type Question struct {
	Field
	If         *Condition
	File       FileField
	Entries    []Entry // of a group; never empty
	Spare      Entry   // replaces the button that adds an entry, without scripts
	Blank      Entry   // for a script to copy
	MaxEntries int
}

// Condition is the answer that shows a question.
type Condition struct {
	Name, Label, Equals string
	Spare               bool // it is in a spare entry, which is inside a noscript element already

	// What the form must say in the question's place, should it now be hidden.
	Changed bool
	Sent    string // the answer that came with the form
}

// Questions returns the fields that ask a posting's questions.
func (v *Visit) Questions(questions []posting.Question) []Question {
	return v.questions(questions, "answers.", "", v.storedAnswers().Predates)
}

func (v *Visit) storedAnswers() application.Answers {
	if v.Stored == nil {
		return nil
	}
	return v.Stored.Answers
}

// questions builds fields whose names begin with prefix. group is the id of their group, if any. A question whose answer
// is older than its condition stays visible, or saving would drop the answer.
func (v *Visit) questions(questions []posting.Question, prefix, group string, older func(posting.Question) bool) (all []Question) {
	for _, q := range questions {
		name, decider := prefix+q.ID, posting.Question{}
		if q.ShowIf != nil {
			decider, _ = posting.FindQuestion(questions, q.ShowIf.Question)
		}
		conditional := q.ShowIf != nil && !older(q)
		if group != "" {
			q.ID = posting.PartID(group, q.ID)
		}
		sent := v.inWords(q, name, v.Form[name])
		if q.Type != posting.Group {
			v.restoreHidden(name)
		}
		shown := Question{Field: v.question(q, name, v.changeOf(q, decider))}
		switch shown.Type {
		case "file":
			shown.File = v.file(shown.Field, application.Attachment)
		case "group":
			shown.MaxEntries, shown.Entries = q.Entries(), v.entries(q, shown.Values)
			shown.Blank, shown.Spare = v.entry(q, blankKey, nil, nil), v.entry(q, spareKey, nil, nil)
		}
		if conditional {
			shown.If = &Condition{Name: prefix + decider.ID, Label: decider.Label, Equals: q.ShowIf.Equals}
			shown.If.Spare = strings.HasSuffix(prefix, "["+spareKey+"].")
			if v.Posted() && !strings.HasSuffix(prefix, "["+blankKey+"].") {
				shown.If.Changed, shown.If.Sent = shown.warns(), sent
			}
		}
		all = append(all, shown)
	}
	return all
}

// warns reports whether the question, or a part of it, has a warning.
func (q Question) warns() bool {
	return q.Warning != "" || len(q.Entries) > 0 && slices.ContainsFunc(q.Entries[0].Questions, Question.warns)
}

// restoreHidden puts back what a question held while it was hidden. A file question has three fields.
func (v *Visit) restoreHidden(name string) {
	if len(v.Form[name]) > 0 || len(v.Form[hiddenPrefix+name]) == 0 {
		return
	}
	for _, field := range []string{name, name + "_filename", name + "_at"} {
		if len(v.Form[field]) == 0 {
			v.Form[field] = v.Form[hiddenPrefix+field]
		}
	}
}

// question returns a question's own field, marked with how it has changed.
func (v *Visit) question(q posting.Question, name, change string) Field {
	f := v.Field(name, q.Label)
	f.Type, f.Required, f.Help, f.MinLength, f.MaxLength = questionTypes[q.Type], q.Required, q.Help, q.MinLength, q.MaxLength
	f.Warning = change
	v.setAside(q, &f)

	// An answer that was given to another type of question gets a field that can hold it.
	_, notADate := time.Parse(time.DateOnly, f.Value())
	switch {
	case q.Type == posting.Group, q.Type == posting.File:
		return f
	case len(f.Values) > 1 && f.Problem == "":
		f.Type = "checkboxes"
	case q.HasOptions():
	case strings.Contains(f.Value(), "\n"):
		f.Type = "textarea"
		return f
	case q.Type == posting.Date && f.Value() != "" && notADate != nil:
		f.Type = "text"
		return f
	default:
		return f
	}
	f.offer(q.Options)
	return f
}

// setAside removes from a field the values that its question no longer accepts, and quotes them in a warning. A stored
// answer that is no longer an option stays, so that correcting something else does not lose it.
func (v *Visit) setAside(q posting.Question, f *Field) {
	was, shown := posting.FindQuestion(v.shownQuestions(), q.ID)
	fits := func(value string) bool {
		_, isEntry := application.EntryOf(value)
		switch {
		case value == "":
			return true
		case isEntry != (q.Type == posting.Group), shown && (was.Type == posting.File) != (q.Type == posting.File):
			return false
		case !q.HasOptions(), slices.Contains(q.Options, value):
			return true
		}
		return f.Problem == "" && slices.Contains(v.storedAnswers().WithParts()[q.ID], value)
	}
	unfit := slices.DeleteFunc(slices.Clone(f.Values), fits)
	if len(unfit) == 0 {
		return
	}
	if f.Warning == "" && q.HasOptions() {
		f.Warning = v.Say(phrase.New("The options have changed."))
	}
	f.Warning = strings.TrimSpace(f.Warning + " " + v.Say(phrase.New("Your answer was: %s", v.inWords(was, f.Name, unfit))))
	f.Values = slices.DeleteFunc(slices.Clone(f.Values), func(value string) bool { return slices.Contains(unfit, value) })
}

func (f *Field) offer(options []string) {
	for _, option := range options {
		f.Options = append(f.Options, Option{option, option})
	}
	for _, value := range f.Values {
		if f.Problem == "" && value != "" && !slices.Contains(options, value) {
			f.Options = append(f.Options, Option{value, value})
		}
	}
}
