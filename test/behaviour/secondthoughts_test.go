package behaviour

import (
	"net/http"
	"testing"
	"time"

	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestInvitationThatNeverArrivedInvitesNobody(t *testing.T) {
	s, p := setup(t)
	me, bouncing := s.ApplyAs(p, 0), s.Apply(p, 1, J{"email": "bounce@simulator.amazonses.com"})
	s.LaySlots(p, 1)
	s.Invite(p, bouncing)
	s.Break(local.MailFault)
	s.Do("POST /v1/messages/"+s.Invite(p, me.ApplicantID).ID+"/cancel", nil, nil)
	var outage failures.Outage
	s.Do("GET /v1/outage", nil, &outage)
	s.Mend()
	s.Pass(25 * time.Hour)
	equal(
		t,
		"waiting, invited, offers, mails",
		[]int{outage.Waiting, len(s.Find("interview", "invited")), len(offers(me)), len(s.MailsTo()[stacktest.Email(0)])},
		[]int{0, 0, 0, 1},
	)
}

func TestPreviewIsNotConfirmedForASecondTimeOrTemplate(t *testing.T) {
	s, p := setup(t)
	s.MoveQuietly(p, "rejected", s.Apply(p, 0))
	preview, at := s.Announce(p, J{"dry_run": true}).ID, s.Now().Add(time.Hour)
	s.Refused(http.StatusUnprocessableEntity, messageList, J{"preview": preview, "template": "another"})
	equal(
		t,
		"a repeat",
		s.Create(messageList, J{"preview": preview, "send_at": at}),
		s.Create(messageList, J{"preview": preview, "send_at": at}),
	)
	equal(
		t,
		"another time",
		s.Refused(http.StatusConflict, messageList, J{"preview": preview, "send_at": at.Add(time.Hour)}).Code,
		"confirmed_before",
	)
	s.Do(messageList+"/"+s.Create(messageList, J{"preview": preview, "send_at": at})+"/cancel", nil, nil)
	equal(t, "once cancelled", s.Refused(http.StatusConflict, messageList, J{"preview": preview, "send_at": at}).Code, "cancelled")
}

func TestWhoIsMovedBackAfterAnInvitationMustBeToldAgain(t *testing.T) {
	s, p := setup(t)
	rejected, first, slots := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.LaySlots(p, 2)
	s.MoveQuietly(p, "rejected", rejected.ApplicantID)
	s.Announce(p)
	s.Invite(p, rejected.ApplicantID, first.ApplicantID)
	rejected.Book(slots[0])
	first.Book(slots[1])
	s.MoveQuietly(p, "rejected", rejected.ApplicantID)
	s.MoveQuietly(p, "applied", first.ApplicantID)
	equal(t, "the page, and the untold", []any{rejected.Get().Stage, len(untold(s))}, []any{"", 2})
	equal(t, "sent, seats, untold", []any{s.Announce(p).Sent, booked(s, p), len(untold(s))}, []any{2, []int{0, 0}, 0})
}

func TestAlimTalkCountsInACancellationAndItsLateResultUndoesNothing(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, stacktest.WithAlimTalk)
	p := s.NewPosting()
	ids, me := s.Register(p, 0, 2), s.ApplyAs(p, 2)
	s.MoveQuietly(p, "rejected", ids...)
	for i, fault := range []local.Fault{local.AlimTalkFault, local.MailFault} {
		s.Break(fault)
		m := s.Message(s.Create(messageList, J{"posting_id": p, "ids": ids[i : i+1], "notice": true}))
		s.Do("POST /v1/messages/"+m.ID+"/cancel", nil, &m)
		equal(t, "sent, and by AlimTalk", []int{m.Sent, m.ByAlimTalk}, []int{1, i})
	}
	s.Mend()
	s.Pass(10 * time.Minute)
	equal(t, "AlimTalk: a receipt and one notice", len(s.Sent("alimtalk")), 2)

	s.Fail(stacktest.Op("GetAlimTalk"), local.Unavailable)
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"stage": "interview", "notify": true}, nil)
	s.Pass(time.Hour)
	s.Mend()
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"stage": "rejected", "notify": true}, nil)
	s.Pass(6 * time.Hour)
	equal(t, "the page", me.Get().Stage, "rejected")
}

func TestBookingOutlivesNothingUnsaid(t *testing.T) {
	s, p := setup(t)
	rae, me := s.NewReviewers(p, "Rae")[0], s.ApplyAs(p, 0)
	slots := s.LaySlots(p, 1, J{"interviewers": []string{rae.MemberID}})
	s.Invite(p, me.ApplicantID)
	me.Book(slots[0])
	s.MoveQuietly(p, "offer", me.ApplicantID)
	s.Message(s.Create("POST /v1/invitations", J{"posting_id": p, "filter": J{}, "stage": "offer", "reply_by": s.Now().Add(time.Hour)}))
	equal(t, "the earlier booking, on the page", me.Get().Interview.Others[0].SlotID, slots[0])
	equal(t, "removing its stage", s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p+"/stages/interview", nil).Code, "stage_has_slots")
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed", "reviewers": []string{}}, nil)
	equal(t, "erasing its posting", s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p, nil).Code, "interviews_booked")
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"email": "new@example.com"}, nil)
	s.Settle()
	s.Do("PATCH /v1/postings/"+p+"/slots/"+slots[0], J{"minutes": 45}, nil)
	equal(
		t,
		"the new address's calendar, and that of who has left",
		[]int{len(events(s, "new@example.com")), len(events(s, rae.Email))},
		[]int{2, 2},
	)
	contains(t, methods(events(s, rae.Email)), "CANCEL")
}

func TestNoShowIsInvitedAgainAndThePastSlotMailsNobody(t *testing.T) {
	s, p := setup(t)
	rae, me := s.NewReviewers(p, "Rae")[0], s.ApplyAs(p, 0)
	s.Invite(p, me.ApplicantID)
	me.Book(s.LaySlots(p, 1, J{"interviewers": []string{rae.MemberID}})[0])
	s.Pass(100 * time.Hour)
	s.Do("PUT /v1/applicants/"+me.ApplicantID+"/no-show/interview", nil, nil)
	s.Invite(p, me.ApplicantID)
	me.Book(s.LaySlots(p, 1)[0])
	equal(t, "seats, and the interviewer's mails", []any{booked(s, p), len(events(s, rae.Email))}, []any{[]int{0, 1}, 1})
	s.AuditIsClean()
}
