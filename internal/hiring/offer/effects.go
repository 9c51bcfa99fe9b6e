package offer

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// About names one version of an offer.
type About struct {
	Offer   string                 `json:"offer"`
	Version int                    `json:"version"`
	State   application.OfferState `json:"state,omitempty"` // that its author is told of
}

var (
	Mail = outbox.Kind[About]{Spec: outbox.Spec{
		Name: "offer_mail", Queue: hiring.MailQueue, Awaited: true, Label: phrase.New("Offer letter"),
	}}
	Reminder = outbox.Kind[About]{Spec: outbox.Spec{
		Name: "offer_reminder", Queue: hiring.MailQueue, Label: phrase.New("Reminder about the offer"),
	}}
	ApproverMail = outbox.Kind[About]{Spec: outbox.Spec{
		Name: "offer_approver_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail to the offer's approver"),
	}}
	AuthorMail = outbox.Kind[About]{Spec: outbox.Spec{
		Name: "offer_author_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail to the offer's author"),
	}}
)

// remindBefore is how long before the date to reply by a reminder leaves. An offer with less than twice that gets none.
const remindBefore = 24 * time.Hour

// PlanMails enqueues what follows each step of an offer.
func PlanMails(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		was, is, id := c.Before.Offers.Last(), c.After.Offers.Last(), c.After.ID
		about := About{Offer: is.ID, Version: is.Version}
		switch revised := was.ID != is.ID || was.Version < is.Version; {
		case revised && is.State == application.AwaitingApproval:
			rows = append(rows, ApproverMail.New(event, about, id))
		case revised, was.State == is.State:
		case is.State == application.OfferSent:
			rows = append(rows, Mail.New(event, about, id))
			if is.ReplyBy.Sub(event.At) >= 2*remindBefore {
				rows = append(rows, Reminder.New(event, about, id).At(is.ReplyBy.Add(-remindBefore)))
			}
		case is.State != application.Revoked, was.State == application.AwaitingApproval && cause.Member == is.Approver:
			about.State = is.State
			rows = append(rows, AuthorMail.New(event, about, id))
		}
	}
	return rows
}
