// Package catalog keeps and reads an applicant's meta: a summary, a place in the company's list, and
// a pointer for each search term. Meta is on the "yes" side of the rule: it is written in the
// transaction that writes its applicant. Duplicate marks and the counts by stage follow as effects.
package catalog

import (
	"time"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
)

// Summary is what a list shows of an applicant, and filters on.
type Summary struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	Name      string    `json:"name"`
	Email     string    `json:"email,omitempty"`
	Phone     string    `json:"phone,omitempty"`
	Stage     string    `json:"stage"`
	AppliedAt time.Time `json:"applied_at"`
	Thumbnail string    `json:"thumbnail,omitempty"`
	Choices   []string  `json:"choices,omitempty"` // see [Choice]
	Shared    []string  `json:"shared,omitempty"`  // match keys that another applicant has too
}

// Pointer leads from a term, or from the company's list, to a summary.
type Pointer struct {
	ID        string `json:"id"`
	PostingID string `json:"posting_id"`
}

// Summarize derives all of a summary but its duplicate marks.
func Summarize(a *applicant.Applicant, p *posting.Posting) *Summary {
	s := &Summary{
		ID: a.ID, PostingID: a.PostingID, Name: a.Name, Email: a.Email, Phone: a.Phone,
		Stage: a.Stage, AppliedAt: a.AppliedAt, Thumbnail: a.Files[applicant.Photo].Thumbnail,
	}
	for _, q := range p.Questions {
		if q.HasOptions() {
			for _, option := range a.Answers[q.ID] {
				s.Choices = append(s.Choices, Choice(q.ID, option))
			}
		}
	}
	return s
}

// Choice stands for one picked option, in few enough bytes to keep a summary small.
func Choice(questionID, option string) string { return ident.Hash(questionID, option)[:10] }

// Terms returns what finds the applicant. s may be nil.
func (s *Summary) Terms() []search.Term {
	if s == nil {
		return nil
	}
	return search.Terms(s.Name, s.Email, s.Phone)
}

// Duplicate reports whether another applicant of the posting matches this one.
func (s *Summary) Duplicate() bool { return len(s.Shared) > 0 }
