package outbox

import (
	"context"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// Write makes the handler of an effect that only writes to our table. What it writes commits
// together with its own completion, so it needs no claim and applies exactly once. If it returns
// an error, nothing that it wrote commits.
func (k Kind[A]) Write(change func(context.Context, *table.Tx, *Row, A) error) Handler {
	return Handler{kind: k.Name, attempter: write(func(ctx context.Context, tx *table.Tx, row *Row) error {
		args, err := k.Args(row)
		if err != nil {
			return err
		}
		return change(ctx, tx, row, args)
	})}
}

type write func(context.Context, *table.Tx, *Row) error

func (w write) run(ctx context.Context, r *Runner, m Message) (*Row, error) {
	var done *Row
	err := bounded(ctx, func(ctx context.Context) (err error) {
		done, err = r.attemptOnce(ctx, m, &outcome.Result{Outcome: outcome.Succeeded}, w)
		return err
	})
	if err == nil {
		return done, nil
	}
	return r.attemptOnce(ctx, m, judge(ctx, err, outcome.Failed), func(context.Context, *table.Tx, *Row) error { return nil })
}

// attemptOnce commits a whole attempt. It returns nil if the message is no longer wanted.
func (r *Runner) attemptOnce(ctx context.Context, m Message, result *outcome.Result, change write) (row *Row, err error) {
	err = r.DB.Update(ctx, func(tx *table.Tx) error {
		if row, err = Item(m.Tenant, m.ID).Get(ctx, tx); err != nil || !row.Wants(m.Dispatch, tx.Now()) || row.Tries >= r.MaxTries {
			row = nil
			return err
		}
		if err := change(ctx, tx, row); err != nil {
			return err
		}
		row.Begin(tx.Now(), tx.Now())
		row.End(result, tx.Now())
		Save(tx, row)
		return r.Stuck.tell(ctx, tx, row)
	})
	return row, err
}
