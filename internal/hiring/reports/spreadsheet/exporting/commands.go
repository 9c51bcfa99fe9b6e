// Package exporting writes a posting's applicants to a file, and removes it a day later.
package exporting

import (
	"context"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Request asks for an export. With only a posting it takes everyone, however many they are.
type Request struct {
	bulk.Request
	Format roster.Format `json:"format" enum:"csv,xlsx" required:"false" doc:"Required, unless preview is given."`
	Files  bool          `json:"files,omitempty" doc:"Write a ZIP of the applicants' files too. It may also come with preview."`
}

// Start logs the export and returns its id. An effect writes the file.
func Start(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	if !r.NamesSomeone() && r.Preview == "" && !r.DryRun {
		return startWhole(ctx, actor, r, key)
	} else if !r.NamesSomeone() && r.Preview == "" {
		r.Filter = &search.Filter{}
	}
	return spreadsheet.Exports.Start(ctx, actor, bulk.Order[spreadsheet.Export]{
		Request: r.Request, Find: find, Key: key, Body: r, Repeated: r.sameAs,
		Prepare: func(_ *table.Tx, _ *posting.Posting, shown *spreadsheet.Export) (*spreadsheet.Export, error) {
			if shown == nil {
				return r.record()
			} else if r.Format != "" && string(r.Format) != shown.Format {
				return nil, bulk.ErrDiffers
			}
			return &spreadsheet.Export{Format: shown.Format, Files: shown.Files || r.Files}, nil
		},
	})
}

// sameAs refuses to confirm a preview again for files that the first confirmation did not ask for.
func (r Request) sameAs(begun *spreadsheet.Export) error {
	if r.Files && !begun.Files {
		return usererr.Conflict("confirmed_before", "These applicants have been exported already, without their files. Select them again for an export with files.")
	}
	return nil
}

func (r Request) record() (*spreadsheet.Export, error) {
	if r.Format != roster.CSV && r.Format != roster.XLSX {
		return nil, usererr.At("format", "unknown_value", "Choose one of: %s.", "csv, xlsx")
	}
	return &spreadsheet.Export{Format: string(r.Format), Files: r.Files}, nil
}

func startWhole(ctx context.Context, actor access.Actor, r Request, key string) (string, error) {
	auth, err := actor.May(access.Export, r.PostingID)
	if err != nil {
		return "", err
	}
	body := []any{r.PostingID, r.Format}
	if r.Files {
		body = append(body, r.Files)
	}
	return auth.Once(spreadsheet.ExportRequested.Name, key, body).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		if _, err := posting.Read(ctx, auth, tx, r.PostingID); err != nil {
			return "", err
		}
		export, err := r.record()
		if err != nil {
			return "", err
		}
		event := spreadsheet.ExportRequested.Event(auth.CompanyID, r.PostingID, tx.Now())
		export.Progress = job.Progress{ID: event.ID, PostingID: r.PostingID, State: job.Running}
		spreadsheet.ExportItem(auth.CompanyID, event.ID).Put(tx, export)
		spreadsheet.ExportRequested.Raise(tx, auth.Follows, event, outbox.None{})
		export.Begin(tx, auth)
		return event.ID, nil
	})
}

// Link returns short-lived links to an export's file and to its ZIP, and logs the download. A link is
// empty while there is no such file, and once the file's day is over or its posting is erased.
func Link(ctx context.Context, actor access.Actor, export *spreadsheet.Export) (link, zipLink string, err error) {
	auth, err := actor.May(access.Export, export.PostingID)
	if err != nil {
		return "", "", err
	}
	if export.State != job.Done || export.DryRun || export.Removed || !auth.DB.Now().Before(export.EndedAt.Add(job.FileLife)) {
		return "", "", nil
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, c, err := posting.WithCompany(ctx, tx, export.PostingID)
		if err != nil || p.Gone() {
			return err
		}
		auth.Log(tx, access.Downloaded, p.ID, "")
		name := spreadsheet.Filename(p.Title) + " " + export.EndedAt.In(c.Zone()).Format(time.DateOnly)
		link, err = auth.Bucket.Download(ctx, spreadsheet.Exported(auth.CompanyID, export.ID), name+"."+export.Format)
		if err == nil && export.Files {
			zipLink, err = auth.Bucket.Download(ctx, spreadsheet.ExportedFiles(auth.CompanyID, export.ID), name+".zip")
		}
		return err
	})
	return link, zipLink, err
}
