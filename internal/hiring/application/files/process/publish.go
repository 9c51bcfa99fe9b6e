// Package process runs the effects on files. It is apart from package files so that only its users link the photo and
// document decoders.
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
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Files struct {
	Bucket   *blob.Bucket
	MemoryMB int // of the function
}

// Publish checks an incoming file, and records it as ready or rejected.
func (f Files) Publish(ctx context.Context, claim *outbox.Claim, args files.OfFile) error {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return outbox.Unsent(err)
	}
	slot, wanted := s.Applicant.SlotOf(args.UploadID)
	if !wanted { // it has been removed, but an earlier attempt may have left something
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, files.Cleanup.Then(row, args, tx.Now(), row.Subjects...))
			return nil
		})
	}
	kind, file := slot.Kind(), s.Applicant.Files[slot]
	return claim.Compensated(func(onFailure func(outbox.Undo)) error {
		put := f.putter(ctx, onFailure, files.Published(s.Company.ID, s.Applicant.ID, string(args.Kind), claim.Attempt))
		err := f.judge(ctx, cmp.Or(args.CopyOf, files.Incoming(s.Company.ID, file.UploadID)), kind, &file,
			func(incoming *io.SectionReader) error {
				if kind == application.Photo {
					return f.publishPhoto(incoming, &file, put)
				}
				return f.publishDocument(ctx, incoming, s.Applicant, slot, &file, put)
			})
		if err != nil {
			return err
		}
		return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
			outbox.Save(tx, files.Cleanup.Then(row, args, tx.Now(), row.Subjects...))
			if kind == application.Resume && file.Unread() {
				outbox.Save(tx, files.ReadText.Then(row, outbox.None{}, tx.Now(), row.Subjects...))
			}
			_, err := record(ctx, tx, row, file)
			return err
		})
	})
}

// putFunc writes one published object, and returns its key.
type putFunc func(name, contentType string, body io.ReadSeeker) (string, error)

// putter writes into an attempt's folder, and has each object removed if the attempt fails.
func (f Files) putter(ctx context.Context, onFailure func(outbox.Undo), folder string) putFunc {
	return func(name, contentType string, body io.ReadSeeker) (string, error) {
		key := folder + name
		onFailure(func(ctx context.Context) error { return f.Bucket.Delete(ctx, key) })
		return key, f.Bucket.Put(ctx, key, contentType, body)
	}
}

// judge publishes an incoming file and marks it ready or, after a user error, rejected.
func (f Files) judge(
	ctx context.Context, object string, kind application.FileKind, file *application.File, publish func(*io.SectionReader) error,
) error {
	err := f.Bucket.WithCopy(ctx, object, kind.MaxBytes(), func(incoming *io.SectionReader) error {
		if err := kind.CheckSize(incoming.Size()); err != nil {
			return err
		}
		return publish(incoming)
	})
	if errors.Is(err, blob.ErrMissing) {
		err = files.ErrNotArrived
	}
	if refused := usererr.As(err); refused != nil {
		file.Status, file.Reason = application.Rejected, refused.Reason
		return nil
	}
	file.Status = application.Ready
	return err
}

func (f Files) publishPhoto(incoming io.Reader, file *application.File, put putFunc) error {
	data, err := io.ReadAll(incoming)
	if err != nil {
		return fmt.Errorf("read the incoming photo: %w", err)
	}
	rendition, err := photo.RenderWithin(data, f.MemoryMB)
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

func (f Files) publishDocument(
	ctx context.Context, incoming *io.SectionReader, a *application.Applicant, slot application.FileKind, file *application.File, put putFunc,
) (err error) {
	if file.ContentType, err = resume.Detect(incoming, incoming.Size(), file.Filename); err != nil {
		return err
	}
	if err := f.checkOpens(ctx, incoming, a, slot, *file); err != nil {
		return err
	}
	file.Object, err = put("original", file.ContentType, incoming)
	return err
}

// record saves the file on the applicant as stored now, so that it overwrites no edit and restores no deleted
// applicant. It reports whether the applicant still has the file.
func record(ctx context.Context, tx *table.Tx, row *outbox.Row, file application.File) (bool, error) {
	item := application.Item(row.Event.Tenant, row.Subject())
	a, err := item.Get(ctx, tx)
	if a.Gone() {
		return false, cmp.Or(err, hiring.Deleted())
	}
	slot, has := a.SlotOf(file.UploadID)
	if !has || a.Files[slot].Replaced() {
		return false, nil
	}
	private := a.Files[slot].Private // which staff may have changed since the file was read
	switch was := a.Files[slot].Status; {
	case file.Status == application.Ready && was != file.Status:
		slot = takeOver(tx, row, a, slot)
	case file.Status == application.Rejected && was != file.Status && a.Sent(file) && !a.Transfer.Unannounced:
		outbox.Save(tx, messages.FileRejected.Then(row, messages.AboutFile{Revision: file.Revision()}, tx.Now(), a.ID))
	}
	file.Private = private
	a.Files[slot] = file
	item.Put(tx, a)
	return true, search.Refresh(ctx, tx, a)
}

// takeOver supersedes the file that a newly accepted file replaces, and returns the accepted file's new slot.
func takeOver(tx *table.Tx, row *outbox.Row, a *application.Applicant, slot application.FileKind) application.FileKind {
	kind, file := slot.Kind(), a.Files[slot]
	for _, rival := range a.Rivals(slot, file) {
		if old := a.Files[rival]; rival == kind || kind == application.Attachment && old.AddedAt.Before(file.AddedAt) {
			outbox.Save(tx, files.Cleanup.Then(row, files.OfFile{Kind: old.FirstSlot(rival), UploadID: old.UploadID}, tx.Now(), a.ID))
			a.Supersede(rival, tx.Now())
		}
	}
	if !kind.Single() {
		return slot
	}
	delete(a.Files, slot)
	return kind
}
