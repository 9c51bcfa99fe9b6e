// Package bench measures the figures in docs/performance.md. Each benchmark fails if its
// figure misses the target. Run them with `make bench`.
package bench

import (
	"cmp"
	"maps"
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

// postings is the two sizes of posting that are priced. Every read of a posting pays for its text.
var postings = []struct {
	name   string
	fields J
}{
	{"small-posting", nil},
	{"10KB-posting", J{"description": strings.Repeat("가", 10_000/3)}},
}

// Each application is left to finish before the next, so each pays for a whole fold. A mail's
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
					"of-them-in-the-fold":   sum(measure(func(c *local.Call) bool { return c.Function == "Catalog" }).writes),
					"read-units":            sum(m.reads),
					"messages":              float64(m.messages + m.mail), // each mail brings a delivery event
					"mails":                 float64(m.mail),
				} {
					means[unit] += value / applications
				}
			}
			b.Logf("one application took %v to %v write units", slices.Min(writes), slices.Max(writes))
			for unit, mean := range means {
				b.ReportMetric(mean, unit)
			}
			report(b, "write-units", means["write-units"], 62)
		})
	}
}

// At one application a second, a key's units per application are its units per second.
func BenchmarkBusiestPartitionKey(b *testing.B) {
	for _, posting := range postings {
		b.Run(posting.name, func(b *testing.B) { busiestKeys(b, posting.fields) })
	}
}

func busiestKeys(b *testing.B, posting J) {
	const applications = 2000
	s, p := followed(b, posting)
	measure := metered(s)
	for n := range applications {
		// Many addresses begin with the romanised surname, so the common ones share a letter.
		email := stacktest.Email(n)
		if strings.ContainsAny(string([]rune(stacktest.Person(n)["name"].(string))[0]), "김강권고") {
			email = "k" + email
		}
		s.Keyed(ident.Short()).Apply(p, n, J{"email": email})
	}
	s.Settle()
	m := measure(everyCall)
	written, read := busiest(m.writes), busiest(m.reads)
	b.Log("the most written key is", written, "and the most read", read)
	report(b, "write-units/application", m.writes[written]/applications, 1)
	b.ReportMetric(sum(m.writes)/applications, "all-write-units/application")
	b.ReportMetric(sum(m.reads)/applications, "all-read-units/application")
	b.ReportMetric(100*m.writes[written]/sum(m.writes), "%-of-writes")
	b.ReportMetric(m.reads[read]/applications, "most-read-key-units/application")
	b.ReportMetric(min(1000/m.writes[written], 3000/m.reads[read])*applications, "applications/s-at-most")
}

func busiest(units map[string]float64) string {
	return slices.MaxFunc(slices.Collect(maps.Keys(units)), func(x, y string) int { return cmp.Compare(units[x], units[y]) })
}
