package privacy

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// Strip removes what staff wrote about someone who stays only for the talent pool.
var Strip = outbox.Kind[outbox.None]{Spec: outbox.Spec{
	Name: "strip", Queue: hiring.RecordsQueue, Essential: true,
	Label: phrase.New("Erase the notes and reviews of someone in the talent pool"),
}}

func PlanStrips(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, id := range cause.IDs(nil) {
		rows = append(rows, Strip.New(event, outbox.None{}, id))
	}
	return rows
}

// Strip runs the effect. Like a purge, it deletes records of every type, known or not.
func (e Eraser) Strip(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	keys, err := e.recordsOf(ctx, claim.Event.Tenant, claim.Subject())
	if err != nil {
		return err
	}
	return e.removeAll(ctx, keys)
}
