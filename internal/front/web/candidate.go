package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// answers reads the form's answers to the questions. A group keeps its blank entries, so that an error is reported at
// the right entry.
func (v *Visit) answers(questions []posting.Question) application.Answers {
	answers := application.Answers{}
	for _, q := range questions {
		if strings.Contains(q.ID, ".") {
			continue // a part is read with its group
		}
		given := v.Form["answers."+q.ID]
		answers[q.ID] = slices.DeleteFunc(slices.Clone(given), func(value string) bool { return value == "" })
		if q.Type == posting.Group && len(answers[q.ID]) > 0 {
			answers[q.ID] = given
		}
	}
	return answers
}

// Candidate reads the fields that describe a person, with the answers to the questions that the
// form showed.
func (v *Visit) Candidate(p *posting.Posting) intake.Candidate {
	questions := v.shownQuestions()
	if questions == nil {
		questions = p.Questions
	}
	return intake.Candidate{
		Details: application.Details{
			Name: v.Form.Get("name"), Email: v.Form.Get("email"), Phone: v.Form.Get("phone"), Answers: v.answers(questions),
		},
		Photo: v.Form.Get("photo"), Resume: v.Form.Get("resume"), Shown: v.shownQuestions(),
	}
}

// Stored is the applicant whom a form corrects.
type Stored struct {
	application.Details
	Posting *posting.Posting
	Files   Files
}

// storedFields returns the editor's fields and their stored values. File questions are left out, since their fields hold
// only a replacement.
func (v *Visit) storedFields() ([]Tracked, url.Values) {
	s := v.Stored
	fields := []Tracked{v.Track("name", phrase.New("Name")), v.Track("email", phrase.New("Email")), v.Track("phone", phrase.New("Phone"))}
	stored := url.Values{"name": {s.Name}, "email": {s.Email}, "phone": {v.Phone(s.Phone)}}
	for _, q := range s.Posting.Questions {
		if q.Type != posting.File {
			fields = append(fields, Tracked{Name: "answers." + q.ID, Label: q.Label})
			stored["answers."+q.ID] = s.Answers[q.ID]
		}
	}
	return fields, stored
}

// Edit makes the form an editor of an applicant, and fills it in unless it was sent.
func (v *Visit) Edit(stored *Stored) {
	v.Stored = stored
	v.Open(v.storedFields())
	if !v.Posted() {
		v.SeeFiles(stored.Files)
	}
}

// Patch returns the changes in an applicant's editor. It fails if someone else has changed the applicant meanwhile.
func (v *Visit) Patch() (application.Patch, error) {
	fields, stored := v.storedFields()
	if err := cmp.Or(v.Merge(fields, stored), v.CheckFiles(v.Stored.Files)); err != nil {
		return application.Patch{}, err
	}
	p := v.Stored.Posting
	to := v.Candidate(p)
	if !p.Asks(to.Shown, to.Answers.WithParts()) {
		return application.Patch{}, posting.ErrQuestionsChanged
	}
	// An untouched answer stays as it is stored, which today's question may not allow or be able to show.
	maps.DeleteFunc(to.Answers, func(id string, given []string) bool {
		q, asked := p.Question(id)
		_, hasEntries := application.EntryOf(cmp.Or(v.Stored.Answers[id]...))
		if !asked || q.Type == posting.File || len(v.Stored.Answers[id]) > 0 && hasEntries != (q.Type == posting.Group) {
			return len(given) == 0 && v.Replacement("answers."+id) == nil
		}
		answer := []Tracked{{Name: "answers." + id}}
		return slices.Equal(PartsOf(answer, v.Form), PartsOf(answer, stored))
	})
	return application.Patch{Name: &to.Name, Email: &to.Email, Phone: &to.Phone, Answers: to.Answers}, nil
}
