package file

import (
	"context"
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/store"
)

// Cleanup runs once a file's effect has ended, when nothing more can be recorded. It
// removes the staged file, and every object that is not on the record.
func (f Files) Cleanup(ctx context.Context, claim *runner.Claim) error {
	companyID, id, kind := claim.Event.CompanyID, claim.ApplicantID(), claim.Args["file"]
	a, err := store.Or(store.Applicant(companyID, id).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	file := a.Files[applicant.FileKind(kind)]
	keys, err := f.Bucket.List(ctx, blob.FilesOf(companyID, id)+kind+"/")
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(file.Objects(), key) })
	if err := f.Bucket.Delete(ctx, append(keys, blob.Staged(companyID, claim.Args["upload"]))...); err != nil {
		return err
	}
	return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
		store.Upload(companyID, claim.Args["upload"]).Delete(tx)
		if file.Status != applicant.Processing {
			return nil
		}
		file.Status, file.Reason = applicant.Rejected, phrase.Coded("discarded", "The file could not be processed, and was discarded.")
		return record(ctx, tx, row, file)
	})
}

// Expire removes an upload that nobody claimed. A claimed one stays for as long as its
// effect needs it, even as a dead letter.
func (f Files) Expire(ctx context.Context, claim *runner.Claim) error {
	item := store.Upload(claim.Event.CompanyID, claim.Args["upload"])
	// The record goes first, so that nobody claims a file that is about to go.
	err := claim.DB.Update(ctx, func(tx *store.Tx) error {
		upload, err := item.Get(ctx, tx)
		if upload == nil {
			return err
		}
		if upload.ClaimedBy != "" {
			return outcome.Skip("upload_in_use", "The upload is in use.")
		}
		item.Delete(tx)
		return nil
	})
	if err != nil {
		return err
	}
	return f.Bucket.Delete(ctx, blob.Staged(claim.Event.CompanyID, claim.Args["upload"]))
}
