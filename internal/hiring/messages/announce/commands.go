package announce

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// CancelledReason is why the mails of a cancelled message are skipped.
var CancelledReason = phrase.Coded("cancelled", "The message was cancelled.")

// Cancel stops the mails of a message that are not sent yet, and reports how many were. A repeat changes nothing.
func Cancel(ctx context.Context, actor access.Actor, id string) (*Report, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return nil, err
	}
	r, err := report(ctx, auth, id)
	switch {
	case err != nil, r.State == job.Cancelled:
		return r, err
	case !r.Cancellable():
		return nil, usererr.Conflict("nothing_to_cancel", "Nothing of this message is still to be sent.")
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		item := EntryItem(r.PostingID, id)
		entry, err := item.Get(ctx, tx)
		if entry == nil || !entry.CancelledAt.IsZero() {
			return err
		}
		m, err := Messages.Read(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		entry.CancelledAt = tx.Now()
		item.Put(tx, entry)
		auth.LogChange(tx, r.PostingID, access.Detail{Change: access.MessageCancelled, Of: id})
		return Messages.Unschedule(ctx, tx, m, CancelledReason)
	})
	if err != nil {
		return nil, err
	}
	return report(ctx, auth, id)
}

// Standing removes from rows the effects of cancelled messages.
func Standing(ctx context.Context, db *table.DB, rows []*outbox.Row) ([]*outbox.Row, error) {
	var items []table.Item[Entry]
	for _, row := range rows {
		item := EntryItem(row.Event.Scope, row.Event.ID)
		if (row.Kind == Mail.Name || row.Kind == AlimTalk.Name) && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	found, err := table.GetReadable(ctx, db, items)
	return slices.DeleteFunc(rows, func(row *outbox.Row) bool {
		return slices.ContainsFunc(found, func(e *Entry) bool { return e != nil && e.ID == row.Event.ID && !e.CancelledAt.IsZero() })
	}), err
}

// Copy names one text of a preview, and the member who wants to see it as a mail.
type Copy struct {
	access.ForMember
	messages.InStage
	Message   string `json:"message"`
	Applicant string `json:"applicant"`
}

// TestMail sends a [Copy].
var TestMail = outbox.Kind[Copy]{Spec: outbox.Spec{
	Name: "test_mail", Queue: hiring.MailQueue, Label: phrase.New("Test copy of a message"),
}}

// Tested is raised when a member asks for a test copy.
var Tested = &outbox.Topic[Copy]{Name: "message.tested"}

// Test mails the actor each text of a preview, and returns the number of texts.
func Test(ctx context.Context, actor access.Actor, id, key string) (int, error) {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return 0, err
	}
	r, err := report(ctx, auth, id)
	switch {
	case err != nil:
		return 0, err
	case !r.DryRun || len(r.Texts) == 0:
		return 0, usererr.Conflict("nothing_to_test", "Only a preview that reaches someone has a text to test.")
	case auth.MemberID == "":
		return 0, access.ErrMemberRequired
	}
	_, err = auth.Once(Tested.Name+auth.MemberID, key, id).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		auth.Log(tx, access.Listed, r.PostingID, r.Message.Only)
		event := Tested.Event(auth.CompanyID, r.PostingID, tx.Now())
		for _, sample := range r.Texts {
			testCopy := Copy{access.ForMember{MemberID: auth.MemberID}, messages.InStage{Stage: sample.Stage}, id, sample.ApplicantID}
			Tested.Raise(tx, auth.Follows, event, testCopy)
		}
		return event.ID, nil
	})
	return len(r.Texts), err
}

// Listed is a message in its posting's list. Its state is done once all its mails are enqueued.
type Listed struct {
	*Message
	Subject string // of its first text; empty once that is erased
}

// At is when the message was requested.
func (m *Message) At() time.Time { return ident.Time(m.ID) }

// List lists a posting's messages, newest first, for as long as their records are kept.
func List(ctx context.Context, actor access.Actor, postingID string, paging page.Request) (list page.List[Listed], err error) {
	auth, err := actor.May(access.Message, postingID)
	if err != nil {
		return list, err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return list, err
	}
	found, err := entries(postingID).List(ctx, auth.DB, paging, nil)
	if err != nil {
		return list, err
	}
	var ids []string
	for _, entry := range found.Items {
		ids = append(ids, entry.ID)
	}
	records, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, Messages.Item))
	if err != nil {
		return list, err
	}
	var words []table.Item[Words]
	for i, m := range records {
		if m != nil {
			m.State = m.state(*found.Items[i])
			list.Items, words = append(list.Items, &Listed{Message: m}), append(words, m.wordsItem(postingID, m.ID, m.FirstStage))
		}
	}
	texts, err := table.GetReadable(ctx, auth.DB, words)
	for i, w := range texts {
		if w != nil {
			list.Items[i].Subject = w.forAnyone(p.Language).Subject
		}
	}
	list.Next = found.Next
	return list, err
}

// Sending reports whether any of a posting's latest messages has mail still to send. An erasure that follows
// a message at once needs this, since the table's index may not show the mails yet.
func Sending(ctx context.Context, auth access.Authorized, postingID string) (bool, error) {
	for entry, err := range entries(postingID).All(ctx, auth.DB) {
		if err != nil || auth.DB.Now().Sub(ident.Time(entry.ID)) > time.Hour {
			return false, err
		}
		if r, err := report(ctx, auth, entry.ID); err != nil || slices.Contains([]job.State{job.Running, job.Scheduled}, r.State) {
			return true, err
		}
	}
	return false, nil
}
