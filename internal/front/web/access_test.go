package web_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/web/console"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// state is all that the company's admin can read through the API.
func (sc scene) state() string {
	sc.T.Helper()
	sc.Settle()
	var all strings.Builder
	for _, list := range []string{"company", "postings", "applicants", "dead-letters", "members", "keys", "webhooks"} {
		var answer json.RawMessage
		sc.Do("GET /v1/"+list, nil, &answer)
		all.Write(answer)
	}
	return all.String()
}

// walk sends every guarded route a form that would work for an admin, and fails if anything changed.
func (sc scene) walk(t *testing.T, chosen func(console.Route) bool, who func() *visitor, check func(console.Route, reply)) {
	t.Helper()
	before, walked := sc.state(), 0
	form := url.Values{
		"id": {sc.ids["applicant"], sc.DeadLetters()[0].ID}, "confirmed": {"yes"}, "status": {"closed"}, "stage": {"hired"}, "version": {"1"},
		"to_stage": {"hired"}, "text": {"a note"}, "name": {"A name"}, "email": {"new@example.com"}, "role": {"admin"}, "format": {"csv"},
	}
	for _, route := range console.Routes() {
		if route.Access != console.Anyone && chosen(route) {
			method, path := sc.request(route)
			check(route, who().do(method, path, form))
			walked++
		}
	}
	if walked < 10 {
		t.Errorf("only %d routes were walked", walked)
	}
	equal(t, "the company's records", sc.state(), before)
}

func every(console.Route) bool { return true }

func TestEveryRouteRefusesThoseItIsNotFor(t *testing.T) {
	t.Parallel()
	sc := newScene(t, "")
	for _, route := range console.Routes() {
		equal(t, route.Pattern+" is open", route.Access == console.Anyone, regexp.MustCompile(` /sign-(in|on)`).MatchString(route.Pattern))
		equal(
			t,
			route.Pattern+" is for admins",
			route.Access == console.Admins,
			regexp.MustCompile(`/settings|/hold$`).MatchString(route.Pattern),
		)
	}

	t.Log("without a session")
	sc.walk(t, every, func() *visitor { return newVisitor(t, sc.Stack) }, func(route console.Route, r reply) {
		if strings.HasPrefix(route.Pattern, "GET") {
			r.at("/console/sign-in")
		} else {
			r.is(http.StatusUnauthorized)
		}
	})

	t.Log("with another company's session")
	other := sc.NewCompany("다른 회사")
	namesRecord := regexp.MustCompile(`\{\w+\}|/delete$|/replay$|/discard$`)
	sc.walk(t, every, func() *visitor { return signedIn(t, sc.Stack, other.ID, stacktest.Admin) }, func(route console.Route, r reply) {
		if namesRecord.MatchString(route.Pattern) {
			r.is(http.StatusNotFound)
		}
		r.omits("홍길동").omits("백엔드").omits("한빛소프트").omits(recruiter).omits("채용 사이트").omits("/hook")
	})
	signedIn(t, sc.Stack, other.ID, stacktest.Admin).get("/console/applicants?posting_id=" + sc.ids["posting"]).is(http.StatusNotFound)

	t.Log("as a recruiter")
	member := signedIn(t, sc.Stack, sc.ID, recruiter)
	sc.walk(
		t,
		func(route console.Route) bool { return route.Access == console.Admins },
		func() *visitor { return member },
		func(_ console.Route, r reply) {
			r.is(http.StatusForbidden)
		},
	)
	member.get("/console/applicants").is(http.StatusOK).says("홍길동").omits("Settings")

	t.Log("from another site")
	lured := admin(t, sc.Stack)
	lured.header.Set("Sec-Fetch-Site", "cross-site")
	sc.walk(
		t,
		func(route console.Route) bool { return strings.HasPrefix(route.Pattern, "POST") },
		func() *visitor { return lured },
		func(_ console.Route, r reply) {
			r.is(http.StatusForbidden).says("another site")
		},
	)
}

func TestSignInLinkSurvivesAScannerAndWorksOnce(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	v := newVisitor(t, s)
	v.get("/console/applicants?q=abc").press("Mail me a link", url.Values{"email": {stacktest.Admin}}).says("Check your mail")
	path := regexp.MustCompile(`/console/sign-in/\S+`).FindString(s.MailsTo()[stacktest.Admin][0].Body)

	scanner := newVisitor(t, s)
	scanner.get(path).is(http.StatusOK)
	scanner.get("/console").at("/console/sign-in")

	v.get(path).press("Continue", nil).is(http.StatusOK).at("/console/applicants?q=abc")
	scanner.post(path, nil).is(http.StatusUnauthorized).says("already used")
}

func TestSignInLinksAndSessionsExpire(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v, path := admin(t, s), link(s, s.ID, stacktest.Admin)
	s.Advance(access.LinkLife + time.Second)
	newVisitor(t, s).post(path, nil).is(http.StatusUnauthorized)
	v.get("/console").at("/console")
	s.Advance(access.SessionLife)
	v.get("/console").at("/console/sign-in")
}

func TestAskingForALinkDoesNotRevealWhoIsAMember(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	member := newVisitor(t, s).post("/console/sign-in", url.Values{"email": {stacktest.Admin}}).is(http.StatusOK)
	stranger := newVisitor(t, s).post("/console/sign-in", url.Values{"email": {"stranger@example.com"}}).is(http.StatusOK)
	equal(t, "a stranger's page", stranger.body, member.body)
	equal(t, "mails", len(s.Sent("mail")), 1)
}

func TestSessionsCanBeRevoked(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	boss := admin(t, s)
	boss.get("/console/settings/members").press("Add", url.Values{"email": {recruiter}}).says(recruiter)
	memberPath := "/console/settings/members/" + access.MemberID(s.ID, recruiter)
	for _, revoke := range []func(){
		func() { signedIn(t, s, s.ID, recruiter).get("/console").press("Sign out everywhere", nil) },
		func() { boss.post(memberPath+"/sign-out", nil).is(http.StatusOK) },
		func() { boss.post(memberPath+"/remove", nil).is(http.StatusOK) },
	} {
		member := signedIn(t, s, s.ID, recruiter)
		revoke()
		member.get("/console").at("/console/sign-in")
	}
	boss.get("/console").press("Sign out", nil)
	boss.get("/console").at("/console/sign-in")
}

func TestDownloadsAppearInTheAccessLog(t *testing.T) {
	t.Parallel()
	sc := newScene(t, "")
	member := signedIn(t, sc.Stack, sc.ID, recruiter)
	file := member.get("/console/applicants/" + sc.ids["applicant"] + "/files/resume").is(http.StatusOK)
	equal(t, "the file is the résumé", strings.HasPrefix(file.body, "%PDF"), true)
	member.get("/console/exports/" + sc.ids["export"] + "/file").is(http.StatusOK).says("홍길동")
	admin(t, sc.Stack).get("/console/settings/log").says(recruiter+" Downloaded 홍길동", recruiter+" Downloaded All", recruiter+" Signed in")
}

func TestSessionCookieStaysWithTheConsole(t *testing.T) {
	t.Parallel()
	for scheme, secure := range map[string]bool{"http": false, "https": true} {
		s := stacktest.New(t, underPrefix, baseURL(scheme+"://127.0.0.1"+prefix))
		v := newVisitor(t, s)
		v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		cookie, err := http.ParseSetCookie(v.post(link(s, s.ID, stacktest.Admin), nil).header.Get("Set-Cookie"))
		s.Must(err)
		if cookie.Path != prefix+"/console" || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != secure {
			t.Errorf("under %s the cookie is %+v", scheme, cookie)
		}
	}
}
