package outbox

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/platform/telemetry"
)

// Mode says which waits a sweep takes as passed.
type Mode string

// The modes of a sweep. Only the local stack uses the last two.
const (
	Scheduled Mode = ""        // none
	Restart   Mode = "restart" // those for messages and leases, since no queue or worker survived
	Hurry     Mode = "hurry"   // all but live leases
)

func (m Mode) due(row *Row, now time.Time) bool {
	switch {
	case row.Due.IsZero():
		return false
	case m == Restart && row.Active():
		return true
	}
	return !row.Leased(now) && (m == Hurry || !row.Due.After(now))
}

// Sweep starts a new round for every row that is due, oldest first. Near its deadline it
// stops: what it handled has left the head of the index, so the next run goes on. A row that
// cannot be read stays there, and is passed over.
func (r Redrive) Sweep(ctx context.Context, mode Mode) error {
	const pageSize, concurrency = 100, 8
	start := r.DB.Now()
	due := Due(start)
	if mode != Scheduled {
		due = Due(start.AddDate(300, 0, 0))
	}
	var oldest time.Duration
	var failures error
	seen := map[string]bool{} // a hurried row is due again at once
	for after := ""; !Short(ctx); {
		entries, err := due.Page(ctx, r.DB, after, pageSize)
		if err != nil {
			return errors.Join(failures, err)
		}
		var group errgroup.Group
		group.SetLimit(concurrency)
		for _, entry := range entries {
			listed := entry.Value
			if due, ok := dueAt(entry.Position); entry.Unreadable && ok {
				oldest = max(oldest, start.Sub(due)) // it stays owed, which the operator must hear of
			}
			if after = entry.Position; listed == nil || seen[listed.ID] || listed.Event.At.After(start) {
				continue
			}
			if seen[listed.ID] = true; listed.Active() || listed.Throttled() {
				oldest = max(oldest, start.Sub(listed.Since))
			}
			group.Go(func() error { return r.sweep(ctx, mode, listed) })
		}
		if failures = errors.Join(failures, group.Wait()); len(entries) < pageSize {
			break
		}
	}
	telemetry.OldestEffect.Emit(ctx, int(oldest.Seconds()))
	return failures
}

func (r Redrive) sweep(ctx context.Context, mode Mode, listed *Row) error {
	if !mode.due(listed, r.DB.Now()) {
		return nil
	}
	return r.change(ctx, listed.Event.Tenant, listed.ID, func(row *Row) bool {
		due := row.Dispatch == listed.Dispatch && row.State == listed.State && mode.due(row, r.DB.Now())
		if due {
			row.Sweep(r.MaxTries, r.DB.Now())
		}
		return due
	})
}
