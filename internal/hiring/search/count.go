package search

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Deltas is each stage's change in size.
type Deltas map[string]int

// Count keeps the number of applicants in each of a posting's stages.
var Count = outbox.Kind[Deltas]{Spec: outbox.Spec{
	Name: "count", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Update the counts"),
}}

// PlanCount enqueues one [Count] for all the applicants who were added, deleted or moved.
func PlanCount(event outbox.Event, cause application.Cause) []*outbox.Row {
	ids := cause.IDs(func(c application.Change) bool { return c.Before == nil || c.Before.Stage != c.After.Stage })
	if len(ids) == 0 {
		return nil
	}
	deltas := Deltas{}
	for _, c := range cause.Changes {
		if !c.Before.Gone() {
			deltas[c.Before.Stage]--
		}
		if !c.After.Gone() {
			deltas[c.After.Stage]++
		}
	}
	return []*outbox.Row{Count.New(event, deltas, ids...)}
}

func UpdateCounts(ctx context.Context, tx *table.Tx, row *outbox.Row, deltas Deltas) error {
	return posting.AddCounts(ctx, tx, row.Event.Scope, posting.Counts(deltas))
}
