package webhook

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Tell enqueues a Call for each applicant and endpoint, so that each is retried alone.
var (
	Tell = outbox.Kind[Event]{Spec: outbox.Spec{Name: "webhooks", Queue: hiring.RecordsQueue, Label: phrase.New("Tell the webhooks")}}
	Call = outbox.Kind[Event]{Spec: outbox.Spec{Name: "webhook", Queue: hiring.WebhooksQueue, Label: phrase.New("Webhook call")}}
)

// Plan enqueues one effect for a whole chunk, if the company has any endpoint.
func Plan(event outbox.Event, cause application.Cause) []*outbox.Row {
	if cause.Company.Webhooks == 0 {
		return nil
	}
	return []*outbox.Row{Tell.New(event, Event{}, cause.IDs(nil)...)}
}

// FanOut runs [Tell].
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, e Event) error {
	endpoints, err := table.Or(Item(row.Event.Tenant).Get(ctx, tx))
	for _, endpoint := range endpoints {
		e.Endpoint = endpoint.ID
		if endpoint.Disabled || e.Type != "" && !slices.Contains(endpoint.Events, e.Type) {
			continue
		}
		for _, id := range row.Subjects {
			outbox.Save(tx, Call.Then(row, e, tx.Now(), id))
		}
	}
	return err
}

// EndpointOf is the id of the endpoint that an effect calls. It is empty for any other effect.
func EndpointOf(row *outbox.Row) string {
	if row.Kind != Call.Name {
		return ""
	}
	to, _ := Call.Args(row) // a damaged row names none
	return to.Endpoint
}
