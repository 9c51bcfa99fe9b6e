package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/smithy-go"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Handler does one kind of effect. [Kind.Write] or [Kind.Call] makes it. Either works from the
// current state, since effects arrive in any order, and says by its error what happens next: see
// [outcome.Result].
type Handler struct {
	kind KindName
	attempter
	unalarmed bool
}

// Unalarmed returns a handler whose dead letters raise no alarm, for an effect that a user watches instead of the operator.
func (h Handler) Unalarmed() Handler {
	h.unalarmed = true
	return h
}

type attempter interface {
	run(ctx context.Context, r *Runner, m Message) (*Row, error)
}

// Delayer makes a received message come again after a wait.
type Delayer interface {
	Delay(ctx context.Context, queue, receiptHandle string, wait time.Duration) error
}

// Runner takes an effect from a message to a recorded result, the same way for every kind: claim,
// run, record. It is the handler of a function's work queues.
type Runner struct {
	DB       *table.DB
	Queues   Delayer
	Handlers []Handler
	MaxTries int           // equals the queues' maxReceiveCount
	Wait     time.Duration // before the second try; each later wait is twice the last
	Stuck    Stuck
}

// Stuck is called when a row comes to need a person, and writes in the same transaction. It may be nil.
type Stuck func(context.Context, *table.Tx, *Row) error

func (s Stuck) tell(ctx context.Context, tx *table.Tx, row *Row) error {
	if s == nil || !row.NeedsPerson() {
		return nil
	}
	return s(ctx, tx, row)
}

// Handle returns an error if the message must come again.
func (r *Runner) Handle(ctx context.Context, message events.SQSMessage) error {
	m, err := ParseMessage(message.Body)
	if err != nil {
		return err
	}
	row, err := Item(m.Tenant, m.ID).Get(ctx, r.DB)
	if err != nil || !row.Wants(m.Dispatch, r.DB.Now()) {
		return err
	}
	ctx = WithIDs(ctx, row)
	if row.Tries < r.MaxTries {
		handler := Handler{attempter: write(unknownKind)}
		if i := slices.IndexFunc(r.Handlers, func(h Handler) bool { return h.kind == row.Kind }); i >= 0 {
			handler = r.Handlers[i]
		}
		if row, err = handler.run(ctx, r, m); err != nil || row == nil {
			return err
		}
		handler.report(ctx, row)
		if row.State != Retrying {
			return nil
		}
	}
	// With its tries spent, the message need only reach the dead-letter queue.
	var wait time.Duration
	if row.Tries < r.MaxTries {
		wait = r.Wait << (row.Tries - 1)
	}
	spent := fmt.Errorf("%d of %d tries are spent", row.Tries, r.MaxTries)
	return errors.Join(spent, r.Queues.Delay(ctx, string(row.Queue), message.ReceiptHandle, wait))
}

// unknownKind can happen while a deploy has updated one function but not yet another.
func unknownKind(context.Context, *table.Tx, *Row) error {
	return outcome.Temporary("unknown_kind", "This release cannot run effects of this kind.")
}

// WithIDs returns a context whose log lines name the effect.
func WithIDs(ctx context.Context, row *Row) context.Context {
	return telemetry.With(ctx, "company_id", row.Event.Tenant, "effect_id", row.ID,
		"kind", row.Kind, "event_id", row.Event.ID, "applicant_id", row.Subject())
}

func (h Handler) report(ctx context.Context, row *Row) {
	telemetry.Log(ctx).Info("effect", "state", row.State, "reason", row.Reason.String())
	switch {
	case row.Finished():
		telemetry.EffectsDone.Emit(ctx, 1)
	case row.State == Retrying:
		telemetry.FailedAttempts.Emit(ctx, 1)
	case row.State == Dead && !h.unalarmed:
		telemetry.DeadLetters.Emit(ctx, 1)
	}
}

// bounded runs work for two thirds of the invocation's remaining time, and waits a sixth
// more for it to undo its steps. The rest is for recording a panic or a hang.
func bounded(ctx context.Context, work func(context.Context) error) error {
	deadline, _ := ctx.Deadline()
	sixth := time.Until(deadline) / 6
	workCtx, cancel := context.WithTimeout(ctx, 4*sixth)
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- telemetry.Safely(func() error { return work(workCtx) }) }()
	select {
	case err := <-result:
		return err
	case <-time.After(5 * sixth):
		return context.DeadlineExceeded
	}
}

// judge turns a handler's error into a result that is safe to store. An error that is no [outcome.Result] is
// logged, and gets a general reason and the outcome otherwise.
func judge(ctx context.Context, err error, otherwise outcome.Outcome) *outcome.Result {
	if err == nil {
		return &outcome.Result{Outcome: outcome.Succeeded}
	}
	result, said := errors.AsType[*outcome.Result](err)
	if said && err.Error() == result.Error() {
		return result
	}
	telemetry.Log(ctx).Error("an attempt failed", "error", err)
	if said {
		return result
	}
	reason := phrase.Coded("internal", "An internal error occurred. The log has it under this effect's id.")
	if call, ok := errors.AsType[*smithy.OperationError](err); ok {
		reason = phrase.Coded("service_failed", "One of the services that Jiwon runs on failed.")
		reason.Detail = call.Service() + " " + call.Operation()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		reason = phrase.Coded("timeout", "It took too long.")
	}
	return &outcome.Result{Outcome: otherwise, Reason: reason}
}
