// Package call signs and makes the calls to endpoints.
package call

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// Make returns the handler that makes one call about an applicant.
func Make(allowed guard.Guard) func(context.Context, *outbox.Claim, webhook.Event) error {
	client := newClient(allowed)
	return func(ctx context.Context, claim *outbox.Claim, event webhook.Event) error {
		item := webhook.Item(claim.Event.Tenant)
		endpoints, err := table.Or(item.Get(ctx, claim.DB))
		if err != nil {
			return outbox.Unsent(err)
		}
		isOurs := func(w webhook.Endpoint) bool { return w.ID == event.Endpoint && !w.Disabled }
		i := slices.IndexFunc(endpoints, isOurs)
		if i < 0 {
			return outcome.Skip("endpoint_removed", "The endpoint was removed or disabled.")
		}
		body, err := payloadOf(ctx, claim, event)
		if err != nil {
			return outbox.Unsent(err)
		}
		gone, err := client.post(ctx, endpoints[i], claim.ID, body)
		if !gone {
			return err
		}
		err = claim.DB.Update(ctx, func(tx *table.Tx) error {
			endpoints, err := table.Or(item.Get(ctx, tx))
			if i := slices.IndexFunc(endpoints, isOurs); i >= 0 {
				endpoints[i].Disabled, endpoints[i].DisabledAt = true, tx.Now()
				item.Put(tx, &endpoints)
			}
			return err
		})
		if err != nil {
			return err
		}
		return outcome.Skip("endpoint_gone", "The endpoint answered 410, so it is now disabled.")
	}
}

type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

type eventData struct {
	ApplicantID string `json:"applicant_id"`
	PostingID   string `json:"posting_id"`
	webhook.Facts
}

// data is the applicant as it is when the call is made. A deleted applicant has only ids.
type data struct {
	ID          string    `json:"id"`
	PostingID   string    `json:"posting_id"`
	Name        string    `json:"name,omitempty"`
	Email       string    `json:"email,omitempty"`
	Phone       string    `json:"phone,omitempty"`
	Stage       string    `json:"stage,omitempty"`
	Version     int       `json:"version,omitempty"`
	AppliedAt   time.Time `json:"applied_at,omitzero"`
	WithdrawnAt time.Time `json:"withdrawn_at,omitzero"`
}

func payloadOf(ctx context.Context, claim *outbox.Claim, event webhook.Event) ([]byte, error) {
	p := payload{"applicant.deleted", claim.Event.At, data{ID: claim.Subject(), PostingID: claim.Event.Scope}}
	if name := claim.Event.Name; event.Type != "" {
		p.Type, p.Data = event.Type, eventData{claim.Subject(), claim.Event.Scope, event.Facts}
	} else if name != application.WasDeleted.Name {
		s, err := application.SubjectOf(ctx, claim)
		if err != nil {
			return nil, err
		}
		a := s.Applicant.For(application.Webhooks, s.Posting)
		p.Type, p.Data = "applicant.created", data{a.ID, a.PostingID, a.Name, a.Email, a.Phone, a.Stage, a.Version, a.AppliedAt, a.WithdrawnAt}
		switch name {
		case application.WasEdited.Name, application.WasMoved.Name:
			p.Type = "applicant.updated"
		case application.WasWithdrawn.Name:
			p.Type = name
		}
	}
	body, err := json.Marshal(p)
	if err != nil {
		return nil, fmt.Errorf("encode a webhook's payload: %w", err)
	}
	return body, nil
}
