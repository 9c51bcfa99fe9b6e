package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// mail enqueues a test mail like any other effect, watches its row, and then deletes its records.
func (d Doctor) mail(ctx context.Context) (_ Finding, err error) {
	if d.SendTo == "" {
		return found(Skipped, "No mail was sent.").fixedBy("Add --send-to ADDRESS to follow one."), nil
	}
	event := outbox.NewEvent("doctor.probed", "doctor", "", d.DB.Now())
	row := messages.ProbeMail.New(event, outbox.None{})
	item := outbox.Item(event.Tenant, row.ID)
	defer func() { // also after an interrupt, or a write whose answer was lost
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkTimeout)
		defer cancel()
		if left := d.DB.Update(ctx, func(tx *table.Tx) error {
			item.Delete(tx)
			messages.ProbeItem(event).Delete(tx)
			return nil
		}); left != nil {
			err = errors.Join(err, fmt.Errorf("remove the test mail's records: %w", left))
		}
	}()
	err = d.DB.Update(ctx, func(tx *table.Tx) error {
		messages.ProbeItem(event).Put(tx, &messages.Probe{To: d.SendTo, Until: tx.Now().Add(d.Wait + time.Hour)})
		outbox.Save(tx, row)
		return nil
	})
	for until := time.Now().Add(d.Wait); err == nil; time.Sleep(200 * time.Millisecond) {
		if row, err = item.Get(ctx, d.DB); row == nil {
			return Finding{}, cmp.Or(err, errors.New("the test mail's row was removed"))
		}
		if finding, final := d.judge(row); final || time.Now().After(until) {
			return finding, nil
		}
	}
	return Finding{}, err
}

// judge reports how far the test mail has come, and whether that is final.
func (d Doctor) judge(row *outbox.Row) (_ Finding, final bool) {
	switch {
	case row.Delivery == outbox.Bounced:
		return found(Failed, "The mail to %s left, and bounced.", d.SendTo).fixedBy("Check the address, and the sender's SPF and DKIM."), true
	case row.State == outbox.Done && !d.usesSES():
		return found(Passed, "The SMTP server took a mail to %s.", d.SendTo), true
	case row.State == outbox.Done && row.Delivery != outbox.Accepted:
		return found(Passed, "A mail reached %s through the table, the stream, a queue and Notify.", d.SendTo), true
	case row.State == outbox.Done:
		return found(Unknown, "SES took a mail to %s, and said nothing of its delivery within %s.", d.SendTo, d.Wait).
			fixedBy("If it has arrived, check the topic MailEventsTopic and its subscription."), false
	case row.Reason.Format != "":
		return found(Failed, "Notify could not send: %s", row.Reason).
			fixedBy("Mend the mail settings above. The log has it under %s.", row.ID), true
	case row.Begun > 0:
		return found(Failed, "Notify took the mail, and did not finish within %s.", d.Wait).fixedBy("The log has it under %s.", row.ID), false
	}
	return found(Failed, "The mail is in the table, and did not reach Notify within %s.", d.Wait).
		fixedBy("Check the event sources of Relay and Notify, and their logs."), false
}
