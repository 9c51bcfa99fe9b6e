package indexer

import (
	"context"
	"time"

	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/table"
)

// Turn spaces out the runs that the shards of the stream start for one company. It only saves work: runs that overlap
// all the same are kept right by the head.
type Turn struct {
	Began time.Time `json:"began"`
	Until time.Time `json:"until"` // when the next may begin
}

func (t *Turn) Expiry() time.Time { return t.Until.Add(time.Hour) }

var TurnType = &table.Type[Turn]{Name: "index_turn"}

func turnItem(companyID string) table.Item[Turn] {
	return TurnType.At(snapshot.HeadItem(companyID).Partition, "turn")
}

// awaitTurn reports whether the caller is to run. It is not once another run has begun since the call, because that
// run sees every change that the caller was told of.
func (idx Indexer) awaitTurn(ctx context.Context, companyID string, called time.Time) (mine bool, err error) {
	for idx.Pause > 0 {
		var wait time.Duration
		err := idx.DB.Update(ctx, func(tx *table.Tx) error {
			last, err := table.Or(turnItem(companyID).Get(ctx, tx))
			if wait = 0; !last.Began.After(called) {
				wait = min(last.Until.Sub(tx.Now()), idx.Pause)
			}
			if mine = wait <= 0 && !last.Began.After(called); mine {
				turnItem(companyID).Put(tx, &Turn{tx.Now(), tx.Now().Add(idx.Pause)})
			}
			return err
		})
		if err != nil || wait <= 0 || short(ctx) {
			return mine, err
		}
		time.Sleep(wait)
	}
	return true, nil
}

// keepTurn sends away those who wait, before another run of the same caller.
func (idx Indexer) keepTurn(ctx context.Context, companyID string) error {
	if idx.Pause == 0 {
		return nil
	}
	return idx.DB.Update(ctx, func(tx *table.Tx) error {
		turnItem(companyID).Overwrite(tx, &Turn{tx.Now(), tx.Now().Add(idx.Pause)})
		return nil
	})
}
