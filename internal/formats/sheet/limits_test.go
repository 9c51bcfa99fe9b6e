package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"jiwon/internal/formats/sample"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/usererr"
)

// below returns a workbook of a header and the XML of more rows.
func below(rows string) []byte {
	return sample.Workbook(slices.Values([]string{"<row>" + sample.TextCells("name", "note") + "</row>", rows}))
}

func TestOnlyAValuePastTheLastColumnIsRefused(t *testing.T) {
	t.Parallel()
	values := []string{
		`<c r="%s2"><v>1</v></c>`,
		"<c s='0'\nr = '%s2'><f>1</f></c>",
		`<x:c r="%s2" t="inlineStr"><x:is><x:t>a</x:t></x:is></x:c>`,
	}
	empties := []string{`<c r="%s2" s="0"/>`, `<c r="%s2"><v></v></c>`, `<c r="%s2"> <v/> </c>`, `<c r="%s2" t="inlineStr"><is><t/></is></c>`}
	rapid.Check(t, func(t *rapid.T) {
		column := rapid.OneOf(rapid.IntRange(sheet.MaxColumns-1, sheet.MaxColumns+1), rapid.IntRange(2, 16_384)).Draw(t, "column")
		cell := rapid.SampledFrom(slices.Concat(values, empties)).Draw(t, "cell")
		isValue := slices.Contains(values, cell)
		last := " "
		if isValue {
			last = "a"
		}
		for kind, data := range map[string][]byte{
			"workbook": below(`<row xmlns:x="x">` + sample.TextCells("Jo") + fmt.Sprintf(cell, sheet.ColumnName(column-1)) + "</row>"),
			"text":     []byte("name,note\nJo" + strings.Repeat(",", column-1) + last),
		} {
			_, err := read(data, "")
			if tooWide := isValue && column > sheet.MaxColumns; tooWide != usererr.Is(err, usererr.KindTooLarge) || !tooWide && err != nil {
				t.Fatalf("%s: got %v", kind, err)
			}
		}
	})
}

func TestRowLongerThanAnyProgramWritesIsRefused(t *testing.T) {
	t.Parallel()
	wantUserError(t, below("<row>"+strings.Repeat("<c/>", 16_385)+"</row>"), "", "2,000 columns")
	wantUserError(t, below(strings.Repeat(`<row r="2">`+strings.Repeat("<c><v>1</v></c>", 1500)+"</row>", 2)), "", "2,000 columns")
}

func TestFormulaOutsideTheCellsIsNoValue(t *testing.T) {
	t.Parallel()
	wantRows(t, workbook(t, func(file *excelize.File) {
		list(t, file, "Sheet1", "Jo")
		style, err := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
		check(t, err, file.SetCellStyle("Sheet1", "XFD3", "XFD6", style),
			file.AddSparkline("Sheet1", &excelize.SparklineOptions{Location: []string{"C1"}, Range: []string{"Sheet1!A1:B1"}}))
	}), "", "3|name|note", "6|Jo|a\nb")
}

func TestGapsCountAsCellsAndNoRowIsGivenPastTheLimit(t *testing.T) {
	t.Parallel()
	const rows = sheet.MaxCells / sheet.MaxColumns // the header takes it past the limit
	gap := strings.Repeat(",", sheet.MaxColumns-1)
	for kind, data := range map[string][]byte{
		"workbook":    below(strings.Repeat(`<row><c r="`+sheet.ColumnName(sheet.MaxColumns-1)+`2"><v>1</v></c></row>`, rows)),
		"bare quotes": []byte("name,note\n" + strings.Repeat(`5'11"`+gap+"x\n", rows)),
	} {
		if got, err := read(
			data,
			"",
		); len(got) > 0 || !usererr.Is(err, usererr.KindTooLarge) ||
			!strings.Contains(err.Error(), "12 million cells") {
			t.Errorf("%s: got %d rows and %v", kind, len(got), err)
		}
	}
}
