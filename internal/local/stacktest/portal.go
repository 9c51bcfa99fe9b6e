package stacktest

import (
	"net/http"
	"regexp"

	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/client"
)

// Self is an applicant. Its requests carry their token.
type Self struct {
	Company
	ApplicantID, Number string
}

// ApplyAs is [Company.Apply], and returns the applicant.
func (c Company) ApplyAs(postingID string, n int, fields ...J) Self {
	c.T.Helper()
	var received struct{ ID, Number, Token string }
	public := client.Client{URL: c.Client.URL, IdempotencyKey: c.Client.IdempotencyKey}
	status, err := public.Do(c.T.Context(), "POST /v1/applications", Application(postingID, n, fields...), &received)
	if err != nil || status != http.StatusCreated {
		c.T.Fatalf("apply: %d, %v", status, err)
	}
	return Self{c, received.ID, received.Number}.Showing(received.Token)
}

// Showing returns the applicant with another token.
func (s Self) Showing(token string) Self {
	s.Client = client.Client{URL: s.Client.URL, Key: token}
	return s
}

// Route is that of their own application.
func (s Self) Route(method string) string { return method + " /v1/applications/" + s.ApplicantID }

// Page is the path of their own page.
func (s Self) Page() string { return "/application/" + s.ApplicantID + "/" + s.Client.Key }

// Get returns their application.
func (s Self) Get() (app applicants.OwnApplication) {
	s.T.Helper()
	s.Do(s.Route("GET"), nil, &app)
	return app
}

// Correct changes it.
func (s Self) Correct(fields J) (app applicants.OwnApplication) {
	s.T.Helper()
	s.Do(s.Route("PATCH"), fields, &app)
	return app
}

var ownLink = regexp.MustCompile(`/application/(\w+)/(\w+)`)

// Linked returns the applicants whose links are in a mail.
func (c Company) Linked(body string) (all []Self) {
	for _, link := range ownLink.FindAllStringSubmatch(body, -1) {
		all = append(all, Self{Company: c, ApplicantID: link[1]}.Showing(link[2]))
	}
	return all
}
