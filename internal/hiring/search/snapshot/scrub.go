package snapshot

import (
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Deleted is some applicants whose rows must leave the bucket.
type Deleted struct {
	IDs       string    `json:"ids"`             // separated by spaces
	IndexedAt time.Time `json:"folded,omitzero"` // a time by which their deletion had been indexed
}

// Scrub makes sure that deleted applicants leave the bucket. The run that indexes the deletion removes the
// old objects itself, but an earlier run that stalled may still write an object with their rows, and then die.
var Scrub = outbox.Kind[Deleted]{Spec: outbox.Spec{
	Name: "scrub", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase deleted applicants from the search index"),
}}

// PlanScrub enqueues one [Scrub] for a chunk, to run at the next sweep.
func PlanScrub(event outbox.Event, cause application.Cause) []*outbox.Row {
	return []*outbox.Row{Scrub.New(event, Deleted{IDs: strings.Join(cause.IDs(nil), " ")}).At(event.At)}
}

// Stalled is the age at which a pending change shows that indexing has stopped.
const Stalled = 15 * time.Minute

// LateWrites is how long after a change was indexed an earlier run may still write an object. The margin
// over the timeout covers clocks that disagree, and a call still in flight at its deadline.
const LateWrites = IndexerTimeout + 10*time.Second

// HasPending reports whether any of the applicants has a change that waits to be indexed. It is false while the
// snapshot is not ready, since there are then no blocks, and nothing is indexed.
func HasPending(ctx context.Context, db *table.DB, postingID string, ids []string) (bool, error) {
	pendingChanges, err := table.GetAll(ctx, db, table.Each(postingID, ids, search.PendingChangeItem))
	if err != nil {
		return false, err
	}
	_, ready, err := ReadHead(ctx, db, hiring.CompanyOf(postingID))
	return ready && slices.ContainsFunc(pendingChanges, func(m *search.PendingChange) bool { return m != nil }), err
}

type Scrubber struct{ *hiring.Env }

// Run waits until the deletion is indexed, then until every earlier run has timed out, and then calls [Collect].
func (s Scrubber) Run(ctx context.Context, claim *outbox.Claim, deleted Deleted) error {
	now := s.DB.Now()
	if !deleted.IndexedAt.IsZero() {
		if safe := deleted.IndexedAt.Add(LateWrites); now.Before(safe) {
			return outcome.Until(safe)
		}
		return Collect(ctx, s.Env, claim.Event.Tenant)
	}
	switch waiting, err := HasPending(ctx, s.DB, claim.Event.Scope, strings.Fields(deleted.IDs)); {
	case err != nil:
		return err
	case waiting && now.Sub(claim.Event.At) > Stalled:
		return outcome.Temporary("catalog_stalled", "The search index is not being updated.")
	case waiting:
		return outcome.Until(now)
	}
	deleted.IndexedAt = s.DB.Now()
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		outbox.Save(tx, Scrub.Then(row, deleted, tx.Now()).At(deleted.IndexedAt.Add(LateWrites)))
		return nil
	})
}
