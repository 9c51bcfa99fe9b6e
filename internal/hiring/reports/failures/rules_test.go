package failures

import (
	"testing"
	"time"

	"jiwon/internal/outbox"
)

func TestOutageCountsOnlyMessagesThatAreRetriedWithoutAPerson(t *testing.T) {
	due := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		row    outbox.Row
		reason string
		want   bool
	}{
		"a mail that waits":             {outbox.Row{Queue: "mail", State: outbox.Postponed, Due: due}, "throttled", true},
		"a dead letter with a next try": {outbox.Row{Queue: "alimtalk", State: outbox.Dead, Due: due}, "provider_unavailable", true},
		"a dead letter without one":     {outbox.Row{Queue: "alimtalk", State: outbox.Dead}, "provider_unavailable", false},
		"a mail that has left since":    {outbox.Row{Queue: "mail", State: outbox.Done}, "throttled", false},
		"a reminder for later":          {outbox.Row{Queue: "bulk_mail", State: outbox.Postponed, Due: due}, "", false},
		"a webhook":                     {outbox.Row{Queue: "webhooks", State: outbox.Postponed, Due: due}, "timeout", false},
	} {
		c.row.Reason.Code = c.reason
		if got := waitsForProvider(&c.row); got != c.want {
			t.Errorf("%s: counted is %t, want %t", name, got, c.want)
		}
	}
}

func TestReplayOfAllKeepsToItsKindAndToTheAskersPostings(t *testing.T) {
	for _, c := range []struct {
		rest    Rest
		posting string // of a receipt
		want    bool
	}{
		{Rest{}, "c_one", true},
		{Rest{Kind: "receipt"}, "c_one", true},
		{Rest{Kind: "webhook"}, "c_one", false},
		{Rest{Barred: "c_two c_one"}, "c_one", false},
		{Rest{Barred: "c_two"}, "c_one", true},
		{Rest{Barred: "c_two"}, "", true},
	} {
		if got := c.rest.wants(&outbox.Row{Kind: "receipt", Event: outbox.Event{Scope: c.posting}}); got != c.want {
			t.Errorf("%+v replays a receipt of %q: %t, want %t", c.rest, c.posting, got, c.want)
		}
	}
}
