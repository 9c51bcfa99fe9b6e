package behaviour

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func shares(s *stacktest.Stack, team []stacktest.Member, filter string) []int {
	return api.Map(team, func(m stacktest.Member) int { return s.Page(filter, m.MemberID).Total })
}

func mailsAbout(s *stacktest.Stack, team []stacktest.Member, subject string) []int {
	mails := s.MailsTo()
	return api.Map(team, func(m stacktest.Member) int {
		return len(slices.DeleteFunc(mails[m.Email], func(mail local.Sent) bool { return !strings.Contains(mail.Subject, subject) }))
	})
}

func TestAssignmentSpreadsEvenlyMailsOnceAndTopsUp(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	ids, team := s.Register(p, 0, 21), s.NewReviewers(p, "Rae", "Sam", "Tam")
	preview := s.Assign(p, 2, team, J{"dry_run": true})
	equal(t, "planned", slices.Collect(maps.Values(preview.Planned)), []int{14, 14, 14})
	equal(t, "after a preview", shares(s, team, "assigned_to"), []int{0, 0, 0})
	s.Do("POST /v1/assignments", J{"preview": preview.ID}, nil)
	equal(t, "mails", mailsAbout(s, team, "to review: 14"), []int{1, 1, 1})
	equal(t, "shares", shares(s, team, "assigned_to"), []int{14, 14, 14})

	equal(t, "again", len(s.Assign(p, 2, team).Given), 0)
	equal(t, "mails", mailsAbout(s, team, "to review"), []int{1, 1, 1})

	recusing := team[0].Find("assigned_to", "me")[0].ID
	team[0].Do("PUT /v1/applicants/"+recusing+"/reviews/applied", J{"recused": true}, nil)
	ids = append(ids, s.Register(p, 21, 3)...)
	s.Assign(p, 2, team)
	equal(t, "waiting after a recusal and newcomers", shares(s, team, "waiting_for"), []int{16, 16, 16})
	for _, id := range ids {
		equal(t, "reviewers", len(s.Applicant(id).AssignedTo), map[bool]int{false: 2, true: 3}[id == recusing])
	}
	lacking := s.Assign(p, 3, team)
	equal(
		t,
		"too few are free",
		[]any{lacking.Lacking, lacking.Skipped[0].ApplicantID, lacking.Skipped[0].Code},
		[]any{1, recusing, "nobody_free"},
	)
	s.AuditIsClean()
}

func TestRandomAssignmentsEndEvenAndGiveNobodyAnApplicantTwice(t *testing.T) {
	s, _ := setup(t)
	everyone := s.NewReviewers(s.NewPosting(), strings.Split("A B C D E F", " ")...)
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		team := everyone[:2+random.IntN(5)]
		p, count, each := s.NewPosting(J{"reviewers": stacktest.IDs(team...)}), 0, 1
		for range 3 {
			count += len(s.Register(p, count, 1+random.IntN(12)))
			each = min(len(team), each+random.IntN(2))
			// Two recruiters ask at once, and the two assignments then race.
			request := J{"posting_id": p, "filter": J{}, "stage": "applied", "reviewers": stacktest.IDs(team...), "per_applicant": each}
			_, release := s.Stall(stacktest.Puts(review.Assignments.Part.Name, outbox.Running))
			s.Create("POST /v1/assignments", request)
			s.Create("POST /v1/assignments", request)
			release()
			s.Settle()
			loads := map[string]int{}
			for _, a := range s.Find("posting_id", p) {
				equal(t, fmt.Sprint("seed ", seed, ": distinct reviewers"), len(slices.Compact(sorted(a.AssignedTo...))), each)
				for _, member := range a.AssignedTo {
					loads[member]++
				}
			}
			all := api.Map(team, func(m stacktest.Member) int { return loads[m.MemberID] })
			equal(t, fmt.Sprint("seed ", seed, ": within one in ", all), slices.Max(all)-slices.Min(all) <= 1, true)
		}
	}
}

func TestRecruiterSeesProgressRemindsAndHandsOver(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	s.Register(p, 0, 12)
	team := s.NewReviewers(p, "Rae", "Sam", "Tam")
	s.Assign(p, 1, team)
	for _, a := range team[1].Find("assigned_to", "me", "reviewed", "false") {
		team[1].Score(a.ID, 3)
	}
	raes := idsOf(team[0].Find("waiting_for", "me"))
	team[0].Score(raes[0], 5)
	s.Do("PATCH /v1/applicants/"+raes[1], J{"stage": "rejected"}, nil)
	progress := func() []string {
		var list api.List[staff.ReviewerProgress]
		s.Do("GET /v1/postings/"+p+"/progress", nil, &list)
		return sorted(api.Map(list.Items, func(p staff.ReviewerProgress) string {
			return fmt.Sprint(p.Name, p.Assigned, p.Submitted, p.Waiting, p.Departed)
		})...)
	}
	equal(t, "progress", progress(), []string{"Rae4 1 2 false", "Sam4 4 0 false", "Tam4 0 4 false"})
	var queue api.List[staff.Share]
	team[0].Do("GET /v1/queue", nil, &queue)
	equal(t, "the queue", []int{queue.Items[0].Waiting, queue.Items[0].Done}, []int{2, 1})

	for range 2 {
		s.Keyed("once").Do("POST /v1/postings/"+p+"/reminders", J{"stage": "applied"}, nil)
	}
	equal(t, "reminders", mailsAbout(s, team, "Still waiting"), []int{1, 0, 1})
	s.Refused(http.StatusConflict, "POST /v1/postings/"+p+"/reminders", J{"stage": "applied", "reviewers": stacktest.IDs(team[1])})

	s.Do("DELETE /v1/members/"+team[0].MemberID, nil, nil)
	s.Do(
		"POST /v1/assignments",
		J{"posting_id": p, "stage": "applied", "from": team[0].MemberID, "reviewers": stacktest.IDs(team[1:]...)},
		nil,
	)
	s.Settle()
	equal(t, "after the handover", progress(), []string{"Rae2 1 0 true", "Sam5 4 1 false", "Tam5 0 5 false"})
	last := s.History(raes[2])[2]
	equal(t, "history", []string{string(last.Type), last.From, last.By}, []string{"assignment", team[0].MemberID, "key:first"})

	s.Do("PATCH /v1/postings/"+p, J{"reviewers": stacktest.IDs(team[1])}, nil)
	equal(
		t,
		"a top-up fills the seats of whoever has left",
		s.Assign(p, 1, team[1:2], J{"filter": J{"stage": "applied"}}).Given[team[1].MemberID],
		5,
	)
	equal(
		t,
		"bad terms",
		locations(
			s.Refused(
				http.StatusUnprocessableEntity,
				"POST /v1/assignments",
				J{"posting_id": p, "filter": J{}, "stage": "x", "reviewers": stacktest.IDs(team[2]), "per_applicant": 2},
			),
		),
		[]string{"body.per_applicant", "body.reviewers[0]", "body.stage"},
	)
	s.AuditIsClean()
}

func TestApplicantAssignedAheadWaitsInTheQueue(t *testing.T) {
	s, p := setup(t)
	id, team := s.Apply(p, 0), s.NewReviewers(p, "Rae")
	s.Assign(p, 1, team, J{"stage": "interview"})
	for stage, waiting := range map[string]int{"screening": 1, "interview": 1, "offer": 0} {
		s.Do("PATCH /v1/applicants/"+id, J{"stage": stage}, nil)
		equal(
			t,
			"in "+stage,
			[]int{team[0].Page("waiting_for", "me").Total, team[0].Page("assigned_to", "me", "reviewed", "false").Total},
			[]int{waiting, waiting},
		)
	}
}

func TestWhoeverIsPastAStageIsNeitherAssignedNorWaitedFor(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/postings/"+p, J{"stages": append(posting.DefaultStages("en"), posting.Stage{ID: "second", Name: "Second interview"})}, nil)
	ids, team := s.Register(p, 0, 4), s.NewReviewers(p, "Rae", "Sam")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "rejected"}, nil)
	assigned := s.Assign(p, 1, team[:1], J{"stage": "second"})
	equal(t, "assigned", []any{assigned.Total, assigned.Skipped[0].ApplicantID, assigned.Skipped[0].Code}, []any{3, ids[0], "stage_passed"})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	equal(t, "waiting", idsOf(team[0].Find("waiting_for", "me", "sort", "applied_at")), ids[2:])
}
