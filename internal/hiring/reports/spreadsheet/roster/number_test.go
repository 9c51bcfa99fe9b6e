package roster_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

func figures() roster.Options {
	return options(
		posting.Question{ID: "a", Label: "A", Type: posting.Number}, posting.Question{ID: "b", Label: "B", Type: posting.Number},
		posting.Question{ID: "day", Label: "Day", Type: posting.Date}, posting.Question{ID: "month", Label: "Month", Type: posting.Month})
}

// saved is a file with a person for each line of cells.
func saved(t failer, separator rune, header string, lines ...[]string) []byte {
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	w.Comma = separator
	rows := [][]string{strings.Fields("이름 Email " + header)}
	for i, cells := range lines {
		rows = append(rows, append([]string{"김민수", fmt.Sprintf("p%d@example.com", i)}, cells...))
	}
	check(t, w.WriteAll(rows))
	return file.Bytes()
}

// outcomes gives each row's answers, or the code of its problem.
func outcomes(t *testing.T, data []byte, opts roster.Options) string {
	rows, report := read(t, data, opts)
	all := make([]string, report.Total)
	for _, row := range rows {
		for _, q := range opts.Posting.Questions {
			all[row.Number-2] = strings.TrimSpace(all[row.Number-2] + " " + strings.Join(row.Details.Answers[q.ID], ""))
		}
	}
	for _, p := range report.Problems {
		all[p.Row-2] = p.Message.Code
	}
	return strings.Join(all, " | ")
}

func TestColumnOfNumbersIsJudgedWhole(t *testing.T) {
	for _, c := range []struct {
		separator            rune
		decimal, cells, want string
	}{
		{';', "", "2,955 ~ 52.000 | 3,75 ~ 48.500 | 4,1 ~ 900", "2.955 52000 | 3.75 48500 | 4.1 900"},
		{',', "", "2,955 ~ 52.000 | 3,75 ~ 48.500", "2.955 52000 | 3.75 48500"},
		{',', "", "2,955 ~ 3.125 | 52,000 ~ 4", "2955 3.125 | 52000 4"},
		{';', "", "2,955 ~ 48.500 | 1,234.5 ~ 3.5", "2955 48.500 | 1234.5 3.5"},
		{';', "", "1.234,5 ~ 1.234.567 | 0,955 ~ 1.000", "1234.5 1234567 | 0.955 1000"},
		{',', "", "5 000 ~ 5\u202f000 | 5\u00a0000,5 ~ 5'000.5 | 1,23,456 ~ 0", "5000 5000 | 5000.5 5000.5 | 123456 0"},
		{',', "", "3.75E+00 ~ 5,2E+04 | 1e-3 ~ -2E1 | 1.23457E+11 ~ 1", "3.75 52000 | 0.001 -20 | number_lost_digits"},
		// These files leave it open.
		{';', "", "2,955 ~ 1 | 7 ~ 1", "ambiguous_number | 7 1"},
		{',', "", "52.000 ~ 1 | 48.525 ~ 1", "ambiguous_number | ambiguous_number"},
		{',', "", "2,955 ~ 1 | 3,75 ~ 1 | 3.75 ~ 1", "ambiguous_number | 3.75 1 | 3.75 1"},
		{';', "comma", "2,955 ~ 52.000 | 3.75 ~ 1", "2.955 52000 | other_decimal"},
		{';', "point", "2,955 ~ 52.000", "2955 52.000"},
	} {
		var lines [][]string
		for line := range strings.SplitSeq(c.cells, " | ") {
			lines = append(lines, strings.Split(line, " ~ "))
		}
		opts := figures()
		opts.Decimal = c.decimal
		if got := outcomes(t, saved(t, c.separator, "A B", lines...), opts); got != c.want {
			t.Errorf("%s, separated by %c, gives %s", c.cells, c.separator, got)
		}
	}
}

func TestMonthIsReadAsASpreadsheetLeavesIt(t *testing.T) {
	for cell, want := range map[string]string{
		"2026.03": "2026-03", "2026-3": "2026-03", "2026. 3.": "2026-03", "2026년 3월": "2026-03", "202603": "2026-03", "03/2026": "2026-03",
		"Mar 2026": "2026-03", "2026,03": "2026-03", "2026.10": "2026-10", "2026-03-01": "2026-03", "46082": "2026-03",
		"2026.1": "ambiguous_month", "2026-03-15": "not_a_month", "Mar-26": "not_a_month", "2026.13": "not_a_month", "2026": "not_a_month",
		"01/03/2026": "ambiguous_date",
	} {
		if got := outcomes(t, saved(t, ',', "Month", []string{cell}), figures()); got != want {
			t.Errorf("%s gives %s", cell, got)
		}
	}
	book := asXLSX(t, []any{"Name", "Email", "Month"}, []any{"A", "a@example.com", 2026.03}, []any{"B", "b@example.com", 2026.1},
		[]any{"C", "c@example.com", time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)})
	equal(t, "2026-03 | ambiguous_month | 2026-03", outcomes(t, book, figures()))
}

// Excel separates cells by semicolons wherever the decimal mark is a comma. Other programs use any separator there,
// and such a file has to show its mark in a number or a date.
func TestSheetSavedInAnotherCountryIsNeverSilentlyMisread(t *testing.T) {
	type locale struct{ decimal, thousands, date, separators string }
	locales := []locale{
		{".", ",", "2006-01-02", ",\t;"}, {".", ",", "1/2/2006", ",\t;"}, {".", ",", "02/01/2006", ",\t"}, {".", "'", "02.01.2006", ";"},
		{",", ".", "02.01.2006", ",\t;"}, {",", ".", "02/01/2006", ";"}, {",", "\u202f", "02/01/2006", ";"}, {",", "\u00a0", "2006-01-02", ";"},
	}
	var understood, all int
	rapid.Check(t, func(r *rapid.T) {
		l, opts := rapid.SampledFrom(locales).Draw(r, "locale"), figures()
		formats := rapid.SliceOfN(rapid.SampledFrom([]string{"General", "#,##0", "#,##0.00", "0.000", "0.000E+00"}), 2, 2).Draw(r, "formats")
		var lines, wanted [][]string
		for range rapid.IntRange(1, 5).Draw(r, "rows") {
			var cells, values []string
			for _, format := range formats {
				value := float64(rapid.IntRange(1, 9999).Draw(r, "digits")) * rapid.SampledFrom([]float64{1, 10, 1000, 100_000}).Draw(r, "scale") / 1000
				plain := map[string]string{
					"General": strconv.FormatFloat(value, 'f', -1, 64), "#,##0": fmt.Sprintf("%.0f", value), "#,##0.00": fmt.Sprintf("%.2f", value),
					"0.000": fmt.Sprintf("%.3f", value), "0.000E+00": fmt.Sprintf("%.3E", value),
				}[format]
				whole, fraction, hasFraction := strings.Cut(plain, ".")
				for at := len(whole) - 3; at > 0 && format[0] == '#'; at -= 3 {
					whole = whole[:at] + l.thousands + whole[at:]
				}
				if hasFraction {
					whole += l.decimal + fraction
				}
				cells, values = append(cells, whole), append(values, plain)
			}
			day := time.Date(2020, 1, rapid.IntRange(1, 2000).Draw(r, "day"), 0, 0, 0, 0, time.UTC)
			lines, wanted = append(lines, append(cells, day.Format(l.date))), append(wanted, append(values, day.Format(time.DateOnly)))
		}
		data := saved(r, rapid.SampledFrom([]rune(l.separators)).Draw(r, "separator"), "A B Day", lines...)
		var err error
		switch rapid.IntRange(0, 2).Draw(r, "encoding") {
		case 1:
			data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
		case 2:
			opts.Encoding = "cp949"
			data, err = korean.EUCKR.NewEncoder().Bytes([]byte(strings.NewReplacer("\u202f", " ", "\u00a0", " ").Replace(string(data))))
		}
		check(r, err)
		rows, report := read(r, data, opts)
		for _, row := range rows {
			want := wanted[row.Number-2]
			for i, id := range []string{"a", "b"} {
				got, _ := strconv.ParseFloat(row.Details.Answers[id][0], 64)
				if value, _ := strconv.ParseFloat(want[i], 64); got != value || row.Details.Answers["day"][0] != want[2] {
					r.Fatalf("%q is read as %v", lines[row.Number-2], row.Details.Answers)
				}
			}
		}
		for _, p := range report.Problems {
			if p.Message.Code != roster.AmbiguousNumber && p.Message.Code != roster.AmbiguousDate {
				r.Fatalf("%q: %s", lines[p.Row-2], p.Message)
			}
		}
		understood, all = understood+len(rows), all+len(lines)
	})
	if understood < all/2 {
		t.Errorf("only %d of %d rows were read", understood, all)
	}
}
