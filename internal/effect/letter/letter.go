// Package letter is what every effect that sends a mail has in common.
package letter

import (
	"cmp"
	"context"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/mail"
	"jiwon/internal/store"
)

// Letter is a mail in a company's name.
type Letter struct {
	Company       *company.Company
	To            string
	Subject, Body string
}

// Writer writes an effect's letter from the current state.
type Writer func(context.Context, *runner.Claim) (Letter, error)

// Send returns the effect that sends what write writes.
func Send(sender mail.Sender, write Writer) runner.Call {
	return func(ctx context.Context, claim *runner.Claim) error {
		if claim.Delivery != "" {
			return nil // SES has confirmed an attempt whose outcome we did not learn
		}
		l, err := write(ctx, claim)
		if err != nil {
			return runner.Unsent(err)
		}
		err = sender.Send(ctx, mail.Message{
			CompanyID: l.Company.ID, EffectID: claim.ID, FromName: cmp.Or(l.Company.SenderName, l.Company.Name), ReplyTo: l.Company.ReplyTo,
			To: l.To, Subject: l.Subject, Body: l.Body,
		})
		if err != nil {
			return err
		}
		return claim.Finish(func(_ *store.Tx, row *effect.Row) error {
			row.Advance(effect.Accepted, false)
			return nil
		})
	}
}

// To fills in one of the company's templates for the subject's applicant.
func To(ctx context.Context, db *store.DB, s runner.Subject, choose func(company.Templates) company.Template) (Letter, error) {
	templates, err := store.Or(store.Templates(s.Company.ID).Get(ctx, db))
	filled := choose(templates).Fill(s.Blanks())
	return Letter{s.Company, s.Applicant.Email, filled.Subject, filled.Body}, err
}
