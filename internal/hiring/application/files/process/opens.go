package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"jiwon/internal/formats/document"
	"jiwon/internal/formats/photo"
	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/usererr"
)

// checkOpens refuses a résumé or an attachment that cannot be opened, if it would replace another file or the applicant
// can be asked to send it again. Otherwise it is kept, since what staff add may be the only copy.
func (f Files) checkOpens(
	ctx context.Context, incoming *io.SectionReader, a *application.Applicant, slot application.FileKind, file application.File,
) error {
	replaces := slices.ContainsFunc(a.Rivals(slot, file), func(rival application.FileKind) bool {
		return a.Files[rival].Status != application.Rejected
	})
	switch isPicture := strings.HasPrefix(file.ContentType, "image/"); {
	case isPicture && replaces:
		return f.checkPicture(incoming)
	case isPicture, !replaces && !a.Sent(file):
		return nil
	}
	err := document.Check(ctx, incoming, incoming.Size(), file.ContentType)
	// A word processor may mend what our own readers cannot. PDFs are read by the engine that browsers use.
	if errors.Is(err, document.ErrDamaged) && !replaces && file.ContentType != "application/pdf" {
		return nil
	}
	return err
}

// checkPicture refuses a damaged picture. It accepts a picture that is too large to check, or in a format that photos
// cannot have.
func (f Files) checkPicture(incoming *io.SectionReader) error {
	if application.Photo.CheckSize(incoming.Size()) != nil {
		return nil
	}
	data, err := io.ReadAll(io.NewSectionReader(incoming, 0, incoming.Size()))
	if err != nil {
		return fmt.Errorf("read the incoming picture: %w", err)
	}
	if _, err = photo.RenderWithin(data, f.MemoryMB); usererr.As(err) != nil && usererr.As(err).Reason.Code == document.Damaged {
		return document.ErrDamaged
	}
	return nil
}
