package application

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Subject is what an effect is about, as it is now.
type Subject struct {
	Company   *company.Company
	Posting   *posting.Posting
	Applicant *Applicant // nil unless the effect is about one
}

// SubjectOf reads what the effect is about, in one call. If that has been deleted, the
// error skips the effect.
func SubjectOf(ctx context.Context, c *outbox.Claim) (s Subject, err error) {
	item := Item(c.Event.Tenant, c.Subject())
	err = c.DB.Update(ctx, func(tx *table.Tx) error {
		if s.Posting, s.Company, err = posting.WithCompany(ctx, tx, c.Event.Scope, item.Key); err != nil {
			return err
		}
		s.Applicant, err = item.Get(ctx, tx)
		return err
	})
	if err == nil && (s.Posting.Gone() || c.Subject() != "" && s.Applicant.Gone()) {
		err = hiring.Deleted()
	}
	return s, err
}

// DescribedLink stands for an applicant's link in a letter that is stored or shown to staff.
var DescribedLink = phrase.New("[the link to the applicant's own page]")

// Blanks returns the values of a template's placeholders. The subject must have an applicant. The link is a secret, so
// a description takes its place.
func (s Subject) Blanks() company.Blanks {
	a, language := s.Applicant, s.Language()
	stage, _ := s.Posting.Stage(a.Stage)
	b := company.Blanks{
		Name: a.MailedName(language), Posting: s.Posting.Title, Company: s.Company.Name, Stage: s.Posting.NameIn(stage, language),
		Link:   DescribedLink.In(language),
		Number: a.Number, Field: a.StaffFields.Get, Position: cmp.Or(a.KnownPosition(s.Posting), s.Posting.Title),
	}
	if i := a.Interviews[a.Stage]; i.Booked {
		b.InterviewTime, b.InterviewPlace = s.Company.When(i.StartsAt, language), i.Location
	}
	if by := a.Interviews[a.Stage].ReplyBy; !by.IsZero() {
		b.ReplyBy = s.Company.When(by, language)
	}
	return b
}

// StaffBlanks is [Subject.Blanks] for a message from staff, which can announce a change of position.
func (s Subject) StaffBlanks() company.Blanks {
	b := s.Blanks()
	b.Position = cmp.Or(s.Applicant.PositionIn(s.Posting), b.Position)
	return b
}

// In returns the subject as if its applicant read a language, for a channel that has only one.
func (s Subject) In(language string) Subject {
	s.Applicant = new(*s.Applicant)
	s.Applicant.Language = language
	return s
}

func (s Subject) Language() string { return s.Applicant.LanguageIn(s.Posting) }
