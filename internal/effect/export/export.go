// Package export writes a posting's applicants to a file, and removes it a day later. The
// export's id is that of its event.
package export

import (
	"context"
	"errors"
	"io"
	"os"

	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/roster"
	"jiwon/internal/store"
)

// Exporter holds the effects of an export.
type Exporter struct{ Bucket *blob.Bucket }

// Write writes the file. Every attempt writes the same key, so none leaves another behind.
func (e Exporter) Write(ctx context.Context, claim *runner.Claim) error {
	item := store.Export(claim.Event.CompanyID, claim.Event.ID)
	record, err := store.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	format := roster.Format(record.Format)
	err = blob.WithTempFile(func(file *os.File) (err error) {
		if record.Total, err = writeAll(ctx, claim, format, file); err != nil {
			return err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return e.Bucket.Put(ctx, blob.Exported(claim.Event.CompanyID, record.ID), format.ContentType(), file)
	})
	skipped, _ := errors.AsType[*outcome.Result](err)
	if err != nil && skipped == nil {
		return err
	}
	return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
		if record.Finish(tx.Now()); skipped != nil {
			record.Fail(skipped.Reason, tx.Now())
		}
		item.Overwrite(tx, &record)
		store.Save(tx, row.Then(effect.ExportExpiry, nil, tx.Now()).At(tx.Now().Add(bulk.FileLife)))
		return nil
	})
}

// Expire removes what an export, or an import, wrote for people to fetch. It also follows
// an export whose dead letter was discarded.
func (e Exporter) Expire(ctx context.Context, claim *runner.Claim) error {
	item := store.Export(claim.Event.CompanyID, claim.Event.ID)
	// The record goes first, so that no link is given to a file that is about to go.
	err := claim.DB.Update(ctx, func(tx *store.Tx) error {
		record, err := item.Get(ctx, tx)
		if record == nil {
			return err
		}
		if record.State == bulk.Running {
			record.Fail(phrase.Coded("discarded", "It was discarded before it finished."), tx.Now())
		}
		record.Removed = true
		item.Put(tx, record)
		return nil
	})
	if err != nil {
		return err
	}
	return e.Bucket.Empty(ctx, blob.OutputsOf(claim.Event.CompanyID, claim.Event.ID))
}
