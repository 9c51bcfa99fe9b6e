// Package fold gathers markers into a company's blocks and its text index. It is on neither side of
// the rule: no request waits for it, and if it stops, lists get slower and stay right.
//
// The table's stream starts a fold, and a schedule starts any that the stream lost. The markers
// themselves say what is owed, so a fold needs no effect. Package blocks has the protocol.
package fold

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// Folder folds.
type Folder struct{ *hiring.Env }

// markersPerShard is how many markers one fold reads from each of their partitions.
const markersPerShard = 250

// rawMarkers keeps a marker's document as it is, with the fields that this release does not know.
var rawMarkers = &table.Type[json.RawMessage]{Name: catalog.MarkerType.Name}

var errLost = errors.New("another fold came first")

// Fold takes in the changes that a company has waiting, as far as there is time.
func (f Folder) Fold(ctx context.Context, companyID string) error {
	for {
		more, err := f.once(ctx, companyID)
		if errors.Is(err, errLost) {
			more, err = true, blocks.Collect(ctx, f.Env, companyID)
		}
		if err != nil || !more || short(ctx) {
			return err
		}
	}
}

// short reports whether too little of the invocation is left to begin something.
func short(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return has && time.Until(deadline) < blocks.FoldLife/2
}

// once makes one new head, and reports whether it left markers for the next.
func (f Folder) once(ctx context.Context, companyID string) (more bool, err error) {
	d := &draft{Env: f.Env, companyID: companyID, began: f.DB.Now()}
	life, cancel := context.WithTimeout(ctx, blocks.FoldLife)
	defer cancel()
	var ready bool
	if d.head, ready, err = blocks.ReadHead(life, f.DB, companyID); !ready {
		return false, err
	}
	markers, err := table.In(rawMarkers, catalog.MarkerPartitions(companyID)...).Fronts(life, f.DB, markersPerShard)
	if err != nil || len(markers) == 0 {
		return false, err
	}
	next, taken, err := d.build(life, markers)
	if errors.Is(err, blob.ErrMissing) { // collected, if the head has moved on
		return false, errors.Join(err, f.DB.Update(ctx, func(tx *table.Tx) error { return d.holdsHead(ctx, tx) }))
	} else if err != nil {
		return false, err
	}
	err = f.DB.Update(ctx, func(tx *table.Tx) error {
		err := d.holdsHead(ctx, tx)
		blocks.HeadItem(companyID).Put(tx, &next)
		return err
	})
	// The markers go last. Should this fold die first, they bring another, which collects for it.
	if err == nil {
		err = blocks.Collect(ctx, f.Env, companyID)
	}
	if err == nil {
		err = f.remove(ctx, markers[:taken])
	}
	return taken < len(markers) || len(markers) >= markersPerShard, err
}

// remove deletes each marker alone, which costs half of what a transaction does, and conflicts with no writer.
func (f Folder) remove(ctx context.Context, markers []table.Entry[json.RawMessage]) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for _, marker := range markers {
		group.Go(func() error { return f.DB.DeleteUnchanged(ctx, marker.Key, marker.Revision) })
	}
	return group.Wait()
}
