package process

import (
	"context"
	"io"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// PublishShared is [Files.Publish] for a message's attachment.
func (f Files) PublishShared(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	companyID, item := claim.Event.Tenant, files.SharedItem(claim.Event.Scope, args.UploadID)
	file, err := item.Get(ctx, claim.DB)
	if err != nil {
		return outbox.Unsent(err)
	}
	return claim.Compensated(func(onFailure func(outbox.Undo)) (err error) {
		if file != nil {
			put := f.putter(ctx, onFailure, files.Published(companyID, claim.Event.Scope, string(args.Kind), claim.Attempt))
			err = f.judge(ctx, files.Incoming(companyID, args.UploadID), application.Enclosure, file, func(incoming *io.SectionReader) error {
				return f.publishDocument(ctx, incoming, &application.Applicant{}, args.Kind, file, put)
			})
		}
		if err != nil {
			return err
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, files.CleanupShared.Then(row, args, tx.Now()))
			kept, err := item.Get(ctx, tx)
			if kept != nil {
				item.Put(tx, file)
			}
			return err
		})
	})
}

// CleanupShared is [Files.Cleanup] for a message's attachment.
func (f Files) CleanupShared(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	companyID, item := claim.Event.Tenant, files.SharedItem(claim.Event.Scope, args.UploadID)
	file, err := table.Or(item.Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	keys, err := f.Bucket.List(ctx, files.FolderOf(companyID, claim.Event.Scope)+string(args.Kind)+"/")
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == file.Object })
	if err := f.Bucket.Delete(ctx, append(keys, files.Incoming(companyID, args.UploadID))...); err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		files.UploadItem(companyID, args.UploadID).Delete(tx)
		file, err := item.Get(ctx, tx)
		if file != nil && file.Status == application.Processing {
			file.Status, file.Reason = application.Rejected, discarded
			item.Put(tx, file)
		}
		return err
	})
}
