package search_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }

type dates = application.RetentionDates

func TestRetentionErasesEachApplicantOnTheirOwnDay(t *testing.T) {
	byDecision := &posting.Posting{Retention: company.Retention{DecisionDays: 10}}
	byClosing := &posting.Posting{Retention: company.Retention{RetentionDays: 10}, ClosedAt: march(5)}
	erased := func(day int) search.ErasureSchedule { return search.ErasureSchedule{Erased: march(day)} }
	var never search.ErasureSchedule
	for name, c := range map[string]struct {
		posting *posting.Posting
		stage   string // entered on March 2
		dates   dates
		want    search.ErasureSchedule
	}{
		"rejected":                 {byDecision, "rejected", dates{}, erased(12)},
		"in process":               {byDecision, "interview", dates{}, never},
		"hired":                    {byDecision, "hired", dates{}, never},
		"withdrew in process":      {byDecision, "interview", dates{WithdrawnAt: march(4)}, erased(14)},
		"withdrew after rejection": {byDecision, "rejected", dates{WithdrawnAt: march(4)}, erased(12)},
		"on hold for longer":       {byDecision, "rejected", dates{HeldUntil: march(20)}, erased(20)},
		"on hold for less long":    {byDecision, "rejected", dates{HeldUntil: march(6)}, erased(12)},
		"already pool only":        {byDecision, "rejected", dates{PoolOnlySince: march(12), PooledUntil: march(30)}, erased(30)},
		"hired, under closing":     {byClosing, "hired", dates{}, erased(15)},
		"rejected, without a rule": {&posting.Posting{}, "rejected", dates{}, never},
		"asked, without a rule":    {&posting.Posting{}, "interview", dates{ErasureRequestedAt: march(3)}, erased(3)},
		"asked while on hold":      {byDecision, "interview", dates{ErasureRequestedAt: march(3), HeldUntil: march(9)}, erased(9)},
		"in the talent pool": {
			byDecision, "rejected", dates{PooledUntil: march(30)}, search.ErasureSchedule{PoolOnlyFrom: march(12), Erased: march(30)},
		},
	} {
		s := search.Summary{Stage: c.stage, MovedAt: march(2), RetentionDates: c.dates}
		if diff := cmp.Diff(c.want, s.ErasureSchedule(c.posting)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWhoeverWithdrawsIsNotHiredUnlessAHireOnlyAskedToBeErased(t *testing.T) {
	for name, c := range map[string]struct {
		stage string
		dates dates
		want  posting.Outcome
	}{
		"in process":                    {"interview", dates{}, posting.InProcess},
		"withdrew in process":           {"interview", dates{WithdrawnAt: march(3)}, posting.NotHired},
		"a hire who withdrew":           {"hired", dates{WithdrawnAt: march(3)}, posting.NotHired},
		"a hire who asked to be erased": {"hired", dates{WithdrawnAt: march(3), ErasureRequestedAt: march(3)}, posting.Hired},
	} {
		s := search.Summary{Stage: c.stage, RetentionDates: c.dates}
		if got := s.Outcome(&posting.Posting{}); got != c.want {
			t.Errorf("%s: the outcome is %s, want %s", name, got, c.want)
		}
	}
}

func TestFilterTakesBooleansNumbersAndSingleValues(t *testing.T) {
	var got search.Filter
	if err := json.Unmarshal([]byte(`{"told": false, "min_score": 3.5, "tag": "go", "answer": ["a:1", "b:2"]}`), &got); err != nil {
		t.Fatal(err)
	}
	want := search.Filter{Told: "false", MinScore: "3.5", Tags: []string{"go"}, Answers: []string{"a:1", "b:2"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFilterThatIsNotUnderstoodIsRefusedRatherThanSelectingEveryone(t *testing.T) {
	for _, body := range []string{`{"stgae": "applied"}`, `{"stage": null}`, `{"stage": ["applied"]}`, `{"tag": [{}]}`} {
		if err := json.Unmarshal([]byte(body), new(search.Filter)); err == nil {
			t.Errorf("%s is accepted", body)
		}
	}
}
