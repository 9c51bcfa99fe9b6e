// Package send writes and sends messages. It is a separate package because it links in the providers' clients.
package send

import (
	"cmp"
	"context"

	"jiwon/internal/formats/calendar"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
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

	// Applicant is set for a mail to an applicant's present address. It gets the company's look, and their reply address.
	Applicant   *application.Applicant
	Signer      string // the id of a member whose name stands beside the company's
	Attachments []mail.Attachment
	References  []string
}

// Post is how letters leave.
type Post struct {
	mail.Sender
	BaseURL     string
	ReplyDomain string // empty if the stack receives no mail
}

// Writer writes an effect's letter from the current state.
type Writer[A any] func(context.Context, *outbox.Claim, A) (Letter, error)

// Mail returns the handler that sends the letter that write returns.
func Mail[A any](sender Post, write Writer[A]) func(context.Context, *outbox.Claim, A) error {
	return mailAnd(sender, write, func(context.Context, *table.Tx, *outbox.Row) error { return nil })
}

// mailAnd is [Mail] with more to commit once the mail has gone out.
func mailAnd[A any](
	sender Post, write Writer[A], sent func(context.Context, *table.Tx, *outbox.Row) error,
) func(context.Context, *outbox.Claim, A) error {
	return func(ctx context.Context, claim *outbox.Claim, args A) error {
		if claim.Delivery == "" { // otherwise SES has confirmed an earlier attempt whose reply was lost
			l, err := write(ctx, claim, args)
			if err != nil {
				return outbox.Unsent(err)
			}
			message, err := sender.message(ctx, claim, l)
			if err != nil {
				return outbox.Unsent(err)
			}
			if err := sender.Send(ctx, message); err != nil {
				return err
			}
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			row.Advance(outbox.Accepted, false)
			return sent(context.WithoutCancel(ctx), tx, row)
		})
	}
}

func (p Post) message(ctx context.Context, claim *outbox.Claim, l Letter) (m mail.Message, err error) {
	m = mail.Message{
		CompanyID: l.Company.ID, EffectID: claim.ID, FromName: cmp.Or(l.Company.SenderName, l.Company.Name), ReplyTo: l.Company.ReplyTo,
		To: l.To, Subject: l.Subject, Body: l.Body, Attachments: l.Attachments, References: l.References,
	}
	if l.Calendar != nil {
		m.Calendar = &mail.Calendar{Method: l.Calendar.Method(), Text: l.Calendar.String()}
	}
	if l.Signer != "" {
		member, err := table.Or(access.MemberItem(l.Company.ID, l.Signer).Get(ctx, claim.DB))
		if err != nil {
			return m, err
		} else if member.Name != "" { // never their address
			m.FromName = member.Name + " · " + m.FromName
		}
	}
	if l.Applicant == nil {
		return m, nil
	}
	if p.ReplyDomain != "" {
		a, err := application.WithMailbox(ctx, claim.DB, l.Applicant)
		if err != nil {
			return m, err
		}
		m.ReplyTo = a.Mailbox() + "@" + p.ReplyDomain
	}
	look, err := table.Or(brand.Item(l.Company.ID).Get(ctx, claim.DB))
	if err == nil {
		m.HTML, err = p.html(l, look)
	}
	return m, err
}
