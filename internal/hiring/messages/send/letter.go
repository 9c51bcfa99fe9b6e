// Package send writes and sends messages. It is a separate package because it links in the providers' clients.
package send

import (
	"cmp"
	"context"

	"jiwon/internal/formats/calendar"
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
	Calendar      *calendar.Invitation // may be nil
}

// Writer writes an effect's letter from the current state.
type Writer[A any] func(context.Context, *outbox.Claim, A) (Letter, error)

// Mail returns the handler that sends the letter that write returns.
func Mail[A any](sender mail.Sender, write Writer[A]) func(context.Context, *outbox.Claim, A) error {
	return mailAnd(sender, write, func(context.Context, *table.Tx, *outbox.Row) error { return nil })
}

// mailAnd is [Mail] with more to commit once the mail has gone out.
func mailAnd[A any](
	sender mail.Sender, write Writer[A], sent func(context.Context, *table.Tx, *outbox.Row) error,
) func(context.Context, *outbox.Claim, A) error {
	return func(ctx context.Context, claim *outbox.Claim, args A) error {
		if claim.Delivery == "" { // otherwise SES has confirmed an earlier attempt whose reply was lost
			l, err := write(ctx, claim, args)
			if err != nil {
				return outbox.Unsent(err)
			}
			if err := sender.Send(ctx, l.message(claim.ID)); err != nil {
				return err
			}
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			row.Advance(outbox.Accepted, false)
			return sent(context.WithoutCancel(ctx), tx, row)
		})
	}
}

func (l Letter) message(effectID string) mail.Message {
	m := mail.Message{
		CompanyID: l.Company.ID, EffectID: effectID, FromName: cmp.Or(l.Company.SenderName, l.Company.Name), ReplyTo: l.Company.ReplyTo,
		To: l.To, Subject: l.Subject, Body: l.Body,
	}
	if l.Calendar != nil {
		m.Calendar = &mail.Calendar{Method: l.Calendar.Method(), Text: l.Calendar.String()}
	}
	return m
}
