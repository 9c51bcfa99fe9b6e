package web_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestHiringWorksInABrowser(t *testing.T) {
	chromium(t)
	t.Run("at the root", func(t *testing.T) { hire(t, stacktest.New(t)) })
	t.Run("under a prefix", func(t *testing.T) { hire(t, stacktest.New(t, underPrefix)) })
}

func hire(t *testing.T, s *stacktest.Stack) {
	b := newBrowser(t, s)

	t.Log("sign in")
	b.open("/console?lang=ko")
	b.write("#email", stacktest.Admin)
	b.follow("main button")
	b.open(regexp.MustCompile(`/console/sign-in/\S+`).FindString(s.MailsTo()[stacktest.Admin][0].Body))
	b.follow("main button")

	t.Log("create a posting")
	b.follow(`a[href$="/postings/new"]`)
	b.write("#title", "데이터 엔지니어")
	b.click("[data-blocks] [data-add]")
	b.write(`[name="new1.label"]`, "지원 동기")
	b.click("[data-blocks] [data-add]")
	b.write(`[name="new2.label"]`, "경력")
	b.choose(`[name="new2.type"]`, "choice")
	b.write(`[name="new2.options"]`, "신입\n경력직")
	b.click(".question:last-child > .row [data-up]")
	b.follow("main button.primary")
	b.sees(".numbered", "경력\n지원 동기")

	t.Log("apply, while the provider refuses the receipt")
	refuseMail(s, true)
	b.open(strings.TrimPrefix(b.eval(element("[data-public]")+".href"), s.URL))
	b.write("#name", "홍길동")
	b.write("#email", "gildong@example.com")
	b.click(`[value="신입"]`)
	b.write(`[type=text][name^="answers."]`, "배우고 싶습니다")
	b.attach("#photo", "사진.jpg", sample.Photo(300, 400))
	b.attach("#resume", "이력서.pdf", sample.PDF("Gildong Hong"))
	b.click("#consent")
	b.follow("button.send")
	b.sees("h1", "지원서가 접수되었습니다")
	refuseMail(s, false)

	t.Log("find the applicant, and move the stage")
	b.open("/console/applicants")
	b.press("/")
	b.leaving(func() { b.write(":focus", "길동\n") })
	b.until(element(".people img") + ".naturalWidth > 0")
	b.follow(".people .who a")
	b.sees(".details", "배우고 싶습니다")
	auditor := admin(t, s)
	s.Eventually(
		"the résumé to load in place",
		func() bool { return strings.Contains(auditor.get("/console/settings/log").body, "Downloaded") },
	)
	b.leaving(func() { b.press("3") })
	b.sees(".steps [aria-current]", "면접")
	equal(t, "the stage", s.Find()[0].Stage, "interview")

	t.Log("import a file")
	b.open("/console/applicants?posting_id=" + s.Find()[0].PostingID)
	b.follow(`a[href$="/import"]`)
	b.attach("#upload", "명단.csv", []byte("이름,이메일\n김가온,gaon@example.com\n이나래,narae@example.com\n"))
	b.follow("main button.primary")
	b.sees("table", "이나래")
	b.follow("[name=confirmed]")
	b.follow("[data-imported]")

	t.Log("screen by keyboard, and move a selection")
	b.follow(".people .who a")
	b.leaving(func() { b.press("j") })
	b.sees("h1", "김가온")
	b.leaving(func() { b.press("u") })
	b.click("[data-all]")
	b.sees("[data-count]", "3명 선택")
	b.choose("[name=to_stage]", "offer")
	b.follow("[data-move]")
	b.follow("[data-silent]")
	b.sees("[data-state=done]", "3명 중 3명")

	t.Log("replay the dead letter")
	b.follow(".banner a")
	b.follow("[data-replay]")
	equal(t, "receipts", len(s.MailsTo()["gildong@example.com"]), 1)
	b.open("/console/dead-letters")
	b.sees("main", "발송 실패가 없습니다")
	equal(t, "the banner", b.eval(element(".banner")), "null")
}

func TestFormKeepsEverythingThroughAnErrorAndAReload(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	b := newBrowser(t, s, "status of 422")
	b.open(careers(s, s.NewPosting()))
	b.write("#name", "홍길동")
	b.write("#email", "gildong@")
	b.attach("#resume", "이력서.pdf", sample.PDF("Gildong Hong"))
	b.click("button.send")
	b.sees("#email-problem", "name@example.com")
	equal(t, "the focus", b.eval("document.activeElement.id"), "email")
	b.sees("#resume-chosen", "이력서.pdf")

	must(b, "reload", chromedp.Reload())
	b.sees("#resume-chosen", "이력서.pdf")
	b.eval(element("#email") + `.value += "example.com"`)
	b.click("#consent")
	b.leaving(func() { b.eval(`[1, 2].map(() => ` + element("button.send") + `.click())`) })
	s.Settle()
	found := s.Find("q", "gildong@example.com")
	equal(t, "applicants", len(found), 1)
	equal(t, "the résumé", s.Applicant(found[0].ID).Resume.Filename, "이력서.pdf")
	equal(t, "drafts left", b.eval("sessionStorage.length"), "0")
}

func TestRetryAfterALostAnswerMakesOneApplication(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	b := newBrowser(t, s)
	b.open(careers(s, s.NewPosting()))
	b.write("#name", "홍길동")
	b.write("#email", "gildong@example.com")
	b.click("#consent")
	b.eval(`(real => window.fetch = async (...request) => { await real(...request); throw new TypeError("dropped") })(fetch)`)
	b.click("button.send")
	b.until(element("[data-unsent]:not([hidden])"))
	equal(t, "applicants after the first try", len(s.Find()), 1)

	must(b, "reload", chromedp.Reload())
	b.click("#consent")
	b.follow("button.send")
	b.sees("h1", "지원서가 접수되었습니다")
	equal(t, "applicants", len(s.Find()), 1)
}

func TestFormWaitsForAFileThatIsOnItsWay(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	b := newBrowser(t, s)
	b.open(careers(s, s.NewPosting()))
	_, release := s.Hold(func(call *local.Call) bool { return call.Writes("upload") })
	b.write("#name", "홍길동")
	b.write("#email", "gildong@example.com")
	b.click("#consent")
	b.attach("#resume", "이력서.pdf", sample.PDF("Gildong Hong"))
	b.click("button.send")
	b.until(element("form[aria-busy] progress:not([hidden])"))
	b.leaving(release)
	equal(t, "the résumé", s.Applicant(s.Find()[0].ID).Resume.Filename, "이력서.pdf")
}
