//go:build linux

package roster_test

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

// BenchmarkLargestImport reads and checks the most rows that an import may have, and
// fails if the process's resident memory passes 256 MB.
func BenchmarkLargestImport(b *testing.B) {
	const limitMB = 256
	opts := options(
		posting.Question{ID: "team", Label: "Team", Type: posting.Choice, Options: []string{"Backend", "Design"}},
		posting.Question{ID: "why", Label: "Why", Type: posting.LongText},
	)
	for _, c := range []struct {
		name    string
		write   func(*testing.B, io.Writer, func(int) []string)
		cells   func(int) []string
		invalid int
	}{
		{"csv", writeCSV, goodRow, 0},
		{"xlsx", writeAsExcel, goodRow, 0},
		{"xlsx-all-invalid", writeAsExcel, badRow, roster.MaxRows},
	} {
		b.Run(c.name, func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "import"))
			check(b, err)
			b.Cleanup(func() { check(b, file.Close()) })
			c.write(b, file, c.cells)
			size, err := file.Seek(0, io.SeekEnd)
			debug.FreeOSMemory()
			check(b, err, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)) // forget the peak so far
			for b.Loop() {
				report, err := roster.Read(file, size, opts, func(roster.Row) error { return nil })
				if err != nil || report.Total != roster.MaxRows || report.Invalid != c.invalid {
					b.Fatalf("%d rows, %d invalid, %v", report.Total, report.Invalid, err)
				}
			}
			peak := peakMB(b)
			b.ReportMetric(float64(size)/(1<<20), "MB-in")
			b.ReportMetric(peak, "peak-MB")
			if peak > limitMB {
				b.Errorf("the peak is %.0f MB", peak)
			}
		})
	}
}

// goodRow returns the header for 0, and otherwise an applicant.
func goodRow(i int) []string {
	if i == 0 {
		return []string{"Name", "Email", "Phone", "Date applied", "Team", "Why"}
	}
	return []string{
		fmt.Sprint("홍길동 ", i), fmt.Sprintf("p%d@example.com", i), fmt.Sprintf("010-20%02d-%04d", i/10_000, i%10_000),
		"2026-03-04 09:30", "Backend", fmt.Sprint(strings.Repeat("함께 성장하고 싶습니다. ", 10), i),
	}
}

func badRow(i int) []string {
	cells := goodRow(i)
	if i > 0 {
		cells[1], cells[2], cells[3] = cells[0], "1E+09", "03/04/2026"
	}
	return cells
}

func writeCSV(b *testing.B, w io.Writer, cells func(int) []string) {
	b.Helper()
	out, err := sheet.NewCSV(w, cells(0))
	check(b, err)
	for i := range roster.MaxRows {
		check(b, out.Write(cells(i+1)))
	}
	check(b, out.Close())
}

// writeAsExcel keeps all text in a table of shared strings, as Excel does and our
// own writer does not. That table is what takes memory to read.
func writeAsExcel(b *testing.B, w io.Writer, cells func(int) []string) {
	b.Helper()
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const spreadsheet = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	archive := zip.NewWriter(w)
	part := func(name, start string, row func(i int) string, end string) {
		entry, err := archive.Create(name)
		check(b, err)
		out := bufio.NewWriter(entry)
		put := func(text string) {
			_, err := out.WriteString(text)
			check(b, err)
		}
		put(start)
		for i := 0; row != nil && i <= roster.MaxRows; i++ {
			put(row(i))
		}
		put(end)
		check(b, out.Flush())
	}
	relations := func(name, kind, target string) {
		part(name, `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`, nil,
			fmt.Sprintf(`<Relationship Id="rId1" Type="%s/%s" Target="%s"/></Relationships>`, relation, kind, target))
	}
	part("[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">`, nil, "</Types>")
	relations("_rels/.rels", "officeDocument", "xl/workbook.xml")
	relations("xl/_rels/workbook.xml.rels", "worksheet", "worksheets/sheet1.xml")
	part(
		"xl/workbook.xml",
		`<workbook `+spreadsheet+` xmlns:r="`+relation+`">`,
		nil,
		`<sheets><sheet name="A" sheetId="1" r:id="rId1"/></sheets></workbook>`,
	)
	part("xl/sharedStrings.xml", "<sst "+spreadsheet+">", func(i int) string {
		return "<si><t>" + strings.Join(cells(i), "</t></si><si><t>") + "</t></si>"
	}, "</sst>")
	width := len(cells(0))
	part("xl/worksheets/sheet1.xml", "<worksheet "+spreadsheet+"><sheetData>", func(i int) string {
		row := make([]string, width)
		for column := range row {
			row[column] = fmt.Sprintf(`<c r="%s%d" t="s"><v>%d</v></c>`, sheet.ColumnName(column), i+1, i*width+column)
		}
		return fmt.Sprintf(`<row r="%d">%s</row>`, i+1, strings.Join(row, ""))
	}, "</sheetData></worksheet>")
	check(b, archive.Close())
}

func peakMB(b *testing.B) float64 {
	b.Helper()
	status, err := os.ReadFile("/proc/self/status")
	check(b, err)
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	check(b, err)
	return kilobytes / 1024
}
