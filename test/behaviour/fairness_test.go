package behaviour

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestEveryPairOfReviewersMeetsAboutEquallyOftenAlsoInSmallTopUps(t *testing.T) {
	for name, c := range map[string]struct{ rounds, each int }{"at once": {1, 90}, "topped up": {15, 3}} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			team := s.NewReviewers(p, "A", "B", "C", "D", "E", "F")
			for round := range c.rounds {
				s.Assign(p, 2, team, J{"filter": nil, "ids": s.Register(p, round*c.each, c.each)})
			}
			pairs, shares := map[string]int{}, map[string]int{}
			for _, a := range s.Find() {
				pairs[strings.Join(sorted(a.AssignedTo...), " ")]++
				shares[a.AssignedTo[0]]++
				shares[a.AssignedTo[1]]++
			}
			gap := func(counts map[string]int) int {
				all := slices.Collect(maps.Values(counts))
				return slices.Max(all) - slices.Min(all)
			}
			if len(pairs) != 15 || gap(pairs) > 2 || gap(shares) > 1 {
				t.Errorf("pairs: %v, shares: %v", slices.Collect(maps.Values(pairs)), slices.Collect(maps.Values(shares)))
			}
		})
	}
}

func TestDuplicatesWithDifferentResultsAreHeldBackUntilOneStands(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	passed, rejected, other := s.Register(p, 0, 1)[0], s.Register(p, 0, 1)[0], s.Register(p, 1, 1)[0]
	s.MoveQuietly(p, "interview", passed, other)
	conflicts := func(route string, in J) any {
		var preview J
		s.Do(route, stacktest.With(in, J{"posting_id": p, "dry_run": true}), &preview)
		return preview["conflicts"]
	}
	both := any([]any{passed, rejected})
	equal(t, "a move's preview", conflicts("POST /v1/moves", J{"ids": []string{rejected}, "to_stage": "rejected"}), both)
	equal(t, "of one that takes both", conflicts("POST /v1/moves", J{"filter": J{}, "to_stage": "rejected"}), nil)
	s.Do("PATCH /v1/applicants/"+rejected, J{"stage": "rejected", "notify": true}, nil)
	s.Settle()
	equal(t, "a message's preview", conflicts("POST /v1/messages", J{"filter": J{}, "notice": true}), both)

	sent := s.Announce(p)
	equal(t, "sent, and held back", []any{sent.Sent, len(sent.Skipped), len(s.MailsTo()[stacktest.Email(0)])}, []any{1, 2, 0})
	s.Do("PUT /v1/applicants/"+passed+"/stands", nil, nil)
	s.Announce(p, J{"filter": J{}})
	equal(t, "mails", len(s.MailsTo()[stacktest.Email(0)]), 1)
	contains(t, lastMailTo(s, stacktest.Email(0)).Body, "Interview")
	equal(t, "waiting to be told", len(s.Find("told", "false")), 0)
	s.AuditIsClean()
}

func TestTwoPeopleWhoShareAnAddressCanEachBeTold(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(
		p,
		0,
		1,
		J{"applicants": []J{{"name": "Ann", "email": "home@example.com"}, {"name": "Ben", "email": "home@example.com"}}},
	)
	s.MoveQuietly(p, "hired", ids[0])
	s.MoveQuietly(p, "rejected", ids[1])
	s.Do("PUT /v1/applicants/"+ids[0]+"/stands", J{"different_people": true}, nil)
	equal(t, "sent", s.Announce(p).Sent, 2)
}

func TestMoveThatTakesBothDuplicatesHoldsBackNeither(t *testing.T) {
	s, p := setup(t)
	ids := slices.Concat(s.Register(p, 0, 30), s.Register(p, 0, 1))
	s.MoveQuietly(p, "screening", ids...)
	s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids, "to_stage": "rejected", "notify": true})
	s.Pass(2 * time.Minute)
	equal(t, "not told", len(s.Find("told", "false")), 0)
}

func TestPreviewOfARejectionLeavesOutThoseWhomNobodyHasReviewed(t *testing.T) {
	s, p := setup(t)
	ids, team := s.Register(p, 0, 6), s.NewReviewers(p, "Rae")
	move := func(fields J) (started J) {
		s.Do("POST /v1/moves", fields, &started)
		s.Settle()
		return started
	}
	reject := J{"posting_id": p, "filter": J{"stage": "applied"}, "to_stage": "rejected", "dry_run": true}
	counts := func(fields ...J) []any {
		preview := move(stacktest.With(reject, fields...))
		return []any{preview["total"], preview["unreviewed"]}
	}
	equal(t, "from a stage that nobody reviews in", counts(), []any{6.0, nil})
	s.Assign(p, 1, team, J{"filter": nil, "ids": ids[:3]})
	team[0].Score(ids[0], 1)
	team[0].Score(ids[1], 1)
	equal(t, "too few reviews", sorted(idsOf(s.Find("short", "true"))...), ids[2:])
	equal(t, "by default", counts(), []any{2.0, 4.0})
	equal(t, "when they are included", counts(J{"include_unreviewed": true}), []any{6.0, 4.0})
	equal(t, "to a stage in process", counts(J{"to_stage": "screening"}), []any{6.0, nil})

	move(J{"preview": move(reject)["id"]})
	equal(t, "left in the stage", len(s.Find("stage", "applied")), 4)
	equal(t, "a direct call", move(J{"posting_id": p, "ids": ids[2:3], "to_stage": "rejected"})["total"], any(1.0))
	move(J{"preview": move(reject)["id"], "include_unreviewed": true})
	equal(t, "left, after a confirmation that includes them", len(s.Find("stage", "applied")), 0)

	var message J
	s.Do("POST /v1/messages", J{"posting_id": p, "filter": J{}, "notice": true, "dry_run": true}, &message)
	equal(t, "a message's preview", []any{message["total"], message["unreviewed"]}, []any{6.0, 4.0})
}

func TestStandardNoticeFollowsTheOutcome(t *testing.T) {
	s, p := setup(t, J{"language": "en", "stages": []J{
		{
			"id":   "applied",
			"name": "Applied",
		},
		{"id": "screening", "name": "Screening"},
		{"id": "interview", "name": "Failed the test", "outcome": "not_hired"},
		{
			"id":      "offer",
			"name":    "Joined",
			"outcome": "hired",
		},
		{"id": "hired", "name": "Hired"},
		{"id": "rejected", "name": "Waiting list", "outcome": "in_process"},
	}})
	for n, c := range [][2]string{
		{"hired", "Congratulations"}, {"offer", "Congratulations"}, {"interview", "we are sorry"}, {"rejected", "this stage: Waiting list"},
	} {
		ids := s.Register(p, 2*n, 2)
		s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": c[0], "notify": true}, nil)
		s.MoveQuietly(p, c[0], ids[1])
		s.Announce(p)
		contains(t, lastMailTo(s, stacktest.Email(2*n)).Body, c[1])
		contains(t, lastMailTo(s, stacktest.Email(2*n+1)).Body, c[1])
	}
}

func TestNoticeThatWaitsIsNotSentToSomeoneWhoWithdraws(t *testing.T) {
	s, p := setup(t)
	me := s.ApplyAs(p, 0)
	s.Settle()
	s.Break(local.MailFault)
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"stage": "hired", "notify": true}, nil)
	s.Settle()
	me.Do(me.Route("POST")+"/withdrawal", nil, nil)
	s.Mend()
	s.Pass(time.Hour)
	equal(t, "mails, with the receipt", len(s.MailsTo()[stacktest.Email(0)]), 1)
}

func TestQuietRejectionOfSomeoneWithAnInterviewIsAskedAboutAndFlagged(t *testing.T) {
	s, p := setup(t)
	ids, slot := s.Register(p, 0, 2), s.LaySlots(p, 1, J{"capacity": 2})[0]
	s.MoveQuietly(p, "interview", ids...)
	for _, id := range ids {
		s.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": slot}, nil)
	}
	s.Settle()
	var preview J
	s.Do("POST /v1/moves", J{"posting_id": p, "ids": ids[:1], "to_stage": "rejected", "dry_run": true}, &preview)
	equal(t, "interviews in the preview", preview["interviews"], any(1.0))
	s.Do("POST /v1/moves", J{"preview": preview["id"], "cancel_interviews": true}, nil)
	s.MoveQuietly(p, "rejected", ids[1])
	equal(
		t,
		"the calendar of the one who is told, and seats taken",
		[]any{methods(events(s, stacktest.Email(0))), s.Slots(p)[0].Booked},
		[]any{"REQUEST CANCEL", 1},
	)

	first := func() any { return objects(field(s.Company, "GET /v1/todo", "items"))[0]["kind"] }
	equal(t, "the head of the first page", first(), any("expecting"))
	equal(t, "its list", idsOf(s.Find("expecting", "true")), ids[1:])
	s.Pass(60 * time.Hour)
	equal(t, "mails to the other, with the booking's", len(s.MailsTo()[stacktest.Email(1)]), 1)
	s.Pass(2 * day)
	equal(t, "after the day of the interview", chore(s.Company, "expecting"), 1)
	s.Do("PUT /v1/applicants/"+ids[1]+"/told/rejected", nil, nil)
	equal(t, "once they are told", chore(s.Company, "expecting"), 0)
	s.AuditIsClean()
}

func TestErasureSeesTheNoticeOfASingleMoveBeforeAnyIndexDoes(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 2)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()
	arrived, release := s.Hold(stacktest.Op("SendEmail"))
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "rejected", "notify": true}, nil)
	arrived()
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "rejected", "notify": true}, nil)
	s.Eventually("the later notice", func() bool { return *s.Applicant(ids[1]).Told })
	s.Intercept(by("Staff", "Query"), func(_ context.Context, call *local.Call, do func() error) error {
		if in := call.Input.(*dynamodb.QueryInput); in.IndexName != nil {
			in.ExpressionAttributeValues[":partition"] = &types.AttributeValueMemberS{Value: "an index that lags"}
		}
		return do()
	})
	equal(t, "the error", s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p, nil).Code, "messages_unsent")
	release()
	s.Settle()
	s.Do("DELETE /v1/postings/"+p, nil, nil)
}

func TestSelectionOfAllLeavesOutAnOldApplicationImportedSince(t *testing.T) {
	s, p := setup(t)
	s.Register(p, 0, 1)
	s.Pass(time.Minute)
	listed := s.Now()
	s.Pass(time.Minute)
	runImport(s, p, []byte("name,email,applied at\nOld,old@example.com,2020-01-02\n"), J{})
	var preview J
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{}, "as_of": listed, "to_stage": "rejected", "dry_run": true}, &preview)
	equal(t, "taken, and skipped", []any{preview["total"], len(objects(preview["skipped"]))}, []any{1.0, 1})
}

func TestCancelledSlotInvitesNobodyWhoHasLeftItsStage(t *testing.T) {
	s, p := setup(t)
	me, slots := s.ApplyAs(p, 0), s.LaySlots(p, 2)
	s.Invite(p, me.ApplicantID)
	me.Book(slots[0])
	s.MoveQuietly(p, "rejected", me.ApplicantID)
	s.Do("DELETE /v1/postings/"+p+"/slots/"+slots[0], nil, nil)
	s.Settle()
	cancellation := lastMailTo(s, stacktest.Email(0))
	equal(t, "their calendar", methods(events(s, stacktest.Email(0))), "REQUEST CANCEL")
	me.Refused(http.StatusConflict, me.Booking("PUT"), J{"slot_id": slots[1]})
	s.PassDays(4)
	equal(t, "the last mail", lastMailTo(s, stacktest.Email(0)).Subject, cancellation.Subject)
}
