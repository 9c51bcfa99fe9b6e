// Package replay is what a person does with dead letters: replay one, discard one, or
// replay them all, which is long work and so an effect itself.
package replay

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

const partSize = 200

// One replays a dead letter.
func One(ctx context.Context, db *store.DB, companyID, id string) error {
	return change(ctx, db, companyID, id, func(tx *store.Tx, row *effect.Row) error {
		if row.Kind == effect.Unreadable {
			return refusal.Conflict("not_replayable", "An unreadable message can only be discarded.")
		}
		row.Replay(tx.Now())
		return nil
	})
}

// Discard gives up on a dead letter.
func Discard(ctx context.Context, db *store.DB, companyID, id string) error {
	return change(ctx, db, companyID, id, func(tx *store.Tx, row *effect.Row) error {
		if row.Kind.Spec().Essential {
			return refusal.Conflict("not_discardable", "The records depend on this effect, so it can only be replayed.")
		}
		if cleanup := row.Discard(tx.Now()); cleanup != nil {
			store.Save(tx, cleanup)
		}
		return nil
	})
}

func change(ctx context.Context, db *store.DB, companyID, id string, change func(*store.Tx, *effect.Row) error) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		row, err := store.Effect(companyID, id).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case row == nil:
			return refusal.NotFound("dead_letter_not_found", "There is no such dead letter.")
		case row.State != effect.Dead:
			return refusal.Conflict("not_dead", "This effect is no longer a dead letter.")
		}
		if err := change(tx, row); err != nil {
			return err
		}
		store.Save(tx, row)
		return nil
	})
}

// All replays a company's dead letters, or those of one kind. It does the first part
// itself, so that it works even when effects do not, and reports whether more follow.
func All(ctx context.Context, db *store.DB, companyID string, kind effect.Kind) (replayed int, more bool, err error) {
	event := effect.NewEvent(effect.ReplayRequested, companyID, "", db.Now())
	replayed, rest, err := part(ctx, db, event, effect.Args{"kind": string(kind)})
	if err != nil || rest == nil {
		return replayed, false, err
	}
	return replayed, true, db.Update(ctx, func(tx *store.Tx) error {
		store.Save(tx, effect.New(effect.Replay, event, rest))
		return nil
	})
}

// Run replays one more part.
func Run(ctx context.Context, claim *runner.Claim) error {
	_, rest, err := part(ctx, claim.DB, claim.Event, claim.Args)
	if err != nil || rest == nil {
		return err
	}
	return claim.Continue(rest)
}

// part leaves alone what died after the request, so that the work ends.
func part(ctx context.Context, db *store.DB, event effect.Event, args effect.Args) (int, effect.Args, error) {
	kind := effect.Kind(args["kind"])
	list, err := store.DeadLetters(event.CompanyID).List(ctx, db, store.Paging{Cursor: args["cursor"], Limit: partSize}, func(row *effect.Row) bool {
		return row.State == effect.Dead && !row.Since.After(event.At) && (kind == "" || kind == row.Kind)
	})
	if err != nil {
		return 0, nil, err
	}
	var replayed atomic.Int64
	var group errgroup.Group
	group.SetLimit(8)
	for _, row := range list.Items {
		group.Go(func() error {
			err := One(ctx, db, event.CompanyID, row.ID)
			if err == nil {
				replayed.Add(1)
			} else if refusal.As(err) == nil { // a refusal means that someone else got there first
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil || list.Next == "" {
		return int(replayed.Load()), nil, err
	}
	return int(replayed.Load()), effect.Args{"kind": string(kind), "cursor": list.Next}, nil
}
