// Package send writes and sends messages. It is apart, since it links the clients of the providers.
package send

import (
	"cmp"
	"context"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/company"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/mail"
	"jiwon/internal/platform/table"
)

// Letter is a mail in a company's name.
type Letter struct {
	Company       *company.Company
	To            string
	Subject, Body string
}

// Writer writes an effect's letter from the current state.
type Writer[A any] func(context.Context, *outbox.Claim, A) (Letter, error)

// Mail returns the work of sending what write writes.
func Mail[A any](sender mail.Sender, write Writer[A]) func(context.Context, *outbox.Claim, A) error {
	return func(ctx context.Context, claim *outbox.Claim, args A) error {
		if claim.Delivery != "" {
			return nil // SES has confirmed an attempt whose outcome we did not learn
		}
		l, err := write(ctx, claim, args)
		if err != nil {
			return outbox.Unsent(err)
		}
		err = sender.Send(ctx, mail.Message{
			CompanyID: l.Company.ID, EffectID: claim.ID, FromName: cmp.Or(l.Company.SenderName, l.Company.Name), ReplyTo: l.Company.ReplyTo,
			To: l.To, Subject: l.Subject, Body: l.Body,
		})
		if err != nil {
			return err
		}
		return claim.Finish(func(_ *table.Tx, row *outbox.Row) error {
			row.Advance(outbox.Accepted, false)
			return nil
		})
	}
}

// fill fills in one of the company's templates for the subject's applicant.
func fill(ctx context.Context, db *table.DB, s applicant.Subject, choose func(company.Templates) company.Template) (Letter, error) {
	templates, err := table.Or(company.TemplatesItem(s.Company.ID).Get(ctx, db))
	filled := choose(templates).Fill(s.Blanks())
	return Letter{s.Company, s.Applicant.Email, filled.Subject, filled.Body}, err
}
