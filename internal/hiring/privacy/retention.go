package privacy

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// End is when a posting's retention, or a hold, was to end at the time that the effect was enqueued.
type End struct {
	At string `json:"at"` // RFC 3339
}

// Retention starts a [Watch] at the moment that a posting's retention, counted from its closing, ends.
var Retention = outbox.Kind[End]{Spec: outbox.Spec{
	Name: "retention", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("End a posting's retention"),
}}

// PlanRetention enqueues [Retention] whenever the posting's erasure date changes.
func PlanRetention(event outbox.Event, c posting.Change) []*outbox.Row {
	at := c.After.EraseAt()
	if at.IsZero() || c.Before != nil && at.Equal(c.Before.EraseAt()) {
		return nil
	}
	return []*outbox.Row{Retention.New(event, End{at.Format(time.RFC3339)}).At(at)}
}

// EndRetention enqueues a [Watch] if the end is due. Each change to the date enqueues a new check,
// so a check for another date does nothing.
func EndRetention(ctx context.Context, tx *table.Tx, row *outbox.Row, end End) error {
	p, err := posting.Item(row.Event.Scope).Get(ctx, tx)
	switch {
	case err != nil:
		return err
	case p.Gone():
		return hiring.Deleted()
	case p.EraseAt().Format(time.RFC3339) != end.At:
		return outcome.Skip("retention_changed", "The posting's retention has changed.")
	case tx.Now().Before(p.EraseAt()):
		return outcome.Until(p.EraseAt())
	}
	outbox.Save(tx, nextWatch(row.Event, ident.New(tx.Now()), tx.Now()))
	return nil
}
