package webhook_test

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/outbox"
)

func TestEndpointIsShownWithoutThePartsThatMayBeSecret(t *testing.T) {
	for _, c := range []struct{ url, name, host string }{
		{"https://example.com/hooks/abc?token=secret", "https://example.com/hooks/abc", "example.com"},
		{"https://example.com:8443?token=a/b", "https://example.com:8443", "example.com:8443"},
	} {
		if e := (webhook.Endpoint{URL: c.url}); e.Name() != c.name || e.Host() != c.host {
			t.Errorf("%s has the name %s and the host %s, want %s and %s", c.url, e.Name(), e.Host(), c.name, c.host)
		}
	}
}

func TestOptionalEventIsPlannedOnlyIfAnEndpointAskedForIt(t *testing.T) {
	const all = "applicant.stage_changed booking.created booking.changed booking.cancelled"
	applied := &application.Applicant{ID: "a", Stage: "applied"}
	moved := &application.Applicant{ID: "a", Stage: "hired"}
	booking := application.Interview{}.At(application.Appointment{SlotID: "first"})
	booked := applied.WithInterview("applied", booking)
	rebooked := applied.WithInterview("applied", booking.At(application.Appointment{SlotID: "second"}))
	for name, c := range map[string]struct {
		asked         string
		before, after *application.Applicant
		want          []string
	}{
		"a move":                {all, applied, moved, []string{"applicant.stage_changed"}},
		"a move, not asked for": {"booking.created", applied, moved, nil},
		"a deletion":            {all, applied, applied.Tombstone(time.Unix(1, 0)), nil},
		"a booking":             {all, applied, booked, []string{"booking.created"}},
		"another slot":          {all, booked, rebooked, []string{"booking.changed"}},
		"a cancellation":        {all, booked, applied.WithInterview("applied", booking.Cancelled()), []string{"booking.cancelled"}},
	} {
		cause := application.Cause{Company: &company.Company{WebhookEvents: c.asked}}
		cause.Changes = []application.Change{{Before: c.before, After: c.after}}
		var got []string
		for _, row := range webhook.PlanChanges(outbox.Event{At: time.Unix(1, 0)}, cause) {
			event, err := webhook.Tell.Args(row)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, event.Type)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
