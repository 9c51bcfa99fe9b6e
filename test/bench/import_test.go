package bench

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// importSheet imports that many people, and returns how many calls it took. It waits as long as
// calls are being made.
func importSheet(s *stacktest.Stack, p string, rows int) int64 {
	var calls atomic.Int64
	s.Intercept(func(*local.Call) bool { return calls.Add(1) < 0 }, nil)
	s.Do("POST /v1/imports", J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", stacktest.Sheet(rows))}, nil)
	for !s.Idle() {
		before := calls.Load()
		s.Eventually("the import to go on", func() bool { return s.Idle() || calls.Load() > before+1000 })
	}
	isImported(s.Company, p, rows)
	return calls.Load()
}

func isImported(c stacktest.Company, p string, rows int) {
	if found := len(c.Find("q", stacktest.Email(rows-1))); found != 1 || c.Posting(p).ApplicantCount != rows {
		c.T.Fatal("the import is not searchable and counted")
	}
}

func BenchmarkImport(b *testing.B) {
	// An import of 1,000 is short, so it is the mean of ten, around the large one.
	seconds, made := map[int]float64{}, map[int]float64{}
	for _, rows := range slices.Insert(slices.Repeat([]int{1000}, 10), 5, 10_000) {
		s, p := followed(b)
		start := time.Now()
		made[rows] += float64(importSheet(s, p, rows))
		seconds[rows] += time.Since(start).Seconds()
		s.Must(s.Close())
	}
	report(b, "s-for-10000", seconds[10_000], 60)
	report(b, "time-ratio", seconds[10_000]/(seconds[1000]/10), 12)
	report(b, "calls-ratio", made[10_000]/(made[1000]/10), 12)
}

// BenchmarkUpdate changes a staff field of each of 10,000 people who were just imported, after a preview.
func BenchmarkUpdate(b *testing.B) {
	const rows = 10_000
	s, p := followed(b, J{"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}}})
	start := time.Now()
	importSheet(s, p, rows)
	imported, file := time.Since(start), []byte("Email,Test\n")
	for n := range rows {
		file = fmt.Appendf(file, "%s,%d\n", stacktest.Email(n), n%100)
	}
	request := J{"posting_id": p, "mode": "update", "upload": s.Upload(p, application.Spreadsheet, "b.csv", file)}
	s.Do("POST /v1/imports", stacktest.With(request, J{"dry_run": true}), nil)
	s.Settle()
	start = time.Now()
	s.Do("POST /v1/imports", request, nil)
	s.Settle()
	report(b, "update-to-import-ratio", time.Since(start).Seconds()/imported.Seconds(), 1)
	if got := s.Page("posting_id", p, "where", "test>=0").Total; got != rows {
		b.Fatalf("%d were updated", got)
	}
}

// BenchmarkImportOfOneEmail is a sheet from an agency that gives its own address for everyone.
func BenchmarkImportOfOneEmail(b *testing.B) {
	seconds := map[int]float64{}
	for _, rows := range []int{1000, 1000, 3000, 1000} {
		s, p := followed(b)
		upload := s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\n"+strings.Repeat("Someone,agency@example.com\n", rows)))
		start := time.Now()
		s.Do("POST /v1/imports", J{"posting_id": p, "upload": upload}, nil)
		s.Settle()
		seconds[rows] += time.Since(start).Seconds()
		if marked := len(s.Find("duplicate", "true")); marked != rows {
			b.Fatalf("%d of %d are marked", marked, rows)
		}
		s.Must(s.Close())
	}
	b.ReportMetric(seconds[3000], "s-for-3000")
	report(b, "time-ratio", seconds[3000]/(seconds[1000]/3), 3.6)
}

func BenchmarkExport(b *testing.B) {
	const rows = 10_000
	s, p := followed(b)
	importSheet(s, p, rows)
	start := time.Now()
	id := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"})
	s.Settle()
	var export staff.Export
	s.Do("GET /v1/exports/"+id, nil, &export)
	var file bytes.Buffer
	s.Must(client.Download(b.Context(), export.URL, &file))
	report(b, "s-for-10000", time.Since(start).Seconds(), 5)
	if got := bytes.Count(file.Bytes(), []byte("@example.com")); got != rows {
		b.Errorf("the export has %d people", got)
	}
}
