package posting

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// QuestionType says what kind of answer a question takes.
type QuestionType string

// The types of question.
const (
	Text     QuestionType = "text"
	LongText QuestionType = "long_text"
	Choice   QuestionType = "choice"
	Choices  QuestionType = "choices"
	URL      QuestionType = "url"
)

// QuestionTypes lists every type of question.
var QuestionTypes = []QuestionType{Text, LongText, Choice, Choices, URL}

// Limits on a posting's questions.
const (
	MaxQuestions = 50
	MaxOptions   = 100
	maxOption    = 200 // characters
)

// Question is something that a posting asks beyond name, email and phone.
type Question struct {
	ID       string       `json:"id,omitempty" doc:"The key of its answer. Made up if left out."`
	Label    string       `json:"label"`
	Type     QuestionType `json:"type" enum:"text,long_text,choice,choices,url"`
	Required bool         `json:"required" required:"false"`
	Options  []string     `json:"options,omitempty" doc:"For choice and choices."`
	// Identifying is a pointer, so that a program that does not know of it reveals nothing by an edit.
	Identifying *bool `json:"identifying,omitempty" doc:"A blind posting hides its answer from reviewers. Left out, it stays as it is."`
}

// HasOptions reports whether the answer is picked from a list.
func (q Question) HasOptions() bool { return q.Type == Choice || q.Type == Choices }

// Identifies reports whether a blind posting hides the question's answers.
func (q Question) Identifies() bool { return q.Identifying != nil && *q.Identifying }

// Identifies is the same by id. An answer to a question that is not known is hidden too.
func (p *Posting) Identifies(questionID string) bool {
	q, known := FindQuestion(p.Questions, questionID)
	if !known {
		q, known = FindQuestion(p.Removed, questionID)
	}
	return !known || q.Identifies()
}

// FindQuestion finds a question by its id.
func FindQuestion(questions []Question, id string) (Question, bool) {
	i := slices.IndexFunc(questions, func(q Question) bool { return q.ID == id })
	if i < 0 {
		return Question{}, false
	}
	return questions[i], true
}

// Answered returns the question that an answer was given to, asked or removed. One that an
// earlier release removed has only its id for a label.
func (p *Posting) Answered(id string) Question {
	if q, known := FindQuestion(slices.Concat(p.Questions, p.Removed), id); known {
		return q
	}
	return Question{ID: id, Label: id}
}

// removedBy returns the questions that the posting has asked, and that are not among these.
func (p *Posting) removedBy(questions []Question) (removed []Question) {
	for _, q := range slices.Concat(p.Removed, p.Questions) {
		if _, asked := FindQuestion(questions, q.ID); !asked {
			removed = append(removed, Question{ID: q.ID, Label: q.Label, Type: q.Type, Identifying: q.Identifying})
		}
	}
	return removed
}

// Asks reports whether a form that showed these questions is still right: the posting has
// none that is new or reworded, and none that was answered has gone.
func (p *Posting) Asks(shown []Question, answers map[string][]string) bool {
	changed := slices.ContainsFunc(p.Questions, func(q Question) bool {
		was, _ := FindQuestion(shown, q.ID)
		return was.Label != q.Label || was.Type != q.Type
	})
	return !changed && !slices.ContainsFunc(shown, func(q Question) bool {
		_, asked := p.Question(q.ID)
		return !asked && len(answers[q.ID]) > 0
	})
}

// ErrQuestionsChanged refuses a form that shows questions as they no longer are.
var ErrQuestionsChanged = refusal.Conflict("questions_changed", "The questions changed while this form was open, so it has not been sent. Check what is marked, and send it again.")

func (p *Posting) normalQuestions(questions []Question, problems *refusal.Fields) []Question {
	if len(questions) > MaxQuestions {
		problems.Add("questions", "too_many", "Give at most %s.", MaxQuestions)
		return nil
	}
	questions = append([]Question(nil), questions...)
	seen := map[string]bool{}
	for i := range questions {
		at, q := fmt.Sprintf("questions[%d]", i), &questions[i]
		if q.ID == "" {
			q.ID = ident.Short()
		}
		problems.Check(at+".id", checkID(q.ID, seen))
		var err error
		q.Label, err = normal.RequiredLine(q.Label, 300)
		problems.Check(at+".label", err)
		if !slices.Contains(QuestionTypes, q.Type) {
			problems.Add(at+".type", "unknown_value", "Choose one of: %s.", "text, long_text, choice, choices, url")
		}
		q.Options, err = normalOptions(*q)
		problems.Check(at+".options", err)
		if q.Identifying == nil {
			q.Identifying = p.Answered(q.ID).Identifying
		} else if !q.Identifies() {
			q.Identifying = nil
		}
	}
	return questions
}

func normalOptions(q Question) ([]string, error) {
	switch {
	case !q.HasOptions() && len(q.Options) > 0:
		return nil, refusal.Invalid("options_not_allowed", "Only a choice question has options.")
	case q.HasOptions() && len(q.Options) == 0:
		return nil, refusal.Invalid("too_few", "Give at least one.")
	case len(q.Options) > MaxOptions:
		return nil, refusal.Invalid("too_many", "Give at most %s.", MaxOptions)
	}
	var options []string
	for _, given := range q.Options {
		option, err := normal.RequiredLine(given, maxOption)
		switch {
		case err != nil && utf8.RuneCountInString(given) > maxOption:
			return nil, refusal.Invalid("too_long", "“%s” is longer than %s characters.", phrase.Excerpt(given), maxOption)
		case err != nil:
			return nil, err
		case slices.Contains(options, option):
			return nil, refusal.Invalid("repeated", "“%s” is given twice.", option)
		}
		options = append(options, option)
	}
	return options, nil
}

// checkID checks the id of a question or stage, and adds it to those seen.
func checkID(id string, seen map[string]bool) error {
	switch {
	case !ident.Choosable(id):
		return refusal.Invalid("bad_id", "Use up to 64 letters, digits, hyphens and underscores.")
	case seen[id]:
		return refusal.Invalid("repeated", "“%s” is given twice.", id)
	}
	seen[id] = true
	return nil
}
