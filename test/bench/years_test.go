package bench

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	appstaff "jiwon/internal/app/staff"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

// afterYears gives a company postings of 500 applicants. Ten are open; in the others everyone has been told of their result.
func afterYears(b *testing.B, postings int) *stacktest.Stack {
	s := stacktest.New(b)
	for n := range postings {
		if n == postings-10 {
			indexed(s)
			s.Pass(7 * stacktest.Day) // the first page does look at who was moved today
		}
		p := s.NewPosting(levels)
		if n >= postings-10 {
			plant(s, p, n*500, 500)
			continue
		}
		s.Plant(p, n*500, 500, func(n int, a *application.Applicant) {
			if a.Stage, a.StageSince = "rejected", a.AppliedAt; n%100 == 0 {
				a.Stage = "hired"
			}
			a.Notified = application.Notified{Stage: a.Stage, At: a.AppliedAt}
		})
		s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	}
	indexed(s)
	return s
}

// coldFirstPage returns what the console's first page costs a function that has cached nothing.
func coldFirstPage(s *stacktest.Stack) (units, objects, megabytes float64) {
	page := signedIn(s)
	s.Must(s.Replace("Staff", appstaff.Build))
	measure := metered(s)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	page("/console", `id="chores"`)
	runtime.ReadMemStats(&after)
	m := measure(func(c *local.Call) bool {
		if c.Operation == "GetObject" {
			objects++
		}
		return true
	})
	return sum(m.reads), objects, float64(after.TotalAlloc-before.TotalAlloc) / 1e6
}

func BenchmarkLongCompanyAfterYears(b *testing.B) {
	small, large := afterYears(b, 20), afterYears(b, 200)
	fewUnits, fewObjects, littleMemory := coldFirstPage(small)
	units, objects, memory := coldFirstPage(large)
	b.Logf("the first page reads %v units and %v objects, and allocates %.0f MB", units, objects, memory)
	report(b, "first-page-reads-ratio", (units+objects)/(fewUnits+fewObjects), 1.5)
	report(b, "first-page-memory-ratio", memory/littleMemory, 1.5)

	p := large.NewPosting(levels)
	plant(large, p, 100_000, 3000)
	report(b, "first-list-ms", coldList(large, "posting_id="+p), 150)
}

// coldList is the median time of a function's first list, in milliseconds.
func coldList(s *stacktest.Stack, query string) float64 {
	samples := make([]time.Duration, 5)
	for i := range samples {
		s.Must(s.Replace("Staff", appstaff.Build))
		runtime.GC()
		samples[i] = timeList(s, query)(i)
	}
	return median(samples).Seconds() * 1000
}

// Each call takes 10 ms, and the first attempt is killed half way.
func BenchmarkLongExportOf100000(b *testing.B) {
	const people = 100_000
	s := stacktest.New(b)
	p := s.NewPosting()
	reviewers := stacktest.IDs(s.NewReviewers(p, "Rae", "Sam")...)
	var reviews []*review.Review
	for _, member := range reviewers {
		reviews = append(reviews, &review.Review{
			MemberID: member, Stage: "applied", State: review.Submitted, Card: (&posting.Posting{}).Scorecard("applied", ""),
			Scores: map[string]int{"overall": 4}, Comment: "경험이 맞습니다.", At: s.Now(),
		})
	}
	s.Break(local.StreamFault)
	ids := s.Plant(p, 0, people, func(_ int, a *application.Applicant) {
		for _, r := range reviews {
			a.Reviews = r.AppliedTo(a.Reviews)
		}
	})
	for chunk := range slices.Chunk(ids, 50) {
		s.Change(func(tx *table.Tx) {
			for _, id := range chunk {
				for _, r := range reviews {
					review.Item(s.ID, id, r.Stage, r.MemberID).Put(tx, r)
				}
			}
		})
	}
	s.Break(local.IndexFault)
	const readsOfOnePass = 3 * people / 100
	var reads atomic.Int64
	s.Intercept(func(c *local.Call) bool { return c.Function == "Importer" }, func(_ context.Context, c *local.Call, do func() error) error {
		if time.Sleep(10 * time.Millisecond); c.Operation == "BatchGetItem" && reads.Add(1) == readsOfOnePass/2 {
			return local.ErrDied
		}
		return do()
	})
	start := time.Now()
	id := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"})
	s.Settle()
	s.Advance(10 * time.Minute)
	s.Must(s.Invoke(b.Context(), "Redrive", J{}, nil))
	s.Settle()
	var export staff.Export
	var file bytes.Buffer
	s.Do("GET /v1/exports/"+id, nil, &export)
	s.Must(client.Download(b.Context(), export.URL, &file))
	if comments := bytes.Count(file.Bytes(), []byte(reviews[0].Comment)); export.Exported != people || comments != 2*people {
		b.Fatalf("%d were exported, with %d reviews", export.Exported, comments)
	}
	b.ReportMetric(time.Since(start).Seconds(), "s")
	report(b, "passes-over-the-table", float64(reads.Load())/readsOfOnePass, 1.1)
}

// multiply makes a posting's snapshot as large as several times its own, by copying its objects.
func multiply(s *stacktest.Stack, p string, times int) {
	ctx, before := s.T.Context(), len(s.Find("posting_id", p))
	head, _, err := snapshot.ReadHead(ctx, s.DB, s.ID)
	s.Must(err)
	manifest, _, err := snapshot.GetObject[snapshot.Manifest](ctx, s.Files, head.Manifest)
	s.Must(err)
	copyOf := func(key string) string {
		copied := head.NewKey(s.ID, "copy")
		data, err := s.Files.Get(ctx, key)
		s.Must(err)
		s.Must(s.Files.Put(ctx, copied, "application/octet-stream", bytes.NewReader(data)))
		return copied
	}
	parts := manifest[p]
	for range times - 1 {
		for _, block := range manifest[p].Blocks {
			parts.Blocks = append(parts.Blocks, snapshot.Block{Key: copyOf(block.Key)})
		}
		for _, segment := range manifest[p].Segments {
			parts.Segments = append(parts.Segments, snapshot.Segment{Key: copyOf(segment.Key)})
		}
	}
	next := snapshot.Head{Generation: head.Generation + 1, Manifest: head.NewKey(s.ID, "manifest")}
	s.Must(snapshot.PutObject(ctx, s.Files, next.Manifest, snapshot.Manifest{p: parts}))
	s.Change(func(tx *table.Tx) { snapshot.HeadItem(s.ID).Overwrite(tx, &next) })
	var list staff.ListSummary
	if s.Do("GET /v1/applicants?limit=1&posting_id="+p, nil, &list); list.Total != times*before {
		s.T.Fatalf("the list has %d", list.Total)
	}
}

func BenchmarkLongFirstListOf100000(b *testing.B) {
	s := stacktest.New(b)
	p := s.NewPosting(levels)
	plant(s, p, 0, 10_000)
	multiply(s, p, 10)
	report(b, "cold-ms", coldList(s, "posting_id="+p), 500)
}
