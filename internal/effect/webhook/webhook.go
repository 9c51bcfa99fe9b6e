// Package webhook tells a company's endpoints of applicants, by the Standard Webhooks
// specification.
package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/store"
)

// FanOut owes a call for each applicant to each endpoint, so that each is retried alone.
func FanOut(ctx context.Context, tx *store.Tx, row *effect.Row) error {
	endpoints, err := store.Or(store.Webhooks(row.Event.CompanyID).Get(ctx, tx))
	for _, endpoint := range endpoints {
		if endpoint.Disabled {
			continue
		}
		for _, id := range row.Applicants {
			store.Save(tx, row.Then(effect.Webhook, effect.Args{"endpoint": endpoint.ID}, tx.Now(), id))
		}
	}
	return err
}

// Call returns the effect that makes one call.
func Call(guard company.Guard) runner.Call {
	client := newClient(guard)
	return func(ctx context.Context, claim *runner.Claim) error {
		item := store.Webhooks(claim.Event.CompanyID)
		endpoints, err := store.Or(item.Get(ctx, claim.DB))
		if err != nil {
			return runner.Unsent(err)
		}
		isOurs := func(w company.Webhook) bool { return w.ID == claim.Args["endpoint"] && !w.Disabled }
		i := slices.IndexFunc(endpoints, isOurs)
		if i < 0 {
			return outcome.Skip("endpoint_removed", "The endpoint was removed or disabled.")
		}
		body, err := payloadOf(ctx, claim)
		if err != nil {
			return runner.Unsent(err)
		}
		gone, err := client.post(ctx, endpoints[i], claim.ID, body)
		if !gone {
			return err
		}
		err = claim.DB.Update(ctx, func(tx *store.Tx) error {
			endpoints, err := store.Or(item.Get(ctx, tx))
			if i := slices.IndexFunc(endpoints, isOurs); i >= 0 {
				endpoints[i].Disabled = true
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
	Data      data      `json:"data"`
}

// data is the applicant as it is when the call is made. A deleted one has only its ids.
type data struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	Name      string    `json:"name,omitempty"`
	Email     string    `json:"email,omitempty"`
	Phone     string    `json:"phone,omitempty"`
	Stage     string    `json:"stage,omitempty"`
	Version   int       `json:"version,omitempty"`
	AppliedAt time.Time `json:"applied_at,omitzero"`
}

func payloadOf(ctx context.Context, claim *runner.Claim) ([]byte, error) {
	p := payload{"applicant.deleted", claim.Event.At, data{ID: claim.ApplicantID(), PostingID: claim.Event.PostingID}}
	if name := claim.Event.Name; name != effect.ApplicantDeleted {
		s, err := claim.Subject(ctx)
		if err != nil {
			return nil, err
		}
		a := s.Applicant
		p.Type, p.Data = "applicant.created", data{a.ID, a.PostingID, a.Name, a.Email, a.Phone, a.Stage, a.Version, a.AppliedAt}
		if name == effect.ApplicantEdited || name == effect.ApplicantMoved {
			p.Type = "applicant.updated"
		}
	}
	body, err := json.Marshal(p)
	if err != nil {
		return nil, fmt.Errorf("encode a webhook's payload: %w", err)
	}
	return body, nil
}
