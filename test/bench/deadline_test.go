package bench

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

// tenQuestions and its answers are of 200 Korean characters each.
func tenQuestions() (posting, answers J) {
	var questions []J
	answers = J{}
	for n := range 10 {
		questions, answers[fmt.Sprint("q", n)] = append(
			questions,
			J{"id": fmt.Sprint("q", n), "label": "질문", "type": "long_text"},
		), strings.Repeat(
			"답변을 적습니다. ",
			20,
		)
	}
	return J{"questions": questions}, answers
}

// visit applies as a visitor does: the page, a ticket and an upload for each file, and the form.
func visit(s *stacktest.Stack, p string, n int, fields J, files map[application.FileKind][]byte) stacktest.Self {
	visitor := s.Keyed(ident.Short())
	visitor.Client.Key = ""
	s.Must(client.Download(s.T.Context(), s.URL+"/careers/"+s.ID+"/"+p, io.Discard))
	for kind, data := range files {
		fields = stacktest.With(fields, J{string(kind): visitor.Keyed("").Upload(p, kind, "file", data)})
	}
	return visitor.ApplyAs(p, n, fields)
}

var bothFiles = map[application.FileKind][]byte{application.Photo: sample.Photo(30, 40), application.Resume: sample.DOCX("이력서")}

func BenchmarkUnitsOfARichApplication(b *testing.B) {
	const applications = 30
	asked, answers := tenQuestions()
	s, p := followed(b, asked)
	measure := metered(s)
	for n := range applications {
		visit(s, p, n, J{"answers": answers}, bothFiles)
		s.Settle()
	}
	m := measure(everyCall)
	report(b, "write-units", sum(m.writes)/applications, 140)
	b.ReportMetric(sum(m.reads)/applications, "read-units")
}

// Each visitor opens the careers page and a posting, and applies with a photo.
func BenchmarkApplicationsASecond(b *testing.B) {
	const applications = 1500
	s, p := withYearsBehind(b)
	measure := metered(s)
	for n := range applications {
		viewCareers(s)
		visit(s, p, n, J{}, map[application.FileKind][]byte{application.Photo: bothFiles[application.Photo]})
	}
	s.Settle()
	m := measure(everyCall)
	b.Log("the most written key is", busiest(m.writes), "and the most read", busiest(m.reads))
	byQuota, byKeys := perSecond(m)
	reportAtLeast(b, "within-the-quota", applications*byQuota, 600)
	reportAtLeast(b, "by-the-keys", applications*byKeys, 2000)
	b.ReportMetric(sum(m.writes)/applications, "write-units")
	b.ReportMetric(sum(m.reads)/applications, "read-units")
}

func busiest(units map[string]float64) string {
	return slices.MaxFunc(slices.Collect(maps.Keys(units)), func(x, y string) int { return cmp.Compare(units[x], units[y]) })
}
