package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Writer writes rows of text, of which no cell can act as a formula or be taken for
// a number. The file is whole only after Close, which leaves the destination open.
type Writer interface {
	// Write adds a row of text, and then any cells that may be numbers.
	Write(cells []string, more ...Value) error
	Close() error
}

// Value is text or, if it has one, a number.
type Value struct {
	Text   string
	Number *float64
}

type csvWriter struct{ out *csv.Writer }

// NewCSV starts a CSV file as Excel wants it in any language: UTF-8 with a byte
// order mark, and CRLF.
func NewCSV(w io.Writer, header []string) (Writer, error) {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return nil, fmt.Errorf("start the CSV file: %w", err)
	}
	writer := csvWriter{csv.NewWriter(w)}
	writer.out.UseCRLF = true
	return writer, writer.Write(header)
}

func (w csvWriter) Write(cells []string, more ...Value) error {
	record := make([]string, len(cells))
	for i, cell := range cells {
		record[i] = guard(cell)
	}
	for _, cell := range more {
		record = append(record, guard(cell.Text))
		if cell.Number != nil {
			record[len(record)-1] = strconv.FormatFloat(*cell.Number, 'f', -1, 64)
		}
	}
	if err := w.out.Write(record); err != nil {
		return fmt.Errorf("write a CSV row: %w", err)
	}
	return nil
}

func (w csvWriter) Close() error {
	w.out.Flush()
	if err := w.out.Error(); err != nil {
		return fmt.Errorf("finish the CSV file: %w", err)
	}
	return nil
}

const (
	textFormat  = 49 // "@", under which a cell stays text even when it is edited
	columnWidth = 24
)

type xlsxWriter struct {
	out    io.Writer
	file   *excelize.File
	stream *excelize.StreamWriter
	style  int
	rows   int
}

// NewXLSX starts a workbook of one sheet whose header stays in view. Rows gather in
// a temporary file, and nothing reaches w until Close, which must always be called.
func NewXLSX(w io.Writer, header []string) (Writer, error) {
	writer := &xlsxWriter{out: w, file: excelize.NewFile()}
	if err := writer.start(writer.file.GetSheetName(0), header); err != nil {
		return nil, fmt.Errorf("start the workbook: %w", errors.Join(err, writer.file.Close()))
	}
	return writer, nil
}

func (w *xlsxWriter) start(name string, header []string) error {
	bold, err := w.file.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true, Size: 11}})
	if err != nil {
		return err
	}
	if w.style, err = w.file.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if w.stream, err = w.file.NewStreamWriter(name); err != nil {
		return err
	}
	return errors.Join(
		w.stream.SetColWidth(1, len(header), columnWidth),
		w.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		w.write(header, bold),
	)
}

func (w *xlsxWriter) Write(cells []string, more ...Value) error {
	return w.write(cells, w.style, more...)
}

// Text pasted from Word has these for line and page breaks, and XML cannot hold them.
var wordBreaks = strings.NewReplacer("\v", "\n", "\f", "\n")

func (w *xlsxWriter) write(cells []string, style int, more ...Value) error {
	values := make([]any, 0, len(cells)+len(more))
	add := func(cell Value) {
		values = append(values, nil)
		if cell.Number != nil {
			values[len(values)-1] = *cell.Number
		} else if cell.Text != "" {
			values[len(values)-1] = excelize.Cell{StyleID: style, Value: wordBreaks.Replace(cell.Text)}
		}
	}
	for _, text := range cells {
		add(Value{Text: text})
	}
	for _, cell := range more {
		add(cell)
	}
	w.rows++
	if err := w.stream.SetRow("A"+strconv.Itoa(w.rows), values); err != nil {
		return fmt.Errorf("write a workbook's row: %w", err)
	}
	return nil
}

func (w *xlsxWriter) Close() error {
	err := w.stream.Flush()
	if err == nil {
		err = w.file.Write(w.out)
	}
	if err := errors.Join(err, w.file.Close()); err != nil {
		return fmt.Errorf("finish the workbook: %w", err)
	}
	return nil
}
