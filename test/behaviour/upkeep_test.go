package behaviour

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestTopUpClearsTheAssignmentsOfARemovedReviewer(t *testing.T) {
	s, p := setup(t)
	s.Register(p, 0, 6)
	team := s.NewReviewers(p, "A", "B", "C")
	s.Assign(p, 2, team)
	s.Do("DELETE /v1/members/"+team[0].MemberID, nil, nil)
	s.Assign(p, 2, team[1:])

	equal(t, "waiting for the one who left", len(s.Find("waiting_for", team[0].MemberID)), 0)
	for _, shown := range s.Find() {
		equal(t, "reviewers", sorted(shown.AssignedTo...), sorted(stacktest.IDs(team[1:]...)...))
	}
	s.AuditIsClean()
}

func TestStageIsNotRemovedWhileItGetsSlots(t *testing.T) {
	writes := func(itemType string) func(*local.Call) bool {
		return func(call *local.Call) bool {
			return call.Function == "Staff" &&
				slices.ContainsFunc(local.Actions(call.Input), func(a local.Action) bool { return a.Item.Text("type") == itemType })
		}
	}
	s, _ := setup(t)
	for _, held := range []string{"slot", "posting"} {
		p := s.NewPosting()
		s.Settle()
		requests := map[string]func() error{
			"slot": func() error {
				_, err := s.Client.Do(
					t.Context(),
					"POST /v1/postings/"+p+"/slots",
					J{"stage": "offer", "slots": []J{{"starts_at": "2199-01-01T00:00:00Z", "minutes": 5}}},
					nil,
				)
				return err
			},
			"posting": func() error {
				_, err := s.Client.Do(t.Context(), "DELETE /v1/postings/"+p+"/stages/offer", nil, nil)
				return err
			},
		}
		arrived, release := s.Hold(writes(held))
		late := make(chan error)
		go func(request func() error) { late <- request() }(requests[held])
		arrived()
		s.Must(requests[map[string]string{"slot": "posting", "posting": "slot"}[held]]())
		release()
		if <-late == nil {
			t.Errorf("both succeeded, with the %s written last", held)
		}
	}
}

func TestPostingThatIsFullCanStillBeRunAndClosed(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	var questions []J
	for n := range 28 {
		options := make([]string, 50)
		for i := range options {
			options[i] = fmt.Sprintf("%0200d", i)
		}
		questions = append(questions, J{"label": fmt.Sprint(n), "type": "choice", "options": options})
	}
	s.Do("PATCH /v1/postings/"+p, J{"questions": questions}, nil)
	fits := sort.Search(20_000, func(n int) bool {
		status, _ := s.Client.Do(t.Context(), "PATCH /v1/postings/"+p, J{"description": strings.Repeat("a", n)}, nil)
		return status == http.StatusRequestEntityTooLarge
	}) - 1
	s.Do("PATCH /v1/postings/"+p, J{"description": strings.Repeat("a", fits)}, nil)
	s.Refused(http.StatusRequestEntityTooLarge, "PATCH /v1/postings/"+p, J{"description": strings.Repeat("a", fits+1)})

	s.NewReviewers(p, "A")
	s.Do("PATCH /v1/postings/"+p, J{"closes_at": s.Now().AddDate(0, 1, 0), "retention_days": 30, "blind": true}, nil)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
}

func TestWebhookThatAnswered410CanBeEnabledAgain(t *testing.T) {
	s, p := setup(t)
	var calls atomic.Int64
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			w.WriteHeader(http.StatusGone)
		}
	}))
	defer endpoint.Close()
	id := s.Create("POST /v1/webhooks", J{"url": endpoint.URL + "/hook?token=SECRETWORD"})
	for n := range 2 {
		s.Register(p, n, 1)
		s.Settle()
	}
	equal(t, "calls while it is disabled", calls.Load(), 1)

	s.Do("POST /v1/webhooks/"+id+"/enable", nil, nil)
	third := s.Register(p, 2, 1)[0]
	s.Settle()
	equal(t, "calls once it is enabled", calls.Load(), 2)
	equal(t, "the effect's endpoint", effectOf(t, s.Applicant(third), "webhook").WebhookID, id)
	file := fileAt(s.Company, s, "GET /v1/access-log/file")
	contains(t, file, "webhook_enabled,"+id+",,"+endpoint.Listener.Addr().String()+"\r\n")
	equal(t, "the log has the token, or the path", len(among(file, "SECRETWORD", "/hook")), 0)
}

func TestWithdrawnApplicantIsNeitherInTheTopNorInProcess(t *testing.T) {
	s, p := setup(t)
	me, other, reviewer := s.ApplyAs(p, 0), s.Apply(p, 1), s.NewReviewers(p, "A")[0]
	reviewer.Score(me.ApplicantID, 5)
	reviewer.Score(other, 3)
	s.PlaceHold(me.ApplicantID, 30)
	me.Do(me.Route("DELETE"), nil, nil)

	equal(t, "the top one", idsOf(s.Find("posting_id", p, "top", "1")), []string{other})
	equal(t, "those in process", idsOf(s.Find("outcome", "in_process")), []string{other})
	var funnel reports.Funnel
	s.Do("GET /v1/postings/"+p+"/funnel", nil, &funnel)
	equal(t, "the report", funnel.Channels[0].Results, reports.Results{Total: 2, InProcess: 1, NotHired: 1})
	equal(t, "in the first stage now", funnel.Stages[0].Current, 1)
}

func TestMoveGoesOnPastADamagedApplicantAndNamesThem(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.Settle()
	damageApplicant(s, ids[1])
	id := s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids, "to_stage": "screening"})
	s.Settle()

	var move staff.Move
	s.Do("GET /v1/moves/"+id, nil, &move)
	equal(t, "moved", move.Moved, 2)
	equal(t, "who was skipped, and why", []string{move.Skipped[0].ApplicantID, move.Skipped[0].Code}, []string{ids[1], "damaged"})
}

func TestFilterIsHeldToTheListThatWasRead(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 4)
	s.Settle()
	// A move that was asked for before the list was read reaches its applicant after.
	arrived, release := s.Hold(stacktest.Puts("move", "running"))
	s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids[:1], "to_stage": "hired"})
	arrived()
	s.Advance(time.Second)
	read := s.Now()
	s.Advance(time.Second)
	release()
	newcomer := s.Apply(p, 9)
	s.Settle()

	var preview staff.Started
	s.Do("POST /v1/deletions", J{"posting_id": p, "filter": J{}, "as_of": read, "except": ids[1:2], "dry_run": true}, &preview)
	skipped := map[string]string{}
	for _, one := range preview.Skipped {
		skipped[one.ApplicantID] = one.Code
	}
	equal(t, "skipped", skipped, map[string]string{ids[0]: "moved_meanwhile", newcomer: "arrived_meanwhile"})
	equal(t, "taken", preview.Total, 2)
}
