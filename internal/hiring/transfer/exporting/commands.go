// Package exporting writes a posting's applicants to a file, and removes it a day later.
package exporting

import (
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/transfer/roster"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

var notInFilenames = strings.NewReplacer("/", " ", `\`, " ", ":", " ")

// Start returns the export's id, and logs it. The rest is an effect.
func Start(ctx context.Context, actor access.Actor, postingID string, format roster.Format, key string) (string, error) {
	d, err := actor.May(access.Export, postingID)
	if err != nil {
		return "", err
	}
	return d.Once(transfer.ExportRequested.Name, key, []any{postingID, format}).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		if _, err := posting.Read(ctx, d, tx, postingID); err != nil {
			return "", err
		}
		if format != roster.CSV && format != roster.XLSX {
			return "", refusal.At("format", "unknown_value", "Choose one of: %s.", "csv, xlsx")
		}
		event := transfer.ExportRequested.Event(d.CompanyID, postingID, tx.Now())
		transfer.ExportItem(d.CompanyID, event.ID).Put(tx, &transfer.Export{Progress: job.Progress{ID: event.ID, PostingID: postingID, State: job.Running}, Format: string(format)})
		transfer.ExportRequested.Raise(tx, d.Follows, event, outbox.None{})
		d.Log(tx, access.Exported, postingID, "")
		return event.ID, nil
	})
}

// Get returns an export's progress.
func Get(ctx context.Context, actor access.Actor, id string) (*transfer.Export, error) {
	d, err := actor.May(access.Export, "")
	if err != nil {
		return nil, err
	}
	export, err := transfer.ExportItem(d.CompanyID, id).Get(ctx, d.DB)
	if err == nil && (export == nil || d.On(export.PostingID) != nil) {
		return nil, refusal.NotFound("export_not_found", "There is no such export.")
	}
	return export, err
}

// Link returns a short-lived link to an export's file, and logs the download. It is
// empty while there is no file, and once the file's day is over or its posting is erased.
func Link(ctx context.Context, actor access.Actor, export *transfer.Export) (link string, err error) {
	d, err := actor.May(access.Export, export.PostingID)
	if err != nil {
		return "", err
	}
	if export.State != job.Done || export.Removed || !d.DB.Now().Before(export.EndedAt.Add(job.FileLife)) {
		return "", nil
	}
	err = d.DB.Update(ctx, func(tx *table.Tx) error {
		p, c, err := posting.WithCompany(ctx, tx, export.PostingID)
		if err != nil || p.Gone() {
			return err
		}
		d.Log(tx, access.Downloaded, p.ID, "")
		name := notInFilenames.Replace(p.Title) + " " + export.EndedAt.In(c.Zone()).Format(time.DateOnly) + "." + export.Format
		link, err = d.Bucket.Download(ctx, transfer.Exported(d.CompanyID, export.ID), name)
		return err
	})
	return link, err
}
