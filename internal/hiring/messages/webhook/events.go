package webhook

import (
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/usererr"
)

// The events that an endpoint gets only if it asks.
const (
	StageChanged     = "applicant.stage_changed"
	ReviewSubmitted  = "review.submitted"
	MessageSent      = "message.sent"
	BookingCreated   = "booking.created"
	BookingChanged   = "booking.changed"
	BookingCancelled = "booking.cancelled"
)

var Optional = []string{StageChanged, ReviewSubmitted, MessageSent, BookingCreated, BookingChanged, BookingCancelled}

// usual lists the events that every endpoint gets, whether it names them or not.
var usual = []string{"applicant.created", "applicant.updated", application.WasWithdrawn.Name, application.WasDeleted.Name}

func checkEvents(events []string) ([]string, error) {
	events = slices.DeleteFunc(slices.Clone(events), func(event string) bool { return slices.Contains(usual, event) })
	if slices.ContainsFunc(events, func(event string) bool { return !slices.Contains(Optional, event) }) {
		return nil, usererr.At("events", "unknown_value", "Choose one of: %s.", strings.Join(Optional, ", "))
	}
	return slices.Compact(slices.Sorted(slices.Values(events))), nil
}

// Facts is an optional event's details as they were when it happened: only ids, and a time.
type Facts struct {
	Stage     string `json:"stage,omitempty"`
	FromStage string `json:"from_stage,omitempty"`
	MemberID  string `json:"member_id,omitempty"`
	MessageID string `json:"message_id,omitempty"`
	SlotID    string `json:"slot_id,omitempty"`
	StartsAt  string `json:"starts_at,omitempty"`
}

// Event is what a call is about, for all endpoints or, with its id, for one. Only an optional event has a type and facts.
type Event struct {
	Type     string `json:"type,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
	Facts
}

func enqueue(event outbox.Event, c *company.Company, kind, applicantID string, facts Facts) []*outbox.Row {
	if !slices.Contains(strings.Fields(c.WebhookEvents), kind) {
		return nil
	}
	return []*outbox.Row{Tell.New(event, Event{Type: kind, Facts: facts}, applicantID)}
}

// PlanChanges enqueues an event for each change of stage or of a booking, if any endpoint has asked for that.
func PlanChanges(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		if !c.After.Gone() && c.Before.Stage != c.After.Stage {
			rows = append(rows, enqueue(event, cause.Company, StageChanged, c.After.ID, Facts{Stage: c.After.Stage, FromStage: c.Before.Stage})...)
		}
		for _, r := range c.Rebookings() {
			kind := BookingCreated
			if !r.After.Booked {
				kind = BookingCancelled
			} else if r.Before.Booked {
				kind = BookingChanged
			}
			facts := Facts{Stage: r.Stage, SlotID: r.After.SlotID, StartsAt: r.After.StartsAt.Format(time.RFC3339)}
			rows = append(rows, enqueue(event, cause.Company, kind, c.After.ID, facts)...)
		}
	}
	return rows
}

func PlanReview(event outbox.Event, o application.Occurrence) []*outbox.Row {
	return enqueue(event, o.Company, ReviewSubmitted, o.ApplicantID, Facts{Stage: o.Stage, MemberID: o.Of})
}

func PlanMessage(event outbox.Event, o application.Occurrence) []*outbox.Row {
	return enqueue(event, o.Company, MessageSent, o.ApplicantID, Facts{Stage: o.Stage, MessageID: o.Of})
}
