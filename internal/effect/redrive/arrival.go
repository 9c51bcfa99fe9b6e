// Package redrive sees to it that no effect is forgotten. It turns what reaches the
// dead-letter queue into dead letters, replays them on a schedule, and restarts what the
// stream, a queue or a worker lost.
package redrive

import (
	"context"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/effect"
	"jiwon/internal/effect/mailstatus"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/store"
)

// Redrive is the handler of the dead-letter queue and of the schedule.
type Redrive struct {
	DB       *store.DB
	MaxTries int
}

// Arrive writes a message's arrival on its row. If that fails, the message stays.
func (r Redrive) Arrive(ctx context.Context, message events.SQSMessage) error {
	m, err := effect.ParseMessage(message.Body)
	if err != nil {
		if news, err := mailstatus.Parse(message.Body); err == nil {
			return news.Record(ctx, r.DB)
		}
		return r.keepUnreadable(ctx, message)
	}
	return r.change(ctx, m.CompanyID, m.ID, func(row *effect.Row) bool {
		wanted := row.Wants(m.Round, r.DB.Now())
		if wanted {
			row.Arrive(r.DB.Now())
		}
		return wanted
	})
}

// change saves the row if change changed it, and tells the operator if it died of that.
func (r Redrive) change(ctx context.Context, companyID, id string, change func(*effect.Row) bool) error {
	var changed *effect.Row
	err := r.DB.Update(ctx, func(tx *store.Tx) error {
		changed = nil
		row, err := store.Effect(companyID, id).Get(ctx, tx)
		if row != nil && change(row) {
			changed = row
			store.Save(tx, row)
		}
		return err
	})
	if err == nil && changed != nil {
		report(ctx, changed)
	}
	return err
}

func report(ctx context.Context, row *effect.Row) {
	ctx = runner.WithIDs(ctx, row)
	telemetry.Log(ctx).Info("redrive", "state", row.State, "round", row.Round, "reason", row.Reason.String())
	if row.State == effect.Dead {
		telemetry.DeadLetters.Emit(ctx, 1)
	}
}

// keepUnreadable stores a dead letter for a message that is not ours. Its body could hold
// anything, so only its size and hash are kept.
func (r Redrive) keepUnreadable(ctx context.Context, message events.SQSMessage) error {
	now := r.DB.Now()
	row := effect.New(effect.Unreadable, effect.NewEvent(effect.MessageUnreadable, effect.Unowned, "", now), nil)
	row.ID = ident.Hash(message.MessageId)
	row.Begin(now, now)
	reason := phrase.Coded("unreadable", "Message %s is not one of ours: %s bytes with the hash %s.", message.MessageId, len(message.Body), ident.Hash(message.Body))
	row.End(&outcome.Result{Outcome: outcome.Refused, Reason: reason}, now)
	err := r.DB.Update(ctx, func(tx *store.Tx) error {
		kept, err := store.Effect(effect.Unowned, row.ID).Get(ctx, tx)
		if kept == nil {
			store.Save(tx, row)
		}
		return err
	})
	if err == nil {
		report(ctx, row)
	}
	return err
}
