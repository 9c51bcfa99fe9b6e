package sheet_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/usererr"
)

func isHeader(row sheet.Row) bool { return row.Cell(0).Text == "name" && len(row.Cells) > 1 }

func read(data []byte, encoding string) (rows []sheet.Row, err error) {
	err = sheet.Read(
		bytes.NewReader(data),
		int64(len(data)),
		sheet.Options{Encoding: encoding, IsHeader: isHeader},
		func(row sheet.Row) error {
			rows = append(rows, row)
			return nil
		},
	)
	return rows, err
}

// wantRows compares a file's rows, each written as "number|cell|cell".
func wantRows(t *testing.T, data []byte, encoding string, want ...string) {
	t.Helper()
	rows, err := read(data, encoding)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range rows {
		parts := []string{strconv.Itoa(row.Number)}
		for _, cell := range row.Cells {
			parts = append(parts, cell.Text)
		}
		got = append(got, strings.Join(parts, "|"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func wantUserError(t *testing.T, data []byte, encoding, want string) {
	t.Helper()
	if _, err := read(data, encoding); usererr.As(err) == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a user error with %q", err, want)
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func workbook(t *testing.T, fill func(*excelize.File)) []byte {
	t.Helper()
	file := excelize.NewFile()
	fill(file)
	data, err := file.WriteToBuffer()
	check(t, err, file.Close())
	return data.Bytes()
}
