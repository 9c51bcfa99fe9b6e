package web_test

import (
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// talk is what an invented applicant and their recruiter write.
type talk struct{ asked, answered, task, solution, thanks string }

var talks = map[string]talk{
	"en": {"Is there parking at the office?", "Yes, in the basement. Here is a map.", "A short exercise", "Your solution", "Here it is."},
	"ko": {"사무실에 주차할 수 있을까요?", "네, 지하에 주차하시면 됩니다. 약도를 첨부합니다.", "간단한 과제", "과제 풀이", "풀이를 보냅니다."},
}

type talkTour struct {
	*tour
	story
	talk
	me            stacktest.Self
	first, second stacktest.Member
}

func TestTwoSessionsAreScheduledAroundACalendarAndAQuestionIsAnswered(t *testing.T) {
	t.Parallel()
	checkGuide(t, "talking", func(g *tour) {
		c := &talkTour{tour: g, story: stories[g.language], talk: talks[g.language]}
		c.connect()
		c.propose()
		c.pick()
		c.reply()
		c.askForAFile()
		c.place()
	}, "422")
}

func (c *talkTour) connect() {
	s := c.stack
	s.Do("PATCH /v1/company", J{"name": c.company, "language": c.language}, nil)
	c.first, c.second = s.NewMember("first", access.Reviewer), s.NewMember("second", access.Reviewer)
	for i, m := range []stacktest.Member{c.first, c.second} {
		s.Do("PATCH /v1/members/"+m.MemberID, J{"name": c.reviewers[i]}, nil)
	}
	name, _, _ := strings.Cut(c.people[0], "/")
	c.me = s.ApplyAs(s.NewPosting(J{"title": c.title, "language": c.language}), 0, J{"name": name})
	calendar := s.NewCalendar(c.second.MemberID)
	calendar.BusyAt(s.NextMonday(11), s.NextMonday(24+14), s.NextMonday(48+9), s.NextMonday(48+10))
	s.Do("DELETE /v1/members/"+c.second.MemberID+"/calendar", nil, nil)
	s.NewCalendar(c.first.MemberID).BusyAt(s.NextMonday(14), s.NextMonday(72+10))
	c.inZone("Asia/Seoul")
	c.open("/console/sign-in?lang=" + c.language)
	c.signInAs(c.second.Email)
	c.visit("/console/calendar")
	c.fill("url", calendar.URL)
	c.send("main .primary")
	c.until(element("[data-known]"))
}

func (c *talkTour) propose() {
	s := c.stack
	at := func(hour int, later time.Duration) string { return s.NextMonday(hour).Add(later).Format(time.RFC3339) }
	c.signInAs(stacktest.Admin)
	c.visit("/console/settings")
	c.visit("/console/applicants/" + c.me.ApplicantID)
	c.send("[data-schedule]")
	c.tick("sessions[0].interviewers", c.first.MemberID)
	c.fill("sessions[0].location", c.room, "from", s.NextMonday(10).Format(time.DateOnly))
	c.send("[value=add]")
	c.tick("sessions[1].interviewers", c.second.MemberID)
	c.fill("sessions[1].location", "https://example.com/meet")
	c.send("[data-look]")
	// The second interviewer is busy from 11:00 to 12:00, and is needed only an hour after the start.
	equal(c.t, "the starts that are taken on Monday morning",
		c.eval(`[...document.querySelectorAll("[data-taken]")].map((c) => c.dataset.taken)`+
			`.filter((at) => at < "`+at(13, 0)+`").join()`), at(10, 0)+","+at(10, 30*time.Minute))
	c.fill("other", s.NextMonday(10).Format(time.DateOnly)+"T10:00")
	c.send("[value=book]")
	c.sees("[data-busy]", c.reviewers[1])
	c.fill("other", "")
	c.tick("times", at(11, 0), at(24+10, 0))
	c.eval("scrollTo(0, 0)")
	c.send("[data-look]")
	c.picture("schedule", 1100, 1000)
	c.send("[value=propose]")
	c.until(element("[data-proposals]"))
}

func (c *talkTour) pick() {
	s := c.stack
	c.visit(s.Linked(s.LastMail(stacktest.Email(0)).Body)[0].Page() + "/interview")
	c.click("[name=slot_id]")
	c.send("main .primary")
	c.sees("[data-sessions]", "12:00–12:30")
	equal(c.t, "the second interviewer's entry begins with their session",
		strings.Contains(s.LastMail(c.second.Email).Attachments[0].Text, "DTSTART:"+s.NextMonday(12).Format("20060102T150405Z")), true)
}

func (c *talkTour) reply() {
	s := c.stack
	c.open("/_dev/inbox")
	c.click("article summary")
	c.write("article textarea", c.asked)
	c.follow("article button")
	s.Settle()
	c.visit("/console")
	c.send("[data-chore=unanswered] a")
	c.send(".people .who a")
	c.sees("[data-waiting]", c.asked)
	c.fill("body", c.answered)
	c.click("[data-attach] summary")
	c.attach("#upload1", "map.pdf", sample.PDF("A map"))
	c.uploaded("upload1")
	c.eval("scrollTo(0, 0)")
	c.picture("answer", 1100, 1000)
	c.send("[data-send]")
	s.Pass(time.Minute)
	m := s.LastMail(stacktest.Email(0))
	equal(c.t, "the answer threads, with its file", m.InReplyTo != "" && strings.HasPrefix(m.Body, c.answered) &&
		len(m.Attachments) == 1, true)
	equal(c.t, "unanswered", len(s.Find("unanswered", "true")), 0)
}

func (c *talkTour) askForAFile() {
	s := c.stack
	c.send("[data-write]")
	c.click("[data-ask] summary")
	c.fill("subject", c.task, "body", c.task, "asks", c.solution, "reply_by", s.Now().AddDate(0, 0, 2).Format(time.DateOnly))
	c.send("main .primary")
	c.confirm("[name=when][value=now]")
	c.visit("/console/applicants?owing=true&posting_id=" + s.Applicant(c.me.ApplicantID).PostingID)
	c.sees("[data-owes]", c.solution)
	c.visit(c.me.Page())
	c.sees("#messages", c.answered)
	c.attach("[data-ask] [type=file]", "solution.pdf", sample.PDF("A solution"))
	c.until(element("[data-ask] [type=hidden]") + ".value")
	c.fill("text", c.thanks)
	c.eval(element("#messages") + ".scrollIntoView()")
	c.picture("messages", 375, 1000)
	c.send("[data-reply] .primary")
	s.Settle()
	equal(c.t, "who owes", len(s.Find("owing", "true")), 0)
}

func (c *talkTour) place() {
	s := c.stack
	s.Deliver(stacktest.Mail(stacktest.Email(0), c.asked, "Subject: "+c.title), "jobs@replies.example.com")
	c.visit("/console")
	c.send("[data-chore=unmatched_mail] a")
	c.tick("applicant_id", c.me.ApplicantID)
	c.picture("unmatched", 1100, 560)
	c.send("[data-mail] .primary")
	s.Settle()
	equal(c.t, "letters and replies", len(s.Conversation(c.me.ApplicantID)), 5)
}
