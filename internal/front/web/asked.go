package web

import (
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// A form says which questions it showed, so that a change to them is noticed when it is sent.
const (
	// shownField holds each question as "<id>:<type>:<label>", and one empty value so that it is there even without questions.
	shownField = "asked"
	// conditionField holds each condition as "<id>:<id of the question that it names>:<answer>".
	conditionField = "asked_if"
)

// Asked returns the questions that a form names in those fields.
func (*Visit) Asked(questions []posting.Question) []posting.Question {
	return posting.WithParts(questions)
}

// shownQuestions returns the questions as the form showed them, with their parts. It is nil for a form that does not say.
func (v *Visit) shownQuestions() []posting.Question {
	if v.shown != nil || !v.Form.Has(shownField) {
		return v.shown
	}
	conditions := map[string]*posting.Condition{}
	for _, value := range v.Form[conditionField] {
		if parts := strings.SplitN(value, ":", 3); len(parts) == 3 {
			conditions[parts[0]] = &posting.Condition{Question: parts[1], Equals: parts[2]}
		}
	}
	v.shown = []posting.Question{}
	for _, value := range v.Form[shownField] {
		if parts := strings.SplitN(value, ":", 3); len(parts) == 3 && len(v.shown) < posting.MaxQuestions*(1+posting.MaxParts) {
			q := posting.Question{ID: parts[0], Type: posting.QuestionType(parts[1]), Label: parts[2], ShowIf: conditions[parts[0]]}
			v.shown = append(v.shown, q)
		}
	}
	return v.shown
}

// Dropped returns the form's answers to questions that it showed and that are missing from questions.
func (v *Visit) Dropped(questions []posting.Question) (dropped []Field) {
	answers, questions := v.answers(v.shownQuestions()).WithParts(), posting.WithParts(questions)
	for _, was := range v.shownQuestions() {
		group, _, isPart := strings.Cut(was.ID, ".")
		_, groupAsked := posting.FindQuestion(questions, group)
		if _, asked := posting.FindQuestion(questions, was.ID); asked || len(answers[was.ID]) == 0 || isPart && !groupAsked {
			continue
		}
		dropped = append(dropped, Field{Label: was.Label, Values: []string{v.inWords(was, "answers."+was.ID, answers[was.ID])}})
	}
	return dropped
}

// Entered returns all the answers in the form, under the labels that it showed.
func (v *Visit) Entered() []Field { return v.Dropped(nil) }

// inWords returns an answer as text for the person who gave it. For a file, that is its name.
func (v *Visit) inWords(q posting.Question, name string, values []string) string {
	if q.Type == posting.File {
		return v.Form.Get(name + "_filename")
	}
	return application.Words(slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }))
}

// changeOf says how a question has changed since the form showed it, if at all. decider is the question that its
// condition depends on.
func (v *Visit) changeOf(q, decider posting.Question) string {
	was, shown := posting.FindQuestion(v.shownQuestions(), q.ID)
	if !shown && v.shownQuestions() != nil {
		return v.Say(phrase.New("This question is new."))
	} else if !shown {
		return ""
	}
	var changes []string
	if was.Label != q.Label {
		changes = append(changes, v.Say(phrase.New("This question has changed. It was “%s”.", was.Label)))
	} else if was.Type != q.Type {
		changes = append(changes, v.Say(phrase.New("This question now takes another kind of answer.")))
	}
	switch {
	case was.ShowIf.Same(q.ShowIf):
	case q.ShowIf == nil:
		changes = append(changes, v.Say(phrase.New("This question is now asked whatever your other answers are.")))
	default:
		now := phrase.New("This question is now asked only if you answer “%s” to “%s”.", q.ShowIf.Equals, decider.Label)
		changes = append(changes, v.Say(now))
	}
	return strings.Join(changes, " ")
}
