package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func offeredTo(me stacktest.Self) []string {
	me.T.Helper()
	var offers api.List[applicants.OwnSlot]
	me.Do(me.Route("GET")+"/slots", nil, &offers)
	return api.Map(offers.Items, func(s applicants.OwnSlot) string { return s.ID })
}

func proposing(s *stacktest.Stack, hours ...int) J {
	return J{"propose": api.Map(hours, s.NextMonday), "reply_by": s.Now().Add(2 * stacktest.Day)}
}

func scheduling(id string) string { return "POST /v1/applicants/" + id + "/interviews" }

func TestTwoSessionsAreBookedInOneStepEachWithItsPeopleAndScorecard(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	rae, joon, me := s.NewMember("Rae", access.Reviewer), s.NewMember("Joon", access.Reviewer), s.ApplyAs(p, 0)
	s.Settle()
	r := s.Schedule(me.ApplicantID, J{"stage": "interview", "starts_at": s.NextMonday(10), "sessions": []J{
		{"minutes": 45, "interviewers": stacktest.IDs(rae), "location": "Room 1",
			"scorecard": J{"criteria": []J{{"id": "code", "label": "Code", "weight": 1}}}},
		{"minutes": 30, "interviewers": stacktest.IDs(joon), "location": "https://example.com/meet"},
	}})
	var codes []string
	for _, w := range r.Warnings {
		codes = append(codes, w.Code)
	}
	equal(t, "warnings", sorted(codes...), []string{"calendar_unknown", "calendar_unknown", "reviewer_added", "reviewer_added"})
	contains(t, s.LastMail(firstEmail).Body, "- 10:00–10:45 Room 1\n- 10:45–11:15 https://example.com/meet")
	starts := func(at time.Time) string { return "DTSTART:" + at.Format("20060102T150405Z") }
	contains(t, s.LastMail(rae.Email).Attachments[0].Text, starts(s.NextMonday(10)))
	contains(t, s.LastMail(joon.Email).Attachments[0].Text, starts(s.NextMonday(10).Add(45*time.Minute)))
	equal(t, "their stage, and the sessions on their page", []any{s.Applicant(me.ApplicantID).Stage, len(me.Get().Interview.Sessions)},
		[]any{"interview", 2})
	review := "PUT /v1/applicants/" + me.ApplicantID + "/reviews/interview"
	rae.Refused(422, review, J{"scores": J{"overall": 4}})
	rae.Do(review, J{"scores": J{"code": 4}}, nil)
	joon.Do(review, J{"scores": J{"overall": 3}}, nil)

	s.Schedule(me.ApplicantID, stacktest.Interview(rae.MemberID), J{"starts_at": s.NextMonday(10).Add(30 * time.Minute)})
	contains(t, s.LastMail(joon.Email).Attachments[0].Text, "METHOD:CANCEL")
	equal(t, "slots", len(s.Slots(p)), 1)
	s.AuditIsClean()
}

func TestHistoryHasBookingsInTheOrderThatTheyCommitted(t *testing.T) {
	s, p := setup(t)
	team, id := s.NewReviewers(p, "Rae", "Joon"), s.Apply(p, 0)
	s.Settle()
	at := func(member stacktest.Member, hour int) J {
		return stacktest.With(stacktest.Interview(member.MemberID), J{"stage": "applied", "starts_at": s.NextMonday(hour)})
	}
	arrived, release := s.Hold(func(c *local.Call) bool { // the first read of its transaction
		in, reads := c.Input.(*dynamodb.GetItemInput)
		return reads && strings.HasPrefix(local.Item(in.Key).Text("pk"), "request#")
	})
	var group sync.WaitGroup
	group.Go(func() {
		if _, err := s.Keyed("began first").Client.Do(t.Context(), scheduling(id), at(team[0], 10), nil); err != nil {
			t.Error(err)
		}
	})
	arrived()
	s.Advance(time.Second)
	s.Do(scheduling(id), at(team[1], 14), nil)
	release()
	group.Wait()
	s.AuditIsClean()
}

func TestProposedTimesAreHeldForOneApplicantUntilTheReplyDate(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	rae, me, other := s.NewMember("Rae", access.Reviewer), s.ApplyAs(p, 0), s.ApplyAs(p, 1)
	hour := stacktest.Interview(rae.MemberID)
	s.Settle() // so that the receipt is not their last mail
	slots := s.Schedule(me.ApplicantID, hour, proposing(s, 10, 14)).Items
	shared := s.LaySlots(p, 1)
	s.Invite(p, other.ApplicantID)
	equal(t, "offers", [][]string{offeredTo(me), offeredTo(other)}, [][]string{{slots[0].ID, slots[1].ID}, shared})
	equal(t, "times in their mail", strings.Count(s.LastMail(firstEmail).Body, "for 60 minutes"), 2)
	other.Refused(404, other.Booking("PUT"), J{"slot_id": slots[0].ID})
	s.Refused(404, "PUT /v1/applicants/"+other.ApplicantID+"/booking", J{"slot_id": slots[0].ID})
	afternoon := stacktest.With(hour, J{"starts_at": s.NextMonday(14)})
	equal(t, "a held time", s.Refused(409, scheduling(other.ApplicantID), afternoon).Code, "interviewer_taken")
	me.Book(slots[0].ID)
	s.Do(scheduling(other.ApplicantID), afternoon, nil)

	slow, evening := s.ApplyAs(p, 2), stacktest.With(hour, J{"starts_at": s.NextMonday(17)})
	held := s.Schedule(slow.ApplicantID, hour, proposing(s, 17)).Items[0]
	s.Pass(2*stacktest.Day + time.Minute)
	slow.Refused(409, slow.Booking("PUT"), J{"slot_id": held.ID})
	s.Do(scheduling(s.Apply(p, 3)), evening, nil)
	s.AuditIsClean()
}

func TestNobodyIsOfferedOrGivenTwoInterviewsAtOnceInAnyPostings(t *testing.T) {
	s, p := setup(t)
	q := s.NewPosting()
	here, there := s.ApplyAs(p, 0), s.ApplyAs(q, 0)
	slots := s.LaySlots(q, 2)
	first := s.Slots(q)[0].StartsAt
	s.Schedule(here.ApplicantID, stacktest.Interview(), J{"starts_at": first.Add(-50 * time.Minute)})
	s.Invite(q, there.ApplicantID)
	equal(t, "offers", offeredTo(there), slots[1:])
	equal(t, "by themselves, by staff and by scheduling", []string{
		there.Refused(409, there.Booking("PUT"), J{"slot_id": slots[0]}).Code,
		s.Refused(409, "PUT /v1/applicants/"+there.ApplicantID+"/booking", J{"slot_id": slots[0]}).Code,
		s.Refused(409, scheduling(there.ApplicantID), stacktest.With(stacktest.Interview(), J{"starts_at": first})).Code,
	}, []string{"overlap", "overlap", "overlap"})
	there.Book(slots[1])
	s.Refused(422, "PATCH /v1/postings/"+q+"/slots/"+slots[1], J{"starts_at": first})
	here.Do(here.Route("DELETE"), nil, nil)
	there.Book(slots[0])
	s.AuditIsClean()
}

func TestFreeTimesAvoidBusyTimesAndAnUnreadableCalendarIsUnknown(t *testing.T) {
	s, p := setup(t)
	rae, joon := s.NewMember("Rae", access.Reviewer), s.NewMember("Joon", access.Reviewer)
	calendar := rae.NewCalendar(rae.MemberID)
	calendar.BusyAt(s.NextMonday(10), s.NextMonday(15))
	s.Do("PATCH /v1/company", J{"working_hours": J{"from": "09:00", "to": "15:00", "days": []int{1}}}, nil)
	s.Schedule(s.Apply(p, 0), stacktest.Interview(joon.MemberID), J{"starts_at": s.NextMonday(13)})
	between := "from=" + s.NextMonday(0).Format(time.RFC3339) + "&to=" + s.NextMonday(48).Format(time.RFC3339)
	look := func() (hours []float64, unknown []string) {
		var free staff.FreeTimes
		s.Do("GET /v1/free-times?minutes=60&interviewers="+rae.MemberID+"&interviewers="+joon.MemberID+"&"+between, nil, &free)
		for _, item := range free.Items {
			hours = append(hours, item.StartsAt.Sub(s.NextMonday(0)).Hours())
		}
		return hours, free.Unknown
	}
	hours, unknown := look()
	equal(t, "free, and unknown", []any{hours, unknown}, []any{[]float64{9, 11, 11.5, 12, 14}, stacktest.IDs(joon)})
	var busy, members J
	s.Do("GET /v1/members/"+rae.MemberID+"/busy?"+between, nil, &busy)
	s.Do("GET /v1/members", nil, &members)
	equal(t, "the busy times", []any{len(busy["items"].([]any)), busy["known"]}, []any{2, true})
	for _, secret := range []string{"Dentist", "calendar-secret"} {
		equal(t, secret+" shows", strings.Contains(fmt.Sprint(busy, members, s.Log(), s.Logs()), secret), false)
	}
	joon.Refused(403, "GET /v1/members/"+rae.MemberID+"/busy", nil)
	calendar.Break()
	_, unknown = look()
	equal(t, "unknown once it is unreadable", unknown, sorted(stacktest.IDs(rae, joon)...))
	for _, address := range []string{"ftp://example.com/a.ics", "https://a:b@example.com/a.ics", "https://10.0.0.1/a.ics", "calendar"} {
		rae.Refused(422, "PUT /v1/members/"+rae.MemberID+"/calendar", J{"url": address})
	}
	rae.Do("DELETE /v1/members/"+rae.MemberID+"/calendar", nil, nil)
	equal(t, "traces", s.Traces("calendar-secret", "Dentist"), nil)
}

func TestProposedTimeIsCheckedAgainWhenItIsPicked(t *testing.T) {
	s, p := setup(t)
	rae, me := s.NewMember("Rae", access.Reviewer), s.ApplyAs(p, 0)
	calendar := s.NewCalendar(rae.MemberID)
	slots := s.Schedule(me.ApplicantID, stacktest.Interview(rae.MemberID), proposing(s, 10, 14)).Items
	calendar.Break()
	equal(t, "while it is unreadable", me.Refused(409, me.Booking("PUT"), J{"slot_id": slots[1].ID}).Code, "calendar_unknown")
	calendar.BusyAt(s.NextMonday(10).Add(30 * time.Minute))
	equal(t, "once it is busy", me.Refused(409, me.Booking("PUT"), J{"slot_id": slots[0].ID}).Code, "slot_taken")
	me.Book(slots[1].ID)
}

// Ten people have applied to two postings each. Four interviewers have three overlapping hours.
func TestTwoHundredRacingBookingsOverlapNowhere(t *testing.T) {
	s, p := setup(t)
	postings := []string{p, s.NewPosting()}
	team := s.NewReviewers(p, "A", "B", "C", "D")
	s.Do("PATCH /v1/postings/"+postings[1], J{"reviewers": stacktest.IDs(team...)}, nil)
	var people []stacktest.Self
	for n := range 20 {
		people = append(people, s.ApplyAs(postings[n%2], n/2))
	}
	s.Settle()
	var group sync.WaitGroup
	var madeFor sync.Map // each slot's applicant
	for n := range 200 {
		me, at := people[n%20], s.NextMonday(10).Add(time.Duration(n%7)*30*time.Minute)
		when := map[bool]J{true: {"starts_at": at}, false: {"propose": []time.Time{at}, "reply_by": s.Now().Add(time.Hour)}}[n%3 == 0]
		group.Go(func() {
			var r staff.Slots
			plan := stacktest.With(stacktest.Interview(team[n/20%4].MemberID), when)
			if _, err := s.Client.Do(t.Context(), scheduling(me.ApplicantID), plan, &r); err == nil && len(r.Items) > 0 {
				madeFor.Store(r.Items[0].ID, me.ApplicantID)
				_ = request(people[(n+2)%20].Company, people[(n+2)%20].Booking("PUT"), J{"slot_id": r.Items[0].ID})() // another tries it first
				_ = request(me.Company, me.Booking("PUT"), J{"slot_id": r.Items[0].ID})()
			}
		})
	}
	group.Wait()
	taken, booked := map[string][]staff.Slot{}, 0
	for _, slot := range slices.Concat(s.Slots(postings[0]), s.Slots(postings[1])) {
		who := slot.Interviewers
		for _, guest := range slot.Applicants {
			who, booked = append(who, s.Applicant(guest.ID).Email), booked+1
		}
		equal(t, "a time was given twice", slot.Booked > 1, false)
		for _, one := range who {
			if slices.ContainsFunc(taken[one], func(other staff.Slot) bool {
				a, _ := madeFor.Load(slot.ID)
				b, _ := madeFor.Load(other.ID)
				replaces := a != nil && a == b && slot.Booked+other.Booked == 1 // a time that is proposed in place of their booking
				return other.StartsAt.Sub(slot.StartsAt).Abs() < time.Hour && !replaces
			}) {
				t.Errorf("%s is in two places at %s", one, slot.StartsAt)
			}
			taken[one] = append(taken[one], slot)
		}
	}
	equal(t, fmt.Sprint("of ", booked, " bookings there are enough to tell"), booked >= 4, true)
	s.AuditIsClean()
}

func TestWhatWasWrittenForOnePersonsInterviewGoesWithThem(t *testing.T) {
	s, p := setup(t)
	rae, joon, me := s.NewMember("Rae", access.Reviewer), s.NewReviewers(p, "Joon")[0], s.ApplyAs(p, 0)
	sessions := J{"stage": "interview", "sessions": []J{{
		"minutes": 45, "interviewers": stacktest.IDs(rae), "location": "Call zqxphone",
		"scorecard": J{"criteria": []J{{"id": "code", "label": "zqxgap", "weight": 1}}},
	}}}
	s.Schedule(me.ApplicantID, sessions, proposing(s, 14, 15))
	booked := s.Schedule(me.ApplicantID, sessions, J{"starts_at": s.NextMonday(10)}).Items[0]
	s.Do("PATCH /v1/postings/"+p+"/slots/"+booked.ID, J{"interviewers": stacktest.IDs(joon)}, nil)
	s.Settle()
	joon.Do("PUT /v1/applicants/"+me.ApplicantID+"/reviews/interview", J{"scores": J{"code": 4}}, nil)
	me.Do(me.Route("DELETE"), nil, nil)
	s.Certified()
	s.PassDays(2)
	equal(t, "traces", len(s.Traces("zqxphone", "zqxgap")), 0)
}

func TestProposedTimeIsNeitherChangedBehindTheirBackNorGivenTwice(t *testing.T) {
	s, p := setup(t)
	rae, me, other := s.NewReviewers(p, "Rae")[0], s.ApplyAs(p, 0), s.ApplyAs(p, 1)
	held := s.Schedule(me.ApplicantID, stacktest.Interview(rae.MemberID), proposing(s, 10, 14)).Items
	path := " /v1/postings/" + p + "/slots/" + held[0].ID
	equal(t, "cancelled", s.Refused(409, "DELETE"+path, nil).Code, "slot_proposed")
	equal(t, "moved", s.Refused(409, "PATCH"+path, J{"starts_at": s.NextMonday(11)}).Code, "slot_proposed")
	shared := s.LaySlots(p, 1, J{"starts_at": s.NextMonday(10), "interviewers": stacktest.IDs(rae)})
	s.Invite(p, other.ApplicantID)
	other.Book(shared[0])
	equal(t, "picked", me.Refused(409, me.Booking("PUT"), J{"slot_id": held[0].ID}).Code, "slot_taken")
	me.Book(held[1].ID)

	s.Schedule(me.ApplicantID, stacktest.Interview(rae.MemberID), proposing(s, 16))
	s.Do("DELETE /v1/applicants/"+me.ApplicantID+"/booking/interview?proposed=true", nil, nil)
	equal(t, "slots, once the other time is taken back", api.Map(s.Slots(p), func(one staff.Slot) int { return one.Booked }), []int{1, 1})
}

func TestLapsedProposalKeepsNoStage(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Schedule(id, stacktest.Interview(), J{"propose": []time.Time{s.NextMonday(10)}, "reply_by": s.Now().Add(time.Hour)})
	s.Pass(2 * time.Hour)
	s.MoveQuietly(p, "screening", id)
	s.Do("DELETE /v1/postings/"+p+"/stages/interview", nil, nil)
}
