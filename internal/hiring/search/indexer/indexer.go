// Package indexer gathers markers into a company's blocks and its text index. It is on neither side of
// the rule: no request waits for it, and if it stops, lists get slower and stay right.
//
// The table's stream starts a fold, and a schedule starts any that the stream lost. The markers
// themselves say what is owed, so a fold needs no effect. Package blocks has the protocol.
package indexer

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// Indexer folds.
type Indexer struct{ *hiring.Env }

// markersPerShard is how many markers one fold reads from each of their partitions.
const changesPerShard = 250

// rawMarkers keeps a marker's document as it is, with the fields that this release does not know.
var rawChanges = &table.Type[json.RawMessage]{Name: search.PendingChangeType.Name}

var errLost = errors.New("another fold came first")

// Index takes in the changes that a company has waiting, as far as there is time.
func (idx Indexer) Index(ctx context.Context, companyID string) error {
	for {
		more, err := idx.once(ctx, companyID)
		if errors.Is(err, errLost) {
			more, err = true, snapshot.Collect(ctx, idx.Env, companyID)
		}
		if err != nil || !more || short(ctx) {
			return err
		}
	}
}

// short reports whether too little of the invocation is left to begin something.
func short(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return has && time.Until(deadline) < snapshot.IndexerTimeout/2
}

// once makes one new head, and reports whether it left markers for the next.
func (idx Indexer) once(ctx context.Context, companyID string) (more bool, err error) {
	d := &draft{Env: idx.Env, companyID: companyID, began: idx.DB.Now()}
	life, cancel := context.WithTimeout(ctx, snapshot.IndexerTimeout)
	defer cancel()
	var ready bool
	if d.head, ready, err = snapshot.ReadHead(life, idx.DB, companyID); !ready {
		return false, err
	}
	pendingChanges, err := table.In(rawChanges, search.PendingPartitions(companyID)...).Fronts(life, idx.DB, changesPerShard)
	if err != nil || len(pendingChanges) == 0 {
		return false, err
	}
	next, taken, err := d.build(life, pendingChanges)
	if errors.Is(err, blob.ErrMissing) { // collected, if the head has moved on
		return false, errors.Join(err, idx.DB.Update(ctx, func(tx *table.Tx) error { return d.holdsHead(ctx, tx) }))
	} else if err != nil {
		return false, err
	}
	err = idx.DB.Update(ctx, func(tx *table.Tx) error {
		err := d.holdsHead(ctx, tx)
		snapshot.HeadItem(companyID).Put(tx, &next)
		return err
	})
	// The markers go last. Should this fold die first, they bring another, which collects for it.
	if err == nil {
		err = snapshot.Collect(ctx, idx.Env, companyID)
	}
	if err == nil {
		err = idx.remove(ctx, pendingChanges[:taken])
	}
	return taken < len(pendingChanges) || len(pendingChanges) >= changesPerShard, err
}

// remove deletes each marker alone, which costs half of what a transaction does, and conflicts with no writer.
func (idx Indexer) remove(ctx context.Context, pendingChanges []table.Entry[json.RawMessage]) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for _, pendingChange := range pendingChanges {
		group.Go(func() error { return idx.DB.DeleteUnchanged(ctx, pendingChange.Key, pendingChange.Revision) })
	}
	return group.Wait()
}
