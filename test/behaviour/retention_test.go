package behaviour

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func records(all []staff.Erasure) []string {
	return api.Map(all, func(e staff.Erasure) string {
		return fmt.Sprintf("%s %s by %s: %d people, %d files", e.State, e.Reason, e.By, e.People, e.Files)
	})
}

func moveTo(s *stacktest.Stack, stage string, ids ...string) {
	for _, id := range ids {
		s.Do("PATCH /v1/applicants/"+id, J{"stage": stage}, nil)
	}
}

func subjectsTo(s *stacktest.Stack, address string) []string {
	return api.Map(s.MailsTo()[address], func(m local.Sent) string { return m.Subject })
}

// inEnglish also offers a talent pool of 30 days.
func inEnglish(s *stacktest.Stack) {
	s.Do("PATCH /v1/company", J{"language": "en", "talent_pool_days": 30}, nil)
}

func TestRetentionByDecisionErasesExactlyTheRightPeople(t *testing.T) {
	s, p := setup(t, J{"title": "Round", "decision_retention_days": 20})
	inEnglish(s)
	resume := func() string { return s.Upload(p, application.Resume, "cv.pdf", sample.PDF("OWNWORDS")) }
	rejected := []string{
		s.Apply(p, 0, J{"resume": resume(), "photo": s.Upload(p, application.Photo, "a.jpg", sample.Photo(9, 9))}),
		s.Apply(p, 1, J{"resume": resume()}),
	}
	hired, active, held, later, pooled := s.Apply(
		p,
		2,
	), s.Apply(
		p,
		3,
	), s.Apply(
		p,
		4,
	), s.Apply(
		p,
		5,
	), s.Apply(
		p,
		6,
		J{"talent_pool": true, "resume": resume()},
	)
	s.NewReviewers(p, "Rae")[0].Score(pooled, 4, J{"comment": "STAFFREVIEW"})
	s.Do("POST /v1/applicants/"+pooled+"/notes", J{"text": "STAFFNOTE"}, nil)
	s.Do("PATCH /v1/applicants/"+pooled, J{"tags": []string{"STAFFTAG"}}, nil)
	s.Do("POST /v1/applicants/"+pooled+"/files", J{"upload": s.Upload(p, application.Attachment, "STAFFFILE.txt", []byte("x"))}, nil)
	moveTo(s, "rejected", append(rejected, held, pooled)...)
	moveTo(s, "hired", hired)
	moveTo(s, "interview", active)
	s.PlaceHold(held, 25)
	s.PassDays(7)
	moveTo(s, "rejected", later)
	equal(
		t,
		"due within 20 days",
		sorted(idsOf(s.Find("erased_by", s.Now().Add(13*stacktest.Day+time.Minute).Format(time.RFC3339)))...),
		sorted(rejected[0], rejected[1], pooled),
	)

	s.PassDays(4)
	equal(t, "mails nine days before", subjectsTo(s, stacktest.Admin), nil)
	s.PassDays(2)
	warning := s.MailsTo()[stacktest.Admin]
	equal(t, "mails a week before", len(warning), 1)
	contains(t, warning[0].Body, "Applicants: 5\n") // with the one on hold, the later one, and the notes on the one in the pool
	s.PassDays(6)
	equal(t, "a day early", len(s.Find()), 7)

	s.PassDays(2)
	equal(t, "the records", records(s.Certified()), []string{"done retention by retention: 2 people, 3 files"})
	equal(t, "left", sorted(idsOf(s.Find())...), sorted(hired, active, held, later, pooled))
	equal(t, "traces", s.Traces(stacktest.Email(0), stacktest.Email(1), "STAFFREVIEW", "STAFFNOTE", "STAFFTAG", "STAFFFILE"), nil)
	equal(t, "found in the pool by their résumé", idsOf(s.Find("pool", "true", "text", "ownwords")), []string{pooled})
	for route, body := range map[string]J{
		"POST %s/notes": {"text": "A"}, "PATCH %s": {"stage": "hired"}, "PATCH %s?": {"tags": []string{"A"}},
		"POST %s/files": {"upload": s.Upload(p, application.Attachment, "a.txt", []byte("x"))},
	} {
		equal(t, route, s.Refused(http.StatusConflict, fmt.Sprintf(route, "/v1/applicants/"+pooled), body).Code, "pool_only")
	}
	equal(
		t,
		"told, and waiting to be",
		[]any{*s.Applicant(pooled).Told, slices.Contains(idsOf(s.Find("told", "false")), pooled)},
		[]any{false, false},
	)
	equal(
		t,
		"the log",
		slices.ContainsFunc(s.Log("applicant_id", pooled), func(l staff.Access) bool { return l.Action == access.Erased }),
		true,
	)
	var funnel struct{ Total, Erased int }
	s.Do("GET /v1/postings/"+p+"/funnel", nil, &funnel)
	equal(t, "the report", fmt.Sprint(funnel), "{7 2}")
	s.AuditIsClean()

	s.PassDays(10)
	equal(t, "left in the end", sorted(idsOf(s.Find())...), sorted(hired, active))
	equal(t, "the later records", records(s.Certified())[:3], []string{
		"done retention by retention: 1 people, 1 files",
		"done retention by retention: 1 people, 0 files",
		"done retention by retention: 1 people, 0 files",
	})
	s.AuditIsClean()
}

func TestDecisionChangedAtTheLastMomentWins(t *testing.T) {
	for name, change := range map[string]func(s *stacktest.Stack, p, id string){
		"a move": func(s *stacktest.Stack, _, id string) { moveTo(s, "offer", id) },
		"a hold": func(s *stacktest.Stack, _, id string) { s.PlaceHold(id, 9) },
		"the rule": func(s *stacktest.Stack, p, _ string) {
			s.Do("PATCH /v1/postings/"+p, J{"decision_retention_days": 0}, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t, J{"decision_retention_days": 1})
			id := s.Apply(p, 0)
			moveTo(s, "rejected", id)
			s.Settle()
			erasing, erase := s.Hold(func(call *local.Call) bool { return call.Function == "Bookkeeping" && call.Writes("erasure") })
			s.Advance(2 * stacktest.Day)
			s.Must(s.Sweep(t.Context(), ""))
			erasing()
			change(s, p, id)
			erase()
			s.Settle()
			equal(t, "left", idsOf(s.Find()), []string{id})
			equal(t, "records", s.Erasures(), nil)
		})
	}
}

func TestNewRuleOrOutcomeErasesNobodyWithoutNotice(t *testing.T) {
	s, p := setup(t)
	old, parked := s.Apply(p, 0), s.Apply(p, 1)
	moveTo(s, "rejected", old)
	moveTo(s, "screening", parked)
	s.Pass(100 * stacktest.Day)
	stages := s.Posting(p).Stages
	stages[1].Outcome = posting.NotHired
	s.Do("PATCH /v1/postings/"+p, J{"decision_retention_days": 10, "stages": stages}, nil)
	s.Pass(time.Minute)
	equal(t, "warnings", len(s.MailsTo()[stacktest.Admin]), 1)
	s.PassDays(6)
	equal(t, "after six days", len(s.Find()), 2)
	s.PassDays(2)
	equal(t, "after eight", idsOf(s.Find()), []string{parked})
	s.PassDays(3)
	equal(t, "after eleven", len(s.Find()), 0)
}

func TestRuleByClosingThatReplacesOneByDecisionGivesAWeeksNotice(t *testing.T) {
	s, p := setup(t, J{"decision_retention_days": 180})
	moveTo(s, "hired", s.Apply(p, 0))
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Pass(20 * stacktest.Day)
	s.Do("PATCH /v1/postings/"+p, J{"retention_days": 10}, nil)
	s.PassDays(6)
	equal(t, "warnings, and people left", []int{len(s.MailsTo()[stacktest.Admin]), len(s.Find())}, []int{1, 1})
	s.PassDays(2)
	equal(t, "after eight days", len(s.Find()), 0)
}

func TestOutcomesStartWithHiredAndRejectedAndARenameAsks(t *testing.T) {
	s, p := setup(t)
	shown := s.Posting(p)
	outcomes := func() (all string) {
		for _, stage := range shown.Stages {
			all += string(stage.Outcome) + " "
		}
		return all
	}
	equal(t, "at the start", outcomes(), strings.Repeat("in_process ", 4)+"hired not_hired ")
	s.Do("PATCH /v1/postings/"+p, J{"stages": shown.Stages}, &shown)
	equal(t, "version after sending them back", shown.Version, 1)

	stages := []J{
		{"id": "applied", "name": "A"},
		{"id": "screening", "name": "B"},
		{"id": "interview", "name": "C"},
		{"id": "offer", "name": "D"},
		{"id": "hired", "name": "E", "outcome": "in_process"},
		{"id": "rejected", "name": "F"},
	}
	s.Do("PATCH /v1/postings/"+p, J{"stages": stages}, &shown)
	equal(t, "after", outcomes(), strings.Repeat("in_process ", 5)+"not_hired ")
	equal(t, "warnings", fmt.Sprint(len(shown.Warnings), " ", shown.Warnings[0].Location), "1 body.stages[5].outcome")
	stages[0]["outcome"], stages[1]["outcome"] = "not_hired", "maybe"
	equal(
		t,
		"refused",
		locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, J{"stages": stages})),
		[]string{"body.stages[0].outcome", "body.stages[1].outcome"},
	)
}

func TestOneRuleEndsTheOtherAndOnlyAnAdminChoosesAnUnusualOne(t *testing.T) {
	s, _ := setup(t)
	recruiter := s.NewMember("Mina", access.Recruiter)
	recruiter.Refused(http.StatusForbidden, "POST /v1/postings", J{"title": "A", "decision_retention_days": 1})
	p := recruiter.NewPosting(J{"decision_retention_days": 180})
	recruiter.Refused(http.StatusForbidden, "PATCH /v1/postings/"+p, J{"decision_retention_days": 1})
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, J{"decision_retention_days": 1, "retention_days": 1})
	s.Do("PATCH /v1/postings/"+p, J{"retention_days": 30}, nil)
	equal(t, "days", []int{s.Posting(p).RetentionDays, s.Posting(p).DecisionDays}, []int{30, 0})
}

func TestPostingStaysClosedUntilItsHeldAndPooledPeopleGo(t *testing.T) {
	s, p := setup(t, J{"retention_days": 10})
	inEnglish(s)
	hired, held, pooled := s.Apply(p, 0), s.Apply(p, 1), s.ApplyAs(p, 2, J{"talent_pool": true})
	moveTo(s, "hired", hired)
	s.PlaceHold(held, 13)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.PassDays(3)
	equal(t, "warnings a week before", len(s.MailsTo()[stacktest.Admin]), 1)
	s.PassDays(8)
	equal(t, "left", sorted(idsOf(s.Find())...), sorted(held, pooled.ApplicantID))
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, J{"status": "open"})
	s.Refused(http.StatusConflict, register, J{"posting_id": p, "applicants": stacktest.People(9, 1), "allow_closed": true})
	s.PassDays(3)
	equal(t, "after the hold", idsOf(s.Find()), []string{pooled.ApplicantID})

	pooled.Do(pooled.Route("DELETE")+"/talent-pool", nil, nil)
	pooled.Refused(http.StatusNotFound, pooled.Route("GET"), nil)
	s.PassDays(1)
	s.Refused(http.StatusNotFound, "GET /v1/postings/"+p, nil)
	equal(t, "records", records(s.Certified()), []string{
		"done retention by retention: 0 people, 0 files", "done left_pool by applicant: 1 people, 0 files",
		"done retention by retention: 1 people, 0 files", "done retention by retention: 1 people, 0 files",
	})
	s.AuditIsClean()
}

func TestAdminsHearOfTheUndecidedEveryThirtyDaysAfterClosing(t *testing.T) {
	s, p := setup(t, J{"title": "Round", "decision_retention_days": 180})
	inEnglish(s)
	recruiter := s.NewMember("Mina", access.Recruiter)
	moveTo(s, "hired", s.Register(p, 0, 3)[0])
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	for i, mails := range []int{0, 1, 1, 2} {
		s.Pass([]time.Duration{29, 2, 20, 11}[i] * stacktest.Day)
		equal(t, "mails", subjectsTo(s, stacktest.Admin), slices.Repeat([]string{"[Round] Applicants without a final decision: 2"}, mails))
	}
	equal(t, "mails to a recruiter, with their invitation", len(s.MailsTo()[recruiter.Email]), 1)
}
