package web_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func named(name string) string { return fmt.Sprintf("[name=%q]", name) }

// closeTab leaves only what outlives a tab.
func (b *browser) closeTab() { b.eval("sessionStorage.clear()") }

func (b *browser) uploaded(name string) { b.t.Helper(); b.until(element(named(name)) + ".value") }

func TestApplicantGoesFromADraftToAWithdrawalOnAPhone(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	p, b := s.NewPosting(fullForm("")), newBrowser(t, s)
	must(b, "resize", chromedp.EmulateViewport(375, 760))

	t.Log("fill in two jobs, an essay and a portfolio")
	b.open("/careers/" + s.ID + "?lang=en&utm_source=campusfair")
	b.follow(".openings a")
	b.write("#name", "Quillon Marsh")
	b.write("#email", "quillon@example.com")
	equal(t, "jobs are asked at first", b.eval(element("[data-group]")+".checkVisibility()"), "false")
	b.click(`[value="경력"]`)
	b.write(named("answers.jobs[0].company"), "Initechnic")
	for _, company := range []string{"A slip", "Globexia"} {
		b.click("[data-add-entry]")
		b.write(":focus", company)
	}
	equal(t, "the button for a fourth is hidden", b.eval(element("[data-add-entry]")+".hidden"), "true")
	b.eval("window.confirm = () => true")
	b.click(".entry:nth-child(2) [data-remove-entry]")
	b.write(named("answers.essay"), "Zymurgy\nand 한글")
	b.sees(".length", "Now: 14")
	b.attach(`[id="answers.work"]`, "vellumfolio.pdf", sample.PDF("Portfolio"))
	b.attach("#resume", "firstresume.pdf", sample.PDF("Oldwords"))
	b.uploaded("answers.work")
	b.uploaded("resume")
	equal(t, "kept without being asked", b.eval("localStorage.length"), "0")
	b.click("[data-keep]")

	t.Log("leave, resume, check and send")
	b.closeTab()
	b.open(careers(s, p))
	b.sees("[data-resumed]", "is back")
	b.click("#consent")
	b.click("[data-check]")
	equal(
		t,
		"the check",
		strings.Join(strings.Fields(b.eval(element("dialog dl")+".innerText")), " "),
		"Name Quillon Marsh Email quillon@example.com Phone No answer 지원 구분 경력 "+
			"경력 사항 회사 Initechnic 시작일 No answer 회사 Globexia 시작일 No answer 경력 연수 No answer 자기소개서 Zymurgy and 한글 포트폴리오 vellumfolio.pdf Résumé firstresume.pdf",
	)
	b.follow("dialog .primary")
	sent := s.Find()[0]
	b.sees("[data-number]", sent.Code)
	equal(t, "the channel", sent.Channel, "campusfair")
	equal(t, "drafts left", b.eval("localStorage.length + sessionStorage.length"), "0")
	me := s.Linked(s.MailsTo()["quillon@example.com"][0].Body)[0]
	equal(t, "the confirmation's link", b.eval(element("[data-own]")+".href"), s.URL+me.Page())
	must(b, "reload", chromedp.Reload())
	equal(t, "the link, for whoever comes next", b.eval(element("[data-own]")), "null")

	t.Log("open the receipt's link, correct an answer and replace the résumé")
	b.open(me.Page())
	b.sees(".details", "Globexia")
	b.sees("[data-file=ready]", "File accepted")
	b.follow(`a[href$="/edit"]`)
	equal(t, "the referrer", b.eval("document.referrer"), "")
	b.write(named("answers.jobs[1].company"), "Ultra")
	b.attach("#resume", "secondresume.pdf", sample.PDF("Newwords"))
	b.follow("button.send")
	b.sees("[role=status]", "saved")
	s.Settle()
	a := s.Applicant(sent.ID)
	equal(
		t,
		"what staff have",
		fmt.Sprint(a.Resume.Filename, a.Answers["work"].Values, len(s.Find("text", "Newwords")), len(s.Find("text", "Oldwords"))),
		"secondresume.pdf[vellumfolio.pdf] 1 0",
	)
	includes(t, a.Answers["jobs"].Entries[1]["company"].Values[0], "Ultra")

	t.Log("withdraw")
	b.follow(`a[href$="/withdraw"]`)
	b.follow("main button")
	b.follow(`a[href$="/erase"]`)
	b.follow("main button")
	b.until(element("[data-withdrawn]"))
	s.Pass(25 * time.Hour)
	equal(
		t,
		"traces",
		fmt.Sprint(
			s.Traces(
				"Quillon",
				"quillon",
				"Initechnic",
				"initechnic",
				"Globexia",
				"Zymurgy",
				"zymurgy",
				"vellumfolio",
				"firstresume",
				"secondresume",
				"newwords",
				"jwa_",
			),
			s.Stored(),
		),
		"[] []",
	)
	s.AuditIsClean()
}

func TestKeptDraftAsksForAnExpiredFileAgainAndCanBeDiscarded(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	page, b := careers(s, s.NewPosting(J{"language": "en"})), newBrowser(t, s)
	b.open(page)
	b.write("#name", "Not kept")
	b.closeTab()
	b.open(page)
	equal(t, "after the tab", b.eval(element("#name")+".value"), "")

	b.click("[data-keep]")
	b.write("#name", "Kept")
	b.attach("#resume", "cv.pdf", sample.PDF("CV"))
	b.uploaded("resume")
	b.eval(
		`(name => localStorage[name] = localStorage[name].replace(/resume_at=\d+/, "resume_at=" + (Date.now() - 864e5)))(localStorage.key(0))`,
	)
	b.closeTab()
	b.open(page)
	b.sees("#resume-problem", "Choose it again")
	equal(
		t,
		"what came back",
		b.eval(`["name", "resume", "resume_filename"].map(name => new FormData(document.forms.apply).get(name))`),
		"Kept,,cv.pdf",
	)

	b.eval("window.confirm = () => true")
	b.follow("[data-resumed] [data-discard]")
	equal(t, "after discarding it", b.eval(element("#name")+".value + localStorage.length + sessionStorage.length"), "00")
}

func TestBrowserCountsCharactersAsTheServerDoes(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	p, b := s.NewPosting(J{"language": "en", "questions": []J{
		{
			"id":         "line",
			"label":      "Line",
			"type":       "text",
			"max_length": 100,
		},
		{"id": "essay", "label": "Essay", "type": "long_text", "max_length": 100},
	}}), newBrowser(t, s)
	b.open(careers(s, p))
	for n, typed := range []string{
		"a\r\nb\nc", " 😀👩‍💻 \n\n", "\u1112\u1161\u11ab글 e\u0301", "a \t\u00a0\u3000b\u200b\ufeff\u202e",
		"\u0085a\u2028\vb\u3164", "\u2800\u200d", "a\x01 \u00ad b",
	} {
		for _, id := range []string{"line", "essay"} {
			field := element(named("answers." + id))
			held := b.eval(
				fmt.Sprintf(
					`(%s.value = decodeURIComponent(%q), %[1]s.dispatchEvent(new Event("input", {bubbles: true})), %[1]s.value)`,
					field,
					url.PathEscape(typed),
				),
			)
			stored := strings.Join(s.ApplyAs(p, n, J{"answers": J{id: strings.ReplaceAll(held, "\n", "\r\n")}}).Get().Answers[id].Values, "")
			equal(
				t,
				fmt.Sprintf("%q as %s", typed, id),
				b.eval(field+`.parentElement.querySelector("[data-count]").textContent`),
				fmt.Sprint("Now: ", len([]rune(stored))),
			)
		}
	}
}

func TestUploadGoesToASecondOriginAndAnExpiredTicketIsRenewed(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	b := newBrowser(t, s, "status of 403", "CORS policy", "ERR_FAILED")
	b.open(careers(s, s.NewPosting()))
	// The first ticket's policy ran out on its way. The local bucket checks no signature.
	expired := base64.StdEncoding.EncodeToString([]byte(`{"expiration": "2020-01-01T00:00:00Z"}`))
	b.eval(`(real => window.fetch = async (...request) => {
		const ticket = await (await real(...request)).json();
		if ((window.tickets ??= []).push(ticket) === 1) ticket.fields.policy = "` + expired + `";
		return Response.json(ticket);
	})(fetch)`)
	b.attach("#resume", "cv.pdf", sample.PDF("CV"))
	b.uploaded("resume")
	equal(t, "tickets, and what the applicant is told", b.eval("tickets.length + "+element("#resume-problem")+".textContent"), "2")
	equal(t, "the bucket is on the page's origin", b.eval("new URL(tickets[1].url).origin === location.origin"), "false")
	equal(t, "files that arrived", fmt.Sprint(s.Objects("staging/")), "[staging/"+s.ID+"/"+b.eval("tickets[1].id")+"]")
	b.eval(
		`Object.assign(window.other = new XMLHttpRequest(), {onloadend: () => window.ended = true}).open("DELETE", tickets[1].url + "/x") ?? other.send()`,
	)
	b.until("window.ended")
	equal(t, "a method that the template's rules lack", b.eval("other.status"), "0")
}

func TestSnippetListsTheOpeningsOnAnotherSite(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	p := s.NewPosting(J{"title": "Designer" + markup})
	snippet := admin(t, s).get("/console/settings/careers").find("data-snippet", "").FirstChild.Data
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", snippet) }))
	t.Cleanup(site.Close)
	b := newBrowser(t, s)
	must(b, "their site", chromedp.Navigate(site.URL))
	b.sees("#jiwon-openings", "Designer"+markup)
	equal(t, "the link", b.eval(element("#jiwon-openings a")+".href"), s.URL+careers(s, p)+"?channel=website")
}

func TestStaleCorrectionKeepsBothSidesChanges(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(fullForm(""))
	me := s.ApplyAs(p, 0, J{"answers": J{"kind": "경력", "jobs": []J{{"company": "A"}}, "essay": "The first version"}})
	form := newVisitor(t, s).get(me.Page() + "/edit")
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"name": "임꺽정", "answers": J{"jobs": []J{{"company": "A"}, {"company": "B"}}}}, nil)
	form.press("Save", url.Values{"answers.essay": {"The second version"}}).
		is(http.StatusConflict).
		press("Save", nil).
		says("saved", "임꺽정", "The second version")
	equal(t, "jobs", len(me.Get().Answers["jobs"].Entries), 2)

	form = newVisitor(t, s).get(me.Page() + "/edit")
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	form.press("Save", url.Values{"answers.essay": {"A version too late"}}).is(http.StatusConflict).says("closed", "A version too late")
	newVisitor(t, s).get(me.Page() + "/edit").at(me.Page()).says("can no longer be changed")
	newVisitor(t, s).get(me.Page() + "0").is(http.StatusNotFound).says("This link does not work").omits("임꺽정")
}

func TestApplicantsPagesAreServedByTheirOwnFunction(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	me := s.ApplyAs(s.NewPosting(), 0)
	s.Fail(func(call *local.Call) bool { return call.Function != "Applicants" }, local.Unavailable)
	page := newVisitor(t, s).get(me.Page()).is(http.StatusOK)
	equal(t, "Referrer-Policy", page.header.Get("Referrer-Policy"), "no-referrer")
	equal(t, "robots", value(page.find("name", "robots"), "content"), "noindex")
	me.Correct(J{"name": "홍길동"})
	me.Do(me.Route("DELETE"), nil, nil)
	s.Mend()
}
