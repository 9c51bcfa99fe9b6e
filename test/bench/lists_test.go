package bench

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	appstaff "jiwon/internal/app/staff"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

var levels = J{"questions": []J{{"id": "level", "label": "Level", "type": "choice", "options": []string{"Junior", "Senior"}}}}

// plant adds applicants who differ in all that a list filters and sorts on, and waits until they are indexed.
func plant(s *stacktest.Stack, p string, first, count int) {
	stages := []string{"applied", "applied", "applied", "screening", "rejected"}
	s.Plant(p, first, count, func(n int, a *application.Applicant) {
		a.Answers, a.Tags = application.Answers{"level": {[]string{"Junior", "Senior"}[n%2]}}, []string{"all", fmt.Sprint("t", n%7)}
		if a.Stage = stages[n%len(stages)]; n%100 == 0 {
			a.Stage = "offer"
		}
		if a.Channel = fmt.Sprint("site", n%9); a.Stage != "applied" {
			a.TimeInStage = a.TimeInStage.With("applied", time.Duration(n)*time.Second).With("interview", time.Duration(n%977)*time.Hour)
		}
		a.MovedBy = ident.New(a.AppliedAt.Add(time.Duration(n*7919%100_003) * time.Second))
		a.StageSince = ident.Time(a.MovedBy)
	})
	indexed(s)
}

// indexed waits as long as indexing goes on.
func indexed(s *stacktest.Stack) {
	for waiting := s.Waiting(); waiting > 0; waiting = s.Waiting() {
		s.Eventually("indexing", func() bool { time.Sleep(time.Duration(waiting) * 100 * time.Microsecond); return s.Waiting() < waiting })
	}
	s.Settle()
}

// timeList returns a function that times one page of 50, as its caller waits for it.
func timeList(s *stacktest.Stack, query string) func(int) time.Duration {
	values, err := url.ParseQuery(query)
	s.Must(err)
	return func(int) time.Duration {
		var page staff.ListSummary
		start := time.Now()
		s.Do("GET /v1/applicants?limit=50&"+values.Encode(), nil, &page)
		took := time.Since(start)
		if len(page.Items) < min(50, page.Total) || page.Total == 0 {
			s.T.Fatalf("%s gave %d of %d", query, len(page.Items), page.Total)
		}
		return took
	}
}

// slowest reports the slowest of some queries: warm, as the median of 21, and on a function that has cached nothing.
func slowest(b *testing.B, s *stacktest.Stack, name string, atMost float64, queries []string) {
	var warm, cold time.Duration
	var which string
	for _, query := range queries {
		s.Must(s.Replace("Staff", appstaff.Build))
		timed := timeList(s, query)
		cold = max(cold, timed(0))
		samples := make([]time.Duration, 21)
		for i := range samples {
			samples[i] = timed(i)
		}
		if took := median(samples); took > warm {
			warm, which = took, query
		}
	}
	b.Logf("the slowest of %d in %s is %s", len(queries), name, which)
	report(b, name+"-warm-ms", warm.Seconds()*1000, atMost)
	b.ReportMetric(cold.Seconds()*1000, name+"-cold-ms")
}

// mixes is each order, with each of some searches and filters. Those that let everyone through leave most to sort.
func mixes(scope string) (queries []string) {
	for _, sort := range []string{"", "name", "-applied_at", "-stage_changed_at"} {
		for _, filter := range []string{
			"", "q=김", "q=ㅁ", "q=example.com", "q=example.com 010-200&tag=all&applied_from=2020-01-01&duplicate=false",
			"answer=level:Senior&stage=applied",
		} {
			queries = append(queries, scope+"&sort="+sort+"&"+filter)
		}
	}
	return queries
}

func BenchmarkLongListByFieldsAndAdjustedScore(b *testing.B) {
	s, p := followed(b, J{
		"questions":    []J{{"id": "toeic", "label": "TOEIC", "type": "number"}},
		"staff_fields": []J{{"id": "test", "label": "Test", "type": "number"}, {"id": "start", "label": "Start", "type": "date"}},
	})
	s.Plant(p, 0, 100_000, func(n int, a *application.Applicant) {
		a.Answers = application.Answers{"toeic": {fmt.Sprint(400 + n*7%591)}}
		a.StaffFields = a.StaffFields.With("test", fmt.Sprint(n*7919%1000)).With("start", fmt.Sprintf("2027-%02d-01", 1+n%12))
		var reviews application.StageReviews
		for _, r := range []int{n % 10, (n + 1 + n/10%9) % 10} {
			reviews = reviews.With(application.Assignment{Member: fmt.Sprint("reviewer", r), Score: 1 + float64((n*31+r*r)%17)/4})
		}
		a.Reviews = a.Reviews.With(a.Stage, reviews)
	})
	indexed(s)
	everyone := "posting_id=" + p + "&where=toeic>=400&where=start<=2027-12"
	slowest(b, s, "fields", 100, []string{everyone + "&sort=-field:test"})
	slowest(b, s, "adjusted", 100, []string{everyone + "&sort=-adjusted_score"})
}

func BenchmarkItemsReadForAPage(b *testing.B) {
	s, p := followed(b, levels)
	plant(s, p, 0, 10_000)
	for name, query := range map[string]string{
		"search": "q=김", "list": "", "posting": "posting_id=" + p, "rare-stage": "stage=offer&sort=name&posting_id=" + p,
		"columns": "column=level&text=senior&posting_id=" + p,
	} {
		measure := metered(s)
		timeList(s, query)(0)
		report(b, name, float64(measure(everyCall).items), 60)
	}
}

func BenchmarkLongCompanyOfManyPostings(b *testing.B) {
	company := func(postings int) (s *stacktest.Stack, p string) {
		s = saving(b, b.TempDir())
		for n := range postings {
			p = s.NewPosting(levels)
			plant(s, p, n*2000, 2000)
		}
		return s, p
	}
	small, inSmall := company(5)
	large, inLarge := company(50)
	compare(b, 1.5, timeList(large, "posting_id="+inLarge), timeList(small, "posting_id="+inSmall))
	slowest(b, large, "company", 150, mixes(""))
}

// indexBytes returns what indexing 100 new applicants writes to the bucket. That depends on how
// full the last block is, so it is the mean of as many runs as fill one.
func indexBytes(s *stacktest.Stack, p string, first int) float64 {
	const indexRuns = 20
	var written atomic.Int64
	s.Intercept(stacktest.Op("PutObject"), func(_ context.Context, call *local.Call, do func() error) error {
		written.Add(call.Input.(*s3.PutObjectInput).Body.(interface{ Size() int64 }).Size())
		return do()
	})
	defer s.Mend()
	for n := range indexRuns {
		s.Break(local.StreamFault)
		s.Plant(p, first+100*n, 100, func(_ int, a *application.Applicant) { a.Answers = application.Answers{"level": {"Junior"}} })
		s.Break()
		s.Must(s.Invoke(s.T.Context(), "Catalog", J{}, nil))
	}
	if s.Waiting() > 0 || strings.Contains(s.Logs(), "read from the metas") {
		s.T.Fatal("changes are not indexed")
	}
	return float64(written.Load()) / indexRuns
}

func timeReport(b *testing.B, s *stacktest.Stack, p string) {
	samples := make([]time.Duration, 11)
	for i := range samples {
		var funnel struct{ Total int }
		start := time.Now()
		s.Do("GET /v1/postings/"+p+"/funnel", nil, &funnel)
		if samples[i] = time.Since(start); funnel.Total != 100_000 {
			b.Fatalf("the report counts %d", funnel.Total)
		}
	}
	report(b, "report-warm-ms", median(samples).Seconds()*1000, 1000)
}

func BenchmarkLongPostingOf100000(b *testing.B) {
	s, p := followed(b, levels)
	plant(s, p, 0, 20_000)
	small := indexBytes(s, p, 20_000)
	plant(s, p, 22_000, 78_000)
	slowest(b, s, "posting", 150, mixes("posting_id="+p))
	timeReport(b, s, p)
	large := indexBytes(s, p, 100_000)
	b.ReportMetric(large/1000, "KB-a-run")
	report(b, "index-bytes-ratio", large/small, 1.5)
}

func BenchmarkBurstUntilItIsIndexed(b *testing.B) {
	// Unlike the other stacks, this one keeps the stream's batching window, as `jiwon dev` does.
	s := stacktest.New(b, func(o *local.Options) { o.Dir, o.Impatient = b.TempDir(), false })
	p := s.NewPosting(levels)
	for n := range 2000 {
		s.Apply(p, n, J{"answers": J{"level": "Junior"}})
	}
	end := time.Now()
	s.Eventually("indexing", func() bool { time.Sleep(50 * time.Millisecond); return s.Waiting() == 0 })
	report(b, "s-after-its-end", time.Since(end).Seconds(), 5)
}
