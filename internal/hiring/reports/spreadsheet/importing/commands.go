// Package importing registers the rows of a spreadsheet. One effect reads and checks the
// whole file, into parts; a chain of effects registers the parts; a last one cleans up.
package importing

import (
	"cmp"
	"context"
	"errors"

	"jiwon/internal/formats/archive"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Request asks for an uploaded spreadsheet to be registered.
type Request struct {
	PostingID   string `json:"posting_id"`
	Upload      string `json:"upload" doc:"The id of an upload of kind import."`
	Encoding    string `json:"encoding,omitempty" example:"cp949" doc:"Of a CSV or TSV file that is not UTF-8."`
	DryRun      bool   `json:"dry_run,omitempty" doc:"Only check the file. The upload can be used again."`
	SkipInvalid bool   `json:"skip_invalid,omitempty" doc:"Register the good rows even if others have problems."`
	Notify      bool   `json:"notify,omitempty" doc:"Send each applicant a receipt."`
	spreadsheet.Choices
	Files       string `json:"files,omitempty" doc:"The id of an upload of kind archive or import: a ZIP of résumés."`
	Untold      bool   `json:"untold,omitempty" doc:"Those in a final stage have yet to be told of it. By default they are taken to know."`
	AllowClosed bool   `json:"allow_closed,omitempty" doc:"Register them even if the posting is closed. It stays so."`
}

type Status struct {
	*spreadsheet.Import
	spreadsheet.Report
	Findings    spreadsheet.Findings
	Preview     []spreadsheet.Row // a dry run's first rows, for a day
	ProblemsURL string            // of all the problems, for a day, if the report holds only the first
}

// Start returns the import's id. The rest is a chain of effects. key is the
// Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, r Request, key string) (string, error) {
	auth, err := actor.May(access.Import, r.PostingID)
	if err != nil {
		return "", err
	}
	return auth.Once(spreadsheet.ImportRequested.Name, key, r).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		event := spreadsheet.ImportRequested.Event(auth.CompanyID, r.PostingID, tx.Now())
		return event.ID, begin(ctx, auth, tx, event, r)
	})
}

func begin(ctx context.Context, auth access.Authorized, tx *table.Tx, event outbox.Event, r Request) error {
	p, err := posting.Read(ctx, auth, tx, r.PostingID)
	if err != nil {
		return err
	}
	var problems usererr.Fields
	if err := p.AdmitStaff(tx.Now(), r.AllowClosed); err != nil && !r.Updates() {
		return err
	} else if r.Updates() && r.Notify {
		problems.Add("notify", "not_in_update", "An update takes no files, and sends no mail.")
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	upload, err := taker.Take(ctx, tx, p.ID, r.Upload, application.Spreadsheet)
	if err := problems.Note("upload", err); err != nil {
		return err
	}
	if r.Files != "" {
		_, err = taker.Take(ctx, tx, p.ID, r.Files, application.Archive, application.Spreadsheet)
		if r.Files == r.Upload {
			err = files.ErrUnusable
		}
		if err := problems.Note("files", err); err != nil {
			return err
		}
	}
	problems.Check("", roster.CheckChoices(r.Choices, p, r.Files != ""))
	problems.Check("encoding", roster.CheckEncoding(r.Encoding))
	if err := problems.Err(); err != nil {
		return err
	}
	spreadsheet.ImportItem(auth.CompanyID, event.ID).Put(tx, &spreadsheet.Import{
		Progress: job.Progress{ID: event.ID, PostingID: p.ID, State: job.Running},
		UploadID: upload.ID, Encoding: r.Encoding, DryRun: r.DryRun, SkipInvalid: r.SkipInvalid, Notify: r.Notify, Untold: r.Untold,
		Choices: r.Choices, FilesID: r.Files, Author: auth.Name, AuthorID: cmp.Or(auth.MemberID, auth.KeyID),
		UpdateProgress: updateProgress(auth, tx, r, upload),
	})
	reader := spreadsheet.ImportRequested.Raise(tx, auth.Follows, event, files.OfUpload{UploadID: upload.ID})[0]
	if r.DryRun {
		auth.Log(tx, access.Listed, p.ID, "")
		return nil
	}
	if r.Updates() {
		auth.Log(tx, access.Edited, p.ID, "")
	} else {
		auth.Log(tx, access.Added, p.ID, "")
	}
	if r.Files != "" {
		err = files.Claim(ctx, tx, r.Files, reader)
	}
	return cmp.Or(err, files.Claim(ctx, tx, upload.ID, reader))
}

// Get returns an import's progress and report.
func Get(ctx context.Context, actor access.Actor, id string) (*Status, error) {
	auth, err := actor.May(access.Import, "")
	if err != nil {
		return nil, err
	}
	record, err := spreadsheet.ImportItem(auth.CompanyID, id).Get(ctx, auth.DB)
	if record != nil {
		err = posting.Admits(ctx, auth, auth.DB, record.PostingID)
	}
	switch {
	case errors.Is(err, posting.ErrNotFound), record == nil && err == nil:
		return nil, usererr.NotFound("import_not_found", "There is no such import.")
	case err != nil:
		return nil, err
	}
	im := &Status{Import: record}
	if im.Report, err = table.Or(spreadsheet.ReportItem(auth.CompanyID, id).Get(ctx, auth.DB)); err != nil {
		return nil, err
	}
	if p, err := posting.Item(im.PostingID).Get(ctx, auth.DB); p.Gone() {
		return im, err // its rows went with the posting
	}
	if im.DryRun && im.State == job.Done {
		if err := auth.Bucket.GetJSON(ctx, spreadsheet.Preview(auth.CompanyID, id), &im.Preview); err != nil && !errors.Is(err, blob.ErrMissing) {
			return nil, err
		}
	}
	if im.Attempt > 0 {
		err := auth.Bucket.GetJSON(ctx, spreadsheet.FindingsOf(auth.CompanyID, id), &im.Findings)
		if err != nil && !errors.Is(err, blob.ErrMissing) {
			return nil, err
		}
	}
	if f := im.Findings; len(im.Preview)+len(f.Columns)+len(f.Repeats)+len(f.Unmatched)+len(f.Updates) > 0 {
		if err := auth.LogReading(ctx, access.Listed, im.PostingID, ""); err != nil {
			return nil, err
		}
	}
	im.Findings.Skipped = append(im.Findings.Skipped, im.LateSkips...)
	for _, row := range im.Damaged {
		im.Findings.Unmatched = append(im.Findings.Unmatched, spreadsheet.Unmatched{Row: row, Reason: usererr.As(archive.ErrDamaged).Reason})
	}
	if im.More && (im.State == job.Running || auth.DB.Now().Before(im.EndedAt.Add(job.FileLife))) {
		im.ProblemsURL, err = auth.Bucket.Download(ctx, spreadsheet.Problems(auth.CompanyID, id), "problems.csv")
	}
	return im, err
}
