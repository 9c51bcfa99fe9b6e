package indexer

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Rebuild drops a company's snapshot, and builds it again from the applicants. Meanwhile, lists read
// the summaries from the table.
func (idx Indexer) Rebuild(ctx context.Context, companyID string) error {
	item := snapshot.HeadItem(companyID)
	// After the table is restored from a backup, the bucket has later generations than the head.
	generation, err := snapshot.LatestGeneration(ctx, idx.Bucket, companyID)
	if err != nil {
		return err
	}
	d := draft{companyID: companyID}
	err = idx.DB.Update(ctx, func(tx *table.Tx) error {
		old, err := table.Or(item.Get(ctx, tx))
		d.head = snapshot.Head{Generation: max(old.Generation, generation) + 1, Rebuilding: true}
		item.Replace(tx, &d.head)
		if errors.Is(err, table.ErrDamaged) {
			return nil
		}
		return err
	})
	if err == nil {
		err = snapshot.Collect(ctx, idx.Env, companyID)
	}
	if err == nil {
		err = idx.markEveryone(ctx, companyID)
	}
	if err != nil {
		return err
	}
	err = idx.DB.Update(ctx, func(tx *table.Tx) error {
		err := d.requireSameHead(ctx, tx)
		item.Put(tx, &snapshot.Head{Generation: d.head.Generation + 1})
		return err
	})
	if err != nil {
		return err
	}
	return idx.Index(ctx, companyID)
}

func (idx Indexer) markEveryone(ctx context.Context, companyID string) error {
	postingIDs, err := posting.IDs(ctx, idx.DB, companyID)
	if err != nil {
		return err
	}
	var metas []table.Key
	for _, postingID := range postingIDs {
		summaries, err := search.Summaries(postingID).Fronts(ctx, idx.DB, table.Unlimited)
		if err != nil {
			return err
		}
		for _, entry := range summaries {
			metas = append(metas, entry.Key)
		}
	}
	return idx.restore(ctx, metas)
}

// restore rewrites the meta behind each key, and enqueues text extraction for any résumé that is still unread.
func (idx Indexer) restore(ctx context.Context, metas []table.Key) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, key := range metas {
		postingID, id := search.Whose(key)
		group.Go(func() error {
			err := idx.DB.Update(ctx, func(tx *table.Tx) error {
				a, err := search.Restore(ctx, tx, postingID, id)
				if a != nil {
					files.EnqueueReading(tx, a)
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
