package outbox

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Mode says which waits a sweep skips.
type Mode string

// Only the local stack uses Restart and Hurry.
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

// Sweep handles every row that is due, oldest first, and stops near its deadline. Handled rows leave the front of the
// index, so the next run continues with the rest. An unreadable row is skipped and stays.
func (r Redrive) Sweep(ctx context.Context, mode Mode) error {
	start := r.DB.Now()
	by := start
	if mode != Scheduled {
		by = start.AddDate(300, 0, 0)
	}
	ranges := []pages{r.duePages(ctx, by), r.awaitedPages(ctx, by)}
	oldest, failures := make([]time.Duration, len(ranges)), make([]error, len(ranges))
	var group sync.WaitGroup
	for i, due := range ranges { // side by side, so that a backlog in one starves no other
		group.Go(func() { oldest[i], failures[i] = r.sweepRange(ctx, mode, due, start) })
	}
	group.Wait()
	telemetry.OldestEffect.Emit(ctx, int(slices.Max(oldest).Seconds()))
	return errors.Join(failures...)
}

// pages yields some rows at a time. An error is the last thing that it yields.
type pages = iter.Seq2[[]table.Entry[Row], error]

const pageSize = 100

func (r Redrive) duePages(ctx context.Context, by time.Time) pages {
	return func(yield func([]table.Entry[Row], error) bool) {
		for after := ""; ; {
			entries, err := Due(by).Page(ctx, r.DB, after, pageSize)
			if !yield(entries, err) || len(entries) < pageSize {
				return
			}
			after = entries[pageSize-1].Position
		}
	}
}

// awaitedPages reads the keys of all awaited rows, which are not in the order of their times.
func (r Redrive) awaitedPages(ctx context.Context, by time.Time) pages {
	return func(yield func([]table.Entry[Row], error) bool) {
		all, err := awaited().Positions(ctx, r.DB)
		if err != nil {
			yield(nil, err)
			return
		}
		for i := range all {
			parts := strings.SplitN(all[i].Position, "#", 3)
			all[i].Position = parts[len(parts)-1]
		}
		all = slices.DeleteFunc(all, func(e table.Entry[Row]) bool { return e.Position > dueTime(by)+"$" })
		slices.SortFunc(all, func(a, b table.Entry[Row]) int { return strings.Compare(a.Position, b.Position) })
		for page := range slices.Chunk(all, pageSize) {
			if !yield(awaited().Fill(ctx, r.DB, page)) {
				return
			}
		}
	}
}

// sweepRange also returns how long its oldest row has waited.
func (r Redrive) sweepRange(ctx context.Context, mode Mode, due pages, start time.Time) (oldest time.Duration, failures error) {
	const concurrency = 8
	seen := map[string]bool{} // a hurried row is due again at once
	for entries, err := range due {
		if err != nil || NearDeadline(ctx) {
			return oldest, errors.Join(failures, err)
		}
		var group errgroup.Group
		group.SetLimit(concurrency)
		for _, entry := range entries {
			listed := entry.Value
			if due, ok := dueAt(entry.Position); entry.Unreadable && ok {
				oldest = max(oldest, start.Sub(due)) // it has still to run, so it counts towards the alarm
			}
			if listed == nil || seen[listed.ID] || listed.Event.At.After(start) {
				continue
			}
			seen[listed.ID] = true
			if listed.Active() || listed.Throttled() {
				oldest = max(oldest, start.Sub(listed.Since))
			}
			group.Go(func() error { return r.sweep(ctx, mode, listed) })
		}
		failures = errors.Join(failures, group.Wait())
	}
	return oldest, failures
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
