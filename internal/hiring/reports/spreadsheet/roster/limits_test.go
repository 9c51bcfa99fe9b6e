//go:build linux

package roster_test

import (
	"bytes"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/usererr"
)

func TestLimitsLieAboveAFullExport(t *testing.T) {
	t.Parallel()
	const columns = 5 + 2*posting.MaxQuestions // with as many removed questions as present ones
	if cells := columns * (roster.MaxRows + 1); columns > sheet.MaxColumns || cells > sheet.MaxCells {
		t.Errorf("an export has up to %d columns and %d cells", columns, cells)
	}
}

// BenchmarkImportPastTheLimits times how fast it refuses files with too many columns or
// cells, and fails if the process's resident memory passes 256 MB.
func BenchmarkImportPastTheLimits(b *testing.B) {
	const limitMB, one = 256, "<c><v>1</v></c>"
	workbook := func(rows int, row func(number int) string) []byte {
		return sample.Workbook(func(yield func(string) bool) {
			more := yield("<row>" + sample.TextCells("Name", "Email") + "</row>")
			for i := 0; more && i < rows; i++ {
				more = yield("<row>" + row(i+2) + "</row>")
			}
		})
	}
	repeated := func(rows int, cell string, cells int) func() []byte {
		return func() []byte { return workbook(rows, func(int) string { return strings.Repeat(cell, cells) }) }
	}
	asExcel := func(number int) string {
		var row strings.Builder
		for column := range 130 {
			fmt.Fprintf(&row, `<c r="%s%d"><v>1</v></c>`, sheet.ColumnName(column), number)
		}
		return row.String()
	}
	text := func(header string, rows int, cell string, cells int) func() []byte {
		return func() []byte { return []byte(header + strings.Repeat(strings.Repeat(cell, cells)+"x\n", rows)) }
	}
	const header = "Name,Email\n"
	for _, c := range []struct {
		name string
		file func() []byte
	}{
		{"xlsx-1x9000000", repeated(1, one, 9_000_000)},
		{"xlsx-1x9000000-empty", repeated(1, "<c/>", 9_000_000)},
		{"xlsx-2000x2500", repeated(2000, one, 2500)},
		{"xlsx-7000x2000", repeated(7000, one, 2000)},
		{"xlsx-100000x130-with-references", func() []byte { return workbook(100_000, asExcel) }},
		{"xlsx-sparse-to-XFD", repeated(100_000, `<c r="XFD2"><v>1</v></c>`, 1)},
		{"xlsx-sparse-to-BXX", repeated(100_000, `<c r="BXX2"><v>1</v></c>`, 1)},
		{"csv-1x9000000", text(header, 1, "1,", 9_000_000)},
		{"csv-50x500000-no-header", text("", 50, "1,", 500_000)},
		{"csv-2000x2500", text(header, 2000, "1,", 2500)},
		{"csv-7000x2000", text(header, 7000, "1,", 1999)},
		{"csv-sparse", text(header, 25_000, ",", 1999)},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := c.file()
			debug.FreeOSMemory()
			check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)) // forget the peak so far
			start := processorTime(b)
			for b.Loop() {
				_, err := roster.Read(bytes.NewReader(data), int64(len(data)), options(), func(roster.Row) error { return nil })
				if !usererr.Is(err, usererr.KindTooLarge) || len(data) > 50<<20 {
					b.Fatalf("%d bytes: got %v", len(data), err)
				}
			}
			b.ReportMetric((processorTime(b)-start).Seconds()/float64(b.N), "cpu-s/op")
			peak := peakMB(b)
			b.ReportMetric(float64(len(data))/(1<<20), "MB-in")
			b.ReportMetric(peak, "peak-MB")
			if peak > limitMB {
				b.Errorf("the peak is %.0f MB", peak)
			}
		})
	}
}

// processorTime is what the process has used so far, which other work on the machine
// changes less than it does the time on the clock.
func processorTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
