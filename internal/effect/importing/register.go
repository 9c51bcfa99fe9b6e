package importing

import (
	"cmp"
	"context"

	"jiwon/internal/applicant"
	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/intake"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/store"
)

// Register registers the part at the import's cursor. Each chunk commits with the cursor,
// so that after a crash or a repeat nobody is missing or doubled.
func (im Importer) Register(ctx context.Context, claim *runner.Claim) error {
	companyID, id := claim.Event.CompanyID, claim.Event.ID
	record, err := store.Import(companyID, id).Get(ctx, claim.DB)
	if record == nil {
		return cmp.Or(err, effect.Deleted())
	}
	var rows []bulk.Row
	part := record.Part
	if record.State == bulk.Running && part < record.Parts {
		if err := im.Bucket.GetJSON(ctx, blob.Part(companyID, id, record.Attempt, part), &rows); err != nil {
			return err
		}
	}
	for record.State == bulk.Running && record.Part == part && !runner.Short(ctx) {
		err := claim.DB.Update(ctx, func(tx *store.Tx) (err error) {
			record, err = im.step(ctx, tx, claim.Event, part, rows)
			return err
		})
		if err != nil {
			return err
		}
	}
	if record.State == bulk.Running {
		return claim.Continue(claim.Args)
	}
	return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
		store.Save(tx, row.Then(effect.ImportEnd, row.Args, tx.Now()))
		return nil
	})
}

func (im Importer) step(ctx context.Context, tx *store.Tx, event effect.Event, part int, rows []bulk.Row) (*bulk.Import, error) {
	item := store.Import(event.CompanyID, event.ID)
	p, c, err := store.PostingAndCompany(ctx, tx, event.PostingID, item.Key)
	if err != nil {
		return nil, err
	}
	record, err := item.Get(ctx, tx)
	if err != nil || record.State != bulk.Running || record.Part != part {
		return record, err
	}
	if p.Gone() {
		record.Fail(phrase.Coded("deleted", "The applicant or the posting was deleted."), tx.Now())
		item.Put(tx, record)
		return record, nil
	}
	var changes []effect.Change
	for _, row := range rows[record.Offset:min(len(rows), record.Offset+effect.MaxChunk)] {
		changes = append(changes, effect.Change{After: applicant.New(p.ID, row.Details, applicant.Imported, cmp.Or(row.AppliedAt, tx.Now()).UTC())})
	}
	event.At = tx.Now()
	n, err := intake.Stage(ctx, tx, effect.Cause{Event: event, Company: c, Posting: p, Notify: record.Notify, AlimTalk: im.AlimTalk, Bulk: true}, changes...)
	if err != nil {
		return nil, err
	}
	if record.Registered, record.Offset = record.Registered+n, record.Offset+n; record.Offset == len(rows) {
		record.Part, record.Offset = part+1, 0
	}
	if record.Part >= record.Parts {
		record.Finish(tx.Now())
		intake.Summarize(tx, event, p, record.Registered)
	}
	item.Put(tx, record)
	return record, nil
}

// Cleanup removes the parts and, unless a dry run left it for the real one, the uploaded
// file. It also follows an import whose dead letter was discarded.
func (im Importer) Cleanup(ctx context.Context, claim *runner.Claim) error {
	companyID, id := claim.Event.CompanyID, claim.Event.ID
	item := store.Import(companyID, id)
	record, err := store.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	if err := im.Bucket.Empty(ctx, blob.PartsOf(companyID, id)); err != nil {
		return err
	}
	if !record.DryRun {
		if err := im.Bucket.Delete(ctx, blob.Staged(companyID, claim.Args["upload"])); err != nil {
			return err
		}
	}
	return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
		if !record.DryRun {
			store.Upload(companyID, claim.Args["upload"]).Delete(tx)
		}
		if record.State == bulk.Running {
			record.Fail(phrase.Coded("discarded", "It was discarded before it finished."), tx.Now())
			item.Overwrite(tx, &record)
		}
		store.Save(tx, row.Then(effect.ExportExpiry, nil, tx.Now()).At(tx.Now().Add(bulk.FileLife)))
		return nil
	})
}
