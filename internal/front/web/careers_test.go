package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func gildong() url.Values {
	return url.Values{"name": {"홍길동"}, "email": {"gildong@example.com"}, "consent": {"yes"}}
}

func TestWrongFieldKeepsTheResumeAndAllElse(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"questions": []J{
		{
			"id":    "why",
			"label": "Why",
			"type":  "long_text",
		},
		{"id": "tools", "label": "Tools", "type": "choices", "options": []string{"Go", "C", "SQL"}},
	}})
	form := url.Values{
		"name": {
			"홍길동",
		},
		"email":           {"gildong@"},
		"phone":           {"010-0000-1001"},
		"answers.why":     {"One\n\ntwo"},
		"answers.tools":   {"Go", "SQL"},
		"consent":         {"yes"},
		"resume":          {s.Upload(p, application.Resume, "이력서.pdf", sample.PDF("CV"))},
		"resume_filename": {"이력서.pdf"},
	}
	refused := newVisitor(t, s).get(careers(s, p)).press("Send", form).is(http.StatusUnprocessableEntity).says("이력서.pdf")
	equal(t, "beside the email", text(refused.find("id", "email-problem")), "Enter an email address such as name@example.com.")
	_, kept := refused.form("Send")
	for name, want := range form {
		if diff := cmp.Diff(want, kept[name]); diff != "" {
			t.Errorf("%s was not kept: %s", name, diff)
		}
	}
	equal(t, "applicants after the refusal", len(s.Find()), 0)

	refused.press("Send", url.Values{"email": {"gildong@example.com"}}).is(http.StatusOK).says("We received your application")
	s.Settle()
	a := s.Applicant(s.Find("q", "길동")[0].ID)
	equal(t, "the résumé", a.Resume.Filename+" "+string(a.Resume.Status), "이력서.pdf ready")
	equal(t, "answers", len(a.Answers), 2)
}

func TestSendingAFormAgainMakesOneApplication(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	form := newVisitor(t, s).get(careers(s, p))
	s.Break(local.CommitFault)
	form = form.press("Send", gildong()).is(http.StatusServiceUnavailable).says("Please try again")
	s.Break()
	form.press("Send", nil).confirms(p)
	form.press("Send", url.Values{"name": {"홍길순"}}).says("what you changed after it was not saved")
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	form.press("Send", nil).confirms(p)
	equal(t, "applicants", len(s.Find()), 1)
	equal(t, "receipts", len(s.Sent("mail")), 1)
}

func TestClosedPostingGivesItsDeadlineInTheCompanysZone(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	deadline := time.Date(s.Now().Year()+1, time.March, 4, 15, 30, 0, 0, time.UTC)
	p := s.NewPosting(J{"closes_at": deadline})
	v := newVisitor(t, s)
	v.get("/careers/" + s.ID).says("백엔드 개발자")
	form := v.get(careers(s, p))
	s.Advance(deadline.Sub(s.Now()))

	said := "The deadline was 5 Mar " + deadline.Format("2006") + " 00:30 (Asia/Seoul)."
	form.press("Send", gildong()).is(http.StatusConflict).says(said)
	v.get(careers(s, p)).says("This posting is closed.", said).omits("Send application")
	v.get("/careers/" + s.ID).omits("백엔드 개발자")
}

func TestHoneypotStoresNothingAndLetsAPersonTryAgain(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	form := gildong()
	form.Set("leave_empty", "https://example.com")
	refused := newVisitor(t, s).get(careers(s, s.NewPosting())).press("Send", form).is(http.StatusUnprocessableEntity)
	equal(t, "applicants", len(s.Find()), 0)
	refused.press("Send", nil).says("We received your application")
}

func TestConsentIsRecordedForTheTextThatWasShown(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	form := newVisitor(t, s).get(careers(s, s.NewPosting()))
	s.Do("PATCH /v1/company", J{"consent_text": "A new text."}, nil)
	_, kept := form.press("Send", url.Values{"consent": {"yes"}}).says("A new text.").form("Send")
	equal(t, "consent to a text that was not read", kept.Get("consent"), "")
	form.press("Send", gildong()).is(http.StatusOK)
	equal(t, "the version", s.Applicant(s.Find()[0].ID).Consent.Version, 1)
}

func TestPostingDescribesItselfToSearchEngines(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{"description": "a < b\nc", "closes_at": "2199-01-01T00:00:00Z"})
	var described J
	s.Must(json.Unmarshal([]byte(newVisitor(t, s).get(careers(s, p)).find("type", "ld+json").FirstChild.Data), &described))
	for name, want := range (J{
		"@type": "JobPosting", "title": "백엔드 개발자", "description": "<p>a &lt; b<br>\nc</p>\n",
		"validThrough": "2199-01-01T09:00:00+09:00", "url": s.URL + careers(s, p),
	}) {
		equal(t, name, described[name], want)
	}
}

func TestRemotePostingIsNoTownToSearchEngines(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	described := func(p string) string {
		var d J
		s.Must(json.Unmarshal([]byte(newVisitor(t, s).get(careers(s, p)).find("type", "ld+json").FirstChild.Data), &d))
		return fmt.Sprint(d["jobLocationType"], " ", d["applicantLocationRequirements"], " ", d["jobLocation"] != nil)
	}
	equal(t, "by its location", described(s.NewPosting(J{"location": "원격"})), "TELECOMMUTE map[@type:Country name:KR] false")
	p := s.NewPosting(J{"location": "서울"})
	equal(t, "in an office", described(p), "<nil> <nil> true")
	admin(t, s).get("/console/postings/"+p+"/edit").press("Save", url.Values{"remote": {"yes"}}).says("Remote work")
	equal(t, "with an office", described(p), "TELECOMMUTE map[@type:Country name:KR] true")
}

func TestCareersRefuseBadRequestsWithAPage(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), newVisitor(t, s)
	v.get("/careers/" + s.NewCompany("다른 회사").ID + "/" + p).is(http.StatusNotFound).says("There is no such posting.")
	v.get(careers(s, p)).press("Send", url.Values{"name": {"\xff\xfe"}}).is(http.StatusUnprocessableEntity)
	v.post(careers(s, p)+"/uploads", url.Values{"kind": {"import"}, "filename": {"a.csv"}, "size": {"1"}}).is(http.StatusUnauthorized)
	v.post(careers(s, p)+"/uploads", url.Values{"kind": {"photo"}, "filename": {"a.jpg"}, "size": {"0"}}).says("The file is empty.")
}

// confirms checks that the page is the confirmation of a posting's only application.
func (r reply) confirms(postingID string) {
	r.t.Helper()
	r.at(careers(r.stack, postingID) + "/received?number=" + r.stack.Find("posting_id", postingID)[0].Code)
}
