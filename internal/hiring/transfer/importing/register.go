package importing

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Register registers the part at the import's cursor. Each chunk commits with the cursor,
// so that after a crash or a repeat nobody is missing or doubled.
func (im Importer) Register(ctx context.Context, claim *outbox.Claim, upload files.OfUpload) error {
	companyID, id := claim.Event.Tenant, claim.Event.ID
	record, err := transfer.ImportItem(companyID, id).Get(ctx, claim.DB)
	if record == nil {
		return cmp.Or(err, hiring.Deleted())
	}
	var rows []transfer.Row
	part := record.Part
	if record.State == job.Running && part < record.Parts {
		if err := im.Bucket.GetJSON(ctx, transfer.Part(companyID, id, record.Attempt, part), &rows); err != nil {
			return err
		}
	}
	for record.State == job.Running && record.Part == part && !outbox.Short(ctx) {
		err := claim.DB.Update(ctx, func(tx *table.Tx) (err error) {
			record, err = im.step(ctx, tx, claim.Event, part, rows)
			return err
		})
		if err != nil {
			return err
		}
	}
	if record.State == job.Running {
		return transfer.RegisterPart.Continue(claim, upload)
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		outbox.Save(tx, transfer.EndImport.Then(row, upload, tx.Now()))
		return nil
	})
}

func (im Importer) step(ctx context.Context, tx *table.Tx, event outbox.Event, part int, rows []transfer.Row) (*transfer.Import, error) {
	item := transfer.ImportItem(event.Tenant, event.ID)
	p, c, err := posting.WithCompany(ctx, tx, event.Scope, item.Key)
	if err != nil {
		return nil, err
	}
	record, err := item.Get(ctx, tx)
	if err != nil || record.State != job.Running || record.Part != part {
		return record, err
	}
	if p.Gone() {
		record.Fail(phrase.Coded("deleted", "The applicant or the posting was deleted."), tx.Now())
		item.Put(tx, record)
		return record, nil
	}
	var changes []applicant.Change
	for _, row := range rows[record.Offset:min(len(rows), record.Offset+applicant.MaxChunk)] {
		changes = append(changes, applicant.Change{After: applicant.New(p.ID, row.Details, applicant.Imported, cmp.Or(row.AppliedAt, tx.Now()).UTC())})
	}
	event.At = tx.Now()
	commit := intake.Commit{Topic: applicant.WasImported, Event: event, Cause: applicant.Cause{Company: c, Posting: p, Notify: record.Notify, Bulk: true}}
	n, err := commit.Write(ctx, im.Env, tx, changes...)
	if err != nil {
		return nil, err
	}
	if record.Registered, record.Offset = record.Registered+n, record.Offset+n; record.Offset == len(rows) {
		record.Part, record.Offset = part+1, 0
	}
	if record.Part >= record.Parts {
		record.Finish(tx.Now())
		commit.EndBatch(im.Env, tx, record.Registered)
	}
	item.Put(tx, record)
	return record, nil
}

// Cleanup removes the parts and, unless a dry run left it for the real one, the uploaded
// file. It also follows an import whose dead letter was discarded.
func (im Importer) Cleanup(ctx context.Context, claim *outbox.Claim, upload files.OfUpload) error {
	companyID, id := claim.Event.Tenant, claim.Event.ID
	item := transfer.ImportItem(companyID, id)
	record, err := table.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	if err := im.Bucket.Empty(ctx, transfer.PartsOf(companyID, id)); err != nil {
		return err
	}
	if !record.DryRun {
		if err := im.Bucket.Delete(ctx, files.Incoming(companyID, upload.UploadID)); err != nil {
			return err
		}
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		if !record.DryRun {
			files.UploadItem(companyID, upload.UploadID).Delete(tx)
		}
		outbox.Save(tx, transfer.ExpireAfter(row, tx.Now()))
		if record.State != job.Running {
			return nil
		}
		record.Fail(phrase.Coded("discarded", "It was discarded before it finished."), tx.Now())
		return item.Rewrite(ctx, tx, &record)
	})
}
