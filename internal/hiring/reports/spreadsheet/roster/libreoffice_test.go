package roster_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

// The files in testdata/libreoffice were saved by LibreOffice, and its script "remake" makes them again.
var officeLocales = []string{"ko-KR", "en-US"}

// officeCell is one cell of such a workbook, as LibreOffice knows it.
type officeCell struct {
	row    int
	format string   // or how else the cell came about
	kind   string   // number, date, time, boolean, text or error
	means  string   // the value that it was given
	link   string   // the address that it leads to
	shown  []string // in each locale
}

func (c officeCell) String() string {
	return fmt.Sprintf("row %d, the %s %q in %s, shown as %q", c.row, c.kind, c.means, c.format, c.shown)
}

func (c officeCell) shows(text string) bool {
	return slices.ContainsFunc(c.shown, func(shown string) bool { return spaced(shown) == spaced(text) })
}

// spaced evens out the spaces with which a format lines up a column.
func spaced(text string) string { return strings.Join(strings.Fields(text), " ") }

func officeFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/libreoffice/" + name)
	check(t, err)
	return data
}

func officeCells(t *testing.T, savedIn string) (cells []officeCell) {
	t.Helper()
	for _, shownIn := range officeLocales {
		text, err := gzip.NewReader(bytes.NewReader(officeFile(t, savedIn+".in."+shownIn+".csv.gz")))
		check(t, err)
		records, err := csv.NewReader(text).ReadAll()
		check(t, err)
		for i, r := range records[1:] {
			if i == len(cells) {
				cells = append(cells, officeCell{row: i + 2, format: r[2], kind: r[3], means: r[4], link: r[5]})
			}
			cells[i].shown = append(cells[i].shown, r[6])
		}
	}
	if len(cells) < 2000 {
		t.Fatalf("the workbook has only %d cells", len(cells))
	}
	return cells
}

// everyday is the formats whose cells must come as they are shown. The value alone would lose a unit, a leading zero
// or the percent sign, or add a day that nobody entered.
var everyday = regexp.MustCompile(`^(General"년"|0+|000-0000-0000|0##-####-####|000000-0000000|\[<=9999999\].*|\[=1\].*|` +
	`0(\.0+)?(%|"[년점]")?|[￦$]?#,##0(\.00)?("원")?(;.*)?|` +
	`YYYY(\.MM(\.DD)?|-MM-DD( HH:MM)?|"년" M"월"( D"일")?|\. M\. D\.)|YYMMDD|M/D|H:MM|\[H\]:MM|` +
	`AM/PM H"시" M+"분"|MMMM D, YYYY|typed 85%)$`)

// asText says whether a cell came as the text that it shows, or the value that it means.
func asText(c officeCell, got string) bool {
	switch {
	case c.link != "":
		return strings.Contains(got, c.link) && strings.HasPrefix(got, c.means)
	case c.shows(got):
		return true
	}
	// Under a condition LibreOffice loses the minus sign, or doubles it.
	mustShow := everyday.MatchString(c.format) && (c.format[0] != '[' || c.means[0] != '-')
	return !mustShow && c.kind != "error" && spaced(got) == spaced(strings.TrimSuffix(c.means, " 00:00:00"))
}

// asNumber and asDate say whether a cell came as the value that it means. One of another kind must be a problem, unless
// it shows such a value too.
func asNumber(c officeCell, got string) bool {
	if c.kind == "number" {
		return got == c.means
	}
	return got == "" || c.kind != "boolean" && c.shows(got) || c.kind == "text" && strings.TrimLeft(c.means, "0") == got
}

func asDate(c officeCell, got string) bool {
	switch {
	case c.kind == "date" || c.means == "1995-03-14":
		return got == c.means[:len("1995-03-14")]
	case c.means == "50314" && c.shows(c.means): // a date that has lost its format
		return got == "" || got == "2037-10-01"
	}
	return got == ""
}

func asAddress(c officeCell, got string) bool { return got == c.link }

func TestEachCellThatLibreOfficeSavesImportsAsWhatItShowsOrMeans(t *testing.T) {
	t.Parallel()
	for name, target := range map[string]struct {
		field   string
		asked   posting.QuestionType
		isRight func(officeCell, string) bool
	}{
		"a note":      {"note", posting.Text, asText},
		"a long text": {"answer:q", posting.LongText, asText},
		"a number":    {"answer:q", posting.Number, asNumber},
		"a date":      {"answer:q", posting.Date, asDate},
		"a link":      {"answer:q", posting.URL, asAddress},
	} {
		for _, savedIn := range officeLocales {
			t.Run(name+"/"+savedIn, func(t *testing.T) {
				t.Parallel()
				opts := options(posting.Question{ID: "q", Label: "Asked", Type: target.asked})
				opts.Columns = map[string]string{"Cell": target.field}
				rows, report := read(t, officeFile(t, savedIn+".xlsx"), opts)
				got := map[int]string{}
				for _, row := range rows {
					got[row.Number] = strings.Join(append(row.Notes, row.Answers["q"]...), "")
				}
				for _, c := range officeCells(t, savedIn) {
					if !target.isRight(c, got[c.row]) {
						t.Errorf("%s: got %q", c, got[c.row])
					}
					if _, taken := got[c.row]; taken == hasProblem(report, c.row) || taken && got[c.row] == "" && c.means != "" {
						t.Errorf("%s: it is dropped without a problem", c)
					}
				}
			})
		}
	}
}

func hasProblem(report roster.Report, row int) bool {
	_, found := slices.BinarySearchFunc(report.Problems, row, func(p roster.Problem, row int) int { return p.Row - row })
	return found
}
