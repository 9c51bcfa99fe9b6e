package desk

import (
	"context"

	"jiwon/internal/effect"
	"jiwon/internal/effect/replay"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

func checkKind(kind effect.Kind) error {
	if kind != "" && kind != effect.Unreadable && kind.Spec().Queue == "" {
		return refusal.At("kind", "unknown_kind", "There is no such kind of effect.")
	}
	return nil
}

// DeadLetters lists the company's dead letters, those that need a person first and, if asked
// for, those being replayed last. kind may be empty. The list follows a change a moment later.
func (s Staff) DeadLetters(ctx context.Context, kind effect.Kind, withReplaying bool, paging store.Paging) (store.List[effect.Row], error) {
	if err := checkKind(kind); err != nil {
		return store.List[effect.Row]{}, err
	}
	rows := store.DeadLetters(s.CompanyID)
	if withReplaying {
		rows = store.Failures(s.CompanyID)
	}
	return rows.List(ctx, s.DB, paging, func(row *effect.Row) bool {
		return (row.State == effect.Dead || withReplaying && row.Replaying()) && (kind == "" || row.Kind == kind)
	})
}

// NeedsPerson reports whether any dead letter will not be replayed by itself.
func (s Staff) NeedsPerson(ctx context.Context) (bool, error) {
	first, err := s.DeadLetters(ctx, "", false, store.Paging{Limit: 1})
	return len(first.Items) > 0 && first.Items[0].NeedsPerson(), err
}

// Replay gives a dead letter a fresh set of tries.
func (s Staff) Replay(ctx context.Context, id string) error {
	return replay.One(ctx, s.DB, s.CompanyID, id)
}

// ReplayAll replays every dead letter, or those of a kind. more says that an effect goes on
// with the rest.
func (s Staff) ReplayAll(ctx context.Context, kind effect.Kind) (replayed int, more bool, err error) {
	if err := checkKind(kind); err != nil {
		return 0, false, err
	}
	return replay.All(ctx, s.DB, s.CompanyID, kind)
}

// Discard gives up on a dead letter, unless the records depend on it.
func (s Staff) Discard(ctx context.Context, id string) error {
	return replay.Discard(ctx, s.DB, s.CompanyID, id)
}
