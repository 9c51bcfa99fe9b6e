package sheet

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"

	"jiwon/internal/platform/refusal"
)

// Larger sheets and string tables are unzipped to disk instead of into memory.
const spillBytes = 4 << 20

type workbook struct {
	file     *excelize.File
	from1904 bool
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
	if err := checkArchive(path, ending); err != nil {
		return err
	}
	book := workbook{}
	book.file, err = excelize.OpenFile(path, excelize.Options{
		UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: spillBytes, TmpDir: dir,
		// For the formats that follow the computer's region.
		ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameKoKR,
	})
	if err != nil {
		return damaged(err)
	}
	defer closing(&err, book.file.Close)
	properties, err := book.file.GetWorkbookProps()
	if err != nil {
		return damaged(err)
	}
	book.from1904 = properties.Date1904 != nil && *properties.Date1904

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
			return "", Row{}, refusal.Invalid("several_sheets", "More than one sheet holds a list. Hide or delete all but one, and import them one at a time.")
		case candidate.Number > 0:
			found, header = name, candidate
		}
	}
	if found == "" {
		return "", Row{}, ErrNoHeader
	}
	return found, header, nil
}

// sheet reads with two cursors, since one gives either what is shown or what is stored.
func (b workbook) sheet(name string) table {
	return func(each func(Row) error) (err error) {
		shown, err := b.file.Rows(name)
		if err != nil {
			return damaged(err)
		}
		defer closing(&err, shown.Close)
		stored, err := b.file.Rows(name)
		if err != nil {
			return damaged(err)
		}
		defer closing(&err, stored.Close)

		for number := 1; shown.Next() && stored.Next(); number++ {
			cells, err := b.cells(shown, stored)
			if err != nil {
				return err
			}
			if !hasText(cells) {
				continue
			}
			if err := each(Row{Number: number, Cells: cells}); err != nil {
				return err
			}
		}
		if err := shown.Error(); err != nil {
			return damaged(err)
		}
		return nil
	}
}

func (b workbook) cells(shown, stored *excelize.Rows) (cells []Cell, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(fmt.Errorf("panic: %v", cause))
		}
	}()
	texts, err := shown.Columns()
	if err != nil {
		return nil, damaged(err)
	}
	if len(texts) > MaxColumns { // in XML too odd for skim, such as one row written in parts
		return nil, errTooWide()
	}
	values, err := stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, damaged(err)
	}
	cells = make([]Cell, max(len(texts), len(values)))
	for i, text := range texts {
		cells[i].Text = strings.TrimSpace(text)
	}
	for i, value := range values {
		cells[i].Stored, cells[i].from1904 = strings.TrimSpace(value), b.from1904
	}
	return cells, nil
}

// damaged blames the file for a parser's error, unless our own disk failed. The
// parser's text is left out, since it may quote a cell.
func damaged(err error) error {
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return fmt.Errorf("unzip the workbook: %w", err)
	}
	return refusal.Invalid("damaged", "The workbook is damaged or incomplete. Open it in a spreadsheet program and save it again.")
}

// closing is deferred to release something. Its failure is added to *err, which
// otherwise stays as it is.
func closing(err *error, release func() error) {
	if failure := release(); failure != nil {
		*err = errors.Join(*err, failure)
	}
}
