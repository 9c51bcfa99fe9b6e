package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/local/stacktest"
)

// markup breaks out of text and of attributes. It has no slash, so that a file's name keeps it.
const markup = `'"><u data-injected>`

func (r reply) isInert() {
	r.t.Helper()
	for n := range r.root.Descendants() {
		if has(n, "data-injected") || strings.HasPrefix(value(n, "href"), "javascript:") {
			r.t.Errorf("%s holds a user's markup, in <%s %v>", r.path, n.Data, n.Attr)
		}
	}
	if strings.Contains(r.body, markup) || strings.Contains(r.body, "ZgotmplZ") {
		r.t.Errorf("%s holds text that was not escaped, or could not be", r.path)
	}
}

func TestMarkupShowsAsTextOnEveryPage(t *testing.T) {
	t.Parallel()
	sc := newScene(t, markup)
	v, p, a := admin(t, sc.Stack), sc.ids["posting"], "/console/applicants/"+sc.ids["applicant"]
	sc.Do("PATCH /v1/postings/"+p, J{"description": "</script></textarea>" + markup}, nil)
	for _, path := range sc.pages() {
		v.get(path).is(http.StatusOK).isInert()
	}
	v.get(a).
		says("홍길동"+markup, "지원합니다."+markup, "백엔드 개발자"+markup, "이력서"+markup+".pdf", "잡겠습니다."+markup).
		press("Delete", nil).
		says("홍길동" + markup).
		isInert()
	v.get(careers(sc.Stack, p)).press("Send", url.Values{
		"name": {markup}, "answers.why": {"</textarea>" + markup}, "resume": {markup}, "resume_filename": {markup},
	}).is(http.StatusUnprocessableEntity).isInert()
}

func TestMarkupShowsAsTextInEveryMail(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"name": "회사" + markup}, nil)
	calls := s.Record()
	a := s.Apply(s.NewPosting(J{"title": "공고" + markup, "followers": []string{"team@example.com"}}), 0, J{"name": "홍길동" + markup})
	s.Do("PATCH /v1/applicants/"+a, J{"stage": "interview", "notify": true}, nil)
	newVisitor(t, s).post("/console/sign-in", url.Values{"email": {stacktest.Admin}})
	s.Settle()
	mails := 0
	for _, call := range calls() {
		if sent, ok := call.Input.(*sesv2.SendEmailInput); ok {
			mails++
			if body := sent.Content.Simple.Body; !strings.Contains(*body.Text.Data, markup) ||
				body.Html != nil && (strings.Contains(*body.Html.Data, "<u ") || !strings.Contains(*body.Html.Data, "&lt;u ")) {
				t.Errorf("the mail %q does not show the markup as written", *sent.Content.Simple.Subject.Data)
			}
		}
	}
	equal(t, "a receipt, a follower's mail, a notice and a link", mails, 4)
}

func TestJavascriptAnswerIsNoLink(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	questions := func(kind string) J {
		return J{"questions": []J{{"id": "a", "label": "A", "type": kind}, {"id": "b", "label": "B", "type": kind}}}
	}
	p := s.NewPosting(questions("text"))
	a := s.Apply(p, 0, J{"answers": J{"a": "javascript:alert(1)", "b": "https://example.com/me"}})
	s.Do("PATCH /v1/postings/"+p, questions("url"), nil) // the only way for it to be a web address's answer

	page := admin(t, s).get("/console/applicants/" + a).says("javascript:alert(1)")
	page.isInert()
	equal(t, "the real address", text(page.find("href", "https://example.com/me")), "https://example.com/me")
	for n := range page.root.Descendants() {
		if n.Data == "a" && strings.Contains(text(n), "javascript:") {
			t.Error("the answer is a link")
		}
	}
}

func TestEveryPageIsPrivateAndStaysUnderThePrefix(t *testing.T) {
	t.Parallel()
	sc := newScene(t, "")
	v := admin(t, sc.Stack)
	for _, path := range append(sc.pages(), "/console/nothing", "/careers/nobody") {
		page := v.get(path)
		equal(t, path+" Cache-Control", page.header.Get("Cache-Control"), "no-store")
		if policy := page.header.Get(
			"Content-Security-Policy",
		); !strings.HasPrefix(policy, "default-src 'none';") ||
			strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		for n := range page.root.Descendants() {
			for _, name := range []string{"href", "src", "action", "formaction", "data-uploads"} {
				if address := value(n, name); strings.HasPrefix(address, "/") && !strings.HasPrefix(address, prefix+"/") {
					t.Errorf("%s leads to %s", path, address)
				}
			}
		}
	}
}

func TestLanguageFollowsThePostingUntilTheVisitorChooses(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	korean, english := careers(s, s.NewPosting()), careers(s, s.NewPosting(J{"language": "en"}))
	v := newVisitor(t, s)
	v.header = http.Header{"Accept-Language": {"fr, ko;q=0.8"}}
	v.get("/console/sign-in").says("로그인 링크 받기")
	v.get(korean).says("지원서 제출").press("지원서 제출", nil).says("필수 항목입니다.")
	v.get(english).says("Send application")
	v.get(value(v.get(korean).find("hreflang", "en"), "href")).says("Send application")
	v.get(korean).says("Send application")
}

func TestConsoleIsInTheMembersLanguageOrElseTheBrowsersOrElseTheCompanys(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v, korean := admin(t, s), careers(s, s.NewPosting())
	shown := func(path, accepted string) string {
		v.header = http.Header{"Accept-Language": {accepted}}
		return value(v.get(path).find("lang", ""), "lang")
	}
	for accepted, want := range map[string]string{
		"en-US,en;q=0.9,ko;q=0.8": "en", "fr, en;q=0.5": "en", "ko-KR,en": "ko", "fr": "ko", "": "ko",
	} {
		equal(t, "a Korean company's console for "+accepted, shown("/console", accepted), want)
	}
	equal(t, "a Korean posting", shown(korean, "en"), "ko")
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	equal(t, "an English company's console", shown("/console", "ko")+shown("/console", "kok, fr"), "koen")
	equal(t, "after the member's choice", shown("/console?lang=ko", "en")+shown("/console", "en"), "koko")
}

func TestOddIDsAreRefusedWithoutAServerError(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v := admin(t, s)
	for _, id := range []string{"%00", "%FF", "%23", "a%2Fb", "%ED%99%8D", strings.Repeat("x", 3000)} {
		for _, path := range []string{
			"/careers/", "/careers/" + s.ID + "/" + s.ID + "_", "/console/applicants/",
			"/console/postings/", "/console/moves/", "/console/imports/",
		} {
			v.get(path + id).is(http.StatusNotFound)
		}
		v.post("/console/moves/"+id, nil).is(http.StatusNotFound)
		newVisitor(t, s).post("/console/sign-in/"+id, nil).is(http.StatusUnauthorized)
	}
}
