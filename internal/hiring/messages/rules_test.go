package messages_test

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/outbox"
)

func TestReceiptGoesByEachChannelThatCanReachTheApplicant(t *testing.T) {
	const email, mobile = "hong@example.com", "+821020071001"
	on := hiring.AlimTalkTemplates{Receipts: true}
	for name, c := range map[string]struct {
		cause        application.Cause
		email, phone string
		want         []outbox.Queue
	}{
		"both":               {application.Cause{Notify: true, AlimTalk: on}, email, mobile, []outbox.Queue{"mail", "alimtalk"}},
		"only a phone":       {application.Cause{Notify: true, AlimTalk: on}, "", mobile, []outbox.Queue{"alimtalk"}},
		"a foreign phone":    {application.Cause{Notify: true, AlimTalk: on}, email, "+14155550100", []outbox.Queue{"mail"}},
		"no template":        {application.Cause{Notify: true}, email, mobile, []outbox.Queue{"mail"}},
		"registered quietly": {application.Cause{AlimTalk: on}, email, mobile, nil},
		"one of a batch":     {application.Cause{Notify: true, Bulk: true}, email, mobile, []outbox.Queue{"bulk_mail"}},
	} {
		a := &application.Applicant{ID: "a", Details: application.Details{Email: c.email, Phone: c.phone}}
		c.cause.Changes = []application.Change{{After: a}}
		var got []outbox.Queue
		for _, row := range messages.PlanReceipts(outbox.Event{At: time.Unix(1, 0)}, c.cause) {
			got = append(got, row.Queue)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: it goes by %v, want %v", name, got, c.want)
		}
	}
}

func TestMessageHasReachedSomeoneOnlyOnceItHasLeftAndNotBounced(t *testing.T) {
	for name, c := range map[string]struct {
		row                outbox.Row
		reached, unreached bool
	}{
		"sent":          {outbox.Row{State: outbox.Done, Delivery: outbox.Accepted}, true, false},
		"bounced":       {outbox.Row{State: outbox.Done, Delivery: outbox.Bounced}, false, true},
		"waiting":       {outbox.Row{State: outbox.Postponed}, false, false},
		"a dead letter": {outbox.Row{State: outbox.Dead}, false, true},
		"no address":    {outbox.Row{State: outbox.Skipped, Reason: messages.NoAddressReason}, false, true},
		"not needed":    {outbox.Row{State: outbox.Skipped, Reason: messages.AlreadyNotifiedReason}, false, false},
	} {
		if reached, unreached := messages.Reached(&c.row), messages.Unreached(&c.row); reached != c.reached || unreached != c.unreached {
			t.Errorf("%s: reached is %t and unreached %t, want %t and %t", name, reached, unreached, c.reached, c.unreached)
		}
	}
}

func TestDailyQuotaIsSpentAtItsLimitOrWhenTheProviderSaysSo(t *testing.T) {
	for _, c := range []struct {
		quota messages.Quota
		want  bool
	}{
		{messages.Quota{Daily: 50, Used: 49}, false},
		{messages.Quota{Daily: 50, Used: 50}, true},
		{messages.Quota{Daily: 50, Used: 3, UsedUp: true}, true},
		{messages.Quota{Used: 500}, false}, // the limit is not known yet
	} {
		if got := c.quota.Spent(); got != c.want {
			t.Errorf("%+v is spent: %t, want %t", c.quota, got, c.want)
		}
	}
}
