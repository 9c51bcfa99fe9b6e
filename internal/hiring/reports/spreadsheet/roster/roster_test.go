package roster_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/usererr"
)

var people = []application.Details{
	{Name: "홍길동", Email: "gildong@example.com", Phone: "+821000001001"},
	{Name: "김똠순", Email: "ttom@example.com", Phone: "+821000001002"},
	{Name: "남궁 민수", Email: "minsu@example.com", Phone: "+821000001003"},
}

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", filepath.Clean(name)))
	check(t, err)
	return data
}

func details(rows []roster.Row) []application.Details {
	var all []application.Details
	for _, row := range rows {
		all = append(all, row.Details)
	}
	return all
}

func TestUntidyFilesGiveTheSamePeopleAsACleanOne(t *testing.T) {
	t.Parallel()
	for name, encoding := range map[string]string{
		"clean.csv": "", "excel-utf8.csv": "", "title-semicolons.csv": "", "lost-zero.csv": "", "excel-cp949.csv": "cp949",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts := options()
			opts.Encoding = encoding
			rows, report := read(t, fixture(t, name), opts)
			equal(t, people, details(rows))
			equal(t, [2]int{3, 0}, [2]int{report.Total, report.Invalid})
		})
	}
}

func TestWorkbookIsReadByItsContentWithPhonesStoredAsNumbers(t *testing.T) {
	t.Parallel()
	rows, _ := read(t, asXLSX(t,
		[]any{"2027 상반기 공채"}, nil, []any{nil, "휴대폰", "성 명", "이메일"},
		[]any{nil, 1000001001, "홍길동", "gildong@example.com"},
		[]any{nil, 821000001002, "김똠순", "ttom@example.com"},
		[]any{nil, "01000001003", "남궁 민수", "minsu@example.com"},
	), options())
	equal(t, people, details(rows))
}

func TestKoreanExcelFileWithoutItsEncodingNamesTheOption(t *testing.T) {
	t.Parallel()
	wantUserError(t, fixture(t, "excel-cp949.csv"), "not UTF-8. Name its encoding with the encoding option (cp949")
}

func TestEveryBadRowIsListedWithItsNumber(t *testing.T) {
	t.Parallel()
	rows, report := read(t, fixture(t, "bad-rows.csv"), options())
	equal(t, []roster.Row{{Number: 2, Details: people[0]}}, rows)
	equal(t, [2]int{4, 3}, [2]int{report.Total, report.Invalid})
	equal(t, []string{
		"3 name: This is required.",
		"4 phone: A spreadsheet turned this phone into a number and lost digits. Format the column as text and enter it again.",
		"5 email: Enter an email address such as name@example.com.",
	}, problems(report))
}

func TestReportQuotesNoPersonalData(t *testing.T) {
	t.Parallel()
	opts := options(
		posting.Question{ID: "team", Label: "Team", Type: posting.Choice, Options: []string{"Design"}},
		posting.Question{ID: "site", Label: "Site", Type: posting.URL},
	)
	_, report := read(t, asCSV(t,
		[]string{"A title about a secret"},
		[]string{"Name", "Email", "Phone", "Date applied", "Team", "Site", ""},
		[]string{strings.Repeat("secret", 20), "secret@", "010-secret", "secret", "secret", "secret", "secret"},
		[]string{"secret", "secret@example.com", "", "", "", "", "", "secret"},
	), opts)
	report.Findings.Columns = nil // their values go only into a preview
	stored, err := json.Marshal(report)
	check(t, err)
	if len(report.Problems) != 7 || strings.Contains(string(stored), "secret") {
		t.Errorf("want 7 problems and no value: %s", stored)
	}
}

func TestHeaderRepeatedByPastingIsNoApplicant(t *testing.T) {
	t.Parallel()
	clean := fixture(t, "clean.csv")
	_, report := read(t, append(clean, clean...), options())
	equal(t, [2]int{6, 0}, [2]int{report.Total, report.Invalid})
}

func TestUnquotedSeparatorIsAProblemRatherThanAShiftedRow(t *testing.T) {
	t.Parallel()
	_, problem := readOne(t, []byte("email,name\njo@example.com,Doe, Jo\n"), options())
	if !strings.Contains(problem, "more cells than the header") {
		t.Errorf("got %q", problem)
	}
}

func TestFileOfNobodyIsRefused(t *testing.T) {
	t.Parallel()
	wantUserError(t, []byte("name,email\n,\n"), "no applicants")
}

func TestRowsPastTheLimitAreRefused(t *testing.T) {
	t.Parallel()
	// Rows with too many cells are the quickest to check.
	wantUserError(t, []byte("name,email\n"+strings.Repeat(",,x\n", roster.MaxRows+1)), "100,000 rows")
}

func TestFilePastTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	if _, err := roster.Read(nil, 50<<20+1, options(), nil); !usererr.Is(err, usererr.KindTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestCallersErrorStopsTheReadAndIsReturned(t *testing.T) {
	t.Parallel()
	errFull := errors.New("full")
	for _, data := range [][]byte{
		fixture(t, "clean.csv"),
		asXLSX(t, []any{"name", "email"}, []any{"Jo", "jo@example.com"}, []any{"Al", "al@example.com"}),
	} {
		calls := 0
		_, err := roster.Read(strings.NewReader(string(data)), int64(len(data)), options(), func(roster.Row) error {
			calls++
			return errFull
		})
		if !errors.Is(err, errFull) || calls != 1 {
			t.Errorf("got %v after %d calls", err, calls)
		}
	}
}
