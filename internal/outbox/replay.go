package outbox

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const partSize = 200

var ErrNoDeadLetter = usererr.NotFound("dead_letter_not_found", "There is no such dead letter.")

// Replay runs a dead letter again. The functions in also write in the same transaction.
func Replay(ctx context.Context, db *table.DB, tenant, id string, also ...func(*table.Tx, *Row)) error {
	return changeDead(ctx, db, tenant, id, also, func(tx *table.Tx, row *Row) error {
		if row.Kind == Unreadable.Name {
			return usererr.Conflict("not_replayable", "An unreadable message can only be discarded.")
		}
		row.Replay(tx.Now())
		return nil
	})
}

// Discard gives up on a dead letter, and enqueues its kind's clean-up in its place.
func Discard(ctx context.Context, db *table.DB, kinds Kinds, tenant, id string, also ...func(*table.Tx, *Row)) error {
	return changeDead(ctx, db, tenant, id, also, func(tx *table.Tx, row *Row) error {
		spec := kinds.Of(row.Kind)
		if spec.Essential {
			return usererr.Conflict("not_discardable", "The records depend on this effect, so it can only be replayed.")
		}
		row.State, row.Since, row.Due = Discarded, tx.Now(), (time.Time{})
		if spec.Cleanup != nil {
			Save(tx, spec.Cleanup.row(row.Event, row.Args, tx.Now(), row.Subjects))
		}
		return nil
	})
}

func changeDead(
	ctx context.Context, db *table.DB, tenant, id string,
	also []func(*table.Tx, *Row), change func(*table.Tx, *Row) error,
) error {
	return db.Update(ctx, func(tx *table.Tx) error {
		row, err := Item(tenant, id).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case row == nil:
			return ErrNoDeadLetter
		case row.State != Dead:
			return usererr.Conflict("not_dead", "This effect is no longer a dead letter.")
		}
		if err := change(tx, row); err != nil {
			return err
		}
		Save(tx, row)
		for _, write := range also {
			write(tx, row)
		}
		return nil
	})
}

// ReplayPart replays the wanted dead letters in one page of a tenant's, and returns their count and the next
// cursor. It skips effects that died after the event that asked for the replay, so that the work ends.
func ReplayPart(ctx context.Context, db *table.DB, event Event, wanted func(*Row) bool, cursor string) (int, string, error) {
	list, err := DeadLetters(event.Tenant).List(ctx, db, page.Request{Cursor: cursor, Limit: partSize}, func(row *Row) bool {
		return row.State == Dead && !row.Since.After(event.At) && wanted(row)
	})
	if err != nil {
		return 0, "", err
	}
	var replayed atomic.Int64
	var group errgroup.Group
	group.SetLimit(8)
	for _, row := range list.Items {
		group.Go(func() error {
			err := Replay(ctx, db, event.Tenant, row.ID)
			if err == nil {
				replayed.Add(1)
			} else if usererr.As(err) == nil { // a user error means that someone else got there first
				return err
			}
			return nil
		})
	}
	err = group.Wait()
	return int(replayed.Load()), list.Next, err
}
