package posting

import (
	"cmp"
	"slices"

	"jiwon/internal/platform/usererr"
)

// QuestionType says what kind of answer a question takes.
type QuestionType string

const (
	Text     QuestionType = "text"
	LongText QuestionType = "long_text"
	Choice   QuestionType = "choice"
	Choices  QuestionType = "choices"
	URL      QuestionType = "url"
	Date     QuestionType = "date"
	Month    QuestionType = "month"
	Number   QuestionType = "number"
	File     QuestionType = "file"
	Group    QuestionType = "group"
)

var QuestionTypes = []QuestionType{Text, LongText, Choice, Choices, URL, Date, Month, Number, File, Group}

// PartTypes lists the question types that a group may hold.
var PartTypes = QuestionTypes[:8]

// Limits on a posting's questions.
const (
	MaxQuestions = 50
	MaxOptions   = 100
	MaxLength    = 10_000 // characters of an answer
	MaxParts     = 10     // questions in a group
	MaxEntries   = 20     // of a group's answer
	MaxFiles     = 10     // questions that ask for a file
	maxOption    = 200    // characters
)

// Question is something that a posting asks beyond name, email and phone.
type Question struct {
	ID       string       `json:"id,omitempty" doc:"The key of its answer. Made up if left out."`
	Label    string       `json:"label"`
	Type     QuestionType `json:"type" enum:"text,long_text,choice,choices,url,date,month,number,file,group"`
	Required bool         `json:"required" required:"false"`
	Options  []string     `json:"options,omitempty" doc:"For choice and choices."`
	// Identifying is a pointer, so that a program that does not know of it reveals nothing by an edit.
	Identifying *bool    `json:"identifying,omitempty" doc:"A blind posting hides its answer from reviewers. If that was never said, it holds for all but a long text. Left out, it stays as it is. It always holds for a file, and for a question that is shown after an identifying one."`
	Audience    Audience `json:"audience,omitempty" enum:"team,recruiters" doc:"Who reads its answers. The team by default. Left out, it stays as it is."`
	Sensitive   *bool    `json:"sensitive,omitempty" doc:"An answer needs a consent of its own, is for recruiters only, and is not kept for the talent pool. Left out, it stays as it is."`

	Help       string     `json:"help,omitempty"`
	MinLength  int        `json:"min_length,omitempty" doc:"For text, long_text and url, in characters. A line break counts as one."`
	MaxLength  int        `json:"max_length,omitempty"`
	ShowIf     *Condition `json:"show_if,omitempty"`
	Questions  []Question `json:"questions,omitempty" doc:"For group: what each entry asks. No file or group."`
	MaxEntries int        `json:"max_entries,omitempty" doc:"For group. 20 at most, and by default."`
}

// Condition shows a question only after a certain answer. A hidden question is neither required nor stored.
type Condition struct {
	Question string `json:"question" doc:"The id of an earlier text, choice or choices question in the same list."`
	Equals   string `json:"equals"`
}

// Same reports whether two conditions are alike. Either may be nil.
func (c *Condition) Same(other *Condition) bool {
	return c == other || c != nil && other != nil && *c == *other
}

// ShownAfter reports whether the question is asked of someone who has given these answers.
func (q Question) ShownAfter(answers map[string][]string) bool {
	return q.ShowIf == nil || slices.Contains(answers[q.ShowIf.Question], q.ShowIf.Equals)
}

// HasLength reports whether the answer is typed freely, and so may have a least and a greatest length.
func (q Question) HasLength() bool { return q.Type == Text || q.Type == LongText || q.Type == URL }

// Comparable reports whether a list can filter and sort by the answer.
func (q Question) Comparable() bool {
	return q.HasOptions() || q.Type == Number || q.Type == Date || q.Type == Month
}

// Decides reports whether another question may depend on the answer.
func (q Question) Decides() bool { return q.Type == Text || q.HasOptions() }

// Entries is how many entries a group takes.
func (q Question) Entries() int { return cmp.Or(q.MaxEntries, MaxEntries) }

// PartID names a question of a group among all of a posting's.
func PartID(groupID, id string) string { return groupID + "." + id }

// WithParts returns the questions, each group followed by its own under their [PartID].
func WithParts(questions []Question) (all []Question) {
	for _, q := range questions {
		all = append(all, q)
		for _, part := range q.Questions {
			part.ID = PartID(q.ID, part.ID)
			all = append(all, part)
		}
	}
	return all
}

// HasOptions reports whether the answer is picked from a list.
func (q Question) HasOptions() bool { return q.Type == Choice || q.Type == Choices }

// FindQuestion finds a question by its id.
func FindQuestion(questions []Question, id string) (Question, bool) {
	i := slices.IndexFunc(questions, func(q Question) bool { return q.ID == id })
	if i < 0 {
		return Question{}, false
	}
	return questions[i], true
}

// Answered returns the question that an answer was given to, asked or removed. One that is not
// known has only its id for a label. It also takes a [PartID].
func (p *Posting) Answered(id string) Question {
	if q, known := FindQuestion(slices.Concat(WithParts(p.Questions), p.Removed), id); known {
		return q
	}
	return Question{ID: id, Label: id}
}

// removedBy returns the questions that the posting has asked, and that are not among these.
func (p *Posting) removedBy(questions []Question) (removed []Question) {
	questions = WithParts(questions)
	for _, q := range slices.Concat(p.Removed, WithParts(p.Questions)) {
		if _, asked := FindQuestion(questions, q.ID); !asked {
			removed = append(removed, Question{
				ID: q.ID, Label: q.Label, Type: q.Type, Identifying: q.Identifying, Audience: q.Audience, Sensitive: q.Sensitive,
			})
		}
	}
	return removed
}

// Asks reports whether a form that showed these questions is still valid: no question is new, reworded or under another
// condition, and no answered question was removed. shown and answers must include the groups' parts.
func (p *Posting) Asks(shown []Question, answers map[string][]string) bool {
	all := WithParts(p.Questions)
	changed := slices.ContainsFunc(all, func(q Question) bool {
		was, _ := FindQuestion(shown, q.ID)
		return was.Label != q.Label || was.Type != q.Type || !was.ShowIf.Same(q.ShowIf)
	})
	return !changed && !slices.ContainsFunc(shown, func(q Question) bool {
		_, asked := FindQuestion(all, q.ID)
		return !asked && len(answers[q.ID]) > 0
	})
}

// ErrQuestionsChanged refuses a form that shows questions as they no longer are.
var ErrQuestionsChanged = usererr.Conflict("questions_changed", "The questions changed while this form was open, so it has not been sent. Check what is marked, and send it again.")
