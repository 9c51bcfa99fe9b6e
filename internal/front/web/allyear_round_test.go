package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// vacancies is the words of the invented company that hires all year.
type vacancies struct{ first, second, recruiterName, terms, note string }

var allYear = map[string]vacancies{
	"en": {"Backend engineer", "Data engineer", "Mina Sato", "The salary is for a year. 20 days of leave.", "@Rae Strong on data."},
	"ko": {"백엔드 개발자", "데이터 엔지니어", "정미나", "연봉 기준이며, 연차는 20일입니다.", "@한서준 님, 서비스보다 데이터 쪽 경험이 강합니다."},
}

// yearTour follows one person. The others of the first posting come by the API, ten days earlier.
type yearTour struct {
	*tour
	story
	vacancies
	from, to, id, name           string
	manager, recruiter, approver stacktest.Member
}

const referred = "referred@example.com"

func TestReferralIsRejectedTransferredOfferedAndHiredAndTheReportSaysSo(t *testing.T) {
	t.Parallel()
	checkGuide(t, "all-year", func(g *tour) {
		y := &yearTour{tour: g, story: stories[g.language], vacancies: allYear[g.language]}
		y.setUp()
		y.refer()
		y.reject()
		y.transfer()
		y.offer()
		y.report()
	})
}

func (y *yearTour) setUp() {
	s := y.stack
	s.Do("PATCH /v1/company", J{"name": y.company, "language": y.language, "offer_approval": true}, nil)
	y.manager, y.approver = s.NewMember("manager", access.Reviewer), s.NewMember("approver", access.Reviewer)
	y.recruiter = s.NewMember("recruiter", access.Recruiter)
	for name, m := range map[string]stacktest.Member{y.reviewers[0]: y.manager, y.reviewers[1]: y.approver, y.recruiterName: y.recruiter} {
		s.Do("PATCH /v1/members/"+m.MemberID, J{"name": name}, nil)
	}
	y.to = s.NewPosting(J{"title": y.second, "language": y.language, "target": 1})
	y.from = s.NewPosting(J{
		"title": y.first, "language": y.language, "target": 2, "owner": y.manager.MemberID, "recruiters": stacktest.IDs(y.recruiter),
	})
	var ids []string
	for n, person := range y.people[1:] {
		name, _, _ := strings.Cut(person, "/")
		ids = append(ids, s.Apply(y.from, n, J{"name": name, "channel": []string{"wanted", "linkedin"}[n%2]}))
	}
	s.MoveQuietly(y.from, "screening", ids[:2]...)
	s.PassDays(10)
	s.MoveQuietly(y.from, "interview", ids[2:4]...)
	s.Do("PATCH /v1/applicants/"+ids[4], J{"stage": "rejected", "reason": "other_offer"}, nil)
	s.Settle()
	y.inZone("Asia/Seoul")
	y.open("/console/sign-in?lang=" + y.language)
	y.signIn(s.ID)
	y.visit("/console/settings")
	y.visit("/console/settings/reasons")
	y.signInAs(y.recruiter.Email)
	y.visit("/console/postings/" + y.from + "/edit")
	y.visit("/console/postings/" + y.from + "/messages")
	y.visit("/console/postings/" + y.from)
}

func (y *yearTour) refer() {
	y.name, _, _ = strings.Cut(y.people[0], "/")
	y.visit("/console/postings/" + y.from + "/add")
	y.fill("name", y.name, "profile_url", "https://example.com/in/referred", "channel", "referral", "referrer", y.reviewers[1],
		"follow_up_on", y.stack.Now().AddDate(0, 0, -1).Format(time.DateOnly))
	y.send("main .primary")
	y.id = y.stack.Find("channel", "referral")[0].ID
	y.open("/console")
	y.sees("[data-own]", y.first)
	y.picture("home", 1100, 760)
	y.send("[data-chore=follow_ups] a")
	y.sees(".people", y.name)
	y.visit("/console/applicants/" + y.id + "/edit")
	y.fill("email", referred, "follow_up_on", "")
	y.send("main .primary")
	y.addNote(y.note)
	y.until(element("[data-unmentioned]")) // a recruiter's note is for recruiters
}

func cardOf(id string) string { return "[data-card='" + id + "']" }

func (y *yearTour) reject() {
	y.signInAs(y.manager.Email)
	y.send("[data-board]")
	y.leaving(func() {
		must(y.browser, "drag", chromedp.DragAndDrop(chromedp.CSS(cardOf(y.id)), chromedp.CSS("[data-lane=interview]")))
	})
	y.until(element("[data-lane=interview] " + cardOf(y.id)))
	y.picture("board", 1100, 700)
	y.stack.PassDays(2)
	y.signInAs(y.manager.Email)
	y.send("[data-board]")
	y.click(cardOf(y.id) + " summary")
	y.send(cardOf(y.id) + " [value=rejected]")
	y.fill("reason", "better_candidate")
	y.send("main .primary")
	y.until(element("[data-lane=rejected] " + cardOf(y.id)))
}

func (y *yearTour) transfer() {
	y.signInAs(y.recruiter.Email)
	y.visit("/console/applicants/" + y.id)
	y.send("[data-transfer]")
	y.fill("to_posting", y.to, "stage", y.stack.Posting(y.to).Stages[1].Name)
	y.send("main .primary")
	y.confirm("main .primary")
	y.send("[data-there]")
	y.sees("[data-other]", y.first)
	y.send(".people .who a")
	y.until(element("[data-unannounced]") + " && " + element("[value=screening][aria-current]"))
	y.sees("#others", map[string]string{"en": "Another applicant was stronger", "ko": "더 적합한 지원자가 있음"}[y.language])
	y.picture("others", 1100, 700)
	equal(y.t, "mails to them so far", len(y.stack.MailsTo()[referred]), 0)
}

func (y *yearTour) offer() {
	s := y.stack
	y.send("[data-new-offer]")
	y.fill("terms.salary", "61,500,000", "terms.currency", "KRW", "terms.starts_on", s.Now().AddDate(0, 2, 0).Format(time.DateOnly),
		"terms.text", y.terms, "reply_by", s.Now().AddDate(0, 0, 7).Format(time.DateOnly), "approver", y.approver.MemberID)
	y.attach("#upload1", "contract.pdf", sample.PDF("A contract"))
	y.uploaded("upload1")
	y.eval("scrollTo(0, 0)")
	y.picture("offer", 1100, 860)
	y.send("main .primary")
	at := strings.TrimPrefix(y.eval("location.href"), s.URL)
	equal(y.t, "it can be sent unapproved", y.eval("String(!!"+element("[value=send]")+")"), "false")
	s.Settle()

	y.signInAs(y.approver.Email)
	y.send("[data-chore=approvals] a")
	y.send(".lines a")
	y.picture("approve", 1100, 760)
	y.send("[value=approve]")
	y.signInAs(y.recruiter.Email)
	y.visit(at)
	y.agreeing("[value=send]")
	s.PassDays(3)

	mail := s.MailsTo()[referred][0].Body
	equal(y.t, "the mail has the salary", strings.Contains(mail, "KRW 61,500,000\n"), true)
	y.open(s.Linked(mail)[0].Page())
	y.sees("[data-offer=sent]", "contract.pdf")
	y.eval(element("[data-offer]") + ".scrollIntoView()")
	y.picture("accept", 375, 820)
	y.agreeing("[value=accept]")
	y.until(element("[data-offer=accepted]"))
	s.Settle()
}

func (y *yearTour) report() {
	y.signInAs(y.recruiter.Email)
	y.visit("/console/report?from=" + y.stack.Now().AddDate(0, 0, -30).Format(time.DateOnly) + "&to=")
	rows := func(table string) string {
		return y.eval(`[...document.querySelectorAll("#` + table + ` tbody tr")]` +
			`.map((row) => row.innerText.match(/\d+|–/g).join(" ")).join(", ")`)
	}
	// Seven applied and one was referred. Two of the seven and the referral reached the interview. The copy took three days.
	equal(y.t, "target, applied, interviewed, offered, hired and days", rows("jobs"), "2 8 3 0 0 –, 1 1 0 1 1 3")
	equal(y.t, "wanted, linkedin and referral", rows("channels"), "4 1 0 0, 3 1 0 0, 2 1 1 1")
	equal(y.t, "the reasons", rows("reasons"), "1, 1")
	equal(y.t, "offers accepted and sent", y.eval(element("[data-accepted]")+`.textContent.match(/\d+/g).join()`), "1,1")
	y.picture("company", 1100, 1060)
}
