package behaviour

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

const day = stacktest.Day

// objects returns a field that is a list of objects.
func objects(value any) (all []J) {
	items, _ := value.([]any)
	for _, item := range items {
		all = append(all, item.(J))
	}
	return all
}

// chore counts the applicants of one kind of task on the first page.
func chore(c stacktest.Company, kind string) (count int) {
	for _, task := range objects(field(c, "GET /v1/todo", "items")) {
		if task["kind"] == kind {
			count += int(task["count"].(float64))
		}
	}
	return count
}

// daysUntil is rounded.
func daysUntil(s *stacktest.Stack, at time.Time) int { return int(at.Sub(s.Now()).Round(day) / day) }

func lastMailTo(s *stacktest.Stack, address string) local.Sent {
	s.T.Helper()
	mails := s.MailsTo()[address]
	if len(mails) == 0 {
		s.T.Fatalf("%s has no mail", address)
	}
	return mails[len(mails)-1]
}

func TestWithdrawingKeepsTheRecordUntilRetentionAndTellsThePostingsPeople(t *testing.T) {
	s, p := setup(t, J{"decision_retention_days": 30, "followers": []string{"team@example.com"}, "digest": "daily", "language": "en"})
	inEnglish(s)
	var mu sync.Mutex
	var types []string
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Type string }
		mu.Lock()
		defer mu.Unlock()
		if json.NewDecoder(r.Body).Decode(&event) == nil {
			types = append(types, event.Type)
		}
	}))
	defer hook.Close()
	me, rae := s.ApplyAs(p, 0), s.NewReviewers(p, "Rae")[0]
	id := me.ApplicantID
	rae.Score(id, 4)
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "Strong"}, nil)
	s.MoveQuietly(p, "offer", id)
	s.Do("POST /v1/webhooks", J{"url": hook.URL}, nil)

	for range 2 {
		me.Do(me.Route("POST")+"/withdrawal", J{"comment": "Took the Xyzzy job"}, nil)
	}
	a := s.Applicant(id)
	equal(t, "the record", []any{a.Stage, a.WithdrawnAt.IsZero(), len(a.Notes), len(s.Reviews(id))}, []any{"offer", false, 1, 1})
	equal(t, "their words", field(s.Company, "GET /v1/applicants/"+id, "comment"), any("Took the Xyzzy job"))
	equal(t, "the same, for a reviewer", field(rae.Company, "GET /v1/applicants/"+id, "comment"), nil)
	equal(t, "an erasure was asked for", field(s.Company, "GET /v1/applicants/"+id, "erasure_requested_at"), nil)
	equal(t, "days until retention", daysUntil(s, a.EraseAt), 30)
	contains(t, lastMailTo(s, "team@example.com").Subject, "withdrawn")
	equal(t, "mails to the follower", len(s.MailsTo()["team@example.com"]), 1)
	equal(t, "webhooks", types, []string{"applicant.withdrawn"})
	equal(t, "the first page", chore(s.Company, "withdrew"), 1)
	equal(t, "their page", []any{me.Get().Open, me.Get().EraseAt.IsZero()}, []any{false, true})
	equal(t, "a notice", s.Announce(p, J{"filter": J{}}).Total, 0)

	// A hold that ends erases only someone who has asked for that.
	s.PlaceHold(id, 1)
	s.PassDays(2)
	s.Applicant(id)
	me.Do(me.Route("DELETE"), nil, nil)
	s.Certified()
	equal(t, "traces", s.Traces("Xyzzy", "Strong", stacktest.Email(0)), nil)
	s.AuditIsClean()
}

func TestWithdrawalReachesTheAdminsOfAPostingThatNobodyFollows(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	inEnglish(s)
	me := s.ApplyAs(p, 0, J{"name": "Plugh"})
	s.MoveQuietly(p, "offer", me.ApplicantID)
	me.Do(me.Route("DELETE"), nil, nil)
	mail := lastMailTo(s, stacktest.Admin)
	contains(t, mail.Body, "Offer")
	equal(t, "it names someone who is erased", strings.Contains(mail.Subject+mail.Body, "Plugh"), false)
}

func TestHireWhoErasesThemselvesWaitsTenDaysForAnAdmin(t *testing.T) {
	s, p := setup(t)
	inEnglish(s)
	erased, held, untold := s.ApplyAs(p, 0), s.ApplyAs(p, 1), s.ApplyAs(p, 2)
	s.MoveQuietly(p, "hired", erased.ApplicantID, held.ApplicantID)
	s.Announce(p)
	s.MoveQuietly(p, "hired", untold.ApplicantID)

	for _, me := range []stacktest.Self{erased, held, erased} {
		var answer struct {
			At time.Time `json:"erase_at"`
		}
		status, err := me.Client.Do(t.Context(), me.Route("DELETE"), nil, &answer)
		s.Must(err)
		equal(t, "the answer, and the days to wait", []int{status, daysUntil(s, answer.At), daysUntil(s, me.Get().EraseAt)}, []int{202, 10, 10})
	}
	warnings := slices.DeleteFunc(subjectsTo(s, stacktest.Admin), func(subject string) bool { return !strings.Contains(subject, "A hire") })
	equal(t, "mails to the admin, and the first page", []int{len(warnings), chore(s.Company, "erasure_requests")}, []int{2, 2})

	// A wait would tell them what nobody has.
	untold.Do(untold.Route("DELETE"), nil, nil)
	s.Refused(http.StatusNotFound, "GET /v1/applicants/"+untold.ApplicantID, nil)

	s.PlaceHold(held.ApplicantID, 12)
	s.PassDays(9)
	equal(t, "after 9 days", len(s.Find()), 2)
	s.PassDays(2)
	equal(t, "after 11", idsOf(s.Find()), []string{held.ApplicantID})
	s.PassDays(2)
	equal(t, "after the hold", len(s.Find()), 0)
	equal(t, "hired, in the report", funnelOf(s, p).Channels[0].Hired, 3)
}

func TestRetentionAndOwnErasureChangeNoCountInTheReport(t *testing.T) {
	for name, rule := range map[string]J{"by decision": {"decision_retention_days": 10}, "by closing": {"retention_days": 10}} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t, rule)
			var people []stacktest.Self
			for n, stages := range []string{"screening offer", "offer rejected", "screening rejected", "rejected", "offer hired"} {
				people = append(people, s.ApplyAs(p, n, J{"channel": []string{"Board", "fair"}[n%2]}))
				for stage := range strings.FieldsSeq(stages) {
					s.Pass(time.Duration(7+5*n) * time.Hour)
					s.MoveQuietly(p, stage, people[n].ApplicantID)
				}
			}
			people[0].Do(people[0].Route("POST")+"/withdrawal", nil, nil)
			counts := func() []any {
				s.Settle()
				f := funnelOf(s, p)
				return []any{f.Total, f.Withdrawn, f.Stages, f.Channels, f.Days}
			}
			before := counts()
			equal(t, "offers reached", funnelOf(s, p).Stages[3].Reached, 3)

			people[0].Do(people[0].Route("DELETE"), nil, nil)
			equal(t, "after their own erasure", counts(), before)
			s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
			s.PassDays(12)
			s.Certified()
			equal(t, "those who are left", len(s.Find()) <= 1, true)
			equal(t, "after retention", counts(), before)
			for _, item := range s.Items() {
				for _, me := range people {
					if item.Text("type") == "tally" && strings.Contains(item.Text("pk")+item.Text("sk")+item.Text("doc"), me.ApplicantID[10:]) {
						t.Errorf("the tally names %s", me.ApplicantID)
					}
				}
			}
			equal(t, "traces", s.Traces(stacktest.Email(0), stacktest.Email(1), people[0].Number), nil)
			s.AuditIsClean()
		})
	}
}

func TestDeletionByStaffLeavesTheCountsOnlyIfThePersonAskedForIt(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 5)
	s.Do("DELETE /v1/applicants/"+ids[0], nil, nil)
	s.Do("POST /v1/deletions", J{"posting_id": p, "ids": ids[1:2]}, nil)
	s.Do("DELETE /v1/applicants/"+ids[2]+"?at_their_request=true", nil, nil)
	s.Do("POST /v1/deletions", J{"posting_id": p, "ids": ids[3:4], "at_their_request": true}, nil)
	s.Certified()
	equal(
		t,
		"the total, and those not counted",
		[]any{funnelOf(s, p).Total, field(s.Company, "GET /v1/postings/"+p+"/funnel", "uncounted")},
		[]any{3, 2.0},
	)
}

func TestReportOfAnErasedPostingStaysRestricted(t *testing.T) {
	s, p := setup(t, J{"restricted": true})
	s.Register(p, 0, 2)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	s.Certified()
	outsider := s.NewMember("Otto", access.Recruiter)
	outsider.Refused(http.StatusNotFound, "GET /v1/postings/"+p+"/funnel", nil)
	equal(t, "the total", funnelOf(s, p).Total, 2)
	listed := func(c stacktest.Company) int { return len(objects(field(c, "GET /v1/erased-postings", "items"))) }
	equal(t, "listed for the admin, and for an outsider", []int{listed(s.Company), listed(outsider.Company)}, []int{1, 0})
}

func TestErasureAndWithdrawalCancelTheCalendarEntry(t *testing.T) {
	s, p := setup(t)
	slot := s.LaySlots(p, 1, J{"capacity": 4})[0]
	var people []stacktest.Self
	for n := range 4 {
		people = append(people, s.ApplyAs(p, n))
		s.Invite(p, people[n].ApplicantID)
		people[n].Book(slot)
	}
	s.Settle()
	s.Do("DELETE /v1/applicants/"+people[0].ApplicantID, nil, nil)
	people[1].Do(people[1].Route("DELETE"), nil, nil)
	people[2].Do(people[2].Route("POST")+"/withdrawal", nil, nil)
	for n := range 3 {
		got := events(s, stacktest.Email(n))
		equal(t, "their calendar", methods(got), "REQUEST CANCEL")
		equal(t, "it is the same entry", got[0].Uid, got[len(got)-1].Uid)
	}
	equal(t, "addresses, once they are told", s.Traces(stacktest.Email(0), stacktest.Email(1)), nil)

	s.Break(local.MailFault)
	s.Do("DELETE /v1/applicants/"+people[3].ApplicantID, nil, nil)
	equal(t, "the erasure, with mail down", s.Certified()[0].State, job.Done)
	s.Pass(47 * time.Minute)
	equal(t, "the address, within the hour", s.Traces(stacktest.Email(3)), nil)
	s.Mend()
	s.Pass(3 * time.Hour)
	equal(t, "dead letters", len(s.DeadLetters()), 0)
}

func TestRemovedMemberLeavesTheirSlotsAndGetsACancellation(t *testing.T) {
	s, p := setup(t)
	team, id := s.NewReviewers(p, "Ann", "Ben"), s.Register(p, 0, 1)[0]
	shared := s.LaySlots(p, 1, J{"interviewers": stacktest.IDs(team...)})[0]
	s.LaySlots(p, 1, J{"interviewers": stacktest.IDs(team[0])})
	s.MoveQuietly(p, "interview", id)
	s.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": shared}, nil)
	s.Settle()

	s.Do("DELETE /v1/members/"+team[0].MemberID, nil, nil)
	equal(t, "their calendar", methods(events(s, team[0].Email)), "REQUEST CANCEL")
	slots := s.Slots(p)
	equal(t, "interviewers", [][]string{slots[0].Interviewers, slots[1].Interviewers}, [][]string{{team[1].MemberID}, nil})
	equal(t, "who is to review", s.Applicant(id).AssignedTo, []string{team[1].MemberID})
	equal(t, "slots without an interviewer", chore(s.Company, "no_interviewer"), 1)
	s.Do("PATCH /v1/postings/"+p+"/slots/"+slots[1].ID, J{"interviewers": stacktest.IDs(team[1])}, nil)
	equal(t, "once it has one", chore(s.Company, "no_interviewer"), 0)
	s.AuditIsClean()
}
