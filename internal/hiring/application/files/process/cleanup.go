package process

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

var discarded = phrase.Coded("discarded", "The file could not be processed, and was discarded.")

// Cleanup removes the incoming file, and every object made from it that the applicant's record does not name. It runs
// after processing has ended or the file was removed, when no more objects can be recorded.
func (f Files) Cleanup(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	companyID, id := claim.Event.Tenant, claim.Subject()
	a, err := table.Or(application.Item(companyID, id).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	slot, kept := a.SlotOf(args.UploadID)
	file := a.Files[slot]
	keys, err := f.Bucket.List(ctx, files.FolderOf(companyID, id)+string(args.Kind)+"/")
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(file.Objects(), key) })
	if !kept || file.Replaced() {
		keys = append(keys, files.TextOf(companyID, id, args.UploadID))
	}
	if err := f.Bucket.Delete(ctx, append(keys, files.Incoming(companyID, args.UploadID))...); err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) (err error) {
		files.UploadItem(companyID, args.UploadID).Delete(tx)
		if file.Status == application.Processing {
			file.Status, file.Reason = application.Rejected, discarded
			_, err = record(ctx, tx, row, file)
		}
		return err
	})
}

// Expire removes an upload that nobody claimed. A claimed one stays for as long as its
// effect needs it, even as a dead letter.
func (f Files) Expire(ctx context.Context, claim *outbox.Claim, args files.OfUpload) error {
	item := files.UploadItem(claim.Event.Tenant, args.UploadID)
	// The record goes first, so that nobody claims a file that is about to go.
	err := claim.DB.Update(ctx, func(tx *table.Tx) error {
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
	return f.Bucket.Delete(ctx, files.Incoming(claim.Event.Tenant, args.UploadID))
}
