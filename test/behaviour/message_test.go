package behaviour

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/smithy-go"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

const messageList = "POST /v1/messages"

func untold(s *stacktest.Stack) []string { return sorted(idsOf(s.Find("told", "false"))...) }

func reasons(m staff.Message) map[string]string {
	why := map[string]string{}
	for _, r := range slices.Concat(m.Skipped, m.Unreachable) {
		why[r.ApplicantID] = r.Code
	}
	return why
}

func TestMessageGoesToThoseOfItsPreviewInItsWords(t *testing.T) {
	s, p := setup(t, J{"title": "Cook", "language": "en"})
	words := func(body string) J {
		return J{
			"name": "Result",
			"translations": J{
				"en": J{"subject": "{{posting}}", "body": body + " {{name}}: {{link}}"},
				"ko": J{"subject": "결과", "body": "안녕하세요 {{name}}"},
			},
		}
	}
	template := s.Create("POST /v1/templates", stacktest.With(words("Dear"), J{"posting_id": p}))
	en, ko, moved := s.ApplyAs(p, 0, J{"name": "Ada {{link}}"}), s.ApplyAs(p, 1, J{"language": "ko"}), s.Apply(p, 2)
	silent := s.Create("POST /v1/messages", J{"posting_id": p, "ids": []string{moved}, "subject": "x", "body": "x", "dry_run": true})
	var phoneOnly struct{ IDs []string }
	s.Do("POST /v1/registrations", J{"posting_id": p, "applicants": []J{{"name": "Bo", "phone": "010-0000-7777"}}}, &phoneOnly)
	preview := s.Message(s.Create(messageList, J{"posting_id": p, "filter": J{}, "template": template, "dry_run": true}))
	equal(
		t,
		"the preview",
		[]any{preview.Total, len(preview.Texts), preview.Texts[0].Count, reasons(preview)},
		[]any{4, 2, 2, map[string]string{phoneOnly.IDs[0]: "no_address"}},
	)
	equal(t, "its text", preview.Texts[0].Body, "Dear Ada {{link}}: [the link to the applicant's own page]")

	me := s.NewMember("Mina", "recruiter")
	me.Do("POST /v1/messages/"+preview.ID+"/test", nil, nil)
	s.Refused(http.StatusForbidden, "POST /v1/messages/"+silent+"/test", nil)
	copies := fmt.Sprint(s.MailsTo()[me.Email])
	contains(t, copies, preview.Texts[0].Body)
	contains(t, copies, preview.Texts[1].Body)

	s.Do("PUT /v1/templates/"+template, words("EDITED"), nil)
	s.Do("PATCH /v1/postings/"+p, J{"title": "EDITED"}, nil)
	late := s.Apply(p, 5)
	s.MoveQuietly(p, "interview", moved)
	s.Refused(http.StatusUnprocessableEntity, messageList, J{"preview": preview.ID, "subject": "Other", "body": "Other"})
	sent := s.Message(s.Create(messageList, J{"preview": preview.ID}))
	equal(t, "confirmed twice", s.Create(messageList, J{"preview": preview.ID}), sent.ID)
	equal(
		t,
		"the message",
		[]any{sent.State, sent.Sent, reasons(sent)},
		[]any{job.Done, 2, map[string]string{moved: "moved_meanwhile", phoneOnly.IDs[0]: "no_address"}},
	)
	mails := s.MailsTo()
	equal(
		t,
		"mails",
		[]int{len(mails[stacktest.Email(0)]), len(mails[stacktest.Email(1)]), len(mails[stacktest.Email(2)]), len(mails[stacktest.Email(5)])},
		[]int{2, 2, 1, 1},
	)
	equal(
		t,
		"the mail",
		mails[stacktest.Email(0)][1].Subject+"|"+mails[stacktest.Email(0)][1].Body,
		"Cook|Dear Ada {{link}}: "+s.URL+en.Page(),
	)
	equal(t, "the Korean one", mails[stacktest.Email(1)][1].Body, preview.Texts[1].Body)
	last := s.History(en.ApplicantID)[1]
	equal(
		t,
		"the history",
		[]any{string(last.Type), last.Body, last.By != "", len(s.History(late))},
		[]any{"message", preview.Texts[0].Body, true, 1},
	)
	equal(t, "traces of the links", s.Traces(en.Client.Key, ko.Client.Key), nil)
	equal(t, "a link in a test copy or a log", strings.Contains(copies+s.Logs(), "jwa_"), false)
	equal(t, "lines that a reviewer sees", len(s.NewReviewers(p, "Rae")[0].History(en.ApplicantID)), 1)
	s.AuditIsClean()
}

func TestMessageThatCannotWorkIsRefused(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 2)
	s.MoveQuietly(p, "offer", ids[0])
	s.MoveQuietly(p, "rejected", ids[1])
	other := s.Create(
		"POST /v1/templates",
		J{"posting_id": s.NewPosting(), "name": "A", "translations": J{"ko": J{"subject": "A", "body": "A"}}},
	)
	for want, fields := range map[string]J{
		"body.body": {"subject": "A", "body": "{{salary}}"}, "body.subject": {"subject": "{{link}}", "body": "A"}, "body.body body.subject": {},
		"body.send_at": {"notice": true, "send_at": s.Now().Add(-time.Hour)}, "body.template": {"template": other},
		"body.tells": {"subject": "A", "body": "A", "tells": true},
	} {
		equal(
			t,
			"refused",
			strings.Join(
				locations(s.Refused(http.StatusUnprocessableEntity, messageList, stacktest.With(J{"posting_id": p, "filter": J{}}, fields))),
				" ",
			),
			want,
		)
	}
	s.Refused(http.StatusUnprocessableEntity, messageList, J{"posting_id": p, "filter": J{}, "notice": true, "subject": "A", "body": "A"})
	s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/templates",
		J{"name": "A", "translations": J{"en": J{"subject": "A", "body": "{{nickname}}"}}},
	)
	s.Refused(http.StatusConflict, "PUT /v1/templates/"+other, J{"name": "B", "version": 7})
	m := s.Message(s.Create(messageList, J{"posting_id": p, "ids": ids[:1], "subject": "A", "body": "At {{interview_time}}"}))
	equal(t, "one without an interview", reasons(m), map[string]string{ids[0]: "no_interview"})
	equal(t, "mails", len(s.Sent("mail")), 0)
}

func TestToldFollowsWhatHasReallyGoneOut(t *testing.T) {
	s, p := setup(t)
	first, noticed, quiet, failed := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.ApplyAs(p, 2), s.ApplyAs(p, 3)
	bounced := s.ApplyAs(p, 4, J{"email": "bounce@simulator.amazonses.com"})
	s.Do("PATCH /v1/applicants/"+noticed.ApplicantID, J{"stage": "interview", "notify": true}, nil)
	s.MoveQuietly(p, "rejected", quiet.ApplicantID, failed.ApplicantID, bounced.ApplicantID)
	equal(t, "after the moves", untold(s), sorted(quiet.ApplicantID, failed.ApplicantID, bounced.ApplicantID))
	equal(
		t,
		"the posting's count, and the pages",
		[]any{*s.Posting(p).Untold, first.Get().Stage, noticed.Get().Stage, quiet.Get().Stage},
		[]any{3, "", "interview", ""},
	)

	s.Fail(mailTo(stacktest.Email(3)), &smithy.GenericAPIError{Code: "MessageRejected"})
	m := s.Announce(p)
	equal(
		t,
		"the announcement",
		[]any{m.Sent, reasons(m)},
		[]any{1, map[string]string{failed.ApplicantID: "provider_refused", bounced.ApplicantID: "bounced"}},
	)
	equal(t, "after it", untold(s), sorted(failed.ApplicantID, bounced.ApplicantID))
	equal(t, "the pages", []string{quiet.Get().Stage, failed.Get().Stage, bounced.Get().Stage}, []string{"rejected", "", ""})

	s.Mend()
	s.Do("PATCH /v1/applicants/"+bounced.ApplicantID, J{"email": "mended@example.com"}, nil)
	s.Announce(p)
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	equal(t, "notices to one whose dead letter was overtaken", len(s.MailsTo()[stacktest.Email(3)]), 1+1)
	s.MoveQuietly(p, "rejected", noticed.ApplicantID)
	equal(t, "after a quiet move", []any{untold(s), noticed.Get().Stage}, []any{[]string{noticed.ApplicantID}, "interview"})

	m = s.Announce(p, J{"filter": J{"q": stacktest.Email(2)}})
	equal(t, "one who was told", reasons(m), map[string]string{quiet.ApplicantID: "already_told"})
	equal(t, "unless it is meant", s.Announce(p, J{"filter": J{"q": stacktest.Email(2)}, "again": true}).Sent, 1)
	equal(
		t,
		"one who has not moved",
		reasons(s.Announce(p, J{"filter": J{"stage": "applied"}})),
		map[string]string{first.ApplicantID: "nothing_to_tell"},
	)
	s.AuditIsClean()
}

func TestTwoWhoAnnounceAtOnceSendEachPersonOneNotice(t *testing.T) {
	s, p := setup(t)
	s.MoveQuietly(p, "rejected", s.Register(p, 0, 40)...)
	var previews []string
	for range 3 {
		previews = append(previews, s.Create(messageList, J{"posting_id": p, "filter": J{"told": false}, "notice": true, "dry_run": true}))
	}
	s.Intercept(sendEmail, func(_ context.Context, _ *local.Call, do func() error) error {
		time.Sleep(5 * time.Millisecond)
		return do()
	})
	var group sync.WaitGroup
	for _, preview := range previews {
		group.Go(func() { s.Do(messageList, J{"preview": preview}, nil) })
	}
	group.Wait()
	oneMailEach(t, s.MailsTo(), 40)
	equal(t, "untold", untold(s), nil)
}

func TestScheduledMessageWaitsAndCanBeCancelled(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.MoveQuietly(p, "rejected", ids...)
	five := s.Now().In(time.FixedZone("", 9*3600)).AddDate(0, 0, 2).Format("2006-01-02") + "T17:00"
	first := s.Announce(p, J{"send_at": five})
	equal(t, "in the company's zone", []any{first.State, first.SendAt.Hour()}, []any{job.Scheduled, 8})
	s.Pass(time.Hour)
	s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p, nil)
	for range 2 {
		s.Do("POST /v1/messages/"+first.ID+"/cancel", nil, &first)
		equal(t, "cancelled", []any{first.State, first.Sent}, []any{job.Cancelled, 0})
	}
	second := s.Announce(p, J{"send_at": five})
	s.MoveQuietly(p, "interview", ids[2])
	equal(t, "mails before the time", len(s.Sent("mail")), 0)
	s.Must(s.Sweep(t.Context(), outbox.Hurry))
	second = s.Message(second.ID)
	equal(t, "after it", []any{second.State, reasons(second)}, []any{job.Done, map[string]string{ids[2]: "moved_meanwhile"}})
	oneMailEach(t, s.MailsTo(), 2)
	s.Refused(http.StatusConflict, "POST /v1/messages/"+second.ID+"/cancel", nil)
}

func TestNothingLeavesAfterACancellationButWhatWasBeingSent(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 80)
	s.MoveQuietly(p, "rejected", ids...)
	var sends atomic.Int64
	gate := make(chan struct{})
	s.Intercept(sendEmail, func(_ context.Context, _ *local.Call, do func() error) error {
		if sends.Add(1) > 15 {
			<-gate
		}
		return do()
	})
	id := s.Create(messageList, J{"posting_id": p, "filter": J{}, "notice": true})
	s.Eventually("a mail to hang", func() bool { return sends.Load() > 15 })
	var answer staff.Message
	s.Do("POST /v1/messages/"+id+"/cancel", nil, &answer)
	close(gate)
	s.Pass(time.Hour)
	mailed, m := len(s.Sent("mail")), s.Message(id)
	if mailed > answer.Sent+answer.Waiting || mailed >= 60 || answer.Sent > 15 {
		t.Errorf("%d left, after an answer of %d sent and %d being sent", mailed, answer.Sent, answer.Waiting)
	}
	equal(t, "the report and the list", []any{m.State, m.Sent, m.Waiting, len(untold(s))}, []any{job.Cancelled, mailed, 0, 80 - mailed})
}

func TestDeadLetterIsCheckedAgainWhenItIsReplayed(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.MoveQuietly(p, "rejected", ids...)
	s.Break(local.MailFault)
	kept, cancelled := s.Message(
		s.Create(messageList, J{"posting_id": p, "ids": ids[:2], "notice": true}),
	), s.Message(
		s.Create(messageList, J{"posting_id": p, "ids": ids[2:], "notice": true}),
	)
	var outage failures.Outage
	s.Do("GET /v1/outage", nil, &outage)
	equal(t, "the outage", []any{outage.Waiting, outage.NextTry.Sub(s.Now()).Round(time.Minute)}, []any{3, time.Minute})
	s.Do("POST /v1/messages/"+cancelled.ID+"/cancel", nil, nil)
	s.MoveQuietly(p, "interview", ids[1])
	s.Mend()
	s.Pass(time.Minute)
	oneMailEach(t, s.MailsTo(), 1)
	equal(t, "skipped", reasons(s.Message(kept.ID)), map[string]string{ids[1]: "moved_meanwhile"})
	s.Do("GET /v1/outage", nil, &outage)
	equal(t, "waiting afterwards", outage.Waiting, 0)

	s.Fail(sendEmail, &smithy.GenericAPIError{Code: "TooManyRequestsException"})
	s.Announce(p)
	s.Do("GET /v1/outage", nil, &outage)
	equal(t, "throttled, and dead letters", []int{outage.Waiting, len(s.DeadLetters())}, []int{2, 0})
}

func TestMessagesAndSlotsAreErasedWithTheirApplicantAndPosting(t *testing.T) {
	s, p := setup(t)
	me, other := s.ApplyAs(p, 0), s.Apply(p, 1)
	slots := s.LaySlots(p, 1, J{"location": "ROOMWORD"})
	s.Invite(p, me.ApplicantID, other)
	me.Book(slots[0])
	for _, dry := range []bool{true, false} {
		s.Do(messageList, J{"posting_id": p, "ids": []string{me.ApplicantID}, "subject": "ALONEWORD", "body": "ALONEWORD", "dry_run": dry}, nil)
	}
	s.Do(messageList, J{"posting_id": p, "filter": J{}, "subject": "To all", "body": "ALLWORD {{name}}"}, nil)
	s.Do("POST /v1/templates", J{"posting_id": p, "name": "SAVEDWORD", "translations": J{"ko": J{"subject": "A", "body": "A"}}}, nil)
	s.Do("PUT /v1/postings/"+p+"/slack", J{"url": s.URL + "/HOOKWORD"}, nil)
	equal(t, "traces before", len(s.Traces("ALONEWORD")) > 0, true)
	me.Do(me.Route("DELETE"), nil, nil)
	equal(t, "seats taken at once", s.Slots(p)[0].Booked, 0)
	s.Pass(10 * time.Minute)
	equal(t, "traces of one", s.Traces("ALONEWORD", stacktest.Email(0), stacktest.Person(0)["name"].(string)), nil)
	s.AuditIsClean()

	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p+"?force=true", nil, nil)
	s.Pass(10 * time.Minute)
	equal(t, "traces of the posting", s.Traces("ALLWORD", "ROOMWORD", "SAVEDWORD", "HOOKWORD"), nil)
	equal(t, "entries", len(stacktest.Values[json.RawMessage](s, s.Items(), announce.EntryType.Name)), 0)
	s.AuditIsClean()
}
