// Package file takes an applicant's photo or résumé from the staging area to its record.
//
// S3 joins no transaction. An attempt writes objects under keys of its own and then records
// them, or undoes them. The effect's row is the intent: however it ends, it owes a clean-up,
// which removes the staged file and whatever an attempt left behind.
package file

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/formats/photo"
	"jiwon/internal/formats/resume"
	"jiwon/internal/meta"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// Files holds the effects on files.
type Files struct{ Bucket *blob.Bucket }

// Publish checks a staged file, and records it as ready or rejected.
func (f Files) Publish(ctx context.Context, claim *runner.Claim) error {
	s, err := claim.Subject(ctx)
	if err != nil {
		return runner.Unsent(err)
	}
	kind := applicant.FileKind(claim.Args["file"])
	file := s.Applicant.Files[kind]
	return claim.Compensated(func(onFailure func(runner.Undo)) error {
		put := func(name, contentType string, body io.ReadSeeker) (string, error) {
			key := blob.Published(s.Company.ID, s.Applicant.ID, string(kind), claim.Attempt, name)
			onFailure(func(ctx context.Context) error { return f.Bucket.Delete(ctx, key) })
			return key, f.Bucket.Put(ctx, key, contentType, body)
		}
		err := f.Bucket.WithCopy(ctx, blob.Staged(s.Company.ID, file.UploadID), kind.MaxBytes(), func(staged *io.SectionReader) error {
			if err := kind.CheckSize(staged.Size()); err != nil {
				return err
			}
			if kind == applicant.Photo {
				return publishPhoto(staged, &file, put)
			}
			return publishResume(staged, &file, put)
		})
		if errors.Is(err, blob.ErrMissing) {
			err = refusal.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
		}
		if refused := refusal.As(err); refused != nil {
			file.Status, file.Reason = applicant.Rejected, refused.Reason
		} else if file.Status = applicant.Ready; err != nil {
			return err
		}
		return claim.Finish(func(tx *store.Tx, row *effect.Row) error {
			store.Save(tx, row.Then(effect.FileCleanup, row.Args, tx.Now(), row.Applicants...))
			return record(ctx, tx, row, file)
		})
	})
}

// putFunc writes one published object, and returns its key.
type putFunc func(name, contentType string, body io.ReadSeeker) (string, error)

func publishPhoto(staged io.Reader, file *applicant.File, put putFunc) error {
	data, err := io.ReadAll(staged)
	if err != nil {
		return fmt.Errorf("read the staged photo: %w", err)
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

func publishResume(staged *io.SectionReader, file *applicant.File, put putFunc) (err error) {
	if file.ContentType, err = resume.Detect(staged, staged.Size(), file.Filename); err != nil {
		return err
	}
	file.Object, err = put("original", file.ContentType, staged)
	return err
}

// record puts the file on the applicant as it is now, so that it overwrites no edit and
// brings nobody back.
func record(ctx context.Context, tx *store.Tx, row *effect.Row, file applicant.File) error {
	item := store.Applicant(row.Event.CompanyID, row.ApplicantID())
	a, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	if a.Gone() {
		return effect.Deleted()
	}
	a.Files[applicant.FileKind(row.Args["file"])] = file
	item.Put(tx, a)
	return meta.Refresh(ctx, tx, a)
}
