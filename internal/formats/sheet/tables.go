package sheet

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

// Table is one small sheet. Its name is at most 31 characters, and never user input.
type Table struct {
	Name   string
	Header []string
	Rows   [][]Value
}

// Tables returns a workbook with a sheet for each.
func Tables(tables ...Table) ([]byte, error) {
	var out bytes.Buffer
	w := &xlsxWriter{file: excelize.NewFile()}
	err := w.file.SetSheetName(w.file.GetSheetName(0), tables[0].Name)
	for _, table := range tables {
		if err == nil {
			err = w.add(table)
		}
	}
	if err == nil {
		err = w.file.Write(&out)
	}
	if err := errors.Join(err, w.file.Close()); err != nil {
		return nil, fmt.Errorf("write the workbook: %w", err)
	}
	return out.Bytes(), nil
}

func (w *xlsxWriter) add(table Table) error {
	if _, err := w.file.NewSheet(table.Name); err != nil {
		return err
	}
	w.rows = 0
	if err := w.start(table.Name, table.Header); err != nil {
		return err
	}
	for _, row := range table.Rows {
		if err := w.Write(nil, row...); err != nil {
			return err
		}
	}
	return w.stream.Flush()
}
