package roster_test

import (
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

// withCell reads a valid row that has one more column.
func withCell(t *testing.T, header, cell string, questions ...posting.Question) (roster.Row, string) {
	t.Helper()
	return readOne(t, asCSV(t, []string{"Name", "Email", header}, []string{"Jo", "jo@example.com", cell}), options(questions...))
}

func wantProblem(t *testing.T, header, cell, want string, questions ...posting.Question) {
	t.Helper()
	if row, problem := withCell(t, header, cell, questions...); !strings.Contains(problem, want) {
		t.Errorf("%q gave %+v and %q, want a problem with %q", cell, row, problem, want)
	}
}

func TestPhoneSurvivesWhatSpreadsheetsDoToIt(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{
		"010-0000-1001", "1000001001", "'01000001001", `="01000001001"`, "1000001001.0", "1000001001,00",
		"1,000,001,001", "1.000001001E+09", "821000001001", "+82 (0)10 0000 1001", "010.0000.1001", "０１０－００００－１００１",
	} {
		if row, problem := withCell(t, "Phone", cell); row.Phone != "+821000001001" {
			t.Errorf("%q gave %q %s", cell, row.Phone, problem)
		}
	}
}

func TestPhoneThatLostDigitsIsNeverGuessed(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{"1E+09", "1.01235E+09", "8,21012E+11", "821012000000"} {
		wantProblem(t, "Phone", cell, "lost digits")
	}
}

func TestPlaceholderIsAnEmptyCell(t *testing.T) {
	t.Parallel()
	site := posting.Question{ID: "site", Label: "Site", Type: posting.URL}
	for _, header := range []string{"Phone", "Date applied", "Site"} {
		for _, cell := range []string{"-", "N/A", "없음"} {
			row, problem := withCell(t, header, cell, site)
			if problem != "" || row.Phone != "" || !row.AppliedAt.IsZero() || row.Answers != nil {
				t.Errorf("%q under %s gave %+v %s", cell, header, row, problem)
			}
		}
	}
}

func TestCopiedEmailIsUnwrapped(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{"mailto:jo@example.com", "Jo Doe <jo@example.com>", " JO@Example.com "} {
		row, problem := readOne(t, asCSV(t, []string{"Name", "Email"}, []string{"Jo", cell}), options())
		equal(t, "jo@example.com", row.Email+problem)
	}
}

func TestFormulaErrorIsNobodysName(t *testing.T) {
	t.Parallel()
	_, problem := readOne(t, []byte("Name,Email\n#REF!,jo@example.com\n"), options())
	equal(t, "2 Name: The cell holds a formula's error instead of a value.", problem)
}

func TestChoicesAreSpelledAsTheirOptions(t *testing.T) {
	t.Parallel()
	skills := posting.Question{
		ID: "skills", Label: "Skills", Type: posting.Choices, Required: true,
		Options: []string{"C", "C++", "UI/UX", "Plan, build", "Café", "없음"},
	}
	for cell, want := range map[string][]string{
		"":                   nil,
		"c++; C":             {"C++", "C"},
		"ui/ux, Plan, build": {"UI/UX", "Plan, build"},
		"C\nUI/UX,":          {"C", "UI/UX"},
		"ＣＡＦＥ.":              {"Café"},
		"없음":                 {"없음"},
	} {
		row, problem := withCell(t, "Skills", cell, skills)
		equal(t, "", problem)
		equal(t, want, row.Answers["skills"])
	}
	wantProblem(t, "Skills", "C, C#", "Choose one of the question's options", skills)
}

func TestDateIsReadInEverySpellingThatHasOneMeaning(t *testing.T) {
	t.Parallel()
	day := time.Date(2026, 3, 24, 0, 0, 0, 0, seoul)
	for want, cells := range map[time.Time][]string{
		day: {
			"2026-03-24", "2026/3/24", "2026. 3. 24.", "2026.03.24(화)", "20260324", "2026년 3월 24일 화요일", "24/03/2026",
			"3/24/2026", "24.03.2026", "24-Mar-26", "Tuesday, March 24th, 2026", "46105", "2026-03-24 오전 12:00",
		},
		day.Add(15*time.Hour + 30*time.Minute): {
			"2026-03-24 15:30", "2026. 3. 24 오후 3:30:00", "3/24/2026 3:30 PM", "2026-03-24T06:30:00.000Z",
			"2026-03-24T01:30:00-05:00", "2026/03/24 3:30:00 PM GMT+9", "46105.6458333333",
		},
	} {
		for _, cell := range cells {
			if row, problem := withCell(t, "지원일", cell); !row.AppliedAt.Equal(want) {
				t.Errorf("%q gave %v %s, want %v", cell, row.AppliedAt, problem, want)
			}
		}
	}
}

func TestWorkbooksDateIsInTheCompanysZone(t *testing.T) {
	t.Parallel()
	data := asXLSX(t, []any{"Name", "Email", "Applied"}, []any{"Jo", "jo@example.com", time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)})
	row, _ := readOne(t, data, options())
	equal(t, time.Date(2026, 3, 4, 9, 0, 0, 0, seoul), row.AppliedAt)
}

func TestDoubtfulDateIsAProblemThatSaysWhy(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		"03/04/2026": "ambiguous", "26.03.04": "ambiguous", "2027-01-01": "future", "2026-02-30": "Enter a date",
		"2026": "Enter a date", "2026-03-04 25:00": "Enter a date", "yesterday": "Enter a date",
	} {
		wantProblem(t, "Date applied", cell, want)
	}
}
