// Package document gives the text of a résumé, for search and for showing in a page.
//
// The files come from strangers, so every reader works within the limits in
// limits.go, and PDFs are read in a WebAssembly sandbox.
package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"jiwon/internal/platform/usererr"
)

// Text is what a document says.
type Text struct {
	// Body is valid UTF-8 in NFC. Paragraphs and table rows are on their own lines, and
	// cells are separated by tabs. It has no other control characters, and never two
	// blank lines in a row. A PDF knows only lines, so its cells are separated by spaces.
	Body string
	// Partial says that a limit, or damage to the file, cut the text short.
	Partial bool
}

const (
	typeDOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	typeHWP  = "application/x-hwp"
	typeHWPX = "application/hwp+zip"
	typeODT  = "application/vnd.oasis.opendocument.text"
	typePDF  = "application/pdf"
	typePPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	typeText = "text/plain"
)

// A reader writes a document's text to out, and returns what kept it from reading
// all of it. An error that is not a user error means that the file is damaged.
type reader func(ctx context.Context, file *source, out *body) error

var readers = map[string]reader{
	typeDOCX: zipped(readDOCX),
	typeHWP:  readHWP,
	typeHWPX: zipped(readHWPX),
	typeODT:  zipped(readODT),
	typePPTX: zipped(readPPTX),
	typeText: readPlain,
}

// Readable reports whether Read knows a content type, as resume.Detect gives it.
func Readable(contentType string) bool {
	return contentType == typePDF || readers[contentType] != nil
}

// Read returns the text of a document, with its tables, text boxes, headers, footers
// and notes. It is safe for concurrent use.
//
// A document that gives no text is a user error, with one of the codes [NoText], [Locked],
// [Damaged], [TooLarge], [TooSlow] and [Unsupported]. An error of r, or the end of ctx,
// is an ordinary error. The time limit cannot interrupt a call to r that blocks.
func Read(ctx context.Context, r io.ReaderAt, size int64, contentType string) (Text, error) {
	return limits{maxTime, maxUnpackedBytes}.read(ctx, r, size, contentType)
}

func (l limits) read(ctx context.Context, r io.ReaderAt, size int64, contentType string) (Text, error) {
	return l.use(ctx, r, size, contentType, (*sandbox).readPDF)
}

// pdfReader is a [reader] that works in a sandbox.
type pdfReader func(box *sandbox, ctx context.Context, file *source, out *body) error

func (l limits) use(ctx context.Context, r io.ReaderAt, size int64, contentType string, readPDF pdfReader) (Text, error) {
	read := readers[contentType]
	switch {
	case !Readable(contentType):
		return Text{}, errUnsupported
	case size <= 0:
		return Text{}, errNoText
	case contentType == typePDF: // before the clock starts
		box, err := newSandbox(ctx)
		if err != nil {
			return Text{}, fmt.Errorf("start the PDF engine: %w", err)
		}
		defer box.close()
		read = func(ctx context.Context, file *source, out *body) error { return readPDF(box, ctx, file, out) }
	}

	timed, cancel := context.WithTimeout(ctx, l.time)
	defer cancel()
	file, out := newSource(timed, r, size, l.unpackedBytes), newBody()
	err := read.recovering(timed, file, out)
	if failure := cmp.Or(ctx.Err(), file.failure); failure != nil {
		return Text{}, fmt.Errorf("read the document: %w", failure)
	}

	text := out.text()
	switch {
	case text.Body != "":
		text.Partial = text.Partial || err != nil
		return text, nil
	case err == nil:
		return Text{}, errNoText
	case timed.Err() != nil:
		return Text{}, errTooSlow
	case usererr.As(err) != nil:
		return Text{}, usererr.As(err)
	}
	return Text{}, errDamaged
}

// recovering takes a parser's panic for a damaged file.
func (read reader) recovering(ctx context.Context, file *source, out *body) (err error) {
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	return read(ctx, file, out)
}

// readEach reads the parts of a document, such as its pages, and returns the first
// error. It goes on after a damaged part, and stops at a limit.
func readEach[Part any](parts []Part, read func(Part) error) error {
	var damage error
	for _, part := range parts[:min(len(parts), maxPages)] {
		err := read(part)
		if errors.Is(err, errTooLarge) || errors.Is(err, errTooSlow) {
			return err
		}
		damage = cmp.Or(damage, err)
	}
	if len(parts) > maxPages {
		return errTooLarge
	}
	return damage
}
