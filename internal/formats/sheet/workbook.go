package sheet

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/platform/usererr"
)

// Larger sheets and string tables are unzipped to disk instead of into memory.
const spillBytes = 4 << 20

type workbook struct {
	file   *excelize.File
	parts  parts
	styles *styles
	areas  map[string][]area // by part
}

func readWorkbook(file io.Reader, ending string, isHeader func(Row) bool, each func(Row) error) (err error) {
	dir, err := os.MkdirTemp("", "jiwon-sheet-")
	if err != nil {
		return fmt.Errorf("make room for the workbook: %w", err)
	}
	defer closing(&err, func() error { return os.RemoveAll(dir) })

	path := filepath.Join(dir, "book.xlsx")
	if err := save(path, file); err != nil {
		return fmt.Errorf("copy the workbook: %w", err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return damaged(err)
	}
	defer closing(&err, archive.Close)
	if err := checkArchive(&archive.Reader, ending); err != nil {
		return err
	}
	book := workbook{parts: partsOf(&archive.Reader)}
	if book.areas, err = checkXML(&archive.Reader); err != nil {
		return err
	}
	book.file, err = excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: spillBytes, TmpDir: dir})
	if err != nil {
		return damaged(err)
	}
	defer closing(&err, book.file.Close)
	if book.styles, err = stylesOf(book.file); err != nil {
		return damaged(err)
	}
	name, header, err := book.find(isHeader)
	if err != nil {
		return err
	}
	return book.sheet(name).from(header.Number, each)
}

func save(path string, content io.Reader) error {
	file, err := os.Create(filepath.Clean(path))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// find returns the one visible sheet that has a header.
func (b workbook) find(isHeader func(Row) bool) (found string, header Row, err error) {
	for _, name := range b.file.GetSheetList() {
		visible, err := b.file.GetSheetVisible(name)
		if err != nil {
			return "", Row{}, damaged(err)
		}
		if !visible {
			continue
		}
		candidate, err := b.sheet(name).header(isHeader)
		switch {
		case err != nil:
			return "", Row{}, err
		case candidate.Number > 0 && found != "":
			return "", Row{}, usererr.Invalid("several_sheets", "More than one sheet holds a list. Hide or delete all but one, and import them one at a time.")
		case candidate.Number > 0:
			found, header = name, candidate
		}
	}
	if found == "" {
		return "", Row{}, ErrNoHeader
	}
	return found, header, nil
}

// sheet reads with two cursors: excelize's gives the values, and ours their markup.
func (b workbook) sheet(name string) table {
	return func(each func(Row) error) (err error) {
		content, over, err := b.open(name)
		if err != nil {
			return damaged(err)
		}
		defer closing(&err, content.Close)
		values, err := b.file.Rows(name)
		if err != nil {
			return damaged(err)
		}
		defer closing(&err, values.Close)
		markups := &markupReader{decoder: newDecoder(content), shared: map[string]linkFormula{}}
		var count tally // merged cells add to those that were counted before
		for number := 1; values.Next(); number++ {
			row, err := b.row(number, values, markups)
			if err != nil {
				return err
			}
			if !hasText(row.Cells) {
				continue
			}
			over.apply(&row)
			if err := count.add(len(row.Cells)); err != nil {
				return err
			}
			if err := each(row); err != nil {
				return err
			}
		}
		if err := values.Error(); err != nil {
			return damaged(err)
		}
		return nil
	}
}

// open returns a sheet's XML, and its links and merged cells.
func (b workbook) open(name string) (io.ReadCloser, *overlay, error) {
	var relationID string
	for _, listed := range b.file.WorkBook.Sheets.Sheet {
		if listed.Name == name {
			relationID = listed.ID
		}
	}
	part, err := b.parts.sheet(relationID)
	if err != nil {
		return nil, nil, err
	}
	relations, err := b.parts.relations(part)
	if err != nil {
		return nil, nil, err
	}
	content, err := b.parts[part].Open()
	return content, newOverlay(b.areas[part], relations), err
}

func (b workbook) row(number int, cursor *excelize.Rows, reader *markupReader) (row Row, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(fmt.Errorf("panic: %v", cause))
		}
	}()
	values, err := cursor.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return row, damaged(err)
	}
	if len(values) > MaxColumns { // in XML too odd for skim, such as one row written in parts
		return row, errTooWide()
	}
	markups, err := reader.read(number)
	if err != nil {
		return row, damaged(err)
	}
	markups = append(markups, make([]markup, max(0, len(values)-len(markups)))...)
	row = Row{Number: number, Cells: make([]Cell, len(values))}
	for i, value := range values {
		row.Cells[i] = b.styles.cell(value, markups[i])
	}
	for i, cell := range row.Cells {
		if link := markups[i].link; link != nil && cell.Text != "" {
			address, known := link(row)
			row.Cells[i].Link, row.Cells[i].LinkUnknown = address, !known
		}
	}
	return row, nil
}

// damaged blames the file for a parser's error, unless our own disk failed. The
// parser's text is left out, since it may quote a cell.
func damaged(err error) error {
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return fmt.Errorf("unzip the workbook: %w", err)
	}
	return usererr.Invalid("damaged", "The workbook is damaged or incomplete. Open it in a spreadsheet program and save it again.")
}

// closing is deferred to release something. Its failure is added to *err, which
// otherwise stays as it is.
func closing(err *error, release func() error) {
	if failure := release(); failure != nil {
		*err = errors.Join(*err, failure)
	}
}
