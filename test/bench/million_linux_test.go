package bench

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/local/stacktest"
)

// peakOfLists is the most memory that the built function has while it answers some queries.
func peakOfLists(b *testing.B, s *stacktest.Stack, queries []string) (megabytes float64) {
	var requests []any
	for _, query := range queries {
		values, err := url.ParseQuery(query)
		s.Must(err)
		requests = append(requests, events.APIGatewayProxyRequest{
			HTTPMethod: http.MethodGet, Path: "/v1/applicants", Headers: map[string]string{"Authorization": "Bearer " + s.Client.Key},
			MultiValueQueryStringParameters: values,
		})
	}
	_, megabytes = run(s, "Staff", build(b, "jiwon/functions/staff", ""), requests...)
	return megabytes
}

// reportWarm reports the slowest and the median of some queries once the function has its cache, and its memory over them.
func reportWarm(b *testing.B, s *stacktest.Stack, queries []string, atMost float64) {
	for _, query := range queries { // which also grows the heap to what it needs
		timeList(s, query)(0)
	}
	var times []time.Duration
	for _, query := range queries {
		timed := timeList(s, query)
		times = append(times, median([]time.Duration{timed(0), timed(1), timed(2), timed(3), timed(4)}))
	}
	b.Log("the queries take", times, "and their median is", median(times))
	report(b, "warm-ms", slices.Max(times).Seconds()*1000, atMost)
	peak := peakOfLists(b, s, queries)
	b.Logf("the function's peak is %.0f MB", peak)
	report(b, "peak-MB", peak, float64(s.Functions["Staff"].MemorySize))
}

func BenchmarkLongPostingOfAMillion(b *testing.B) {
	s := stacktest.New(b)
	p := s.NewPosting(levels)
	plant(s, p, 0, 10_000)
	multiply(s, p, 100)
	reportWarm(b, s, mixes("posting_id="+p), 300)
}
