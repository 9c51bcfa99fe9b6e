package webhook

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// ToEndpoint names one of a company's endpoints.
type ToEndpoint struct {
	ID string `json:"endpoint"`
}

// Tell owes a Call for each of its applicants to each endpoint, so that each is retried alone.
var (
	Tell = outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "webhooks", Queue: hiring.RecordsQueue, Label: phrase.New("Tell the webhooks")}}
	Call = outbox.Kind[ToEndpoint]{Spec: outbox.Spec{Name: "webhook", Queue: hiring.WebhooksQueue, Label: phrase.New("Webhook call")}}
)

// Plan owes one effect for a whole chunk, if the company has any endpoint.
func Plan(event outbox.Event, cause applicant.Cause) []*outbox.Row {
	if cause.Company.Webhooks == 0 {
		return nil
	}
	return []*outbox.Row{Tell.New(event, outbox.None{}, cause.IDs(nil)...)}
}

// FanOut owes the calls.
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, _ outbox.None) error {
	endpoints, err := table.Or(Item(row.Event.Tenant).Get(ctx, tx))
	for _, endpoint := range endpoints {
		if endpoint.Disabled {
			continue
		}
		for _, id := range row.Subjects {
			outbox.Save(tx, Call.Then(row, ToEndpoint{endpoint.ID}, tx.Now(), id))
		}
	}
	return err
}

// EndpointOf is the id of the endpoint that an effect calls. It is empty for any other effect.
func EndpointOf(row *outbox.Row) string {
	if row.Kind != Call.Name && row.Kind != CallEvent.Name {
		return ""
	}
	to, _ := Call.Args(row) // both kinds name it alike, and a damaged row names none
	return to.ID
}
