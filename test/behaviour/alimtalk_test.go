package behaviour

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestEachAlimTalkCodeHasItsOutcome(t *testing.T) {
	s, p := setup(t)
	want := map[string]string{}
	for outcome, codes := range map[string]string{
		"done":      "2000 3000 4000",
		"temporary": "1024 2024 3012 3024 3040 3053",
		"person":    "1030 2230 1041 1042 1043 1062 2062 3101 3103 3105 3106 1010 1011 1026 1028 1031 3010",
		"skipped":   "1060 1061 2060 2061 3104 3107",
	} {
		for code := range strings.FieldsSeq(codes) {
			want[s.Apply(p, len(want), J{"phone": local.AlimTalkCodePrefix + code})] = outcome + " " + code
			if outcome != "done" { // the same, as the result of a message that was taken
				want[s.Apply(p, len(want), J{"phone": local.AlimTalkResultPrefix + code})] = outcome + " " + code
			}
		}
	}
	for _, row := range s.Rows(messages.AlimTalk.Name) {
		outcome, code, _ := strings.Cut(want[row.Subject()], " ")
		got := string(row.State)
		if row.NeedsPerson() && len(row.Attempts) == 1 {
			got = "person"
		} else if row.State == outbox.Dead && len(row.Attempts) == 3 {
			got = "temporary"
		}
		if equal(t, code, got, outcome); outcome != "done" {
			contains(t, row.Reason.String(), code)
		}
		delete(want, row.Subject())
	}
	equal(t, "codes without an effect", want, nil)
	equal(t, "sent", len(s.Sent("alimtalk")), 3)
}

func TestAlimTalkWithAWrongSecretNeedsAPerson(t *testing.T) {
	s, p := setup(t)
	s.Account.PutSecret("alimtalk-credentials", "local-key:wrong")
	s.Apply(p, 0)
	row := s.Row(messages.AlimTalk.Name)
	equal(t, "it needs a person, after one attempt", []any{row.NeedsPerson(), len(row.Attempts)}, []any{true, 1})
	contains(t, row.Reason.String(), "SignatureDoesNotMatch")
}

func TestAlimTalkIsDoneOnlyWithItsResultAndIsSentOnceMeanwhile(t *testing.T) {
	s, p := setup(t)
	s.Fail(stacktest.Op("GetAlimTalk"), local.Unavailable)
	id := s.Apply(p, 0)
	s.Pass(time.Minute)
	alimTalk := effectOf(t, s.Applicant(id), messages.AlimTalk.Name)
	equal(t, "without a result", []any{alimTalk.State, alimTalk.Delivery}, []any{outbox.Postponed, outbox.Accepted})
	s.Mend()
	s.Pass(5 * time.Minute)
	alimTalk = effectOf(t, s.Applicant(id), messages.AlimTalk.Name)
	equal(t, "with one", []any{alimTalk.State, alimTalk.Delivery, len(s.Sent("alimtalk"))}, []any{outbox.Done, outbox.Delivered, 1})

	sends := 0
	s.Intercept(stacktest.Op("SendAlimTalk"), func(_ context.Context, _ *local.Call, do func() error) error { sends++; return do() })
	id = s.Apply(p, 1, J{"phone": local.AlimTalkResultPrefix + "3000"})
	for _, hours := range []time.Duration{30, 31, 12} { // it waits three days, and no longer
		s.Pass(hours * time.Hour)
	}
	alimTalk = effectOf(t, s.Applicant(id), messages.AlimTalk.Name)
	equal(t, "with the carrier for days", []any{alimTalk.State, alimTalk.Delivery, sends}, []any{outbox.Done, outbox.Accepted, 1})
}

func TestNoticesAndInterviewsGoByAlimTalkWhereATemplateIsSet(t *testing.T) {
	t.Parallel()
	for _, talkative := range []bool{false, true} {
		s := stacktest.New(t, map[bool]func(*local.Options){true: stacktest.WithAlimTalk, false: func(*local.Options) {}}[talkative])
		p := s.NewPosting()
		var phoneOnly struct{ IDs []string }
		s.Keyed("two").
			Do("POST /v1/registrations", J{
				"posting_id": p,
				"applicants": []J{{"name": "Ada", "phone": "010-0000-7777"}, {"name": "Bo", "phone": local.AlimTalkResultPrefix + "3104"}},
			}, &phoneOnly)
		s.Invite(p, phoneOnly.IDs...)
		s.Announce(p)
		s.Do(messageList, J{"posting_id": p, "filter": J{}, "subject": "Free text", "body": "Free text"}, nil)
		s.Do("PUT /v1/applicants/"+phoneOnly.IDs[0]+"/booking", J{"slot_id": s.LaySlots(p, 1, J{"location": "3층"})[0]}, nil)
		s.Settle()
		equal(t, "untold", untold(s), phoneOnly.IDs[map[bool]int{true: 1}[talkative]:])
		s.Do("PATCH /v1/applicants/"+phoneOnly.IDs[0], J{"stage": "offer", "notify": true}, nil)
		var templates []string
		for _, m := range s.Sent("alimtalk") {
			templates = append(templates, strings.TrimPrefix(m.Subject, "local-"))
			equal(t, "it has the link", strings.Contains(m.Body, "jwa_"), false)
		}
		equal(
			t,
			"templates; an invitation needs a mail",
			templates,
			map[bool][]string{true: {"notice", "interview", "notice", "interview"}}[talkative],
		)
	}
}

func TestAlimTalkThatSOLAPINeverPassesOnIsADeadLetter(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0, J{"phone": local.AlimTalkResultPrefix + "2000"})
	s.Settle()
	s.Pass(73 * time.Hour)
	equal(t, "the reason", s.Row(messages.AlimTalk.Name).Reason.Code, "provider_stalled")
	equal(t, "dead letters", len(s.DeadLetters()), 1)
}

func TestAnnouncementPastTheDailyQuotaWaitsForTheNextDayAndSaysSo(t *testing.T) {
	// Others who send from the account use quota that Jiwon cannot count.
	for _, usedByOthers := range []int{0, 2} {
		t.Run(fmt.Sprint(usedByOthers), func(t *testing.T) {
			t.Parallel()
			s := stacktest.New(t, stacktest.WithAlimTalk)
			s.Advance(s.Now().UTC().Truncate(stacktest.Day).Add(25 * time.Hour).Sub(s.Now())) // early in a day
			s.SetAlimTalkQuota(4+usedByOthers, usedByOthers)
			p := s.NewPosting()
			s.Apply(p, 0)
			s.Register(p, 1, 4, J{"notify": false})
			ids := idsOf(s.Find("posting_id", p))
			var move staff.Move
			s.Settle()
			s.Do("POST /v1/moves", J{"posting_id": p, "ids": ids, "to_stage": "screening", "notify": true, "dry_run": true}, &move)
			s.MoveQuietly(p, "screening", ids...)
			if preview := s.Announce(p, J{"dry_run": true}); usedByOthers == 0 {
				contains(t, preview.Warnings[0].Message, "AlimTalk messages: 5. Left of today's quota at SOLAPI: 3.")
				equal(t, "the warning of a move", move.Warnings, preview.Warnings)
			}

			id := s.Announce(p).ID
			s.Pass(2 * time.Hour)
			m := s.Message(id)
			equal(t, "by mail, and by AlimTalk", []int{m.Sent, m.ByAlimTalk, len(s.Sent("alimtalk"))}, []int{5, 3, 4})
			contains(t, m.Warnings[0].Message, "Messages that wait for the next day: 2.")

			s.Pass(22 * time.Hour)
			m = s.Message(id)
			equal(t, "the next day", []int{m.ByAlimTalk, len(s.Sent("alimtalk")), len(m.Warnings), len(s.DeadLetters())}, []int{5, 6, 0, 0})
		})
	}
}
