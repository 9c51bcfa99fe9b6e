package document

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// widenLoneCharacters keeps the Hangul of a PDF that does not embed its font. The
// sandbox has no such font, so a character that is drawn on its own has no width, and
// PDFium leaves out text without width. An outline gives it some.
func (s *sandbox) widenLoneCharacters(page requests.Page) error {
	count, err := s.pdfium.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return err
	}
	for i := 0; i < count.Count && s.objects < maxWidenedObjects; i++ {
		s.objects++
		got, err := s.pdfium.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err == nil {
			err = s.widen(got.PageObject)
		}
		if trapped(err) { // any other failure leaves the object as it was
			return err
		}
	}
	return nil
}

func (s *sandbox) widen(object references.FPDF_PAGEOBJECT) error {
	const noWidth = 0.01 // as PDFium has it
	bounds, err := s.pdfium.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
	if err != nil || bounds.Right-bounds.Left >= noWidth {
		return err
	}
	font, err := s.pdfium.FPDFTextObj_GetFont(&requests.FPDFTextObj_GetFont{PageObject: object})
	if err != nil {
		return err
	}
	embedded, err := s.pdfium.FPDFFont_GetIsEmbedded(&requests.FPDFFont_GetIsEmbedded{Font: font.Font})
	if err != nil || embedded.IsEmbedded {
		return err
	}
	return s.outline(object)
}

// outline makes a character nearly as large as its font. PDFium finds lines by that size.
func (s *sandbox) outline(object references.FPDF_PAGEOBJECT) error {
	size, err := s.pdfium.FPDFTextObj_GetFontSize(&requests.FPDFTextObj_GetFontSize{PageObject: object})
	if err != nil {
		return err
	}
	placed, err := s.pdfium.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return err
	}
	width := 0.95 * size.FontSize * float32(math.Hypot(float64(placed.Matrix.A), float64(placed.Matrix.B)))
	_, err = s.pdfium.FPDFPageObj_SetStrokeWidth(&requests.FPDFPageObj_SetStrokeWidth{PageObject: object, StrokeWidth: width})
	if err != nil {
		return err
	}
	_, err = s.pdfium.FPDFTextObj_SetTextRenderMode(&requests.FPDFTextObj_SetTextRenderMode{
		PageObject: object, TextRenderMode: enums.FPDF_TEXTRENDERMODE_STROKE,
	})
	if err != nil {
		return err
	}
	// Moving the object nowhere has its bounds worked out again.
	nowhere := structs.FPDF_FS_MATRIX{A: 1, D: 1}
	_, err = s.pdfium.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object, Transform: nowhere})
	return err
}
