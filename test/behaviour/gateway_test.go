package behaviour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/local/account"
	"jiwon/internal/local/stacktest"
)

// long is an answer of the greatest length. Its quotation marks grow fourfold in a reply.
func long(n int) string { return fmt.Sprintf("%05d", n) + strings.Repeat(`가"가가가`, 1999) }

func longQuestions(count int) (questions []J) {
	for n := range count {
		questions = append(questions, J{"id": fmt.Sprint("q", n), "label": fmt.Sprint("Essay ", n), "type": "long_text"})
	}
	return questions
}

func TestPageOfLongAnswersEndsEarlyAndLosesNobody(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t, J{"questions": longQuestions(9)})
	answers, parameters := J{}, []string{"posting_id", p, "limit", "100"}
	for n := range 9 {
		answers[fmt.Sprint("q", n)], parameters = long(n), append(parameters, "column", fmt.Sprint("q", n))
	}
	for n := range 40 {
		s.Apply(p, n, J{"answers": answers})
	}
	var pages []staff.ListSummary
	var seen []string
	for page := s.Page(parameters...); ; page = s.Page(append(parameters, "cursor", page.NextCursor)...) {
		if pages, seen = append(pages, page), append(seen, idsOf(page.Items)...); page.NextCursor == "" {
			break
		}
	}
	equal(t, "pages", len(pages), 3)
	equal(t, "everyone, once", seen, idsOf(s.Find("posting_id", p)))
	back := s.Page(append(parameters, "cursor", pages[2].PreviousCursor)...)
	equal(t, "the page before", idsOf(back.Items), idsOf(pages[1].Items))
	equal(t, "the one before that", idsOf(s.Page(append(parameters, "cursor", back.PreviousCursor)...).Items), idsOf(pages[0].Items))
}

func TestLongPostingsAndHistoriesComeInPages(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t, J{"questions": longQuestions(9)})
	var questions []J
	for n := range 50 {
		questions = append(questions, J{"label": fmt.Sprint(n), "type": "text", "help": strings.Repeat("가", 1000)})
	}
	for range 35 {
		s.NewPosting(J{"description": strings.Repeat("가", 20_000), "questions": questions})
	}
	id := s.Apply(p, 0)
	for edit := range 14 {
		answers := J{}
		for n := range 9 {
			answers[fmt.Sprint("q", n)] = long(edit)
		}
		s.Do("PATCH /v1/applicants/"+id, J{"answers": answers}, nil)
	}
	for path, want := range map[string]int{"/v1/boards/" + s.ID: 36, "/v1/postings": 36, "/v1/applicants/" + id + "/history": 15} {
		distinct := map[string]bool{}
		for cursor, more := "", true; more; more = cursor != "" {
			var page api.List[struct{ ID, At string }]
			s.Do("GET "+path+"?"+cursor, nil, &page)
			for _, item := range page.Items {
				distinct[item.ID+item.At] = true
			}
			if cursor = page.NextCursor; cursor != "" {
				cursor = "cursor=" + cursor
			}
		}
		equal(t, path, len(distinct), want)
	}
}

func TestPublicPagesAnswerHEADAndOtherRoutesDoNot(t *testing.T) {
	s, p := setup(t)
	for path, want := range map[string]int{
		"/careers/" + s.ID: 200, "/careers/" + s.ID + "/" + p: 200, "/careers/" + s.ID + "/sitemap.xml": 200, "/v1/boards/" + s.ID: 200,
		"/application/lost/" + s.ID: 200, "/careers/nobody": 404, "/console/sign-in": 404, "/v1/openapi.json": 404,
	} {
		reply, err := http.Head(s.URL + path)
		s.Must(err)
		body, err := io.ReadAll(reply.Body)
		s.Must(errors.Join(err, reply.Body.Close()))
		equal(t, path, []int{reply.StatusCode, len(body)}, []int{want, 0})
	}
}

func TestThrottlingIsAnsweredAsOnAWSAndARetryCreatesOne(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, func(o *local.Options) { o.Account = account.Settings{Concurrency: 1} })
	s.Settle()
	arrived, release := s.Hold(stacktest.First(1, func(c *local.Call) bool { return c.Function == "Staff" }))
	held := make(chan error)
	go func() {
		_, err := s.Client.Do(t.Context(), "GET /v1/postings", nil, nil)
		held <- err
	}()
	arrived()
	s.Refused(http.StatusInternalServerError, "GET /v1/postings", nil)
	release()
	s.Must(<-held)

	s = stacktest.New(t, stacktest.Set("ThrottleRate", "2", "ThrottleBurst", "1"))
	for status := 0; status != http.StatusTooManyRequests; {
		status, _ = s.Client.Do(t.Context(), "GET /v1/company", nil, nil)
	}
	s.Intercept(
		stacktest.First(1, func(c *local.Call) bool { return c.Writes("posting") }),
		func(_ context.Context, _ *local.Call, do func() error) error {
			return cmp.Or(do(), local.ErrDied)
		},
	)
	patient := client.Client{URL: s.URL, Key: s.Client.Key, Retries: 5}
	_, err := patient.Do(t.Context(), "POST /v1/postings", J{"title": "a"}, nil)
	s.Must(err)
	equal(t, "postings", len(stacktest.Values[posting.Posting](s, s.Items(), "posting")), 1)
}
