package bench

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// One person in ten has applied to two postings.
func BenchmarkLongCompanyOf200Postings(b *testing.B) {
	s := saving(b, b.TempDir())
	var p string
	for n := range 200 {
		p = s.NewPosting(levels)
		plant(s, p, n*450, 500)
	}
	id := s.Find("posting_id", p, "q", stacktest.Email(199*450))[0].ID
	if len(s.Others(id)) != 1 {
		b.Fatal("their other application is not found")
	}
	page := signedIn(s)
	for _, c := range []struct {
		name   string
		atMost float64
		do     func()
	}{
		{"board", 100, func() { page("/console/postings/"+p+"/board", "data-card") }},
		{"others", 100, func() { s.Others(id) }},
		{"applicant-page", 100, func() { page("/console/applicants/"+id, "data-other") }},
		{"report", 1000, func() { page("/console/report?from=2020-01-01&to=", "100,000") }},
	} {
		samples := make([]time.Duration, 21)
		for i := range samples {
			start := time.Now()
			c.do()
			samples[i] = time.Since(start)
		}
		report(b, c.name+"-warm-ms", median(samples).Seconds()*1000, c.atMost)
	}
}

// signedIn returns a function that gets a page of the console as the admin, and checks that it has a text.
func signedIn(s *stacktest.Stack) func(path, text string) {
	jar, err := cookiejar.New(nil)
	s.Must(err)
	browser := &http.Client{Jar: jar}
	link, err := access.NewLink(s.T.Context(), s.DB, s.ID, stacktest.Admin)
	s.Must(err)
	response, err := browser.PostForm(access.SignInURL(s.URL, link), nil)
	s.Must(err)
	s.Must(response.Body.Close())
	return func(path, text string) {
		response, err := browser.Get(s.URL + path)
		s.Must(err)
		defer response.Body.Close()
		if body, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(body), text) {
			s.T.Fatalf("%s lacks %q: %s %v", path, text, response.Status, err)
		}
	}
}
