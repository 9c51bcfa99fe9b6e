package desk

import (
	"context"
	"strings"
	"time"

	"jiwon/internal/bulk"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/roster"
	"jiwon/internal/store"
)

var notInFilenames = strings.NewReplacer("/", " ", `\`, " ", ":", " ")

// StartExport returns the export's id, and logs it. The rest is an effect.
func (s Staff) StartExport(ctx context.Context, postingID string, format roster.Format, key string) (string, error) {
	return s.once(effect.ExportRequested, key, []any{postingID, format}).Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		if _, err := s.posting(ctx, tx, postingID); err != nil {
			return "", err
		}
		if format != roster.CSV && format != roster.XLSX {
			return "", refusal.At("format", "unknown_value", "Choose one of: %s.", "csv, xlsx")
		}
		event := s.event(tx, effect.ExportRequested, postingID)
		store.Export(s.CompanyID, event.ID).Put(tx, &bulk.Export{Progress: bulk.Progress{ID: event.ID, PostingID: postingID, State: bulk.Running}, Format: string(format)})
		store.Save(tx, effect.New(effect.Export, event, nil))
		s.log(tx, company.Exported, postingID, "")
		return event.ID, nil
	})
}

// Export returns an export's progress.
func (s Staff) Export(ctx context.Context, id string) (*bulk.Export, error) {
	export, err := store.Export(s.CompanyID, id).Get(ctx, s.DB)
	if export == nil && err == nil {
		return nil, refusal.NotFound("export_not_found", "There is no such export.")
	}
	return export, err
}

// ExportLink returns a short-lived link to an export's file, and logs the download. It is
// empty while there is no file, and once the file's day is over or its posting is erased.
func (s Staff) ExportLink(ctx context.Context, export *bulk.Export) (link string, err error) {
	if export.State != bulk.Done || export.Removed || !s.DB.Now().Before(export.EndedAt.Add(bulk.FileLife)) {
		return "", nil
	}
	err = s.DB.Update(ctx, func(tx *store.Tx) error {
		p, c, err := store.PostingAndCompany(ctx, tx, export.PostingID)
		if err != nil || p.Gone() {
			return err
		}
		s.log(tx, company.Downloaded, p.ID, "")
		name := notInFilenames.Replace(p.Title) + " " + export.EndedAt.In(c.Zone()).Format(time.DateOnly) + "." + export.Format
		link, err = s.Bucket.Download(ctx, blob.Exported(s.CompanyID, export.ID), name)
		return err
	})
	return link, err
}
