package bench

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// Ten reviewers share 3,000 applicants of a blind posting, three to each, and have scored half.
func BenchmarkReviewersQueue(b *testing.B) {
	s, p := followed(b, stacktest.With(levels, J{"blind": true}))
	team := s.NewReviewers(p, strings.Split("A B C D E F G H I J", " ")...)
	s.Plant(p, 0, 3000, func(n int, a *application.Applicant) {
		stageReviews := application.StageReviews{Wanted: 3}
		for r := range 3 {
			stageReviews = stageReviews.With(
				application.Assignment{Member: team[(3*n+r)%len(team)].MemberID, Assigned: true, Score: float64(n / 1500 * (1 + (n+r)%5))},
			)
		}
		a.Answers, a.Reviews = application.Answers{"level": {"Senior"}}, application.ReviewsByStage{"applied": stageReviews}
	})
	indexed(s)
	link, err := access.NewLink(b.Context(), s.DB, s.ID, team[0].Email)
	s.Must(err)
	jar, err := cookiejar.New(nil)
	s.Must(err)
	browser := &http.Client{Jar: jar}
	open := func(method, path, holding string) time.Duration {
		request, err := http.NewRequestWithContext(b.Context(), method, s.URL+path, nil)
		s.Must(err)
		start := time.Now()
		reply, err := browser.Do(request)
		s.Must(err)
		defer reply.Body.Close()
		page, err := io.ReadAll(reply.Body)
		if took := time.Since(start); err == nil && strings.Contains(string(page), holding) {
			return took
		}
		b.Fatalf("%s lacks %q: %v", path, holding, err)
		return 0
	}
	open(http.MethodPost, access.SignInURL("", link), "450")
	queue := "?waiting_for=me&sort=applied_at&posting_id=" + p
	for name, path := range map[string]string{
		"queue": "/console", "list": "/console/applicants" + queue,
		"review": "/console/applicants/" + team[0].Page("waiting_for", "me").Items[0].ID + queue,
	} {
		samples := make([]time.Duration, 21)
		for i := range samples {
			samples[i] = open(http.MethodGet, path, "450")
		}
		report(b, name+"-ms", median(samples).Seconds()*1000, 150)
	}
}
