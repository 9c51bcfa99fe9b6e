package importing

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const (
	partRows       = 500
	partBytes      = 4 << 20
	previewRows    = 20
	storedProblems = 1000 // more go to the bucket
)

type Importer struct{ *hiring.Env }

// reading is one attempt's pass over the file. Its parts have keys of their own, and count
// only once the import's record names the attempt.
type reading struct {
	Importer
	claim  *outbox.Claim
	record *spreadsheet.Import
	rows   []spreadsheet.Row
	bytes  int

	// Of an update.
	updates []*spreadsheet.Update // waiting to be checked against their histories
	shown   []spreadsheet.Update
	skipped []spreadsheet.Problem
}

// Read checks the whole file. If it may be registered, it enqueues the first part.
func (im Importer) Read(ctx context.Context, claim *outbox.Claim, upload files.OfUpload) error {
	companyID, id := claim.Event.Tenant, claim.Event.ID
	record, err := spreadsheet.ImportItem(companyID, id).Get(ctx, claim.DB)
	if record == nil {
		return cmp.Or(err, hiring.Deleted())
	}
	r := &reading{Importer: im, claim: claim, record: record}
	report, err := r.read(ctx)
	refused := usererr.As(err)
	if err != nil && refused == nil {
		return err
	}
	stored, err := r.keep(ctx, report)
	if err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		record.Total, record.Invalid, record.Existing, record.Attempt = report.Total, report.Invalid, report.Existing, claim.Attempt
		record.Columns, record.Pairings = nil, nil // the findings have them, and each chunk writes this record
		record.Matched, record.Reused = 0, report.Reused
		if report.Reused {
			record.DateOrder = report.Mapping.DateOrder
		}
		if err := remember(ctx, tx, record.PostingID, report.Mapping); err != nil {
			return err
		}
		for _, matches := range report.Matches {
			record.Matched += len(matches)
		}
		next := spreadsheet.EndImport
		switch {
		case refused != nil:
			record.Fail(refused.Reason, tx.Now())
		case record.DryRun:
			record.Finish(tx.Now())
		case report.Invalid > 0 && !record.SkipInvalid && record.Updates():
			record.Fail(phrase.Coded("rows_invalid", "%s of %s rows have problems, so nothing was changed. Correct them, or choose to skip them.", report.Invalid, report.Total), tx.Now())
		case report.Invalid > 0 && !record.SkipInvalid:
			record.Fail(phrase.Coded("rows_invalid", "%s of %s rows have problems, so nobody was registered. Correct them, or choose to skip them.", report.Invalid, report.Total), tx.Now())
		default:
			next = spreadsheet.RegisterPart
		}
		spreadsheet.ReportItem(companyID, id).Overwrite(tx, stored)
		outbox.Save(tx, next.Then(row, upload, tx.Now()))
		return spreadsheet.ImportItem(companyID, id).Rewrite(ctx, tx, record)
	})
}

func (r *reading) read(ctx context.Context) (report roster.Report, err error) {
	s, err := application.SubjectOf(ctx, r.claim)
	if skipped, ok := errors.AsType[*outcome.Result](err); ok {
		return report, &usererr.Error{Kind: usererr.KindConflict, Reason: skipped.Reason}
	} else if err != nil {
		return report, err
	}
	options, err := r.options(ctx, s)
	if err == nil {
		key := files.Incoming(s.Company.ID, r.record.UploadID)
		err = r.Bucket.WithCopy(ctx, key, application.Spreadsheet.MaxBytes(), func(file *io.SectionReader) (err error) {
			report, err = roster.Read(file, file.Size(), options, func(row roster.Row) error {
				if row.Update != nil {
					return r.addUpdate(ctx, row.Update)
				} else if !row.Existing || !r.record.SkipExisting {
					a := applicantOf(row, s.Posting, r.claim.Event.ID, r.record.Untold, options.Now)
					r.record.Erasures.Add(search.Summarize(a, s.Posting).ErasureSchedule(s.Posting).Erased)
				}
				return r.add(ctx, row)
			})
			return cmp.Or(err, r.checkUpdates(ctx))
		})
	}
	switch {
	case errors.Is(err, blob.ErrMissing):
		return report, files.ErrNotArrived
	case err != nil:
		return report, err
	case r.record.DryRun:
		roster.NameResumes(r.rows, report, options.Files)
		return report, r.Bucket.PutJSON(ctx, spreadsheet.Preview(s.Company.ID, r.record.ID), r.rows)
	case len(report.Matches) > 0:
		err = r.Bucket.PutJSON(ctx, spreadsheet.Matches(s.Company.ID, r.record.ID, r.claim.Attempt), report.Matches)
	}
	return report, cmp.Or(err, r.flush(ctx))
}

func (r *reading) options(ctx context.Context, s application.Subject) (o roster.Options, err error) {
	o = roster.Options{
		Posting: s.Posting, Region: s.Company.Region, Zone: s.Company.Zone(),
		Encoding: r.record.Encoding, Now: r.claim.DB.Now(), Choices: r.record.Choices,
	}
	if err := roster.CheckChoices(o.Choices, o.Posting, r.record.FilesID != ""); err != nil { // a question has gone since the request
		return o, posting.ErrStale
	}
	if r.record.FilesID != "" {
		if o.Files, err = r.listFiles(ctx, r.record); err != nil {
			return o, err
		}
	}
	if o.ReuseColumns {
		mappings, err := mappingsOf(ctx, r.DB, s.Posting.ID)
		if err != nil {
			return o, err
		}
		o.Earlier = mappings.Latest
	}
	for known, err := range search.Summaries(s.Posting.ID).All(ctx, r.DB) {
		if err != nil {
			return o, err
		}
		if o.Updates() {
			o.Applicants = append(o.Applicants, known)
		} else {
			o.Know(known.Name, known.Email, known.Phone)
		}
	}
	return o, nil
}

func (r *reading) add(ctx context.Context, row spreadsheet.Row) error {
	if r.record.DryRun && len(r.rows) == previewRows || !r.record.DryRun && r.record.SkipExisting && row.Existing {
		return ctx.Err()
	}
	r.rows, r.bytes = append(r.rows, row), r.bytes+row.Answers.Size()+len(strings.Join(row.Notes, ""))
	if r.record.DryRun || len(r.rows) < partRows && r.bytes < partBytes {
		return nil
	}
	return r.flush(ctx)
}

func (r *reading) flush(ctx context.Context) error {
	if len(r.rows) == 0 {
		return nil
	}
	err := r.Bucket.PutJSON(ctx, spreadsheet.Part(r.claim.Event.Tenant, r.record.ID, r.claim.Attempt, r.record.Parts), r.rows)
	r.rows, r.bytes, r.record.Parts = nil, 0, r.record.Parts+1
	return err
}
