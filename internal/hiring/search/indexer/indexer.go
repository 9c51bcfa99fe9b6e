// Package indexer moves a company's pending changes into its snapshot: the blocks of rows, and the text
// index. No request waits for it. If it stops, lists get slower but stay correct.
//
// The table's stream starts an indexing run, and a schedule starts any run that the stream lost. The pending
// changes themselves record the work to do, so indexing needs no effect. Package snapshot has the ordering rules.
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

type Indexer struct {
	*hiring.Env
	Pause time.Duration // from one run of a company to the next that another caller starts; see [Turn]
}

// changesPerShard is how many pending changes one run reads from each partition.
const changesPerShard = 250

// rawChanges reads a pending change as raw JSON, which keeps the fields that this release does not know.
var rawChanges = &table.Type[json.RawMessage]{Name: search.PendingChangeType.Name}

var errLost = errors.New("another indexing run came first")

// Index indexes a company's pending changes until none is left or time runs short.
func (idx Indexer) Index(ctx context.Context, companyID string) error {
	for {
		more, err := idx.once(ctx, companyID)
		if errors.Is(err, errLost) {
			more, err = true, snapshot.Collect(ctx, idx.Env, companyID)
		}
		if err != nil || !more || short(ctx) {
			return err
		}
		if err := idx.keepTurn(ctx, companyID); err != nil {
			return err
		}
	}
}

// short reports whether the invocation has too little time left to begin another run.
func short(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return has && time.Until(deadline) < snapshot.IndexerTimeout/2
}

// once is one indexing run. It publishes a new head, and reports whether pending changes may remain.
func (idx Indexer) once(ctx context.Context, companyID string) (more bool, err error) {
	d := &draft{Env: idx.Env, companyID: companyID, began: idx.DB.Now()}
	runCtx, cancel := context.WithTimeout(ctx, snapshot.IndexerTimeout)
	defer cancel()
	var ready bool
	if d.head, ready, err = snapshot.ReadHead(runCtx, idx.DB, companyID); !ready {
		return false, err
	}
	pendingChanges, err := table.In(rawChanges, search.PendingPartitions(companyID)...).Fronts(runCtx, idx.DB, changesPerShard)
	if err != nil || len(pendingChanges) == 0 {
		return false, err
	}
	next, taken, err := d.build(runCtx, pendingChanges)
	if errors.Is(err, blob.ErrMissing) { // expected if another run has changed the head and deleted the old objects
		return false, errors.Join(err, idx.DB.Update(ctx, func(tx *table.Tx) error { return d.requireSameHead(ctx, tx) }))
	} else if err != nil {
		return false, err
	}
	err = idx.DB.Update(ctx, func(tx *table.Tx) error {
		err := d.requireSameHead(ctx, tx)
		snapshot.HeadItem(companyID).Put(tx, &next)
		return err
	})
	// Pending changes are deleted last. If this run dies first, they start another run, which deletes the unused objects.
	if err == nil {
		err = snapshot.Collect(ctx, idx.Env, companyID)
	}
	if err == nil {
		err = idx.remove(ctx, pendingChanges[:taken])
	}
	return taken < len(pendingChanges) || len(pendingChanges) >= changesPerShard, err
}

// remove deletes each pending change separately, which costs half as much as a transaction and conflicts with no writer.
func (idx Indexer) remove(ctx context.Context, pendingChanges []table.Entry[json.RawMessage]) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for _, pendingChange := range pendingChanges {
		group.Go(func() error { return idx.DB.DeleteUnchanged(ctx, pendingChange.Key, pendingChange.Revision) })
	}
	return group.Wait()
}
