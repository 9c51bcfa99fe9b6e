// Package purge removes what a deleted applicant left: its files, its notes and at last
// its tombstone. Its details and meta went with the deletion itself.
package purge

import (
	"context"
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/store"
)

// Run returns the effect.
func Run(bucket *blob.Bucket) runner.Call {
	return func(ctx context.Context, claim *runner.Claim) error {
		companyID, id := claim.Event.CompanyID, claim.ApplicantID()
		item := store.Applicant(companyID, id)
		tombstone, err := item.Get(ctx, claim.DB)
		if tombstone == nil {
			return err
		}
		var leftovers []store.Key
		for n := range tombstone.Notes {
			leftovers = append(leftovers, store.Note(companyID, id, n).Key)
		}
		for _, file := range tombstone.Files {
			if err := removeStaged(ctx, claim, bucket, file); err != nil {
				return err
			}
			leftovers = append(leftovers, store.Upload(companyID, file.UploadID).Key)
		}
		if len(tombstone.Files) > 0 {
			if err := bucket.Empty(ctx, blob.FilesOf(companyID, id)); err != nil {
				return err
			}
		}
		for keys := range slices.Chunk(leftovers, 50) {
			if err := claim.DB.Update(ctx, func(tx *store.Tx) error { return remove(tx, keys...) }); err != nil {
				return err
			}
		}
		return claim.Finish(func(tx *store.Tx, _ *effect.Row) error { return remove(tx, item.Key) })
	}
}

func remove(tx *store.Tx, keys ...store.Key) error {
	for _, key := range keys {
		key.Delete(tx)
	}
	return nil
}

// removeStaged waits out a worker that may still publish the file. One that claims it
// from now on finds the tombstone, and writes nothing.
func removeStaged(ctx context.Context, claim *runner.Claim, bucket *blob.Bucket, file applicant.File) error {
	companyID := claim.Event.CompanyID
	upload, err := store.Or(store.Upload(companyID, file.UploadID).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	worker, err := store.Effect(companyID, upload.ClaimedBy).Get(ctx, claim.DB)
	if err != nil {
		return err
	}
	if worker.Leased(claim.DB.Now()) {
		return outcome.Until(worker.Lease.Until)
	}
	return bucket.Delete(ctx, blob.Staged(companyID, file.UploadID))
}
