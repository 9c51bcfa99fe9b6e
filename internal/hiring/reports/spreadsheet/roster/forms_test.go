package roster_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/usererr"
)

func choosing(c spreadsheet.Choices) roster.Options {
	opts := options()
	opts.Choices = c
	return opts
}

func TestFormToolsFilesAreReadHoweverTheyAreSavedAgain(t *testing.T) {
	clean, _ := read(t, fixture(t, "clean.csv"), options())
	for _, c := range []struct {
		file    string
		choices spreadsheet.Choices
		days    []string
	}{
		{"google-forms.csv", spreadsheet.Choices{}, []string{"03-24", "03-25", "03-26"}},
		{"sentence-headers.csv", spreadsheet.Choices{}, []string{"03-24", "03-25", "03-26"}},
		{"us-dates.csv", spreadsheet.Choices{DateOrder: "mdy"}, []string{"03-04", "03-24", "04-01"}},
		{"own-headers.csv", spreadsheet.Choices{Columns: map[string]string{"누구": "name", "닿는 곳": "email", "번호": "phone"}}, nil},
		{"own-headers.csv", spreadsheet.Choices{Columns: map[string]string{"A": "name", "B": "email", "C": "phone"}}, nil},
	} {
		want := append([]roster.Row{}, clean...)
		for i, day := range c.days {
			at, err := time.ParseInLocation(time.DateTime, "2026-"+day+" 15:30:05", seoul)
			check(t, err)
			want[i].AppliedAt = at.UTC()
		}
		records, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(fixture(t, c.file), []byte("\ufeff")))).ReadAll()
		check(t, err)
		for name, saved := range map[string]encoding.Encoding{
			"": unicode.UTF8, "utf-8": unicode.UTF8BOM, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "cp949": korean.EUCKR,
		} {
			for _, separator := range []string{",", ";", "\t", "|", `","`, `";"`} {
				var text string
				for _, record := range records {
					quote := strings.Repeat(`"`, len(separator)/3)
					text += quote + strings.Join(record, separator) + quote + "\r\n"
				}
				data, err := saved.NewEncoder().Bytes([]byte(text))
				check(t, err)
				opts := choosing(c.choices)
				if _, _, err := tryRead(data, opts); name == "cp949" && !strings.Contains(fmt.Sprint(err), "encoding option") {
					t.Errorf("%s in CP949, unnamed: %v", c.file, err)
				}
				opts.Encoding = name
				rows, _ := read(t, data, opts)
				equal(t, want, rows)
			}
		}
	}
}

func TestWhatNeedsAnOptionNamesIt(t *testing.T) {
	_, report := read(t, fixture(t, "us-dates.csv"), options())
	equal(
		t,
		"2 Timestamp: The order of day and month is ambiguous, but row 3 suggests mdy. If that is right, set the date_order option to it.",
		problems(report)[0],
	)
	_, report = read(t, fixture(t, "us-dates.csv"), choosing(spreadsheet.Choices{DateOrder: "dmy"}))
	equal(t, []string{"3 Timestamp: This is no date in the order dmy."}, problems(report))

	wantUserError(t, fixture(t, "own-headers.csv"), "columns option")
	_, report, _ = tryRead(fixture(t, "own-headers.csv"), options())
	equal(
		t,
		spreadsheet.SeenColumn{Letter: "A", Header: "누구", Field: "ignore", Values: []string{"홍길동", "김똠순", "남궁 민수"}},
		report.Findings.Columns[0],
	)
	for data, columns := range map[string]map[string]string{
		"Ada,ada@example.com\nBo,\nCy,cy@example.com": {"A": "name", "B": "email"}, // an applicant is never taken for the header
		"Who,Where\nAda,ada@example.com":              {"Whom": "name", "B": "email"},
		"Who,X,X\nAda,ada@example.com,":               {"Who": "name", "X": "email"},
		"Who,Where\nAda,ada@example.com\n":            {"Who": "name", "A": "email"},
	} {
		if rows, _, err := tryRead([]byte(data), choosing(spreadsheet.Choices{Columns: columns})); usererr.As(err) == nil {
			t.Errorf("%q gave %v, %v", data, rows, err)
		}
	}
}

func TestDressedHeadersAndFormToolsTimes(t *testing.T) {
	for header, want := range map[string]string{
		"Q1. Name": "name", "1-2) 성명 *": "name", "② 이름": "name",
		"지원자 성함을 적어 주세요": "name", "What is your full name?": "name", "본인의 이름은 무엇인가요?": "name",
		"Please enter your email address (e.g. jo@example.com)": "email", "결과를 받으실 이메일 주소를 입력해 주세요.": "email", "Username": "email",
		"연락 가능한 휴대폰 번호를 남겨주세요. 예) 010-0000-0000": "phone", "3. Why us?": "answers.why", "Completion time": "applied_at",
		"추천인의 이름을 입력해주세요": "", "2. Phone (emergency)": "", "Your manager's email": "",
	} {
		first, second := "Name", "Email"
		switch want {
		case "name":
			first = "Left out"
		case "email":
			second = "Phone"
		}
		_, report := read(
			t,
			asCSV(t, []string{first, second, header}, []string{"", "", "a@example.com"}),
			options(posting.Question{ID: "why", Label: "Why us?", Type: posting.Text}),
		)
		field := ""
		if last := report.Columns[len(report.Columns)-1]; last.Header == header {
			field = last.Field
		}
		if field != want {
			t.Errorf("%s: %v", header, report.Columns)
		}
	}
	_, report := read(t, []byte("Name,Phone,Username\nAda,010-0000-1001,ada"), options())
	equal(t, []any{0, []string{"Username"}}, []any{report.Invalid, report.Unused})
	for text, want := range map[string]string{
		"2026/03/24 3:30:05 PM EST": "20:30", "2026/03/24 12:30:05 오전 GMT+9": "15:30",
		"2026/03/24 3:30:05 p.m. PDT": "22:30", "2026/03/24 3:30:05 PM IST": "00:00",
	} {
		row, problem := readOne(t, asCSV(t, []string{"Name", "Email", "Timestamp"}, []string{"Ada", "a@example.com", text}), options())
		equal(t, []any{want, want == "00:00"}, []any{row.AppliedAt.Format("15:04"), strings.Contains(problem, "offset")})
	}
}

func TestStageTagsAndNotesAreReadOnlyWhenMapped(t *testing.T) {
	data := []byte(
		"Name,Email,Stage,Tags,Note,Second\nAda,a@example.com,interview ,\"Go, SQL; go\",Sharp,Late\n" +
			"Bo,b@example.com,Onsite,,,\nAda L,A@example.com,,,,",
	)
	rows, report := read(t, data, options())
	equal(
		t,
		[]any{"", []string{"Stage", "Tags", "Note", "Second"}, "stage"},
		[]any{rows[0].Stage, report.Unused, report.Findings.Columns[2].Suggested},
	)
	rows, report = read(
		t,
		data,
		choosing(spreadsheet.Choices{Columns: map[string]string{"Stage": "stage", "tags": "tags", "Note": "note", "F": "note"}}),
	)
	equal(
		t,
		[]any{"interview", []string{"Go", "SQL"}, []string{"Note: Sharp", "Second: Late"}},
		[]any{rows[0].Stage, rows[0].Tags, rows[0].Notes},
	)
	equal(
		t,
		[]string{"3 Stage: The posting has no such stage. It has: Applied, Screening, Interview, Offer, Hired, Rejected."},
		problems(report),
	)
	equal(t, []spreadsheet.Repeat{{Row: 4, SameAs: 2}}, report.Findings.Repeats)
}
