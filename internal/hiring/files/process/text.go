package process

import (
	"context"
	"errors"
	"io"
	"strings"

	"jiwon/internal/formats/document"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// ReadText keeps the text of a published résumé beside it, or records why it has none. The next
// fold takes it into the index.
func (f Files) ReadText(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	s, err := applicant.SubjectOf(ctx, claim)
	if err != nil {
		return outbox.Unsent(err)
	}
	file := s.Applicant.Files[applicant.Resume]
	if !file.Unread() {
		return outcome.Skip("already_read", "The résumé has been read already.")
	}
	var text document.Text
	err = f.Bucket.WithCopy(ctx, file.Object, applicant.Resume.MaxBytes(), func(published *io.SectionReader) (err error) {
		text, err = document.Read(ctx, published, published.Size(), file.ContentType)
		return err
	})
	if errors.Is(err, blob.ErrMissing) {
		err = refusal.Invalid("file_not_found", "There is no such file.")
	}
	if refused := refusal.As(err); refused != nil {
		file.Text, err = applicant.Text{Reason: refused.Reason}, nil
	} else if err == nil {
		file.Text = applicant.Text{Object: files.TextOf(s.Company.ID, s.Applicant.ID, file.UploadID), Partial: text.Partial}
		err = f.Bucket.Put(ctx, file.Text.Object, "text/plain; charset=utf-8", strings.NewReader(text.Body))
	}
	if err != nil {
		return outbox.Unsent(err)
	}
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error { return record(ctx, tx, row, applicant.Resume, file) })
}
