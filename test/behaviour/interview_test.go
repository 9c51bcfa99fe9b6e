package behaviour

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apognu/gocal"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/platform/table"
)

func offers(me stacktest.Self) []string {
	var list api.List[applicants.OwnSlot]
	me.Do(me.Route("GET")+"/slots", nil, &list)
	return api.Map(list.Items, func(s applicants.OwnSlot) string { return s.ID })
}

func booked(s *stacktest.Stack, p string) []int {
	return api.Map(s.Slots(p), func(slot staff.Slot) int { return slot.Booked })
}

// event is an invitation as a parser reads it that shares no code with our writer.
type event struct {
	gocal.Event
	Method string
}

func events(s *stacktest.Stack, to string) (all []event) {
	for _, mail := range s.MailsTo()[to] {
		for _, part := range mail.Attachments {
			parser := gocal.NewParser(strings.NewReader(part.Text))
			parser.SkipBounds = true
			s.Must(parser.Parse())
			if len(parser.Events) != 1 || !strings.HasPrefix(part.ContentType, "text/calendar; method="+parser.Method+";") ||
				strings.Contains(strings.ReplaceAll(part.Text, "\r\n ", ""), "jwa_") {
				s.T.Fatalf("a part of the type %s is %s", part.ContentType, part.Text)
			}
			all = append(all, event{parser.Events[0], parser.Method})
		}
	}
	return all
}

func methods(all []event) string {
	return strings.Join(api.Map(all, func(e event) string { return e.Method }), " ")
}

func TestDayIsLaidOutAroundItsBreaksAndWarnsOfClashes(t *testing.T) {
	s, p := setup(t)
	rae, route := s.NewReviewers(p, "Rae")[0], "POST /v1/postings/"+p+"/slots"
	day := J{
		"date":         s.Now().AddDate(0, 0, 9).Format(time.DateOnly),
		"from":         "9:00",
		"to":           "14:00",
		"minutes":      50,
		"gap":          10,
		"breaks":       []J{{"from": "11:30", "to": "13:00"}},
		"interviewers": []string{rae.MemberID},
	}
	var laid staff.Slots
	s.Do(route, J{"stage": "interview", "day": day, "dry_run": true}, &laid)
	equal(t, "after a dry run", []int{len(laid.Items), len(s.Slots(p))}, []int{3, 0})
	for range 2 {
		s.Keyed("k").Do(route, J{"stage": "interview", "day": day}, &laid)
		equal(
			t,
			"starts in UTC, and warnings",
			[]any{api.Map(laid.Items, func(s staff.Slot) string { return s.StartsAt.Format("15:04") }), len(laid.Warnings)},
			[]any{[]string{"00:00", "01:00", "04:00"}, 0},
		)
	}
	other := s.NewPosting(J{"title": "SECRET", "reviewers": []string{rae.MemberID}})
	s.Do(
		"POST /v1/postings/"+other+"/slots",
		J{
			"stage": "screening",
			"slots": []J{{"starts_at": laid.Items[1].StartsAt.Add(49 * time.Minute), "minutes": 5, "interviewers": []string{rae.MemberID}}},
		},
		&laid,
	)
	contains(t, laid.Warnings[0].Message, "Rae has another interview")
	for want, change := range map[string]J{
		"body.day.to": {"to": "08:00"}, "body.day.minutes": {"minutes": 0}, "body.day.starts_at": {"date": "2020-01-01"},
		"body.day.interviewers": {"interviewers": []string{s.NewMember("Out", "reviewer").MemberID}}, "body.slots": {"minutes": 1, "gap": 0},
	} {
		equal(
			t,
			"refused",
			locations(s.Refused(http.StatusUnprocessableEntity, route, J{"stage": "interview", "day": stacktest.With(day, change)})),
			[]string{want},
		)
	}
	equal(t, "slots", len(s.Slots(p)), 3)
}

func TestApplicantPicksChangesAndCancelsUntilTheReplyDate(t *testing.T) {
	s, p := setup(t)
	ada, bo, cy, out := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.ApplyAs(p, 2), s.ApplyAs(p, 3)
	slots := s.LaySlots(p, 2)
	m := s.Invite(p, ada.ApplicantID, bo.ApplicantID, cy.ApplicantID)
	equal(t, "the invitation", []any{m.Sent, m.Warnings[0].Code, offers(ada), offers(out)}, []any{3, "too_few_seats", slots, []string{}})
	contains(t, s.MailsTo()[stacktest.Email(0)][1].Body, ada.Page())
	out.Refused(http.StatusConflict, out.Booking("PUT"), J{"slot_id": slots[0]})
	ada.Showing(bo.Client.Key).Refused(http.StatusNotFound, ada.Booking("PUT"), J{"slot_id": slots[0]})
	ada.Refused(http.StatusNotFound, ada.Booking("PUT"), J{"slot_id": s.LaySlots(s.NewPosting(), 1)[0]})

	ada.Book(slots[0])
	ada.Book(slots[0])
	bo.Book(slots[1])
	equal(t, "a full slot", ada.Refused(http.StatusConflict, ada.Booking("PUT"), J{"slot_id": slots[1]}).Code, "slot_full")
	equal(t, "after a failed change", []any{ada.Get().Interview.SlotID, booked(s, p), offers(cy)}, []any{slots[0], []int{1, 1}, []string{}})
	bo.Do(bo.Booking("DELETE"), nil, nil)
	ada.Book(slots[1])
	equal(
		t,
		"after a change",
		[]any{booked(s, p), idsOf(s.Find("interview", "booked")), len(s.Find("interview", "invited"))},
		[]any{[]int{0, 1}, []string{ada.ApplicantID}, 2},
	)
	equal(t, "inviting again", reasons(s.Invite(p, ada.ApplicantID)), map[string]string{ada.ApplicantID: "already_booked"})

	count := func(n int, words string) (found int) {
		for _, mail := range s.MailsTo()[stacktest.Email(n)] {
			found += strings.Count(mail.Subject, words)
		}
		return found
	}
	for range 7 {
		s.Pass(10 * time.Hour)
	}
	equal(t, "reminders to pick", []int{count(0, "선택해 주세요:"), count(2, "선택해 주세요:")}, []int{0, 1})
	equal(t, "reminders the day before", []int{count(0, "곧 있습니다"), count(1, "곧 있습니다")}, []int{1, 0})
	cy.Refused(http.StatusConflict, cy.Booking("PUT"), J{"slot_id": slots[0]})
	ada.Refused(http.StatusConflict, ada.Booking("DELETE"), nil)
	s.Do("PUT /v1/applicants/"+cy.ApplicantID+"/booking", J{"slot_id": slots[0]}, nil)
	s.Refused(http.StatusConflict, "PUT /v1/applicants/"+bo.ApplicantID+"/booking", J{"slot_id": slots[0]})

	noShow := "/v1/applicants/" + ada.ApplicantID + "/no-show/interview"
	s.Refused(http.StatusConflict, "PUT "+noShow, nil)
	s.Pass(5 * time.Hour)
	before := ada.Get()
	s.NewReviewers(p, "Rae")[0].Do("PUT "+noShow, nil, nil)
	equal(t, "a no-show, and their page", []any{s.Slots(p)[1].Applicants[0].NoShow, ada.Get().Interview}, []any{true, before.Interview})
	s.AuditIsClean()
}

func TestQuietMoveCancelsNothingUntilItIsAnnounced(t *testing.T) {
	s, p := setup(t)
	ada, bo, slots := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.LaySlots(p, 2)
	s.Invite(p, ada.ApplicantID, bo.ApplicantID)
	ada.Book(slots[0])
	s.Announce(p)
	page, mails := fetch(s, ada.Page())+fetch(s, bo.Page()+"/interview"), len(s.Sent("mail"))
	s.MoveQuietly(p, "rejected", ada.ApplicantID, bo.ApplicantID)
	equal(t, "what they can see", []any{fetch(s, ada.Page()) + fetch(s, bo.Page()+"/interview"), len(s.Sent("mail"))}, []any{page, mails})
	equal(t, "flagged", s.Slots(p)[0].Applicants[0].Flagged, true)

	s.Announce(p)
	equal(
		t,
		"after the announcement",
		[]any{booked(s, p), methods(events(s, stacktest.Email(0))), ada.Get().Interview == nil, offers(bo)},
		[]any{[]int{0, 0}, "REQUEST CANCEL", true, []string{}},
	)
	mails = len(s.Sent("mail"))
	s.Pass(30 * time.Hour)
	s.Pass(30 * time.Hour)
	equal(t, "mails, once the reminders are due", len(s.Sent("mail")), mails)
	s.AuditIsClean()
}

func TestCalendarInvitationIsUpdatedInPlaceAcrossAChangeToSummerTime(t *testing.T) {
	const title, place = "백엔드, 서버; 개발자", "서울 성동구, 3층 \"회의실\"; 가나다라마바사아자차카타파하 가나다라마바사아자차카타파하"
	s, p := setup(t, J{"title": title, "blind": true})
	s.Do("PATCH /v1/company", J{"time_zone": "Europe/Berlin"}, nil)
	team, me := s.NewReviewers(p, "Rae", "Sam"), s.ApplyAs(p, 0, J{"name": "홍길동"})
	sunday := time.Date(s.Now().Year()+2, time.March, 31, 0, 0, 0, 0, time.UTC)
	sunday = sunday.AddDate(0, 0, -int(sunday.Weekday()))
	var slots []string
	for _, day := range []time.Time{sunday.AddDate(0, 0, -1), sunday} {
		var laid staff.Slots
		s.Do(
			"POST /v1/postings/"+p+"/slots",
			J{
				"stage": "interview",
				"day": J{
					"date":         day.Format(time.DateOnly),
					"from":         "10:00",
					"to":           "10:45",
					"minutes":      45,
					"location":     place,
					"interviewers": []string{team[0].MemberID},
				},
			},
			&laid,
		)
		slots = append(slots, laid.Items[0].ID)
	}
	s.Invite(p, me.ApplicantID)
	route := "/v1/postings/" + p + "/slots/" + slots[1]
	for _, step := range []func(){
		func() { me.Book(slots[0]) },
		func() { me.Book(slots[1]) },
		func() { s.Do("PATCH "+route, J{"starts_at": sunday.Add(12 * time.Hour)}, nil) },
		func() { s.Do("PATCH "+route, J{"interviewers": []string{team[1].MemberID}}, nil) },
		func() { s.Do("DELETE "+route, nil, nil) },
	} {
		step()
		s.Settle()
	}
	own := events(s, stacktest.Email(0))
	equal(t, "methods", methods(own), "REQUEST REQUEST REQUEST CANCEL")
	for i, e := range own {
		equal(
			t,
			"an event",
			[]any{e.Uid, e.Sequence > own[max(i-1, 0)].Sequence, e.Location, e.End.Sub(*e.Start), e.Organizer.Value, e.Attendees[0].Value},
			[]any{own[0].Uid, i > 0, place, 45 * time.Minute, "mailto:jiwon@example.com", "mailto:" + stacktest.Email(0)},
		)
		contains(t, e.Summary, title)
	}
	equal(
		t,
		"ten o'clock in winter and in summer, and the move",
		[]int{own[0].Start.UTC().Hour(), own[1].Start.UTC().Hour(), own[2].Start.UTC().Hour()},
		[]int{9, 8, 12},
	)

	second := slices.DeleteFunc(events(s, team[0].Email), func(e event) bool { return !strings.HasPrefix(e.Uid, slots[1]) })
	equal(
		t,
		"the interviewers'",
		[]any{len(events(s, team[0].Email)), methods(second), methods(events(s, team[1].Email))},
		[]any{5, "REQUEST REQUEST CANCEL", "REQUEST CANCEL"},
	)
	equal(t, "their sequence rises", second[0].Sequence < second[1].Sequence && second[1].Sequence < second[2].Sequence, true)
	shown := fmt.Sprint(s.MailsTo()[team[0].Email], second)
	equal(
		t,
		"a blind reviewer's has the code, and no name",
		[]bool{strings.Contains(shown, s.Applicant(me.ApplicantID).BlindCode), strings.Contains(shown, "홍길동")},
		[]bool{true, false},
	)
	equal(t, "afterwards they may pick again", offers(me), slots[:1])
	s.AuditIsClean()
}

func TestTwoHundredWhoRaceForFiftySeatsOverbookNone(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	ids, slots := s.Plant(
		p,
		0,
		200,
		func(_ int, a *application.Applicant) { a.Stage, a.Seed = "interview", a.ID },
	), s.LaySlots(
		p,
		10,
		J{"capacity": 5},
	)
	s.Invite(p, ids...)
	s.Intercept(func(call *local.Call) bool { return call.Writes("slot") }, func(_ context.Context, call *local.Call, do func() error) error {
		for _, action := range local.Actions(call.Input) {
			if action.Item.Text("type") == "slot" && len(stacktest.Values[slot.Slot](s, []local.Item{action.Item}, "slot")[0].Holders) > 5 {
				t.Error("a slot was written with more holders than seats")
			}
		}
		return do()
	})
	var group sync.WaitGroup
	told := make([]string, len(ids))
	for n, id := range ids {
		group.Go(func() {
			me, random := stacktest.Self{
				Company:     s.Company,
				ApplicantID: id,
			}.Showing(
				string(application.TokenOf(s.ID, id, id)),
			), rand.New(
				rand.NewPCG(1, uint64(n)),
			)
			for range 5 {
				method, body := "PUT", any(J{"slot_id": slots[random.IntN(len(slots))]})
				if random.IntN(4) == 0 {
					method, body = "DELETE", nil
				}
				switch status, err := me.Client.Do(t.Context(), me.Booking(method), body, nil); {
				case err == nil && body == nil:
					told[n] = ""
				case err == nil:
					told[n] = body.(J)["slot_id"].(string)
				case status != http.StatusConflict && status != http.StatusServiceUnavailable:
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	seats, taken := make([]string, len(ids)), 0
	for _, slot := range s.Slots(p) {
		for _, guest := range slot.Applicants {
			seats[slices.Index(ids, guest.ID)] += slot.ID
		}
		taken += slot.Booked
	}
	equal(t, "each has the seat that they were last told of", seats, told)
	equal(t, "most seats are taken", taken >= 35 && taken <= 50, true)
	s.Settle()
	equal(
		t,
		"violations about seats",
		slices.DeleteFunc(kindsOf(s.Violations()), func(kind string) bool { return kind == "count" || kind == "duplicates" }),
		nil,
	) // planting enqueues neither
}

func kindsOf(violations []audit.Violation) []string {
	return api.Map(violations, func(v audit.Violation) string { return v.Kind })
}

func TestAuditFindsAnOverbookedSlotAndASecondSeat(t *testing.T) {
	s, p := setup(t)
	ada, bo, slots := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.LaySlots(p, 2)
	s.Invite(p, ada.ApplicantID, bo.ApplicantID)
	ada.Book(slots[0])
	bo.Book(slots[1])
	s.Change(func(tx *table.Tx) {
		second, err := slot.Item(p, slots[1]).Get(t.Context(), tx)
		s.Must(err)
		second.Holders = append(second.Holders, ada.ApplicantID)
		slot.Item(p, slots[1]).Put(tx, second)
	})
	found := s.Violations()
	equal(t, "found", kindsOf(found), []string{"overbooked", "seat"})
	s.Must(audit.Repair(t.Context(), found))
	s.AuditIsClean()
}
