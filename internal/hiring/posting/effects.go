package posting

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Change is a posting before and after an event. Before is nil for a new one.
type Change struct{ Before, After *Posting }

var (
	Created = &outbox.Topic[Change]{Name: "posting.created"}
	Edited  = &outbox.Topic[Change]{Name: "posting.edited"}
	Deleted = &outbox.Topic[outbox.None]{Name: "posting.deleted"}
)

// Stages gives a new posting its stages.
var Stages = outbox.Kind[outbox.None]{Spec: outbox.Spec{
	Name: "stages", Queue: hiring.RecordsQueue, Label: phrase.New("Create a posting's stages"),
}}

func PlanStages(event outbox.Event, _ Change) []*outbox.Row {
	return Stages.Always(event, outbox.None{})
}

// CreateStages creates the default stages, unless staff have already set their own.
func CreateStages(ctx context.Context, tx *table.Tx, row *outbox.Row, _ outbox.None) error {
	item := Item(row.Event.Scope)
	p, err := item.Get(ctx, tx)
	switch {
	case err != nil:
		return err
	case p.Gone():
		return hiring.Deleted()
	case len(p.Stages) == 0:
		p.Stages = DefaultStages(p.Language)
		item.Put(tx, p)
	}
	return nil
}
