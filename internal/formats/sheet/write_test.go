package sheet_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/formats/sheet"
)

type start func(io.Writer, []string) (sheet.Writer, error)

var formats = map[string]start{"csv": sheet.NewCSV, "xlsx": sheet.NewXLSX}

func written(t *testing.T, start start, cells ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	writer, err := start(&out, []string{"name", "note"})
	check(t, err)
	check(t, writer.Write(cells), writer.Close())
	return out.Bytes()
}

func TestCSVGuardsWhatASpreadsheetWouldRunOrRound(t *testing.T) {
	t.Parallel()
	got := string(written(t, sheet.NewCSV, "=1+1", "+1", "-1", "@A1", "\t=1", "＝1", "0101", "123456789012", "010-0000-1001", "홍길동"))
	if want := "\ufeffname,note\r\n'=1+1,'+1,'-1,'@A1,'\t=1,'＝1,'0101,'123456789012,010-0000-1001,홍길동\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestXLSXCellsAreTextAndStayTextWhenEdited(t *testing.T) {
	t.Parallel()
	const textFormat = 49
	file, err := excelize.OpenReader(bytes.NewReader(written(t, sheet.NewXLSX, "=1+1", "01000001001")))
	check(t, err)
	for cell, want := range map[string]string{"A2": "=1+1", "B2": "01000001001"} {
		value, err := file.GetCellValue("Sheet1", cell)
		check(t, err)
		formula, err := file.GetCellFormula("Sheet1", cell)
		check(t, err)
		id, err := file.GetCellStyle("Sheet1", cell)
		check(t, err)
		style, err := file.GetStyle(id)
		check(t, err)
		if value != want || formula != "" || style.NumFmt != textFormat {
			t.Errorf("%s holds %q with formula %q and format %d", cell, value, formula, style.NumFmt)
		}
	}
	check(t, file.Close())
}

func TestWrittenCellsReadBackAsTheyWere(t *testing.T) {
	t.Parallel()
	cells := []string{"=1+1", "'=1+1", "''0101", "'tis", `="a"`, "a,\"b\"\nc", "_x0041_", "_x005F_x0041_", "<&>", "😀", "1.50"}
	for name, start := range formats {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantRows(t, written(t, start, cells...), "", "1|name|note", "2|"+strings.Join(cells, "|"))
		})
	}
}

func TestWordsBreaksBecomeLineBreaksInXLSX(t *testing.T) {
	t.Parallel()
	wantRows(t, written(t, sheet.NewXLSX, "Jo", "a\vb\fc"), "", "1|name|note", "2|Jo|a\nb\nc")
}

func TestFailedDestinationIsReported(t *testing.T) {
	t.Parallel()
	for name, start := range formats {
		reader, destination := io.Pipe()
		check(t, reader.Close())
		writer, err := start(destination, []string{"name"})
		if err == nil {
			err = writer.Close()
		}
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
