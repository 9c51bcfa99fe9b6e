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
	b.Logf("one takes %.1f read units", sum(m.reads)/applications)
	report(b, "write-units", sum(m.writes)/applications, 140)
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
	b.Logf("one takes %.1f write and %.1f read units", sum(m.writes)/applications, sum(m.reads)/applications)
	b.Log("the most written keys:", busiest(m.writes, applications), "\nthe most read:", busiest(m.reads, applications))
	byQuota, byKeys := perSecond(m)
	reportAtLeast(b, "within-the-quota", applications*byQuota, 600)
	reportAtLeast(b, "by-the-keys", applications*byKeys, 2000)
}

// busiest is the kinds of key that take the most units, each with what its busiest key takes for one application.
func busiest(units map[string]float64, applications float64) (kinds []string) {
	most := map[string]float64{}
	for key, n := range units {
		kind, _, _ := strings.Cut(key, "#")
		most[kind] = max(most[kind], n/applications)
	}
	for _, kind := range slices.SortedFunc(maps.Keys(most), func(x, y string) int { return cmp.Compare(most[y], most[x]) })[:6] {
		kinds = append(kinds, fmt.Sprintf("%s %.2f", kind, most[kind]))
	}
	return kinds
}
