package importing

import (
	"cmp"
	"context"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Register registers the part at the import's cursor. Each chunk commits with the cursor,
// so that after a crash or a repeat nobody is missing or doubled.
func (im Importer) Register(ctx context.Context, claim *outbox.Claim, upload files.OfUpload) error {
	companyID, id := claim.Event.Tenant, claim.Event.ID
	record, err := spreadsheet.ImportItem(companyID, id).Get(ctx, claim.DB)
	if record == nil {
		return cmp.Or(err, hiring.Deleted())
	}
	if record.State == job.Running {
		if record, err = im.registerPart(ctx, claim, record); err != nil {
			return err
		}
	}
	if record.State == job.Running {
		return spreadsheet.RegisterPart.Continue(claim, upload)
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		outbox.Save(tx, spreadsheet.EndImport.Then(row, upload, tx.Now()))
		return nil
	})
}

// registerPart returns the updated record.
func (im Importer) registerPart(ctx context.Context, claim *outbox.Claim, record *spreadsheet.Import) (_ *spreadsheet.Import, err error) {
	c := chunker{part: record.Part, event: claim.Event, likelyDuplicates: map[int]bool{}}
	if c.part < record.Parts {
		if err := im.Bucket.GetJSON(ctx, spreadsheet.Part(claim.Event.Tenant, record.ID, record.Attempt, c.part), &c.rows); err != nil {
			return nil, err
		}
	}
	if c.unpacker, err = im.newUnpacker(ctx, record); err != nil {
		return nil, err
	}
	for record.State == job.Running && record.Part == c.part && !outbox.NearDeadline(ctx) {
		if err := c.prepare(ctx, record); err != nil {
			return nil, err
		}
		err := claim.DB.Update(ctx, func(tx *table.Tx) (err error) {
			record, err = c.step(ctx, tx)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return record, nil
}

// Cleanup removes the parts, the unpacked files that no applicant got and, unless a dry run left them for the real one, the uploaded
// files. It also follows an import whose dead letter was discarded.
func (im Importer) Cleanup(ctx context.Context, claim *outbox.Claim, upload files.OfUpload) error {
	companyID, id := claim.Event.Tenant, claim.Event.ID
	item := spreadsheet.ImportItem(companyID, id)
	record, err := table.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	if err := im.removeUnclaimed(ctx, companyID, &record); err != nil {
		return err
	}
	if err := im.Bucket.Empty(ctx, spreadsheet.PartsOf(companyID, id)); err != nil {
		return err
	}
	var uploads []string
	if !record.DryRun {
		uploads = strings.Fields(upload.UploadID + " " + record.FilesID)
	}
	for _, id := range uploads {
		if err := im.Bucket.Delete(ctx, files.Incoming(companyID, id)); err != nil {
			return err
		}
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		for _, id := range uploads {
			files.UploadItem(companyID, id).Delete(tx)
		}
		outbox.Save(tx, spreadsheet.ExpireAfter(row, tx.Now()))
		if record.State != job.Running {
			return nil
		}
		record.Fail(phrase.Coded("discarded", "It was discarded before it finished."), tx.Now())
		return item.Rewrite(ctx, tx, &record)
	})
}
