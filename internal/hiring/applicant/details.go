package applicant

import (
	"maps"
	"slices"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
)

// Limits on what one applicant may give.
const (
	MaxName        = 100
	MaxAnswer      = 10_000
	MaxAnswerBytes = 300_000
)

// notAName is a dash for "none", or a number that is in the wrong field.
var notAName = lazily(`^[^\pL\pN]+$|^\+?[0-9 ()./-]{7,}$`)

// Details is what a person says about themselves.
type Details struct {
	Name    string  `json:"name,omitempty"`
	Email   string  `json:"email,omitempty"`
	Phone   string  `json:"phone,omitempty"`
	Answers Answers `json:"answers,omitempty"`
}

// Answers maps a question's id to its answer. Only a "choices" question has more
// than one value.
type Answers map[string][]string

// Normal returns the details in their normal form, or a refusal that lists every
// bad field: name, email, phone and answers.<question id>.
func (d Details) Normal(p *posting.Posting, region string) (Details, error) {
	return Details{}.Corrected(d, p, region)
}

// Corrected is [Details.Normal] for a change to d. Answers that stay as they were
// are not checked again, since the posting's questions may have changed.
func (d Details) Corrected(to Details, p *posting.Posting, region string) (Details, error) {
	var problems refusal.Fields
	var out Details
	var err error

	out.Name, err = normal.RequiredLine(to.Name, MaxName)
	if err == nil && notAName().MatchString(out.Name) {
		err = refusal.Invalid("not_a_name", "A name has at least one letter.")
	}
	problems.Check("name", err)
	var emailErr error
	out.Email, emailErr = normal.Email(to.Email)
	problems.Check("email", emailErr)
	out.Phone, err = normal.Phone(to.Phone, region)
	problems.Check("phone", err)
	if out.Email == "" && out.Phone == "" && emailErr == nil && err == nil {
		problems.Add("email", "contact_required", "Give an email address or a phone number.")
	}
	out.Answers = d.correctedAnswers(to.Answers, p, &problems)
	return out, problems.Err()
}

func (d Details) correctedAnswers(given Answers, p *posting.Posting, problems *refusal.Fields) Answers {
	isNew := d.Name == ""
	out := Answers{}
	for _, q := range p.Questions {
		values := given[q.ID]
		if isNew || !slices.Equal(values, d.Answers[q.ID]) {
			var err error
			values, err = normalAnswer(q, values)
			problems.Check("answers."+q.ID, err)
		}
		if len(values) > 0 {
			out[q.ID] = values
		}
	}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		if _, asked := p.Question(id); asked || len(given[id]) == 0 {
			continue
		}
		switch _, removed := posting.FindQuestion(p.Removed, id); {
		case slices.Equal(given[id], d.Answers[id]):
			out[id] = given[id]
		case removed:
			problems.Add("answers."+id, "question_removed", "This question has been removed from the posting.")
		default:
			problems.Add("answers."+id, "unknown_question", "The posting has no such question.")
		}
	}
	if out.Size() > MaxAnswerBytes {
		problems.Add("answers", "answers_too_large", "All answers together may take at most %s KB.", MaxAnswerBytes/1000)
	}
	if len(out) == 0 {
		return nil
	}
	return out
}

func normalAnswer(q posting.Question, given []string) ([]string, error) {
	clean := normal.Line
	if q.Type == posting.LongText {
		clean = normal.Paragraphs
	}
	var values []string
	for _, value := range given {
		value, err := clean(value, MaxAnswer)
		if q.Type == posting.URL {
			value = withScheme(value)
		}
		switch {
		case err != nil:
			return nil, err
		case value == "" || slices.Contains(values, value):
			continue
		case len(values) > 0 && q.Type != posting.Choices:
			return nil, refusal.Invalid("one_answer_only", "Give one answer, not a list.")
		case q.HasOptions() && !slices.Contains(q.Options, value):
			return nil, refusal.Invalid("unknown_option", "Choose one of the question's options.")
		case q.Type == posting.URL && !IsWebAddress(value):
			return nil, refusal.Invalid("not_a_link", "Enter a web address that starts with https:// or http://.")
		}
		values = append(values, value)
	}
	if q.Required && len(values) == 0 {
		return nil, refusal.Invalid("required", "This is required.")
	}
	return values, nil
}

// Size is the bytes that the answers take as JSON strings, escapes included.
func (a Answers) Size() int {
	size := 0
	for _, values := range a {
		for _, value := range values {
			size += len(value)
			for _, r := range value {
				switch r {
				case '"', '\\', '\n', '\t', '\f':
					size++
				case '\v', '\u2028', '\u2029':
					size += 5
				}
			}
		}
	}
	return size
}
