package e2e

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/ident"
)

// page gets a page or, given a form, posts it. It follows no redirect, since an emulator
// is reached at another address than the stack believes.
func (s target) page(status int, path string, form url.Values, cookies ...*http.Cookie) (string, []*http.Cookie) {
	s.T.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.Client.URL+path, strings.NewReader(form.Encode()))
	s.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	s.Must(err)
	body, err := io.ReadAll(reply.Body)
	s.Must(err)
	s.Must(reply.Body.Close())
	if reply.StatusCode != status {
		s.T.Fatalf("%s %s gave %s: %s", method, path, reply.Status, body)
	}
	return string(body), reply.Cookies()
}

func (s target) signIn() []*http.Cookie {
	s.T.Helper()
	member, earlier, link := newAddress(), s.fetch(s.inbox), ""
	s.Do("POST /v1/members", J{"email": member, "role": "recruiter"}, nil)
	s.page(http.StatusSeeOther, "/console/sign-in", url.Values{"email": {member}})
	s.eventually("the sign-in link", func() bool {
		for _, found := range regexp.MustCompile(`/console/sign-in/\w+`).FindAllString(s.fetch(s.inbox), -1) {
			if !strings.Contains(earlier, found) {
				link = found
			}
		}
		return link != ""
	})
	_, session := s.page(http.StatusSeeOther, link, url.Values{})
	return session
}

func TestSomeoneWhoSendsTheFormShowsInTheConsole(t *testing.T) {
	s := setup(t)
	p := s.NewPosting(J{"title": "데이터 엔지니어"})
	careers := "/careers/" + hiring.CompanyOf(p) + "/" + p
	form, _ := s.page(http.StatusOK, careers, nil)
	version := regexp.MustCompile(`name="consent_version" value="(\d+)"`).FindStringSubmatch(form)
	if version == nil || !strings.Contains(form, "데이터 엔지니어") {
		t.Fatalf("the form is %s", form)
	}
	s.page(http.StatusOK, "/careers/assets/site.css", nil)
	s.page(http.StatusSeeOther, careers, url.Values{
		"name": {"남궁민수"}, "email": {newAddress()}, "consent": {"on"}, "consent_version": {version[1]}, "key": {ident.Secret()},
	})
	search := "/console/applicants?" + url.Values{"posting_id": {p}, "q": {"민수"}}.Encode()
	if list, _ := s.page(http.StatusOK, search, nil, s.signIn()...); !strings.Contains(list, "남궁민수") {
		t.Errorf("the list is %s", list)
	}
}
