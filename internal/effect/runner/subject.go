package runner

import (
	"context"

	"jiwon/internal/applicant"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// Subject is what an effect is about, as it is now.
type Subject struct {
	Company   *company.Company
	Posting   *posting.Posting
	Applicant *applicant.Applicant // nil unless the effect is about one
}

// Subject reads what the effect is about, in one call. If that has been deleted, the
// error skips the effect.
func (c *Claim) Subject(ctx context.Context) (s Subject, err error) {
	item := store.Applicant(c.Event.CompanyID, c.ApplicantID())
	err = c.DB.Update(ctx, func(tx *store.Tx) error {
		if s.Posting, s.Company, err = store.PostingAndCompany(ctx, tx, c.Event.PostingID, item.Key); err != nil {
			return err
		}
		s.Applicant, err = item.Get(ctx, tx)
		return err
	})
	if err == nil && (s.Posting.Gone() || c.ApplicantID() != "" && s.Applicant.Gone()) {
		err = effect.Deleted()
	}
	return s, err
}

// Blanks is what a template says of the subject, which must have an applicant.
func (s Subject) Blanks() company.Blanks {
	stage, _ := s.Posting.Stage(s.Applicant.Stage)
	return company.Blanks{Name: s.Applicant.MailedName(s.Posting.Language), Posting: s.Posting.Title, Company: s.Company.Name, Stage: stage.Name}
}
