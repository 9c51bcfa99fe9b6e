package fold

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Rebuild drops a company's blocks and index, and makes them again from its applicants. Lists read
// the metas meanwhile.
func (f Folder) Rebuild(ctx context.Context, companyID string) error {
	item := blocks.HeadItem(companyID)
	// A table that was restored from a backup is behind the bucket.
	generation, err := blocks.LatestGeneration(ctx, f.Bucket, companyID)
	if err != nil {
		return err
	}
	d := draft{companyID: companyID}
	err = f.DB.Update(ctx, func(tx *table.Tx) error {
		old, err := table.Or(item.Get(ctx, tx))
		d.head = blocks.Head{Generation: max(old.Generation, generation) + 1, Rebuilding: true}
		if item.Replace(tx, &d.head); errors.Is(err, table.ErrDamaged) {
			return nil
		}
		return err
	})
	if err == nil {
		err = blocks.Collect(ctx, f.Env, companyID)
	}
	if err == nil {
		err = f.markEveryone(ctx, companyID)
	}
	if err != nil {
		return err
	}
	err = f.DB.Update(ctx, func(tx *table.Tx) error {
		err := d.holdsHead(ctx, tx)
		item.Put(tx, &blocks.Head{Generation: d.head.Generation + 1})
		return err
	})
	if err != nil {
		return err
	}
	return f.Fold(ctx, companyID)
}

func (f Folder) markEveryone(ctx context.Context, companyID string) error {
	postingIDs, err := posting.IDs(ctx, f.DB, companyID)
	if err != nil {
		return err
	}
	var metas []table.Key
	for _, postingID := range postingIDs {
		summaries, err := catalog.Summaries(postingID).Fronts(ctx, f.DB, table.Unlimited)
		if err != nil {
			return err
		}
		for _, entry := range summaries {
			metas = append(metas, entry.Key)
		}
	}
	return f.restore(ctx, metas)
}

// restore writes the meta behind each key again, and has any résumé read that never was.
func (f Folder) restore(ctx context.Context, metas []table.Key) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, key := range metas {
		postingID, id := catalog.Whose(key)
		group.Go(func() error {
			err := f.DB.Update(ctx, func(tx *table.Tx) error {
				a, err := catalog.Restore(ctx, tx, postingID, id)
				if a != nil {
					files.OweReading(tx, a)
				}
				return err
			})
			if errors.Is(err, table.ErrUnreadable) {
				telemetry.Log(ctx).Error("an item was passed over", "company_id", key.Tenant(), "applicant_id", id, "error", err)
				telemetry.UnreadableItems.Emit(ctx, 1)
				return nil
			}
			return err
		})
	}
	return group.Wait()
}
