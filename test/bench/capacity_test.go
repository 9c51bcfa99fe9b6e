// Package bench measures the figures in docs/performance.md. Each benchmark fails if its
// figure misses the target. Run them with `make bench`.
package bench

import (
	"slices"
	"strings"
	"testing"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

type J = stacktest.J

func report(b *testing.B, unit string, value, atMost float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(value, unit)
	if value > atMost {
		b.Errorf("%s is %.2f, over the target of %v", unit, value, atMost)
	}
}

// saving starts a stack on the storage of `jiwon dev`, where every write is synced.
func saving(b *testing.B, dir string) *stacktest.Stack {
	return stacktest.New(b, func(o *local.Options) { o.Dir = dir })
}

func followed(b *testing.B, fields ...J) (*stacktest.Stack, string) {
	s := saving(b, b.TempDir())
	p := s.NewPosting(stacktest.With(J{"followers": []string{"team@example.com"}}, fields...))
	s.Settle()
	return s, p
}

// metered returns a function that prices the chosen calls from now on.
func metered(s *stacktest.Stack) func(chosen func(*local.Call) bool) *meter {
	before, calls := s.Items(), s.Record()
	return func(chosen func(*local.Call) bool) *meter {
		m := newMeter(s.Table, before)
		for _, call := range calls() {
			if chosen(call) {
				s.Must(m.add(call))
			}
		}
		return m
	}
}

func everyCall(*local.Call) bool { return true }

// postings is the two sizes of posting that are priced. A function that has no copy of it pays for its text.
var postings = []struct {
	name   string
	fields J
}{
	{"small-posting", nil},
	{"10KB-posting", J{"description": strings.Repeat("가", 10_000/3)}},
}

// Each application is left to finish before the next, so each pays for a whole indexing run. A mail's
// delivery event may come before its row is done, which costs a write, so the figures are means.
func BenchmarkUnitsOfOneApplication(b *testing.B) {
	const applications = 30
	for _, posting := range postings {
		b.Run(posting.name, func(b *testing.B) {
			s, p := followed(b, posting.fields)
			var writes []float64
			means := map[string]float64{}
			for n := range applications {
				measure := metered(s)
				s.Keyed(ident.Short()).Apply(p, n, J{"name": "홍길동"})
				s.Settle()
				m := measure(everyCall)
				writes = append(writes, sum(m.writes))
				for unit, value := range map[string]float64{
					"write-units":           sum(m.writes),
					"of-them-in-the-commit": sum(measure(func(c *local.Call) bool { return c.Function == "Register" }).writes),
					"of-them-in-indexing":   sum(measure(func(c *local.Call) bool { return c.Function == "Catalog" }).writes),
					"read-units":            sum(m.reads),
					"messages":              float64(m.messages + m.mail), // each mail brings a delivery event
					"mails":                 float64(m.mail),
				} {
					means[unit] += value / applications
				}
			}
			b.Logf("one application took %v to %v write units; the means are %v", slices.Min(writes), slices.Max(writes), means)
			for unit, mean := range means {
				b.ReportMetric(mean, unit)
			}
			report(b, "write-units", means["write-units"], 45)
			report(b, "read-units", means["read-units"], 75) // as `jiwon doctor` reckons
		})
	}
}
