package local_test

import (
	"errors"
	"path/filepath"
	"testing"

	"jiwon/internal/app"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/disk"
	"jiwon/internal/local/mailbox"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestWhatWasSentSurvivesARestartAndItsUnhandledBounceIsReportedThen(t *testing.T) {
	dir := t.TempDir()
	inDir := func(o *local.Options) { o.Dir = dir }
	first := stacktest.New(t, inDir)
	first.SetHooks(local.Hooks{Copies: func(queueID string) int {
		if queueID == "MailEventsQueue" || queueID == "DeadLetterQueue" {
			return 0
		}
		return 1
	}})
	first.Apply(first.NewPosting(), 0, stacktest.J{"email": "bounce@simulator.amazonses.com"})
	first.Eventually("both messages to be recorded as sent", func() bool {
		done := 0
		for _, row := range stacktest.Values[outbox.Row](first, first.Items(), "effect") {
			if app.Kinds.Of(row.Kind).Awaited && row.State == outbox.Done {
				done++
			}
		}
		return done == 2
	})
	first.Must(first.Close())

	second := stacktest.New(t, inDir)
	if delivery := second.Row(messages.Receipt.Name).Delivery; delivery != outbox.Bounced {
		t.Errorf("the receipt is %s", delivery)
	}
	if mails, alimTalks := len(
		second.MailsTo()["bounce@simulator.amazonses.com"],
	), len(
		second.Sent("alimtalk"),
	); mails != 1 ||
		alimTalks != 1 {
		t.Errorf("the inbox has %d receipts and %d AlimTalk messages", mails, alimTalks)
	}
	second.Must(second.Close())
	box, err := mailbox.Open(filepath.Join(dir, "mailbox.db"), disk.Unsynced)
	second.Must(err)
	outstanding, err := box.Unreported()
	if err := errors.Join(err, box.Close()); err != nil || len(outstanding) > 0 {
		t.Errorf("handled events are still to run: %v, %v", outstanding, err)
	}
}
