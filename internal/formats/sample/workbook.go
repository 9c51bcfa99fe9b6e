package sample

import (
	"archive/zip"
	"bytes"
	"io"
	"iter"
	"strings"
)

// Workbook returns an XLSX file of one sheet. The pieces, joined, are the XML of its
// rows, so a test can write what no spreadsheet program would.
func Workbook(pieces iter.Seq[string]) []byte {
	const (
		packaging   = "http://schemas.openxmlformats.org/package/2006/"
		relation    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		spreadsheet = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	var entry io.Writer
	write := func(text string) {
		_, err := io.WriteString(entry, text)
		must(err)
	}
	start := func(name, text string) {
		var err error
		entry, err = archive.Create(name)
		must(err)
		write(text)
	}
	link := func(kind, target string) string {
		return `<Relationships xmlns="` + packaging + `relationships"><Relationship Id="rId1" Type="` +
			relation + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	start("[Content_Types].xml", `<Types xmlns="`+packaging+`content-types"/>`)
	start("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
	start("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml"))
	start("xl/workbook.xml", `<workbook `+spreadsheet+` xmlns:r="`+relation+
		`"><sheets><sheet name="A" sheetId="1" r:id="rId1"/></sheets></workbook>`)
	start("xl/worksheets/sheet1.xml", "<worksheet "+spreadsheet+"><sheetData>")
	for piece := range pieces {
		write(piece)
	}
	write("</sheetData></worksheet>")
	must(archive.Close())
	return out.Bytes()
}

// TextCells returns the XML of cells that hold the texts, for a row of a [Workbook].
func TextCells(texts ...string) string {
	const before, after = `<c t="inlineStr"><is><t>`, "</t></is></c>"
	return before + strings.Join(texts, after+before) + after
}
