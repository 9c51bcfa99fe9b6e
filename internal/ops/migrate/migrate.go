package migrate

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// A step brings one item of the format before up to date, in a transaction of its own. It reports whether it has changed it.
type step func(ctx context.Context, tx *table.Tx, r *table.Record) (changed bool, err error)

// steps is by the format that each leads to.
var steps = map[int]step{3: toFormat3}

const (
	pageSize    = 500
	concurrency = 8
)

// Migration is one run.
type Migration struct {
	DB     *table.DB
	DryRun bool // only count
	Again  bool // repeat the last step, for what an earlier release wrote after it
}

// Result is what a run has done, or would.
type Result struct {
	From    int `json:"from"`
	To      int `json:"to"`
	Changed int `json:"changed"` // items
}

// Run takes the steps that are left. With a deadline it stops in time, and the next run goes on from there.
func (m Migration) Run(ctx context.Context) (Result, error) {
	at, err := Read(ctx, m.DB)
	result := Result{From: at.Number, To: at.Number}
	stored := !m.DryRun
	_, timed := ctx.Deadline()
	if m.Again && at.Number == Current {
		at, stored = Format{Number: Current - 1}, false
	}
	for err == nil && at.Number < Current && (!timed || !outbox.Short(ctx)) {
		var next Format
		if next, err = m.page(ctx, at, &result); err == nil && stored {
			next, err = m.advance(ctx, at, next)
		}
		if err == nil {
			at, result.To = next, max(next.Number, result.From)
		}
	}
	return result, err
}

var errDryRun = errors.New("a dry run commits nothing")

// page takes the step for the next items, and returns where that leads.
func (m Migration) page(ctx context.Context, at Format, result *Result) (Format, error) {
	records, after, err := m.DB.ScanPage(ctx, at.After, pageSize)
	if err != nil {
		return at, err
	}
	var count atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, r := range records {
		group.Go(func() error {
			var changed bool
			err := m.DB.Update(ctx, func(tx *table.Tx) (err error) {
				if changed, err = steps[at.Number+1](ctx, tx, r); err == nil && m.DryRun {
					return errDryRun
				}
				return err
			})
			switch {
			case errors.Is(err, table.ErrUnreadable): // the audit names it
			case err != nil && !errors.Is(err, errDryRun):
				return fmt.Errorf("migrate a %s to format %d: %w", r.Type, at.Number+1, err)
			case changed:
				count.Add(1)
			}
			return nil
		})
	}
	err = group.Wait()
	if result.Changed += int(count.Load()); after == (table.Key{}) {
		return Format{Number: at.Number + 1}, err
	}
	return Format{at.Number, after}, err
}

// advance stores the progress, unless another run has come further. It returns what is stored then.
func (m Migration) advance(ctx context.Context, from, to Format) (now Format, err error) {
	err = m.DB.Update(ctx, func(tx *table.Tx) (err error) {
		if now, err = Read(ctx, tx); err == nil && now == from {
			now = to
			FormatItem().Put(tx, &now)
		}
		return err
	})
	return now, err
}
