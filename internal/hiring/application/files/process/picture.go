package process

import (
	"context"
	"io"
	"slices"
	"strconv"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// PublishPicture decodes a logo or a cover and writes it again, as a photo is.
func (f Files) PublishPicture(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	companyID := claim.Event.Tenant
	return claim.Compensated(func(onFailure func(outbox.Undo)) error {
		file := application.File{UploadID: args.UploadID}
		put := f.putter(ctx, onFailure, brand.FolderOf(companyID, args.UploadID)+strconv.Itoa(claim.Attempt)+"/")
		publish := func(incoming *io.SectionReader) error { return f.publishPhoto(incoming, &file, put) }
		if err := f.judge(ctx, files.Incoming(companyID, args.UploadID), args.Kind, &file, publish); err != nil {
			return err
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, brand.Tidy.Then(row, args, tx.Now()))
			return recordPicture(ctx, tx, row, args.Kind, file)
		})
	})
}

// recordPicture does nothing for a picture that staff have replaced or removed meanwhile.
func recordPicture(ctx context.Context, tx *table.Tx, row *outbox.Row, kind application.FileKind, file application.File) error {
	item := brand.Item(row.Event.Tenant)
	b, err := table.Or(item.Get(ctx, tx))
	picture := b.Picture(kind)
	if picture.Next.UploadID != file.UploadID || picture.Next.Status != application.Processing {
		return err
	}
	file.Filename = picture.Next.Filename
	if file.Status == application.Rejected {
		picture.Next = file
	} else {
		if old := picture.Shown.UploadID; old != "" {
			outbox.Save(tx, brand.Tidy.Then(row, files.OfFile{Kind: kind, UploadID: old}, tx.Now()))
		}
		*picture = brand.Picture{Shown: file}
	}
	item.Put(tx, &b)
	return nil
}

// TidyPicture removes a picture's incoming file, and every object of it that is not shown.
func (f Files) TidyPicture(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	companyID := claim.Event.Tenant
	b, err := table.Or(brand.Item(companyID).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	keys, err := f.Bucket.List(ctx, brand.FolderOf(companyID, args.UploadID))
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(b.Picture(args.Kind).Shown.Objects(), key) })
	if err := f.Bucket.Delete(ctx, append(keys, files.Incoming(companyID, args.UploadID))...); err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		files.UploadItem(companyID, args.UploadID).Delete(tx)
		return recordPicture(ctx, tx, row, args.Kind, application.File{UploadID: args.UploadID, Status: application.Rejected, Reason: discarded})
	})
}
