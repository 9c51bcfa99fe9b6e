package messages

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// AboutFile names an applicant's file by its [application.File.Revision].
type AboutFile struct {
	Revision string `json:"revision"`
}

// LinksAsked is raised when someone asks for their lost links. Its cause maps each applicant with that address to their posting.
var LinksAsked = &outbox.Topic[map[string]string]{Name: "links.asked"}

// The mails about an applicant's own page. A stranger can cause each, so all count against the limit on receipts.
var (
	OldAddress = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "old_address_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail to the former address"),
	}}
	NewAddress = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "new_address_mail", Queue: hiring.MailQueue, Label: phrase.New("Link to the new address"),
	}}
	LostLink = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "link_mail", Queue: hiring.MailQueue, Label: phrase.New("Lost link sent again"),
	}}
	FileRejected = outbox.Kind[AboutFile]{Spec: outbox.Spec{
		Name: "rejected_file_mail", Queue: hiring.MailQueue, Label: phrase.New("Mail about a rejected file"),
	}}
)

// AfterMail names a mail's effect.
type AfterMail struct {
	ID string `json:"mail"`
}

// ForgetAddress erases a former address, which may be a stranger's, once its mail needs it no more.
var ForgetAddress = outbox.Kind[AfterMail]{Spec: outbox.Spec{
	Name: "forget_address", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase a former address"),
}}

// Forget runs [ForgetAddress]. It waits until the mail is finished, even while that is a dead letter.
func Forget(ctx context.Context, claim *outbox.Claim, after AfterMail) error {
	mail, err := outbox.Item(claim.Event.Tenant, after.ID).Get(ctx, claim.DB)
	if err != nil {
		return err
	}
	if mail != nil && !mail.Finished() {
		return outcome.Until(claim.DB.Now().Add(24 * time.Hour))
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		application.FormerAddressItem(claim.Event.Tenant, claim.Subject(), claim.Event.ID).Delete(tx)
		return nil
	})
}

// PlanAddresses tells a former address that its link has stopped working, and sends the new address a new link.
func PlanAddresses(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		if c.Readdressed() && c.Before.Email != "" {
			mail := OldAddress.New(event, outbox.None{}, c.After.ID)
			rows = append(rows, mail, ForgetAddress.New(event, AfterMail{mail.ID}, c.After.ID).At(event.At.Add(time.Hour)))
		}
		if c.Readdressed() && c.After.Email != "" {
			rows = append(rows, NewAddress.New(event, outbox.None{}, c.After.ID))
		}
	}
	return rows
}

// PlanLostLink enqueues a mail for each application, scoped to its posting so that only that posting's team sees
// the effect. With no application it still enqueues one, so that the request's calls do not reveal who has applied.
func PlanLostLink(event outbox.Event, postings map[string]string) (rows []*outbox.Row) {
	for id, postingID := range postings {
		event.Scope = postingID
		rows = append(rows, LostLink.New(event, outbox.None{}, id))
	}
	if rows == nil {
		return LostLink.Always(event, outbox.None{})
	}
	return rows
}
