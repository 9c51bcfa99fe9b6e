// Package sheet turns XLSX, CSV and TSV files into rows of cells, and rows into CSV
// and XLSX. It knows nothing of what the cells mean.
package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/xuri/excelize/v2"

	"jiwon/internal/platform/usererr"
)

const (
	headBytes = 64 << 10
	// The header is looked for in this many rows that are not empty.
	headerSearchRows = 100
)

// ErrNoHeader is returned for a file in which no row passes as the header.
var ErrNoHeader = errors.New("no header row")

// Row is a row that is not empty.
type Row struct {
	Number    int // as a spreadsheet program shows it
	Cells     []Cell
	Separator rune // of a text file
	Overflow  bool // a line of text has values past the last column of its header
}

// Cell returns the cell in a column, which is empty if the row has no such column.
func (r Row) Cell(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

func hasText(cells []Cell) bool {
	return slices.ContainsFunc(cells, func(c Cell) bool { return c.Text != "" || c.Stored != "" })
}

// ColumnName returns the letters that a spreadsheet shows above a column: A for 0.
func ColumnName(column int) string {
	name := string(rune('A' + column%26))
	if column >= 26 {
		return ColumnName(column/26-1) + name
	}
	return name
}

// ColumnNumber is the reverse, or -1 for anything but one or two capitals.
func ColumnNumber(name string) int {
	column, err := excelize.ColumnNameToNumber(name)
	if err != nil || len(name) > 2 || name != strings.ToUpper(name) {
		return -1
	}
	return column - 1
}

// Options says how to find the table in a file.
type Options struct {
	Encoding string         // of a text file; see [CheckEncoding]
	IsHeader func(Row) bool // picks the header, and with it the separator or the sheet
}

// Read calls each with the header and then with every row below it that is not
// empty. The kind of file is judged by content. A fault of the file is a user error or
// [ErrNoHeader]; an error from each is returned as it is.
func Read(r io.ReaderAt, size int64, opts Options, each func(Row) error) error {
	if size == 0 {
		return usererr.Invalid("file_empty", "The file is empty.")
	}
	head := make([]byte, min(size, headBytes))
	if _, err := io.ReadFull(io.NewSectionReader(r, 0, size), head); err != nil {
		return fmt.Errorf("read the file's head: %w", err)
	}
	file := io.NewSectionReader(r, 0, size)
	detected := mimetype.Detect(head)
	for kind := detected; kind != nil; kind = kind.Parent() {
		switch name, _, _ := strings.Cut(kind.String(), ";"); name {
		case "application/zip":
			return readWorkbook(file, detected.Extension(), opts.IsHeader, each)
		case "application/x-ole-storage":
			return usererr.Invalid("old_or_locked", "This is an old Office file (.xls) or one locked with a password. Save it as .xlsx without a password.")
		case "text/html", "text/xml", "text/rtf", "application/pdf", "application/gzip", "image/png", "image/jpeg":
			return errOtherKind(kind.Extension())
		}
	}
	return readText(file, head, opts, each)
}

func errOtherKind(ending string) error {
	return usererr.Invalid("wrong_type", "Whatever its name, this is a %s file. Save the table as .xlsx or .csv.", ending)
}

// table is one way to read a file: a sheet of a workbook, or text split at one
// separator. It calls its argument for every row that is not empty.
type table func(each func(Row) error) error

var errStop = errors.New("enough rows")

// header returns the table's header, whose Number is 0 if there is none.
func (t table) header(isHeader func(Row) bool) (Row, error) {
	var header Row
	seen := 0
	err := t(func(row Row) error {
		if isHeader(row) {
			header = row
			return errStop
		}
		if seen++; seen == headerSearchRows {
			return errStop
		}
		return nil
	})
	if errors.Is(err, errStop) {
		return header, nil
	}
	return header, err
}

// from calls each for the rows from a number on.
func (t table) from(number int, each func(Row) error) error {
	return t(func(row Row) error {
		if row.Number < number {
			return nil
		}
		return each(row)
	})
}
