// Package migrate brings stored data up to the format that this release reads. It is the only code that knows an older
// one. Each step scans the table once, can resume after any page, and changes nothing the second time.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// A step brings one item up to date, in a transaction of its own, and reports whether it changed anything.
type step func(m Migration, ctx context.Context, tx *table.Tx, r *table.Record) (changed bool, err error)

// steps is by the format that each leads to.
var steps = map[int]step{3: Migration.toFormat3}

const (
	pageSize    = 500
	concurrency = 8
)

type Migration struct {
	DB       *table.DB
	DryRun   bool            // only count
	Again    bool            // repeat the last step, for what an earlier release wrote after it
	PageSize int             // how many items it takes between two notes of its progress; 0 for the usual
	Progress func(items int) // is called after each page; may be nil
}

// Result is what a run has done, or would.
type Result struct {
	From    int `json:"from"`
	To      int `json:"to"`
	Changed int `json:"changed"` // items
}

// Run takes the steps that are left. With a deadline it stops in time, and the next run goes on from there.
func (m Migration) Run(ctx context.Context) (Result, error) {
	at, err := format.Read(ctx, m.DB)
	result := Result{From: at.Number, To: at.Number}
	stored := !m.DryRun
	_, timed := ctx.Deadline()
	if m.Again && at.Number == format.Current {
		at, stored = format.Format{Number: format.Current - 1}, false
	}
	for err == nil && at.Number < format.Current && (!timed || !outbox.NearDeadline(ctx)) {
		var next format.Format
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

// page migrates the next page of items, and returns the new progress.
func (m Migration) page(ctx context.Context, at format.Format, result *Result) (format.Format, error) {
	records, after, err := m.DB.ScanPage(ctx, at.After, cmp.Or(m.PageSize, pageSize))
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
				if changed, err = steps[at.Number+1](m, ctx, tx, r); err == nil && m.DryRun {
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
	if m.Progress != nil {
		m.Progress(len(records))
	}
	result.Changed += int(count.Load())
	if after == (table.Key{}) {
		return format.Format{Number: at.Number + 1}, err
	}
	return format.Format{Number: at.Number, After: after}, err
}

// advance stores the progress, unless another run has come further. It returns what is stored then.
func (m Migration) advance(ctx context.Context, from, to format.Format) (now format.Format, err error) {
	err = m.DB.Update(ctx, func(tx *table.Tx) (err error) {
		if now, err = format.Read(ctx, tx); err == nil && now == from {
			now = to
			format.Item().Put(tx, &now)
		}
		return err
	})
	return now, err
}
