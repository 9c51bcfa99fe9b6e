package behaviour

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

var firstEmail = stacktest.Email(0)

func ownConversation(me stacktest.Self) (c applicants.OwnConversation) {
	me.T.Helper()
	me.Do(me.Route("GET")+"/conversation", nil, &c)
	return c
}

func textsOf(entries []api.Entry) []string {
	return api.Map(entries, func(e api.Entry) string { return string(e.Direction) + " " + strings.Split(e.Text, "\n")[0] })
}

func TestReplyIsFiledWaitsForAnAnswerAndTheAnswerThreads(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	mina, me := s.NewMember("Mina", access.Recruiter), s.ApplyAs(p, 0)
	rae, id := s.NewReviewers(p, "Rae")[0], me.ApplicantID
	s.Do("PATCH /v1/postings/"+p, J{"recruiters": stacktest.IDs(mina)}, nil)
	s.Reply(firstEmail, "Is there parking?")
	s.Deliver(stacktest.Mail(firstEmail, "And a bus?", "Message-ID: <bus@example.com>", "Subject: RE: Getting there"),
		s.LastMail(firstEmail).ReplyTo)
	entries := s.Conversation(id)
	equal(t, "the replies", textsOf(entries), []string{"in Is there parking?", "in And a bus?"})
	contains(t, entries[0].Quoted, "/application/"+id)
	for what, text := range map[string]string{"the entry": fmt.Sprint(entries), "the original": fetchFrom(s, entries[0].Original)} {
		equal(t, what+" holds their token", strings.Contains(strings.ReplaceAll(text, "=\r\n", ""), me.Client.Key), false)
	}
	equal(t, "unanswered, for a recruiter and a reviewer", []int{len(mina.Find("unanswered", "true")), len(rae.Find("unanswered", "true"))},
		[]int{1, 0})
	equal(t, "mails to the recruiter, and those with the text",
		[]int{len(mailsWith(s, mina.Email, "#conversation")), len(mailsWith(s, mina.Email, "parking"))}, []int{1, 0})
	rae.Refused(403, "GET /v1/applicants/"+id+"/conversation", nil)

	route := "POST /v1/applicants/" + id + "/conversation"
	equal(t, "from a stale page", mina.Refused(409, route, J{"body": "Yes", "seen": entries[0].ID}).Code, "stale")
	mina.Do(route, J{"body": "Both, {{name}}.", "attachments": []string{s.Upload(p, application.Attachment, "약도.txt", []byte("A map"))}}, nil)
	s.Pass(time.Minute)
	m := s.LastMail(firstEmail)
	equal(t, "the answer", []string{m.From, m.Subject, m.InReplyTo, m.Attachments[0].Filename, m.Attachments[0].Text},
		[]string{"Mina · 한빛소프트 <jiwon@example.com>", "Re: Getting there", "<bus@example.com>", "약도.txt", "A map"})
	equal(t, "its link", s.Linked(m.Body)[0].ApplicantID, id)
	equal(t, "unanswered afterwards", len(s.Find("unanswered", "true")), 0)
	own := ownConversation(me).Items
	equal(t, "their page", textsOf(own), []string{"in Is there parking?", "in And a bus?", "out Both, {{name}}."})
	equal(t, "its attachment", fetchFrom(s, own[2].Attachments[0].URL), "A map")
	s.AuditIsClean()
}

func TestOnlyMailToAnApplicantHasAReplyAddressAndItOpensNothing(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"team@example.com"}})
	s.Do("PATCH /v1/company", J{"reply_to": "hr@example.com"}, nil)
	me := s.ApplyAs(p, 0)
	address := s.LastMail(firstEmail).ReplyTo
	equal(t, "a follower's", s.LastMail("team@example.com").ReplyTo, "hr@example.com")
	me.Showing(strings.Split(address, "@")[0]).Refused(404, me.Route("GET"), nil)
	me.Correct(J{"email": "new@example.com"})
	equal(t, "the old address's", s.LastMail(firstEmail).ReplyTo, "hr@example.com")
	s.Deliver(stacktest.Mail(firstEmail, "Late"), address)
	equal(t, "filed and listed, by the old reply address", []int{len(s.Conversation(me.ApplicantID)), len(s.Unmatched())}, []int{0, 1})
	s.Deliver(stacktest.Mail("new@example.com", "Loud"), strings.ToUpper(s.LastMail("new@example.com").ReplyTo))
	equal(t, "by the new one, in capitals", textsOf(s.Conversation(me.ApplicantID)), []string{"in Loud"})
}

func TestAutomaticReplyWakesNobodyAndADoubtfulSenderIsMarked(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	to, sent := s.LastMail(firstEmail).ReplyTo, len(s.Sent("mail"))
	s.Deliver(stacktest.Mail(firstEmail, "Away", "Auto-Submitted: auto-replied"), to)
	equal(t, "unanswered, and new mails", []int{len(s.Find("unanswered", "true")), len(s.Sent("mail")) - sent}, []int{0, 0})
	s.Deliver(stacktest.Mail(`"`+firstEmail+`" <other@example.com>`, "Other"), to)
	s.Deliver(stacktest.Mail(firstEmail, "Forged", "Authentication-Results: amazonses.com; dmarc=fail"), to)
	equal(t, "the marks", api.Map(s.Conversation(me.ApplicantID), func(e api.Entry) string {
		return fmt.Sprint(e.From, " ", e.Automatic, e.Stranger, e.Unverified)
	}), []string{firstEmail + " true false false", "other@example.com false true false", firstEmail + " false false true"})
	equal(t, "on their own page", len(ownConversation(me).Items), 0)
}

func TestFlaggedMailIsNotFiledAndItsFilesAreNeverKept(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	for _, verdict := range []string{"X-SES-Spam-Verdict: FAIL", "X-SES-Virus-Verdict: FAIL"} {
		s.Deliver(stacktest.MailWithFile(firstEmail, "Open this", "a.txt", "zqxpayload", verdict), s.LastMail(firstEmail).ReplyTo)
	}
	listed := s.Unmatched()
	equal(t, "why", sorted(string(listed[0].Why), string(listed[1].Why)), []string{"spam", "virus"})
	equal(t, "filed", len(s.Conversation(id)), 0)
	s.Refused(404, "GET /v1/unmatched-mail/"+listed[0].ID+"/file", nil)
	s.Do("POST /v1/unmatched-mail/"+listed[0].ID+"/place", J{"applicant_id": id}, nil)
	placed := s.Conversation(id)[0]
	equal(t, "once it is placed", []any{placed.Text, len(placed.Attachments), placed.Original}, []any{"Open this", 0, ""})
	equal(t, "traces", s.Traces("zqxpayload"), nil)
	s.AuditIsClean()
}

func TestMailThatFitsNobodyIsPlacedDiscardedOrExpires(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	for _, word := range []string{"zqxexpired", "zqxdiscarded", "zqxplaced"} {
		s.Deliver(stacktest.MailWithFile(firstEmail, word, "a.txt", word+" file"), "jobs@replies.example.com")
		s.Advance(time.Second)
	}
	listed := s.Unmatched()
	var original staff.Download
	s.Do("GET /v1/unmatched-mail/"+listed[1].ID+"/file", nil, &original)
	contains(t, fetchFrom(s, original.URL), "zqxdiscarded file")
	s.Do("POST /v1/unmatched-mail/"+listed[0].ID+"/place", J{"applicant_id": id}, nil)
	s.Refused(404, "POST /v1/unmatched-mail/"+listed[0].ID+"/place", J{"applicant_id": id})
	s.Do("DELETE /v1/unmatched-mail/"+listed[1].ID, nil, nil)
	s.AuditIsClean()
	s.Pass(conversation.UnmatchedLife + time.Hour)
	equal(t, "the placed one's file", fetchFrom(s, s.Conversation(id)[0].Attachments[0].URL), "zqxplaced file")
	equal(t, "traces of the others", s.Traces("zqxexpired", "zqxdiscarded"), nil)
	s.AuditIsClean()
}

func TestUnmatchedMailIsShownOnlyToThoseWhomItMayConcern(t *testing.T) {
	s, p := setup(t, J{"restricted": true})
	out, id := s.NewMember("Out", access.Recruiter), s.Apply(p, 0)
	to := s.LastMail(firstEmail).ReplyTo
	s.Deliver(stacktest.Mail(firstEmail, "Spam?", "X-SES-Spam-Verdict: FAIL"), to)
	equal(t, "of a restricted posting", []int{len(s.Unmatched()), len(out.Unmatched())}, []int{1, 0})
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Deliver(stacktest.Mail(firstEmail, "Gone?"), to)
	equal(t, "of someone erased", []int{len(s.Unmatched()), len(out.Unmatched())}, []int{1, 0})
	other := s.NewCompany("Other")
	s.Deliver(stacktest.Mail(firstEmail, "Whose?"), "jobs@replies.example.com")
	equal(t, "of no company, among two", []int{len(s.Unmatched()), len(other.Unmatched())}, []int{1, 0})
	s.AuditIsClean()
}

func TestRepeatedMailIsFiledOnceAndSpendsNoLimit(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	if hour := s.Now().UTC().Hour(); hour == 23 { // the limit is of a day in UTC
		s.Advance(time.Hour)
	}
	to, repeated := s.LastMail(firstEmail).ReplyTo, stacktest.MailWithFile(firstEmail, "Once", "a.txt", "A")
	for n := range 20 {
		s.Must(s.Receive(t.Context(), repeated, to, to))
		s.Deliver(stacktest.Mail(firstEmail, fmt.Sprint(n)), to)
	}
	listed := s.Unmatched()
	equal(t, "filed, and set aside", []int{len(s.Conversation(me.ApplicantID)), len(listed)}, []int{20, 1})
	equal(t, "why", listed[0].Why, conversation.TooMany)
	equal(t, "on their page", me.Refused(409, me.Route("POST")+"/replies", J{"text": "A"}).Code, "too_many_replies")
	s.Pass(stacktest.Day)
	me.Do(me.Route("POST")+"/replies", J{"text": "A"}, nil)
	s.AuditIsClean()
}

// The raw mail can go first, if SES reports it again after its applicant's deletion, or someone has placed it with another.
func TestMailThatIsErasedBetweenTwoAttemptsLeavesNoCopy(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	to := s.LastMail(firstEmail).ReplyTo
	var failing atomic.Bool
	failing.Store(true)
	s.Fail(func(c *local.Call) bool {
		return failing.Load() && c.Function == "Image" && c.Operation == "TransactWriteItems"
	}, local.Unavailable)
	for _, address := range []string{to, "nobody@" + s.Parameters["ReplyDomain"]} {
		s.Deliver(stacktest.MailWithFile(firstEmail, "A secret", "a.txt", "A"), address)
	}
	equal(t, "the copies", len(s.Objects("files/")), 3)
	s.Must(s.Files.Empty(t.Context(), conversation.InboundFolder))
	failing.Store(false)
	s.Pass(time.Hour)
	equal(t, "left", len(s.Objects("files/")), 0)
	s.AuditIsClean()
}

func TestMailThatCannotBeReadIsKeptAndSaysSo(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Deliver([]byte("\x00\xff no header at all"), s.LastMail(firstEmail).ReplyTo)
	s.Deliver(stacktest.MailWithFile(firstEmail, "See", "run.exe", "MZ\x00\x01"), s.LastMail(firstEmail).ReplyTo)
	entries := s.Conversation(id)
	contains(t, entries[0].Problems[0], "could not be read")
	equal(t, "the original", fetchFrom(s, entries[0].Original), "\x00\xff no header at all")
	equal(t, "a program", []any{entries[1].Attachments[0].Status, entries[1].Attachments[0].URL}, []any{application.Rejected, ""})
	s.AuditIsClean()
}

func TestErasureTakesTheRawMailAndItsAttachments(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	to := s.LastMail(firstEmail).ReplyTo
	s.Deliver(stacktest.MailWithFile(firstEmail, "zqxtext", "zqxname.txt", "zqxfile", "X-Mailer: zqxraw"), to)
	s.Deliver(stacktest.Mail(firstEmail, "zqxspam", "X-SES-Spam-Verdict: FAIL"), to)
	s.Deliver(stacktest.Mail(firstEmail, "zqxaside"), strings.Replace(to, "@", "0@", 1))
	words := []string{"zqxaside", "zqxfile", "zqxname", "zqxraw", "zqxspam", "zqxtext"}
	equal(t, "what is stored", sorted(s.Traces(words...)...), words)
	arrived, release := s.Hold(by("Image", "GetObject"))
	s.Must(s.Receive(t.Context(), stacktest.Mail(firstEmail, "zqxlate"), to))
	arrived()
	me.Do(me.Route("DELETE"), nil, nil)
	release()
	s.Certified()
	equal(t, "traces", s.Traces(append(words, "zqxlate")...), nil)
	equal(t, "the list", len(s.Unmatched()), 0)
	s.AuditIsClean()
}

func TestMessageSendsATaskAndTheListShowsWhoOwesWhat(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	me, late := s.ApplyAs(p, 0), s.ApplyAs(p, 1)
	s.Settle()
	request := J{
		"posting_id": p, "filter": J{}, "subject": "A take-home", "body": "See the task.", "asks": []J{{"id": "work", "label": "Your solution"}},
		"attachments": []string{s.Upload(p, application.Attachment, "task.txt", []byte("zqxtask"))},
	}
	equal(t, "without a date", locations(s.Refused(422, messageList, request)), []string{"body.reply_by"})
	s.Message(s.Create(messageList, stacktest.With(request, J{"reply_by": s.Now().AddDate(0, 0, 2)})))
	s.Pass(time.Minute)
	m := s.LastMail(firstEmail)
	contains(t, m.Body, "- Your solution\n")
	equal(t, "the task", []string{m.Attachments[0].Text, fetchFrom(s, ownConversation(late).Items[0].Attachments[0].URL)}, []string{"zqxtask", "zqxtask"})
	equal(t, "who owes", len(s.Find("owing", "true")), 2)

	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	handIn := func(who stacktest.Self, name, content string) {
		who.Do(who.Route("POST")+"/replies", J{"files": J{"work": who.UploadForReply(name, []byte(content))}}, nil)
		s.Settle()
	}
	handIn(me, "solution.txt", "My solution")
	handIn(late, "solution.exe", "MZ\x00\x01")
	owing := s.Find("owing", "true")
	equal(t, "who owes what", []any{idsOf(owing), owing[0].Owes[0].Label}, []any{[]string{late.ApplicantID}, "Your solution"})
	equal(t, "the file", fetchFrom(s, s.Conversation(me.ApplicantID)[1].Attachments[0].URL), "My solution")
	s.Do("DELETE /v1/applicants/"+late.ApplicantID+"/asks/work", nil, nil)
	equal(t, "once it is dropped", len(s.Find("owing", "true")), 0)
	s.AuditIsClean()
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	s.Certified()
	equal(t, "traces", s.Traces("zqxtask", "My solution"), nil)
}

func TestAttachmentsThatCannotBeMailedAreRefusedAtOnce(t *testing.T) {
	s, p := setup(t)
	route := "POST /v1/applicants/" + s.Apply(p, 0) + "/conversation"
	for name, data := range map[string]string{"large.txt": strings.Repeat("a", 5<<20+1), "run.exe": "MZ\x00\x01"} {
		upload := s.Upload(p, application.Attachment, name, []byte(data))
		equal(t, name, locations(s.Refused(422, route, J{"body": "A", "attachments": []string{upload}})), []string{"body.attachments"})
	}
	oneMailEach(t, s.MailsTo(), 1)
}

func TestTalentPoolKeepsNoMailHoweverManyFilesCame(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t, J{"decision_retention_days": 8})
	inEnglish(s)
	me := s.ApplyAs(p, 0, J{"talent_pool": true})
	to := s.LastMail(firstEmail).ReplyTo
	body := "--b\r\n\r\nzqxtext\r\n" + strings.Repeat("--b\r\nContent-Disposition: attachment; filename=a.txt\r\n\r\nzqxfile\r\n", 20)
	for range 5 {
		s.Deliver(stacktest.Mail(firstEmail, body+"--b--\r\n", "Content-Type: multipart/mixed; boundary=b"), to)
	}
	s.Deliver(stacktest.Mail(firstEmail, "zqxaside"), strings.Replace(to, "@", "0@", 1))
	moveTo(s, "rejected", me.ApplicantID)
	s.PassDays(10)
	equal(t, "traces, and in the pool", []int{len(s.Traces("zqxtext", "zqxfile", "zqxaside")), len(s.Find("pool", "true"))}, []int{0, 1})
}

func TestHoldKeepsUnmatchedMailThatNamesTheApplicant(t *testing.T) {
	s, p := setup(t)
	held, other := s.Apply(p, 0), s.Apply(p, 1)
	s.Deliver(stacktest.Mail(firstEmail, "zqxheld"), strings.Replace(s.LastMail(firstEmail).ReplyTo, "@", "0@", 1))
	s.PlaceHold(held, 40)
	s.Refused(409, "POST /v1/unmatched-mail/"+s.Unmatched()[0].ID+"/place", J{"applicant_id": other})
	s.Pass(31 * stacktest.Day)
	equal(t, "during the hold", len(s.Unmatched()), 1)
	s.Pass(10 * stacktest.Day)
	equal(t, "after it", len(s.Traces("zqxheld")), 0)
}

func TestMessageAnswersOnlyWhatTheApplicantHadWrittenByThen(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	id := s.Apply(p, 0)
	s.Settle()
	s.Message(s.Create(messageList, J{"posting_id": p, "ids": []string{id}, "subject": "T", "body": "B",
		"send_at": s.Now().Add(5 * time.Hour)}))
	s.Pass(time.Hour)
	s.Reply(firstEmail, "A question")
	s.Pass(5 * time.Hour)
	last := s.LastMail(firstEmail)
	equal(t, "unanswered", []any{len(s.Find("unanswered", "true")), last.Subject, last.InReplyTo}, []any{1, "T", ""})

	s.Deliver(stacktest.Mail("referee@example.com", "No.", "Subject: Confidential"), last.ReplyTo)
	s.Do("POST /v1/applicants/"+id+"/conversation", J{"body": "Yes"}, nil)
	last = s.LastMail(firstEmail)
	equal(t, "after a stranger's mail", []any{strings.Contains(last.Subject, "Confidential"), last.InReplyTo}, []any{false, ""})
}

func TestNothingIsOwedOnceARejectionIsAnnounced(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	id := s.Apply(p, 0)
	s.Message(s.Create(messageList, J{
		"posting_id": p, "filter": J{}, "subject": "T", "body": "B", "asks": []J{{"label": "Work"}}, "reply_by": s.Now().AddDate(0, 0, 2),
	}))
	s.MoveQuietly(p, "rejected", id)
	equal(t, "asked before", len(s.Applicant(id).Asks), 1)
	s.Announce(p)
	s.Settle()
	equal(t, "asked, and owing", []int{len(s.Applicant(id).Asks), len(s.Find("owing", "true"))}, []int{0, 0})
}
