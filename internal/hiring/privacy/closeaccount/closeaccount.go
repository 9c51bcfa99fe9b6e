// Package closeaccount removes a whole company, for an operator with the stack's own credentials. It relies on every key
// naming its company, not on a list of record types, so it also removes whatever a later feature adds.
package closeaccount

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

var folders = []string{
	files.IncomingFolder, files.PublishedFolder, brand.Folder, snapshot.Folder, spreadsheet.ImportsFolder, spreadsheet.ExportsFolder,
}

// Close is the removal of one company.
type Close struct {
	DB        *table.DB
	Bucket    *blob.Bucket
	CompanyID string
	Wait      func(context.Context, time.Time) error // until a worker that was running has stopped
}

type Result struct {
	Items   int `json:"items"`
	Objects int `json:"objects"`
	// UploadsUntil is when the last form for an upload that was given out stops working. A file can still arrive until then.
	UploadsUntil time.Time `json:"uploads_until,omitzero"`
}

// Run first deletes the company's members, API keys and postings, to stop new requests. It then removes everything until a
// pass finds nothing. The company's own record goes last, so that a failed run can be repeated.
func (w Close) Run(ctx context.Context) (r Result, err error) {
	for _, partition := range []string{access.KeyItem(w.CompanyID, "").Partition, posting.Item(w.CompanyID).Partition} {
		records, err := w.DB.Records(ctx, partition)
		if err == nil {
			err = w.remove(ctx, records, &r)
		}
		if err != nil {
			return r, err
		}
	}
	for last := false; ; {
		before := r
		busyUntil, err := w.pass(ctx, last, &r)
		switch {
		case err != nil, last:
			return r, err
		case busyUntil.After(w.DB.Now()):
			if err := w.Wait(ctx, busyUntil); err != nil {
				return r, err
			}
		}
		last = r.Items == before.Items && r.Objects == before.Objects
	}
}

// pass removes what it finds, and returns until when a worker may still write.
func (w Close) pass(ctx context.Context, last bool, r *Result) (busyUntil time.Time, err error) {
	for after := (table.Key{}); ; {
		var records []*table.Record
		if records, after, err = w.DB.ScanPage(ctx, after, table.Unlimited); err != nil {
			return busyUntil, err
		}
		records = slices.DeleteFunc(records, func(record *table.Record) bool {
			return !w.owns(record) || !last && record.Key == company.Item(w.CompanyID).Key
		})
		for _, record := range records {
			busyUntil = posting.Latest(busyUntil, w.inspect(record, r))
		}
		if err := w.removeUnfiled(ctx, records); err != nil {
			return busyUntil, err
		}
		if err := w.remove(ctx, records, r); err != nil {
			return busyUntil, err
		} else if after == (table.Key{}) {
			return busyUntil, w.empty(ctx, r)
		}
	}
}

func (w Close) owns(r *table.Record) bool {
	switch r.Type {
	case access.MembershipType.Name:
		return r.Sort == w.CompanyID
	case company.SoleType.Name:
		sole, _ := company.SoleType.Decode(r, w.DB.Now()) // one that cannot be read names nobody
		return sole != nil && sole.CompanyID == w.CompanyID
	}
	return r.Tenant() == w.CompanyID
}

// inspect returns the time until which a worker may still write, judging by one record. It is zero for an unreadable record.
func (w Close) inspect(record *table.Record, r *Result) time.Time {
	now := w.DB.Now()
	switch record.Type {
	case search.PendingChangeType.Name:
		return now.Add(snapshot.LateWrites)
	case outbox.Type.Name:
		row, _ := outbox.Type.Decode(record, now)
		if row.Leased(now) {
			return row.Lease.Until
		} else if row != nil && row.Kind == files.Expiry.Name && now.Sub(row.Event.At) < blob.PostLife {
			r.UploadsUntil = posting.Latest(r.UploadsUntil, row.Event.At.Add(blob.PostLife))
		}
	}
	return time.Time{}
}

// removeUnfiled deletes the mail that some effects were still to file, since its key names no company.
func (w Close) removeUnfiled(ctx context.Context, records []*table.Record) error {
	for _, record := range records {
		if record.Type != outbox.Type.Name {
			continue
		}
		if row, _ := outbox.Type.Decode(record, w.DB.Now()); row != nil && !row.Finished() {
			if err := w.Bucket.Delete(ctx, conversation.ObjectsOf(row)...); err != nil {
				return err
			}
		}
	}
	return nil
}

const concurrency = 8

func (w Close) remove(ctx context.Context, records []*table.Record, r *Result) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	// One transaction can take ten of the largest items, or ten that have cached revisions.
	for chunk := range slices.Chunk(records, 10) {
		r.Items += len(chunk)
		group.Go(func() error {
			return w.DB.Update(ctx, func(tx *table.Tx) error {
				for _, record := range chunk {
					record.Delete(tx)
				}
				return nil
			})
		})
	}
	return group.Wait()
}

func (w Close) empty(ctx context.Context, r *Result) error {
	var keys []string
	for _, folder := range folders {
		found, err := w.Bucket.List(ctx, folder+w.CompanyID+"/")
		if err != nil {
			return err
		}
		keys = append(keys, found...)
	}
	r.Objects += len(keys)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for chunk := range slices.Chunk(keys, 50) {
		group.Go(func() error { return w.Bucket.Delete(ctx, chunk...) })
	}
	return group.Wait()
}
