package roster_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/usererr"
)

var seoul = time.FixedZone("KST", 9*3600)

func options(questions ...posting.Question) roster.Options {
	return roster.Options{
		Posting: &posting.Posting{Language: "en", Questions: questions},
		Region:  "KR", Zone: seoul, Now: time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC),
	}
}

// failer is what [testing.T] and rapid's T share.
type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func tryRead(data []byte, opts roster.Options) (rows []roster.Row, report roster.Report, err error) {
	report, err = roster.Read(bytes.NewReader(data), int64(len(data)), opts, func(row roster.Row) error {
		rows = append(rows, row)
		return nil
	})
	return rows, report, err
}

func read(t failer, data []byte, opts roster.Options) ([]roster.Row, roster.Report) {
	t.Helper()
	rows, report, err := tryRead(data, opts)
	check(t, err)
	return rows, report
}

// readOne reads a file of one row, and returns it or the text of its problems.
func readOne(t *testing.T, data []byte, opts roster.Options) (roster.Row, string) {
	t.Helper()
	rows, report := read(t, data, opts)
	if len(rows) == 0 {
		return roster.Row{}, strings.Join(problems(report), "\n")
	}
	return rows[0], ""
}

func problems(report roster.Report) []string {
	var lines []string
	for _, p := range report.Problems {
		lines = append(lines, fmt.Sprintf("%d %s: %s", p.Row, p.Column, p.Message))
	}
	return lines
}

func asCSV(t *testing.T, rows ...[]string) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, csv.NewWriter(&out).WriteAll(rows))
	return out.Bytes()
}

func asXLSX(t *testing.T, rows ...[]any) []byte {
	t.Helper()
	file := excelize.NewFile()
	for i, row := range rows {
		check(t, file.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	data, err := file.WriteToBuffer()
	check(t, err, file.Close())
	return data.Bytes()
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantUserError(t *testing.T, data []byte, want string) {
	t.Helper()
	if _, _, err := tryRead(data, options()); usererr.As(err) == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a user error with %q", err, want)
	}
}
