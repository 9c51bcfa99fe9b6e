package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"jiwon/internal/platform/usererr"
)

// Why a document does not open.
var (
	ErrLocked  = usererr.Invalid(Locked, "The document is locked with a password. It is needed without one.")
	ErrDamaged = usererr.Invalid(Damaged, "The document is damaged or incomplete.")
)

// Check returns [ErrLocked] or [ErrDamaged] for a document that a person could not open. It passes a document that
// only forbids printing or copying, a scan, a document past a limit, and any type that is not [Readable].
func Check(ctx context.Context, r io.ReaderAt, size int64, contentType string) error {
	_, err := limits{time: maxTime, unpackedBytes: maxUnpackedBytes}.use(ctx, r, size, contentType, (*sandbox).openPDF)
	switch {
	case errors.Is(err, errPassword):
		return ErrLocked
	case errors.Is(err, errDamaged):
		return ErrDamaged
	case usererr.As(err) != nil:
		return nil
	}
	return err
}

// openPDF reads no text. It also refuses a file that is cut off, of which PDFium would show what is left.
func (s *sandbox) openPDF(ctx context.Context, file *source, _ *body) error {
	tail := make([]byte, min(file.size, pdfTailBytes))
	if _, err := file.ReadAt(tail, file.size-int64(len(tail))); err != nil {
		return fmt.Errorf("read the PDF's end: %w", err)
	}
	if cutOff(tail) {
		return errDamaged
	}
	defer context.AfterFunc(ctx, s.kill)()
	_, _, err := s.open(file)
	return err
}

// pdfTailBytes leaves room for what some download pages add to a file.
const pdfTailBytes = 64 << 10

var pdfObject = regexp.MustCompile(`\d\s+obj\b`)

// cutOff reports whether a PDF lacks its last trailer. A PDF that was saved for the web, or saved again, has
// earlier trailers, but objects follow those.
func cutOff(tail []byte) bool {
	trailer := bytes.LastIndex(tail, []byte("startxref"))
	return trailer < 0 || pdfObject.Match(tail[trailer:])
}
