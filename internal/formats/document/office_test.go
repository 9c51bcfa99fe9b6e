package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
)

func wordRun(text string) string       { return in("w:r w:t", text) }
func wordParagraph(text string) string { return in("w:p", wordRun(text)) }
func word(content ...string) []byte {
	return deflated("word/document.xml", in("w:document w:body", content...))
}

var wordTextBox = in("w:txbxContent", wordParagraph("boxed"))

var richWord = in("w:document w:body",
	in(
		"w:p",
		in("w:pPr w:tabs w:tab"),
		wordRun("Kuber"),
		in(
			"w:r mc:AlternateContent",
			in("mc:Choice w:drawing", in("wp:posOffset", "914400"), wordTextBox),
			in("mc:Fallback w:pict", wordTextBox),
		),
		wordRun("netes"),
	),
	in(
		"w:tbl",
		in("w:tr", in("w:tc", wordParagraph("학교")), in("w:tc w:p"), in("w:tc", wordParagraph("한국"), wordParagraph("대학교"))),
		in(
			"w:tr",
			in("w:tc", wordParagraph("경력")),
			in("w:tc", in("w:tbl w:tr", in("w:tc", wordParagraph("a")), in("w:tc", wordParagraph("b"))), wordParagraph("c")),
		),
	),
)

func TestDOCXGivesWhatWordShows(t *testing.T) {
	check(t, typeDOCX, map[string]example{
		"tables and a text box": {sample.Zip("word/document.xml", richWord), outcome{body: "Kubernetes\nboxed\n학교\t\t한국 대학교\n경력\na\tb\nc"}},
		"parts around the body": {
			sample.Zip(
				"word/document2.xml",
				wordParagraph("body"),
				"word/_rels/document2.xml.rels",
				sample.Links("footer", "Footer1.xml", "endnotes", "endnotes.xml", "footnotes", "/word/footnotes.xml",
					"header", "header10.xml", "header", "header2.xml", "comments", "comments.xml"),
				"word/footer1.xml",
				wordParagraph("footer"),
				"word/endnotes.xml",
				wordParagraph("endnote"),
				"word/footnotes.xml",
				wordParagraph("footnote"),
				"word/header10.xml",
				wordParagraph("ten"),
				"word/header2.xml",
				wordParagraph("two"),
				"word/comments.xml",
				wordParagraph("comment"),
			),
			outcome{body: "two\n\nten\n\nbody\n\nfootnote\n\nendnote\n\nfooter"},
		},
		"tracked changes": {
			word(in("w:p", in("w:del w:r", in("w:delText", "old"), "<w:br/>"), in("w:moveFrom", wordRun("moved")), in("w:ins", wordRun("new")))),
			outcome{body: "new"},
		},
		"a field": {word(in("w:p", in("w:r w:instrText", "HYPERLINK x"), wordRun("my site"))), outcome{body: "my site"}},
		"breaks": {
			word(in("w:p", wordRun("e"), "<w:noBreakHyphen/>", wordRun("ma"), "<w:softHyphen/>", wordRun("il"), "<w:br/>", wordRun("next"))),
			outcome{body: "e-mail\nnext"},
		},
		"only a fallback": {word(in("w:p mc:AlternateContent", in("mc:Choice w16se:symEx"), in("mc:Fallback w:t", "😀"))), outcome{body: "😀"}},
		"only a picture":  {word(in("w:p w:r w:drawing wp:align", "center")), outcome{code: NoText}},
	})
}

func slides(order []int, parts ...string) []byte {
	var list string
	for _, number := range order {
		list += fmt.Sprintf(`<p:sldId id="%d" r:id="rId%d"/>`, 255+number, number)
	}
	return sample.Zip(append(parts, "ppt/presentation.xml", in("p:presentation p:sldIdLst", list),
		"ppt/_rels/presentation.xml.rels", sample.Links("slide", "slides/slide1.xml", "slide", "slides/slide2.xml"))...)
}

func slideText(text string) string { return in("a:txBody a:p a:r a:t", text) }

var richSlide = in("p:sld", in("p:sp a:p", in("a:r a:t", "Port"), in("a:r a:t", "folio")),
	in("a:tbl a:tr", in("a:tc", slideText("Go")), in("a:tc", slideText("5년"))),
	in("p:sp a:p", `<a:fld type="slidenum"><a:t>2</a:t></a:fld>`))

func TestPPTXGivesSlidesInTheirOrderWithTheirNotes(t *testing.T) {
	one := []string{"ppt/slides/slide1.xml", slideText("one")}
	check(t, typePPTX, map[string]example{
		"reordered": {slides([]int{2, 1}, append(
			one,
			"ppt/slides/slide2.xml",
			richSlide,
			"ppt/slides/_rels/slide2.xml.rels",
			sample.Links("notesSlide", "../notesSlides/n.xml", "diagramData", "../diagrams/data1.xml", "slideLayout", "../layout.xml"),
			"ppt/notesSlides/n.xml",
			slideText("note"),
			"ppt/diagrams/data1.xml",
			slideText("SmartArt"),
			"ppt/layout.xml",
			slideText("Click to edit"),
		)...),
			outcome{body: "Portfolio\nGo\t5년\n\nSmartArt\n\nnote\n\none"}},
		"a missing slide": {slides([]int{2, 1}, one...), outcome{body: "one", partial: true}},
		"only a picture":  {slides([]int{1}, "ppt/slides/slide1.xml", in("p:sld p:pic")), outcome{code: NoText}},
		"too many slides": {
			slides(slices.Repeat([]int{1}, maxPages+5), one...),
			outcome{body: strings.Repeat("one\n\n", maxPages-1) + "one", partial: true},
		},
	})
}
