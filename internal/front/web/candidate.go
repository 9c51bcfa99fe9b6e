package web

import (
	"slices"
	"strings"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

var questionTypes = map[posting.QuestionType]string{
	posting.Text: "text", posting.LongText: "textarea", posting.URL: "url", posting.Choice: "radio", posting.Choices: "checkboxes",
}

// Question returns the field that asks a posting's question. An answer that is no longer among
// the options is offered too, so that correcting something else does not lose it.
func (v *Visit) Question(q posting.Question) Field {
	f := v.Field("answers."+q.ID, q.Label)
	f.Type, f.Required = questionTypes[q.Type], q.Required
	switch was, shown := posting.FindQuestion(v.shownQuestions(), q.ID); {
	case !shown && v.Form.Has(shownField):
		f.Warning = v.Say(phrase.New("This question is new."))
	case shown && was.Label != q.Label:
		f.Warning = v.Say(phrase.New("This question has changed. It was “%s”.", was.Label))
	case shown && was.Type != q.Type:
		f.Warning = v.Say(phrase.New("This question now takes another kind of answer."))
	}
	if f.Warning != "" && f.Value() != "" && q.HasOptions() {
		f.Warning += " " + v.Say(phrase.New("Your answer was: %s", strings.Join(f.Values, ", ")))
		f.Values = slices.DeleteFunc(slices.Clone(f.Values), func(value string) bool { return !slices.Contains(q.Options, value) })
	}
	// An answer that was given to another type of question gets a field that can hold it.
	if len(f.Values) > 1 && f.Problem == "" {
		f.Type = "checkboxes"
	} else if !q.HasOptions() {
		if strings.Contains(f.Value(), "\n") {
			f.Type = "textarea"
		}
		return f
	}
	for _, option := range q.Options {
		f.Options = append(f.Options, Option{option, option})
	}
	for _, value := range f.Values {
		if f.Problem == "" && value != "" && !slices.Contains(q.Options, value) {
			f.Options = append(f.Options, Option{value, value})
		}
	}
	return f
}

// shownField holds each question as the form showed it, as "<id>:<type>:<label>", and one empty
// value so that it is there even without questions.
const shownField = "asked"

// shownQuestions is nil for a form that does not say.
func (v *Visit) shownQuestions() (shown []posting.Question) {
	if v.Form.Has(shownField) {
		shown = []posting.Question{}
	}
	for _, value := range v.Form[shownField] {
		if parts := strings.SplitN(value, ":", 3); len(parts) == 3 && len(shown) < posting.MaxQuestions {
			shown = append(shown, posting.Question{ID: parts[0], Type: posting.QuestionType(parts[1]), Label: parts[2]})
		}
	}
	return shown
}

// Dropped returns the answers in the form to questions that are no longer among these.
func (v *Visit) Dropped(questions []posting.Question) (dropped []Field) {
	for _, was := range v.shownQuestions() {
		if _, asked := posting.FindQuestion(questions, was.ID); !asked && len(v.answer(was)) > 0 {
			dropped = append(dropped, Field{Label: was.Label, Values: v.answer(was)})
		}
	}
	return dropped
}

func (v *Visit) answer(q posting.Question) []string {
	return slices.DeleteFunc(slices.Clone(v.Form["answers."+q.ID]), func(value string) bool { return value == "" })
}

// Candidate reads the fields that describe a person, with the answers to the questions that the
// form showed.
func (v *Visit) Candidate(p *posting.Posting) intake.Candidate {
	c := intake.Candidate{
		Details: applicant.Details{Name: v.Form.Get("name"), Email: v.Form.Get("email"), Phone: v.Form.Get("phone"), Answers: applicant.Answers{}},
		Photo:   v.Form.Get("photo"), Resume: v.Form.Get("resume"), Shown: v.shownQuestions(),
	}
	questions := c.Shown
	if questions == nil {
		questions = p.Questions
	}
	for _, q := range questions {
		c.Answers[q.ID] = v.answer(q)
	}
	return c
}
