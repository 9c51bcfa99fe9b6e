package behaviour

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/local/stacktest"
)

// field returns one field of what a route answers.
func field(c stacktest.Company, route, name string) any {
	c.T.Helper()
	var answer J
	c.Do(route, nil, &answer)
	return answer[name]
}

func TestPreviewIsRefusedOnceItsPeopleAreScheduledElsewhere(t *testing.T) {
	s, p := setup(t)
	id := s.Register(p, 0, 1)[0]
	s.MoveQuietly(p, "rejected", id)
	preview := s.Announce(p, J{"dry_run": true})
	later := s.Announce(p, J{"send_at": s.Now().AddDate(0, 0, 7)})

	equal(t, "the error", s.Refused(http.StatusConflict, "POST /v1/messages", J{"preview": preview.ID}).Code, "scheduled_meanwhile")
	equal(t, "why a new one leaves them out", s.Announce(p).Skipped[0].Code, "scheduled")
	equal(t, "their record", field(s.Company, "GET /v1/applicants/"+id, "scheduled_notice").(J)["message_id"], any(later.ID))
	equal(t, "mails", len(s.Sent("mail")), 0)
}

func TestTwoInvitationsThatWaitOutAnOutageReachEachPersonOnce(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 6)
	s.LaySlots(p, 6)
	s.MoveQuietly(p, "interview", ids...)
	s.Break("mail")
	for range 2 {
		s.Create(
			"POST /v1/invitations",
			J{"posting_id": p, "filter": J{"interview": "none"}, "stage": "interview", "reply_by": s.Now().AddDate(0, 0, 2)},
		)
		s.Settle()
	}
	s.Mend()
	s.Pass(2 * time.Minute)
	oneMailEach(t, s.MailsTo(), 6)
}

func TestMovingBackToWhatTheyWereToldMailsNoSecondNotice(t *testing.T) {
	s, p := setup(t)
	id := s.Register(p, 0, 1)[0]
	reject := J{"posting_id": p, "ids": []string{id}, "to_stage": "rejected", "notify": true}
	s.Create("POST /v1/moves", reject)
	s.Settle()
	s.MoveQuietly(p, "screening", id)
	again := s.Create("POST /v1/moves", reject)

	oneMailEach(t, s.MailsTo(), 1)
	equal(t, "told before", field(s.Company, "GET /v1/moves/"+again, "told_before"), any(1.0))
}

func TestTellingByPhoneCountsAsANoticeAndCanBeTakenBack(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	route := "/v1/applicants/" + me.ApplicantID + "/told/"
	s.MoveQuietly(p, "hired", me.ApplicantID)
	s.Announce(p, J{"send_at": s.Now().Add(time.Hour)})
	s.Refused(http.StatusConflict, "PUT "+route+"rejected", nil)

	s.Do("PUT "+route+"hired", nil, nil)
	s.Pass(2 * time.Hour)
	equal(t, "their page", me.Get().Stage, "hired")
	equal(t, "mails, with the receipt", len(s.Sent("mail")), 1)
	history := s.History(me.ApplicantID)
	equal(t, "the last of their history", string(history[len(history)-1].Type), "told")

	s.Do("DELETE "+route+"hired", nil, nil)
	equal(t, "their page, once it is taken back", me.Get().Stage, "")
	equal(t, "those not told", idsOf(s.Find("told", "false")), []string{me.ApplicantID})
	s.AuditIsClean()
}

func TestBookingThatNoMailReachesIsFlaggedUntilSomethingDoes(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, stacktest.WithAlimTalk)
	p := s.NewPosting()
	ids := s.Register(p, 0, 1, J{"applicants": []J{
		{"name": "Talks", "phone": "010-1234-5678"},
		{"name": "Landline", "phone": "02-312-3456"},
		{"name": "Bounces", "email": "bounce@simulator.amazonses.com"},
	}})
	s.MoveQuietly(p, "interview", ids...)
	slot := s.LaySlots(p, 1, J{"capacity": 3})[0]
	for _, id := range ids {
		s.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": slot}, nil)
	}
	unreachable := func() []string {
		s.Settle()
		return sorted(idsOf(s.Find("unreachable", "true"))...)
	}
	equal(t, "after the bookings", unreachable(), sorted(ids[1], ids[2]))

	s.Do("PUT /v1/applicants/"+ids[1]+"/booking/interview/told", nil, nil)
	s.Do("PATCH /v1/applicants/"+ids[2], J{"email": "right@example.com"}, nil)
	equal(t, "after a call and a new address", len(unreachable()), 0)

	s.Do("PATCH /v1/postings/"+p+"/slots/"+slot, J{"location": "Room 4"}, nil)
	equal(t, "after the slot has changed", unreachable(), []string{ids[1]})
	s.AuditIsClean()
}

func TestCancelledInterviewCanBePickedAgainAndOneThatIsOverStays(t *testing.T) {
	s, p := setup(t)
	slots, me := s.LaySlots(p, 3), s.ApplyAs(p, 0)
	s.Invite(p, me.ApplicantID)
	me.Book(slots[0])
	s.Pass(50 * time.Hour) // past the reply date
	s.Do("DELETE /v1/postings/"+p+"/slots/"+slots[0], nil, nil)
	s.Settle()
	me.Book(slots[1])

	s.Pass(2 * stacktest.Day)
	mails := len(s.Sent("mail"))
	for _, route := range []string{"/v1/postings/" + p + "/slots/" + slots[1], "/v1/applicants/" + me.ApplicantID + "/booking/interview"} {
		equal(t, route, s.Refused(http.StatusConflict, "DELETE "+route, nil).Code, "interview_over")
	}
	equal(t, "mails", len(s.Sent("mail")), mails)
}

func TestTwoInterviewsInOneRoomDrawAWarning(t *testing.T) {
	s, p := setup(t)
	lay := func(postingID, room string) (codes []string) {
		var laid staff.Slots
		day := J{"date": "2199-03-05", "from": "10:00", "to": "11:00", "minutes": 30, "location": room}
		s.Do("POST /v1/postings/"+postingID+"/slots", J{"stage": "interview", "day": day}, &laid)
		for _, w := range laid.Warnings {
			codes = append(codes, w.Code)
		}
		return codes
	}
	equal(t, "the first time", lay(p, "Room 3"), nil)
	equal(t, "another room", lay(p, "Room 4"), nil)
	equal(t, "that room in another posting", lay(s.NewPosting(), "room3"), []string{"place_clash"})
	lay(p, "")
	equal(t, "the same day twice, without a room", lay(p, ""), []string{"slot_repeated"})
}

func TestInvitationToAStageWithoutInterviewsSaysToMoveThemFirst(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 2)
	s.LaySlots(p, 1)
	s.MoveQuietly(p, "rejected", ids[1])
	invite := J{"posting_id": p, "ids": ids, "reply_by": s.Now().AddDate(0, 0, 2), "dry_run": true}
	to := func(stage string) staff.Message {
		return s.Message(s.Create("POST /v1/invitations", stacktest.With(invite, J{"stage": stage})))
	}
	contains(t, to("interview").Skipped[0].Reason, "Move them there first")
	contains(t, to("applied").Warnings[0].Message, "Move them to 면접 first")
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/invitations", stacktest.With(invite, J{"stage": "rejected"}))
}

func TestStageIsNamedInTheApplicantsLanguage(t *testing.T) {
	s, p := setup(t, J{"stages": []J{
		{"id": "applied", "name": "접수"}, {"id": "screening", "name": "과제 전형", "names": J{"en": "Take-home task"}},
		{"id": "interview", "name": "면접"}, {"id": "offer", "name": "처우 협의"}, {"id": "hired", "name": "최종 합격"}, {"id": "rejected", "name": "불합격"},
	}})
	me := s.ApplyAs(p, 0)
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"language": "en"}, nil)
	told := func(stage string) string {
		s.MoveQuietly(p, stage, me.ApplicantID)
		s.Announce(p)
		mails := s.Sent("mail")
		contains(
			t,
			mails[len(mails)-1].Body,
			map[bool]string{false: "this stage: " + me.Get().StageName, true: "Congratulations"}[stage == "hired"],
		)
		return me.Get().StageName
	}
	equal(t, "a stage with names of its own", told("screening"), "Take-home task")
	equal(t, "a standard one", told("hired"), "Hired")

	var stages []J
	for _, stage := range s.Posting(p).Stages {
		stages = append(stages, J{"id": stage.ID, "name": strings.Replace(stage.Name, "과제 전형", "예비 합격", 1)})
	}
	s.Do("PATCH /v1/postings/"+p, J{"stages": stages}, nil)
	equal(t, "one that has been renamed", told("screening"), "예비 합격")
}

func TestBookingsOfOneSlotReachItsInterviewersTogether(t *testing.T) {
	s, p := setup(t)
	ids, team := s.Register(p, 0, 20), s.NewReviewers(p, "A", "B", "C")
	slot := s.LaySlots(p, 1, J{"capacity": 20, "interviewers": stacktest.IDs(team...)})[0]
	s.MoveQuietly(p, "interview", ids...)
	s.Pass(s.Now().Truncate(time.Hour).Add(time.Hour).Sub(s.Now())) // so that the bookings fall in one hour
	for _, id := range ids {
		s.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": slot}, nil)
		s.Settle()
	}
	updates := func() int { return len(s.MailsTo()[team[0].Email]) - 1 } // one mail has made them a member
	equal(t, "at once, for the first booking", updates(), 1)

	s.Pass(time.Hour + time.Minute)
	equal(t, "within the hour", updates(), 2)
	last := s.MailsTo()[team[0].Email][2].Body
	for n := range ids {
		contains(t, last, stacktest.Person(n)["name"].(string))
	}

	s.Do("PATCH /v1/postings/"+p+"/slots/"+slot, J{"location": "Room 4"}, nil)
	s.Do("DELETE /v1/applicants/"+ids[0], nil, nil)
	equal(t, "at once, for a new place", updates(), 3)
}
