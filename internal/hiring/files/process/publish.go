// Package process does the effects on files. It is apart, since it links the readers of photos and documents.
package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"jiwon/internal/formats/photo"
	"jiwon/internal/formats/resume"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Files holds the effects on files.
type Files struct{ Bucket *blob.Bucket }

// Publish checks an incoming file, and records it as ready or rejected.
func (f Files) Publish(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	s, err := applicant.SubjectOf(ctx, claim)
	if err != nil {
		return outbox.Unsent(err)
	}
	slot, wanted := s.Applicant.SlotOf(args.UploadID)
	if !wanted { // staff have removed it, but an earlier attempt may have left something
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, files.Cleanup.Then(row, args, tx.Now(), row.Subjects...))
			return nil
		})
	}
	kind, file := slot.Kind(), s.Applicant.Files[slot]
	return claim.Compensated(func(onFailure func(outbox.Undo)) error {
		put := func(name, contentType string, body io.ReadSeeker) (string, error) {
			key := files.Published(s.Company.ID, s.Applicant.ID, string(args.Kind), claim.Attempt, name)
			onFailure(func(ctx context.Context) error { return f.Bucket.Delete(ctx, key) })
			return key, f.Bucket.Put(ctx, key, contentType, body)
		}
		err := f.Bucket.WithCopy(ctx, files.Incoming(s.Company.ID, file.UploadID), kind.MaxBytes(), func(incoming *io.SectionReader) error {
			if err := kind.CheckSize(incoming.Size()); err != nil {
				return err
			}
			if kind == applicant.Photo {
				return publishPhoto(incoming, &file, put)
			}
			return publishResume(incoming, &file, put)
		})
		if errors.Is(err, blob.ErrMissing) {
			err = refusal.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
		}
		if refused := refusal.As(err); refused != nil {
			file.Status, file.Reason = applicant.Rejected, refused.Reason
		} else if file.Status = applicant.Ready; err != nil {
			return err
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, files.Cleanup.Then(row, args, tx.Now(), row.Subjects...))
			if kind == applicant.Resume && file.Unread() {
				outbox.Save(tx, files.ReadText.Then(row, outbox.None{}, tx.Now(), row.Subjects...))
			}
			_, err := record(ctx, tx, row, file)
			return err
		})
	})
}

// putFunc writes one published object, and returns its key.
type putFunc func(name, contentType string, body io.ReadSeeker) (string, error)

func publishPhoto(incoming io.Reader, file *applicant.File, put putFunc) error {
	data, err := io.ReadAll(incoming)
	if err != nil {
		return fmt.Errorf("read the incoming photo: %w", err)
	}
	rendition, err := photo.Render(data)
	if err != nil {
		return err
	}
	file.ContentType = "image/jpeg"
	if file.Object, err = put("image.jpg", file.ContentType, bytes.NewReader(rendition.Image)); err != nil {
		return err
	}
	file.Thumbnail, err = put("thumbnail.jpg", file.ContentType, bytes.NewReader(rendition.Thumbnail))
	return err
}

func publishResume(incoming *io.SectionReader, file *applicant.File, put putFunc) (err error) {
	if file.ContentType, err = resume.Detect(incoming, incoming.Size(), file.Filename); err != nil {
		return err
	}
	file.Object, err = put("original", file.ContentType, incoming)
	return err
}

// record puts the file on the applicant as it is now, so that it overwrites no edit and
// brings nobody back. It reports whether the applicant still has that file.
func record(ctx context.Context, tx *table.Tx, row *outbox.Row, file applicant.File) (bool, error) {
	item := applicant.Item(row.Event.Tenant, row.Subject())
	a, err := item.Get(ctx, tx)
	if a.Gone() {
		return false, cmp.Or(err, hiring.Deleted())
	}
	slot, has := a.SlotOf(file.UploadID)
	if !has {
		return false, nil
	}
	if kind := slot.Kind(); kind != slot && kind != applicant.Attachment && file.Status == applicant.Ready {
		if old, replaces := a.Files[kind]; replaces {
			outbox.Save(tx, files.Cleanup.Then(row, files.OfFile{Kind: old.FirstSlot(kind), UploadID: old.UploadID}, tx.Now(), a.ID))
		}
		delete(a.Files, slot)
		slot = kind
	}
	a.Files[slot] = file
	item.Put(tx, a)
	return true, catalog.Refresh(ctx, tx, a)
}
