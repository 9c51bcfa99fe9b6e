package process

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"jiwon/internal/formats/document"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// ReadText keeps the text of a published résumé beside it, or records why it has none. The next
// indexing run makes it searchable.
func (f Files) ReadText(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	s, err := f.withoutOldTexts(ctx, claim)
	if err != nil {
		return outbox.Unsent(err)
	}
	file := s.Applicant.Files[application.Resume]
	if !file.Unread() || file.Status != application.Ready {
		return outcome.Skip("already_read", "The résumé has been read already.")
	}
	var text document.Text
	err = f.Bucket.WithCopy(ctx, file.Object, application.Resume.MaxBytes(), func(published *io.SectionReader) (err error) {
		text, err = document.Read(ctx, published, published.Size(), file.ContentType)
		return err
	})
	if errors.Is(err, blob.ErrMissing) {
		err = usererr.Invalid("file_not_found", "There is no such file.")
	}
	if refused := usererr.As(err); refused != nil {
		file.Text, err = application.Text{Reason: refused.Reason}, nil
	} else if err == nil {
		file.Text = application.Text{Object: files.TextOf(s.Company.ID, s.Applicant.ID, file.UploadID), Partial: text.Partial}
		err = f.Bucket.Put(ctx, file.Text.Object, "text/plain; charset=utf-8", strings.NewReader(text.Body))
	}
	if err != nil {
		return outbox.Unsent(err)
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		kept, err := record(ctx, tx, row, file)
		if !kept {
			lost := files.OfFile{Kind: file.FirstSlot(application.Resume), UploadID: file.UploadID}
			outbox.Save(tx, files.Cleanup.Then(row, lost, tx.Now(), row.Subjects...))
		}
		return err
	})
}

// withoutOldTexts returns the effect's subject, after deleting any text that an earlier attempt wrote for a résumé that
// has since been replaced.
func (f Files) withoutOldTexts(ctx context.Context, claim *outbox.Claim) (s application.Subject, err error) {
	var texts []string
	if claim.Attempt > 1 { // listed first, so that the text of a still newer résumé is not among them
		if texts, err = f.Bucket.List(ctx, files.TextOf(claim.Event.Tenant, claim.Subject(), "")); err != nil {
			return s, err
		}
	}
	if s, err = application.SubjectOf(ctx, claim); err != nil {
		return s, err
	}
	current := files.TextOf(s.Company.ID, s.Applicant.ID, s.Applicant.Files[application.Resume].UploadID)
	return s, f.Bucket.Delete(ctx, slices.DeleteFunc(texts, func(key string) bool { return key == current })...)
}
