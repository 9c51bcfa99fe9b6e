package document

import (
	"bytes"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
)

// fuzz calls a reader without the recovery of Read, so that a panic shows. Changed bytes
// rarely leave a container whole, so the input is also read as what wrap puts inside one.
func fuzz(f *testing.F, contentType string, wrap func(string) []byte, inside ...string) {
	f.Add(makers[contentType]("이력서\nrésumé"), false)
	for _, seed := range inside {
		f.Add([]byte(seed), true)
	}
	f.Fuzz(func(t *testing.T, file []byte, wrapped bool) {
		if wrapped {
			file = wrap(string(file))
		}
		out := newBody()
		_ = readers[contentType](t.Context(), newSource(t.Context(), bytes.NewReader(file), int64(len(file)), untimed.unpackedBytes), out)
		checkForm(t, out.text().Body)
	})
}

func FuzzDOCX(f *testing.F) {
	fuzz(f, typeDOCX, func(xml string) []byte {
		return sample.Zip("word/document.xml", xml, "word/_rels/document.xml.rels", xml)
	}, richWord, sample.Links("header", "document.xml"))
}

func FuzzPPTX(f *testing.F) {
	fuzz(f, typePPTX, func(xml string) []byte {
		return slides([]int{1}, "ppt/slides/slide1.xml", xml, "ppt/slides/_rels/slide1.xml.rels", xml)
	}, richSlide, sample.Links("notesSlide", "../presentation.xml"))
}

func FuzzODT(f *testing.F) {
	fuzz(f, typeODT, func(xml string) []byte {
		return sample.Zip("content.xml", xml, "styles.xml", xml, "META-INF/manifest.xml", xml)
	}, richODT, lockedManifest)
}

func FuzzHWPX(f *testing.F) {
	fuzz(f, typeHWPX, func(xml string) []byte { return sample.Zip("Contents/section0.xml", xml) }, richHWPX)
}

func FuzzHWP(f *testing.F) {
	fuzz(f, typeHWP, func(records string) []byte { return sample.HWPSections(0, records) }, richHWP)
}

func FuzzPlain(f *testing.F) {
	fuzz(f, typeText, func(text string) []byte { return []byte("\xff\xfe" + text) }, "a\x00\x00\xac")
}

func FuzzPDF(f *testing.F) {
	<-engineStarted()
	f.Add(sample.PDF("이력서 devel-\noper"))
	f.Add(pdf("", []string{third + " /Annots [<< /Subtype /FreeText /Contents (boxed) >>]"}, showing("text")))
	f.Fuzz(func(t *testing.T, file []byte) { limits{time: 2 * time.Second}.outcome(t, file, typePDF) })
}
