// Package importing registers the rows of a spreadsheet. One effect reads and checks the
// whole file, into parts; a chain of effects registers the parts; a last one cleans up.
// The import's id is that of its event.
package importing

import (
	"cmp"
	"context"
	"errors"
	"io"

	"jiwon/internal/applicant"
	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/roster"
	"jiwon/internal/store"
)

const (
	partRows       = 500
	partBytes      = 4 << 20
	previewRows    = 20
	storedProblems = 1000 // more go to the bucket
)

// Importer holds the effects of an import.
type Importer struct {
	Bucket   *blob.Bucket
	AlimTalk bool // the stack can send AlimTalk
}

// reading is one attempt's pass over the file. Its parts have keys of their own, and count
// only once the import's record names the attempt.
type reading struct {
	Importer
	claim  *runner.Claim
	record *bulk.Import
	rows   []bulk.Row
	bytes  int
}

// Read checks the whole file. If it may be registered, its first part is owed.
func (im Importer) Read(ctx context.Context, claim *runner.Claim) error {
	companyID, id := claim.Event.CompanyID, claim.Event.ID
	record, err := store.Import(companyID, id).Get(ctx, claim.DB)
	if record == nil {
		return cmp.Or(err, effect.Deleted())
	}
	r := &reading{Importer: im, claim: claim, record: record}
	report, err := r.read(ctx)
	refused := refusal.As(err)
	if err != nil && refused == nil {
		return err
	}
	stored, err := r.keep(ctx, report)
	if err != nil {
		return err
	}
	return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
		record.Total, record.Invalid, record.Attempt = report.Total, report.Invalid, claim.Attempt
		next := effect.ImportEnd
		switch {
		case refused != nil:
			record.Fail(refused.Reason, tx.Now())
		case record.DryRun:
			record.Finish(tx.Now())
		case report.Invalid > 0 && !record.SkipInvalid:
			record.Fail(phrase.Coded("rows_invalid", "%s of %s rows have problems, so nobody was registered. Correct them, or choose to skip them.", report.Invalid, report.Total), tx.Now())
		default:
			next = effect.ImportPart
		}
		store.Import(companyID, id).Overwrite(tx, record)
		store.Report(companyID, id).Overwrite(tx, stored)
		store.Save(tx, row.Then(next, row.Args, tx.Now()))
		return nil
	})
}

func (r *reading) read(ctx context.Context) (report roster.Report, err error) {
	s, err := r.claim.Subject(ctx)
	if skipped, ok := errors.AsType[*outcome.Result](err); ok {
		return report, &refusal.Error{Kind: refusal.KindConflict, Reason: skipped.Reason}
	} else if err != nil {
		return report, err
	}
	options := roster.Options{Posting: s.Posting, Region: s.Company.Region, Zone: s.Company.Zone(), Encoding: r.record.Encoding, Now: r.claim.DB.Now()}
	err = r.Bucket.WithCopy(ctx, blob.Staged(s.Company.ID, r.record.UploadID), applicant.Spreadsheet.MaxBytes(), func(file *io.SectionReader) (err error) {
		report, err = roster.Read(file, file.Size(), options, func(row roster.Row) error { return r.add(ctx, bulk.Row(row)) })
		return err
	})
	switch {
	case errors.Is(err, blob.ErrMissing):
		return report, refusal.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
	case err != nil:
		return report, err
	case r.record.DryRun:
		return report, r.Bucket.PutJSON(ctx, blob.Preview(s.Company.ID, r.record.ID), r.rows)
	}
	return report, r.flush(ctx)
}

func (r *reading) add(ctx context.Context, row bulk.Row) error {
	if r.record.DryRun && len(r.rows) == previewRows {
		return ctx.Err()
	}
	r.rows, r.bytes = append(r.rows, row), r.bytes+row.Answers.Size()
	if r.record.DryRun || len(r.rows) < partRows && r.bytes < partBytes {
		return nil
	}
	return r.flush(ctx)
}

func (r *reading) flush(ctx context.Context) error {
	if len(r.rows) == 0 {
		return nil
	}
	err := r.Bucket.PutJSON(ctx, blob.Part(r.claim.Event.CompanyID, r.record.ID, r.claim.Attempt, r.record.Parts), r.rows)
	r.rows, r.bytes, r.record.Parts = nil, 0, r.record.Parts+1
	return err
}
