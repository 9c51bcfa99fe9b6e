package document

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

func (s *sandbox) readPDF(ctx context.Context, file *source, out *body) error {
	defer context.AfterFunc(ctx, s.kill)()
	opened, count, err := s.open(file)
	if err != nil {
		return err
	}
	pages := make([]requests.Page, min(count, maxPages+1))
	for i := range pages {
		pages[i].ByIndex = &requests.PageByIndex{Document: opened, Index: i}
	}
	return readEach(pages, func(page requests.Page) error {
		defer out.endPart()
		err := s.readPage(page, out)
		if err == nil {
			err = s.readAnnotations(page, out)
		}
		if ctx.Err() != nil { // PDFium takes a page that it could not fetch for an empty one
			return errTooSlow
		}
		return cmp.Or(pdfUserError(err), out.err())
	})
}

// open returns a PDF and the number of its pages.
func (s *sandbox) open(file *source) (references.FPDF_DOCUMENT, int, error) {
	opened, err := s.pdfium.OpenDocument(&requests.OpenDocument{
		FileReader: io.NewSectionReader(file, 0, file.size), FileReaderSize: file.size,
	})
	if err != nil {
		return "", 0, pdfUserError(err)
	}
	count, err := s.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", 0, pdfUserError(err)
	}
	return opened.Document, count.PageCount, nil
}

func pdfUserError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return errPassword
	case trapped(err):
		return errTooLarge
	}
	return errDamaged
}

// trapped reports whether a call was killed or ended in a trap, which is how PDFium runs
// out of memory. The sandbox is then of no more use. Traps have no type of their own.
func trapped(err error) bool {
	return err != nil && slices.ContainsFunc([]string{"wasm error", "stack overflow", "module closed", "instance is closed"},
		func(sign string) bool { return strings.Contains(err.Error(), sign) })
}

// PDFium puts one of these for a hyphen that ends a line within a word, and no line break.
var joinHyphenated = strings.NewReplacer("\ufffe", "", "\x02", "", "\u00ad\r\n", "")

func (s *sandbox) readPage(page requests.Page, out *body) error {
	if err := s.widenLoneCharacters(page); err != nil {
		return err
	}
	loaded, err := s.pdfium.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return err
	}
	count, err := s.pdfium.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return err
	}
	if count.Count > 0 {
		got, err := s.pdfium.FPDFText_GetText(&requests.FPDFText_GetText{
			TextPage: loaded.TextPage, Count: min(count.Count, maxTextBytes+1),
		})
		if err != nil {
			return err
		}
		out.write(joinHyphenated.Replace(got.Text))
	}
	_, err = s.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return err
}
