package exporting

import (
	"context"
	"errors"
	"io"
	"os"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

type Exporter struct{ *hiring.Env }

// Write writes the file. Every attempt writes the same key, so a retry leaves no stray file.
func (e Exporter) Write(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	item := spreadsheet.ExportItem(claim.Event.Tenant, claim.Event.ID)
	record, err := table.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	chosen, err := selectionOf(ctx, claim)
	if err != nil {
		return err
	}
	format := roster.Format(record.Format)
	err = blob.WithTempFile(func(file *os.File) (err error) {
		from, err := e.open(ctx, claim, chosen.IDs, record.Files)
		if err != nil {
			return err
		}
		objects := map[string]string{}
		if err := writeAll(ctx, from, &record, chosen, file, objects); err != nil {
			return err
		}
		if record.Files {
			if err := e.writeZip(ctx, spreadsheet.ExportedFiles(claim.Event.Tenant, record.ID), objects); err != nil {
				return err
			}
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		err = e.Bucket.Put(ctx, spreadsheet.Exported(claim.Event.Tenant, record.ID), format.ContentType(), file)
		if err == nil && from.folder != "" {
			return e.Bucket.Empty(ctx, from.folder)
		}
		return err
	})
	skipped, _ := errors.AsType[*outcome.Result](err)
	if err != nil && skipped == nil {
		return err
	}
	var damaged []string
	if claim.Kind == spreadsheet.WriteExport.Name { // a whole posting has no selection, so a deleted applicant does not count as skipped
		for _, place := range record.Skipped[bulk.Damaged] {
			damaged = append(damaged, chosen.IDs[place])
		}
		record.Total, record.Skipped = record.Taken, nil
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		record.Finish(tx.Now())
		if skipped != nil {
			record.Fail(skipped.Reason, tx.Now())
		}
		outbox.Save(tx, spreadsheet.ExpireAfter(row, tx.Now()))
		if len(damaged) > 0 {
			left := &bulk.Selection{Left: map[bulk.Why][]string{bulk.Damaged: damaged}, ExpiresAt: record.Expiry()}
			bulk.Item(row.Event.Tenant, record.ID).Overwrite(tx, left)
		}
		return end(ctx, tx, row, &record)
	})
}

// end writes the record of an export that has ended, and gives any selection the same expiry.
func end(ctx context.Context, tx *table.Tx, row *outbox.Row, record *spreadsheet.Export) error {
	item := bulk.Item(row.Event.Tenant, record.ID)
	chosen, err := item.Get(ctx, tx)
	if chosen != nil && chosen.ExpiresAt.IsZero() {
		chosen.ExpiresAt = record.Expiry()
		item.Put(tx, chosen)
	}
	return errors.Join(err, spreadsheet.ExportItem(row.Event.Tenant, record.ID).Rewrite(ctx, tx, record))
}

// Expire removes what an export, or an import, wrote for people to fetch. It also follows
// an export whose dead letter was discarded.
func (e Exporter) Expire(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	item := spreadsheet.ExportItem(claim.Event.Tenant, claim.Event.ID)
	// The record goes first, so that no link is given to a file that is about to go.
	err := claim.DB.Update(ctx, func(tx *table.Tx) error {
		record, err := item.Get(ctx, tx)
		if record == nil {
			return err
		}
		if record.State == job.Running {
			record.Fail(phrase.Coded("discarded", "It was discarded before it finished."), tx.Now())
		}
		record.Removed = true
		return end(ctx, tx, claim.Row, record)
	})
	if err != nil {
		return err
	}
	return e.Bucket.Empty(ctx, spreadsheet.OutputsOf(claim.Event.Tenant, claim.Event.ID))
}
