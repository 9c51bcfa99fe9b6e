package outbox

import (
	"context"
	"errors"
	"time"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// leaseMargin covers clocks that disagree, and calls still in flight at the deadline.
const leaseMargin = 30 * time.Second

var errClaimLost = errors.New("the attempt no longer holds its claim")

// Call makes the handler of an effect that reaches outside the table, or takes several
// transactions. It runs under a claim, so that two deliveries do not both run it.
func (k Kind[A]) Call(work func(context.Context, *Claim, A) error) Handler {
	return Handler{kind: k.Name, attempter: call(func(ctx context.Context, claim *Claim) error {
		args, err := k.Args(claim.Row)
		if err != nil {
			return Unsent(err)
		}
		return work(ctx, claim, args)
	})}
}

type call func(context.Context, *Claim) error

// Claim is one attempt's exclusive right to run an effect.
type Claim struct {
	*Row       // as it was claimed
	DB         *table.DB
	Attempt    int
	invocation context.Context
	finished   *Row
}

func (c call) run(ctx context.Context, r *Runner, m Message) (*Row, error) {
	claim, err := r.claim(ctx, m)
	if claim == nil {
		return nil, err
	}
	err = bounded(ctx, func(ctx context.Context) error { return c(ctx, claim) })
	if err == nil && claim.finished == nil {
		err = claim.Finish(func(*table.Tx, *Row) error { return nil })
	}
	if err == nil {
		return claim.finished, nil
	}
	otherwise := outcome.Unknown
	if errors.As(err, new(unsent)) {
		otherwise = outcome.Failed
	}
	result := judge(ctx, err, otherwise)
	row, err := claim.change(func(tx *table.Tx, row *Row) error {
		row.End(result, tx.Now())
		return r.Stuck.tell(ctx, tx, row)
	})
	if errors.Is(err, errClaimLost) {
		return nil, nil // the effect finished after all, or another attempt has claimed it
	}
	return row, err
}

func (r *Runner) claim(ctx context.Context, m Message) (*Claim, error) {
	deadline, _ := ctx.Deadline()
	var claim *Claim
	err := r.DB.Update(ctx, func(tx *table.Tx) error {
		claim = nil
		row, err := Item(m.Tenant, m.ID).Get(ctx, tx)
		if err != nil || !row.Wants(m.Dispatch, tx.Now()) || row.Tries >= r.MaxTries {
			return err
		}
		until := tx.Now().Add(time.Until(deadline) + leaseMargin).Truncate(time.Second)
		claim = &Claim{Row: row, DB: r.DB, Attempt: row.Begin(tx.Now(), until), invocation: ctx}
		Save(tx, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return claim, nil
}

// change rewrites the row if the attempt still has its lease. It may use the invocation's whole time, so it can
// record a result after the handler's deadline.
func (c *Claim) change(change func(*table.Tx, *Row) error) (row *Row, err error) {
	err = c.DB.Update(c.invocation, func(tx *table.Tx) error {
		if row, err = Item(c.Event.Tenant, c.ID).Get(c.invocation, tx); err != nil {
			return err
		}
		if !row.Holds(c.Attempt) {
			return errClaimLost
		}
		if err := change(tx, row); err != nil {
			return err
		}
		Save(tx, row)
		return nil
	})
	return row, err
}

// Finish commits what change writes together with the effect's completion. A handler with
// nothing to write need not call it.
func (c *Claim) Finish(change func(*table.Tx, *Row) error) error {
	row, err := c.change(func(tx *table.Tx, row *Row) error {
		if row.Lease.Revoked {
			return errClaimLost
		}
		if err := change(tx, row); err != nil {
			return err
		}
		row.End(&outcome.Result{Outcome: outcome.Succeeded}, tx.Now())
		return nil
	})
	if err == nil {
		c.finished = row
	}
	return err
}

// Keep stores the provider's ticket on the row, so that a later attempt can ask what became of the message. The
// zero ticket clears it.
func (c *Claim) Keep(t Ticket) error {
	_, err := c.change(func(_ *table.Tx, row *Row) error {
		row.Ticket, row.Delivery = t, ""
		if t.ID != "" {
			row.Delivery = Accepted
		}
		return nil
	})
	return err
}

// Continue finishes this part of some long work, and enqueues the next part.
func (k Kind[A]) Continue(c *Claim, args A) error {
	return c.Finish(func(tx *table.Tx, row *Row) error {
		Save(tx, k.Then(row, args, tx.Now()))
		return nil
	})
}

// NearDeadline reports whether long work should stop and [Kind.Continue] before its deadline.
func NearDeadline(ctx context.Context) bool {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline) < 5*time.Second
}

// Unsent marks an error that came before anything was sent, so the attempt counts as failed, not as unknown.
func Unsent(err error) error { return unsent{err} }

type unsent struct{ error }

func (u unsent) Unwrap() error { return u.error }
