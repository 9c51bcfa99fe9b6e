package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// order is the arguments of every toy kind.
type order struct {
	Number int `json:"number"`
}

// The toy program. Placing an order counts it in the table, rings a bell outside it, and stores an
// object outside it. If a person gives up on storing, tidy removes what was left behind.
var (
	count = outbox.Kind[order]{Spec: outbox.Spec{Name: "count", Queue: "toys"}}
	ring  = outbox.Kind[order]{Spec: outbox.Spec{Name: "ring", Queue: "toys"}}
	store = outbox.Kind[order]{Spec: outbox.Spec{Name: "store", Queue: "toys", Cleanup: &tidy.Spec}}
	tidy  = outbox.Kind[order]{Spec: outbox.Spec{Name: "tidy", Queue: "toys", Essential: true}}

	kinds   = outbox.Kinds{count.Spec, ring.Spec, store.Spec, tidy.Spec}
	placed  = &outbox.Topic[order]{Name: "order.placed"}
	follows = outbox.Follows{placed.Enqueues(count.Always, ring.Always, store.Always)}
)

const tenant = "shop"

// name identifies an effect the same way in every run, which its random id does not.
type name struct {
	kind  outbox.KindName
	order int
}

func (n name) String() string { return fmt.Sprintf("%s %d", n.kind, n.order) }

// receipt is what count and store commit together with their completion.
type receipt struct {
	Times  int `json:"times"`
	Object int `json:"object"`
}

var receipts = &table.Type[receipt]{Name: "receipt"}

func receiptOf(n name) table.Item[receipt] {
	return receipts.At(table.Partition("receipt", tenant), n.String())
}

func stageReceipt(ctx context.Context, tx *table.Tx, n name, object int) error {
	old, err := table.Or(receiptOf(n).Get(ctx, tx))
	receiptOf(n).Put(tx, &receipt{Times: old.Times + 1, Object: object})
	return err
}

// answer is how a handler ends.
type answer string

const (
	succeeds  answer = "succeeds"
	skips     answer = "skips"
	fails     answer = "fails for now"
	unsent    answer = "fails before sending"
	doubts    answer = "is uncertain"
	errs      answer = "returns a plain error"
	panics    answer = "panics"
	refuses   answer = "fails for good"
	throttled answer = "is throttled"
	waits     answer = "is too early"
)

var answers = []answer{succeeds, skips, fails, unsent, doubts, errs, panics, refuses, throttled, waits}

// earlyBy is how long a handler that is too early asks to wait.
const earlyBy = 20 * time.Minute

// acts reports whether a call that ends so has reached the outside.
func (a answer) acts() bool { return a == succeeds || a == doubts || a == errs || a == panics }

func (a answer) give(now time.Time) error {
	if a == panics {
		panic("the toy broke")
	}
	return map[answer]error{
		skips: outcome.Skip("toy", "Needless."), fails: outcome.Temporary("toy", "Down."), unsent: outbox.Unsent(errors.New("unsent")),
		doubts: outcome.Uncertain("toy", "No reply."), errs: errors.New("plain"), refuses: outcome.Permanent("toy", "Refused."),
		throttled: outcome.Throttled(), waits: outcome.Until(now.Add(earlyBy)),
	}[a]
}

// handlers do the toy's work, and call end for how it ends.
func (w *world) handlers(a answer, end func() error) []outbox.Handler {
	return []outbox.Handler{
		count.Write(func(ctx context.Context, tx *table.Tx, _ *outbox.Row, o order) error {
			if err := stageReceipt(ctx, tx, name{count.Name, o.Number}, 0); err != nil {
				return err
			}
			return end()
		}),
		ring.Call(func(_ context.Context, claim *outbox.Claim, o order) error {
			if a.acts() {
				w.rings[o.Number] = append(w.rings[o.Number], claim.Attempt)
			}
			return end()
		}),
		store.Call(func(ctx context.Context, claim *outbox.Claim, o order) error {
			return claim.Compensated(func(onFailure func(outbox.Undo)) error {
				onFailure(func(context.Context) error {
					w.objects[o.Number] = slices.DeleteFunc(w.objects[o.Number], func(object int) bool { return object == claim.Attempt })
					return nil
				})
				w.objects[o.Number] = append(w.objects[o.Number], claim.Attempt)
				if err := end(); err != nil {
					return err
				}
				return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
					return stageReceipt(ctx, tx, name{store.Name, o.Number}, claim.Attempt)
				})
			})
		}),
		tidy.Call(func(_ context.Context, _ *outbox.Claim, o order) error {
			if a.acts() {
				delete(w.objects, o.Number)
			}
			return end()
		}),
	}
}
