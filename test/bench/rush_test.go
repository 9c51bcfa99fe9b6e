package bench

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/client"
	"jiwon/internal/local"
	"jiwon/internal/local/dynamo"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

// perSecond is how often the table's quota, and its busiest key, allow what the meter has priced once.
func perSecond(m *meter) (byQuota, byKeys float64) {
	allowed := func(rates dynamo.Rates, writes, reads float64) float64 {
		return min(rates.Writes/writes, rates.Reads/reads)
	}
	return allowed(dynamo.AWSTableRates, sum(m.writes), sum(m.reads)), allowed(dynamo.AWSKeyRates, most(m.writes), most(m.reads))
}

func most(units map[string]float64) (largest float64) {
	for _, n := range units {
		largest = max(largest, n)
	}
	return largest
}

func reportAtLeast(b *testing.B, unit string, value, atLeast float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(value, unit)
	if value < atLeast {
		b.Errorf("%s is %.0f, under the target of %v", unit, value, atLeast)
	}
}

// withYearsBehind gives a company 10 open and 500 closed postings of 20 KB, and returns an open one.
func withYearsBehind(b *testing.B) (s *stacktest.Stack, p string) {
	s = stacktest.New(b, func(o *local.Options) { o.Impatient = false }) // so that indexing runs come as often as on AWS
	fields := J{"description": strings.Repeat("가", 20_000/3), "followers": []string{"team@example.com"}, "digest": "hourly"}
	for n := range 510 {
		if p = s.NewPosting(fields); n < 500 {
			s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
		}
	}
	s.Settle()
	return s, p
}

func viewCareers(s *stacktest.Stack) {
	s.Must(client.Download(s.T.Context(), s.URL+"/careers/"+s.ID, io.Discard))
}

func BenchmarkCareersPage(b *testing.B) {
	const views = 200
	s, _ := withYearsBehind(b)
	measure := metered(s)
	for range views {
		viewCareers(s)
	}
	byQuota, byKeys := perSecond(measure(everyCall))
	reportAtLeast(b, "views/s", views*min(byQuota, byKeys), 3000)
	measure = metered(s)
	for range views {
		s.Do("POST /v1/application-links", J{"company_id": s.ID, "email": ident.Short() + "@example.com"}, nil)
	}
	byQuota, byKeys = perSecond(measure(everyCall))
	reportAtLeast(b, "lost-links/s", views*min(byQuota, byKeys), 3000)
}

// One member moves 1,000 applicants singly, and another edits the posting, while 10,000 others are moved to the same stage.
func BenchmarkMovesDuringABulkMove(b *testing.B) {
	s := stacktest.New(b, func(o *local.Options) { o.StreamShards = 4 })
	p := s.NewPosting()
	s.Settle()
	ids := s.Plant(p, 0, 11_000, nil)
	indexed(s)
	s.SetLimits(dynamo.Limits{Latency: 10 * time.Millisecond})
	move := s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids[1000:], "to_stage": "screening"})
	var refused, during, edits atomic.Int64
	var ended atomic.Bool
	send := func(route string, in J) {
		status, err := s.Client.Do(b.Context(), route, in, nil)
		if status == http.StatusServiceUnavailable {
			refused.Add(1)
		} else if err != nil {
			b.Error(err)
		}
		if !ended.Load() {
			during.Add(1)
		}
	}
	var group sync.WaitGroup
	group.Go(func() {
		for _, id := range ids[:1000] {
			send("PATCH /v1/applicants/"+id, J{"stage": "screening"})
		}
	})
	for state := (struct{ State string }{"running"}); state.State == "running"; time.Sleep(100 * time.Millisecond) {
		send("PATCH /v1/postings/"+p, J{"target": edits.Add(1)})
		s.Do("GET /v1/moves/"+move, nil, &state)
	}
	ended.Store(true)
	group.Wait()
	b.ReportMetric(float64(during.Load()), "requests-during-it")
	report(b, "503s", float64(refused.Load()), 0)
}

// The stacks keep the stream's batching window and the indexer's pause, as `jiwon dev` does.
func BenchmarkIndexersOnSeveralShards(b *testing.B) {
	writes := func(shards int) float64 {
		s := stacktest.New(b, func(o *local.Options) { o.StreamShards, o.Impatient = shards, false })
		p := s.NewPosting(levels)
		var puts atomic.Int64
		s.Intercept(stacktest.Op("PutObject"), func(_ context.Context, _ *local.Call, do func() error) error {
			puts.Add(1)
			time.Sleep(20 * time.Millisecond)
			return do()
		})
		for n := range 400 {
			s.Apply(p, n, J{"answers": J{"level": "Junior"}})
			time.Sleep(50 * time.Millisecond)
		}
		indexed(s)
		return float64(puts.Load())
	}
	report(b, "ratio", writes(4)/writes(1), 1.5)
}

func BenchmarkRequestToEraseAPosting(b *testing.B) {
	reads := func(othersWaiting int) float64 {
		s := stacktest.New(b)
		p, other := s.NewPosting(), s.NewCompany("Other")
		busy := other.NewPosting()
		s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
		s.Settle()
		s.Break(local.StreamFault)
		for n := range othersWaiting {
			other.Apply(busy, n)
		}
		measure := metered(s)
		s.Do("DELETE /v1/postings/"+p, nil, nil)
		return sum(measure(everyCall).reads)
	}
	report(b, "ratio", reads(2000)/reads(0), 1)
}
