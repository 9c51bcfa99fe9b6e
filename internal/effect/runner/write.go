package runner

import (
	"context"

	"jiwon/internal/effect"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/store"
)

// Write is an effect that only writes to our table. What it stages commits together with
// its own completion, so it needs no claim and applies exactly once. If it returns an
// error, nothing that it staged commits.
type Write func(ctx context.Context, tx *store.Tx, row *effect.Row) error

func (w Write) run(ctx context.Context, r *Runner, m effect.Message) (*effect.Row, error) {
	var done *effect.Row
	err := bounded(ctx, func(ctx context.Context) (err error) {
		done, err = r.attemptOnce(ctx, m, &outcome.Result{Outcome: outcome.Succeeded}, w)
		return err
	})
	if err == nil {
		return done, nil
	}
	return r.attemptOnce(ctx, m, judge(ctx, err, outcome.Failed), func(context.Context, *store.Tx, *effect.Row) error { return nil })
}

// attemptOnce commits a whole attempt. It returns nil if the message is no longer wanted.
func (r *Runner) attemptOnce(ctx context.Context, m effect.Message, result *outcome.Result, write Write) (row *effect.Row, err error) {
	err = r.DB.Update(ctx, func(tx *store.Tx) error {
		if row, err = store.Effect(m.CompanyID, m.ID).Get(ctx, tx); err != nil || !row.Wants(m.Round, tx.Now()) || row.Tries >= r.MaxTries {
			row = nil
			return err
		}
		if err := write(ctx, tx, row); err != nil {
			return err
		}
		row.Begin(tx.Now(), tx.Now())
		row.End(result, tx.Now())
		store.Save(tx, row)
		return nil
	})
	return row, err
}
