package document

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// readAnnotations reads what was typed onto a page: text boxes and the fields of a form.
func (s *sandbox) readAnnotations(page requests.Page, out *body) error {
	count, err := s.pdfium.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return err
	}
	for i := 0; i < count.Count && out.err() == nil; i++ {
		got, err := s.pdfium.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		switch {
		case trapped(err):
			return err
		case err != nil: // a deleted annotation leaves a gap
			continue
		}
		text, err := s.typedText(got.Annotation)
		if err != nil {
			return err
		}
		out.write(text)
		if _, err := s.pdfium.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}); err != nil {
			return err
		}
	}
	return nil
}

var typedTextKey = map[enums.FPDF_ANNOTATION_SUBTYPE]string{
	enums.FPDF_ANNOT_SUBTYPE_FREETEXT: "Contents",
	enums.FPDF_ANNOT_SUBTYPE_WIDGET:   "V",
}

func (s *sandbox) typedText(annotation references.FPDF_ANNOTATION) (string, error) {
	kind, err := s.pdfium.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
	if err != nil || typedTextKey[kind.Subtype] == "" {
		return "", err
	}
	key := typedTextKey[kind.Subtype]
	// The value of a check box is a name, such as Off, and not a string.
	value, err := s.pdfium.FPDFAnnot_GetValueType(&requests.FPDFAnnot_GetValueType{Annotation: annotation, Key: key})
	if err != nil || value.ValueType != enums.FPDF_OBJECT_TYPE_STRING {
		return "", err
	}
	text, err := s.pdfium.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key})
	if err != nil {
		return "", err
	}
	return text.Value, nil
}
