package outbox

import (
	"context"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Redrive ensures that no effect is forgotten. It turns what reaches the dead-letter queue into
// dead letters, replays them on a schedule, and restarts what the stream, a queue or a worker lost.
type Redrive struct {
	DB       *table.DB
	MaxTries int
	Stuck    Stuck
}

// Arrive records on the effect's row that its message reached the dead-letter queue. On an error, the message stays there.
func (r Redrive) Arrive(ctx context.Context, message events.SQSMessage) error {
	m, err := ParseMessage(message.Body)
	if err != nil {
		return r.keepUnreadable(ctx, message)
	}
	return r.change(ctx, m.Tenant, m.ID, func(row *Row) bool {
		wanted := row.Wants(m.Dispatch, r.DB.Now())
		if wanted {
			row.Arrive(r.DB.Now())
		}
		return wanted
	})
}

// change saves the row if the callback changed it, and alerts the operator if it became a dead letter.
func (r Redrive) change(ctx context.Context, tenant, id string, change func(*Row) bool) error {
	var changed *Row
	err := r.DB.Update(ctx, func(tx *table.Tx) error {
		changed = nil
		row, err := Item(tenant, id).Get(ctx, tx)
		if row != nil && change(row) {
			changed = row
			Save(tx, row)
			return r.Stuck.tell(ctx, tx, row)
		}
		return err
	})
	if err == nil && changed != nil {
		reportRedrive(ctx, changed)
	}
	return err
}

func reportRedrive(ctx context.Context, row *Row) {
	ctx = WithIDs(ctx, row)
	telemetry.Log(ctx).Info("redrive", "state", row.State, "round", row.Dispatch, "reason", row.Reason.String())
	if row.State == Dead {
		telemetry.DeadLetters.Emit(ctx, 1)
	}
}

// keepUnreadable stores a dead letter for a message that is not ours. Its body could hold
// anything, so only its size and hash are kept.
func (r Redrive) keepUnreadable(ctx context.Context, message events.SQSMessage) error {
	now := r.DB.Now()
	row := Unreadable.New(NewEvent("message.unreadable", Unowned, "", now), None{})
	row.ID = ident.Hash(message.MessageId)
	row.Begin(now, now)
	reason := phrase.Coded("unreadable", "Message %s is not one of ours: %s bytes with the hash %s.",
		message.MessageId, len(message.Body), ident.Hash(message.Body))
	row.End(&outcome.Result{Outcome: outcome.Refused, Reason: reason}, now)
	err := r.DB.Update(ctx, func(tx *table.Tx) error {
		kept, err := Item(Unowned, row.ID).Get(ctx, tx)
		if kept == nil {
			Save(tx, row)
		}
		return err
	})
	if err == nil {
		reportRedrive(ctx, row)
	}
	return err
}
