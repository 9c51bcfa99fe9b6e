package posting

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestPostingTakesApplicationsFromItsOpeningUntilItsDeadline(t *testing.T) {
	for name, c := range map[string]struct {
		status Status
		now    time.Time
		want   string
	}{
		"just before it opens":     {Open, march(1).Add(-time.Second), "posting_not_found"},
		"as it opens":              {Open, march(1), ""},
		"just before the deadline": {Open, march(10).Add(-time.Second), ""},
		"at the deadline":          {Open, march(10), "posting_closed"},
		"closed early":             {Closed, march(5), "posting_closed"},
		"a draft":                  {Draft, march(5), "posting_not_found"},
	} {
		p := Posting{Status: c.status, OpensAt: march(1), ClosesAt: march(10)}
		if got := usererrtest.Codes(p.Admit(c.now, true)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRetentionCountsFromTheClosingOrTheDecision(t *testing.T) {
	byClosing, byDecision, never := company.Retention{RetentionDays: 10}, company.Retention{DecisionDays: 10}, time.Time{}
	for name, c := range map[string]struct {
		posting       Posting
		decided, want time.Time
	}{
		"no rule":                    {Posting{ClosedAt: march(1)}, march(2), never},
		"still open":                 {Posting{Retention: byClosing}, march(2), never},
		"closed before the deadline": {Posting{Retention: byClosing, ClosedAt: march(1), ClosesAt: march(5)}, never, march(11)},
		"closed after the deadline":  {Posting{Retention: byClosing, ClosedAt: march(9), ClosesAt: march(5)}, never, march(15)},
		"never opened":               {Posting{Retention: byClosing, NeverOpen: true, ClosesAt: march(5)}, never, never},
		"not hired":                  {Posting{Retention: byDecision, ClosedAt: march(1)}, march(2), march(12)},
		"undecided":                  {Posting{Retention: byDecision, ClosedAt: march(1)}, never, never},
	} {
		if got := c.posting.Keeps(c.decided); !got.Equal(c.want) {
			t.Errorf("%s: kept until %v, want %v", name, got, c.want)
		}
	}
}

func TestStricterRuleErasesNobodyForSevenDays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ended := march(1).AddDate(0, 0, -rapid.IntRange(0, 4000).Draw(t, "days ago"))
		days := rapid.IntRange(1, 3649).Draw(t, "days")
		rules := []company.Retention{{}, {RetentionDays: days + 1}, {DecisionDays: days + 1}}
		p := Posting{Title: "Cook", Language: "en", Status: Closed, ClosedAt: ended, Retention: rapid.SampledFrom(rules).Draw(t, "rule")}
		edit := Edit{RetentionDays: &days}
		if rapid.Bool().Draw(t, "by decision") {
			edit = Edit{DecisionDays: &days}
		}
		next, err := p.With(edit, march(1))
		if err != nil {
			t.Fatal(err)
		}
		if until := next.Keeps(ended); until.Before(march(8)) {
			t.Fatalf("kept only until %v", until)
		}
	})
}

func TestEditIsRefusedIfItWouldLoseOrExposeSomething(t *testing.T) {
	open := Posting{Title: "Cook", Language: "en", Status: Open, Edits: 1, Retention: company.Retention{RetentionDays: 10}}
	draft := Posting{Title: "Cook", Language: "en", Status: Draft, NeverOpen: true}
	finalFirst := DefaultStages("en")
	finalFirst[0].Outcome = NotHired
	sensitive := []Question{{ID: "disability", Label: "Disability", Type: Text, Sensitive: new(true), Required: true}}
	for name, c := range map[string]struct {
		posting Posting
		edit    Edit
		want    string
	}{
		"the present version":         {open, Edit{Version: 2}, ""},
		"an older version":            {open, Edit{Version: 1}, "stale"},
		"two retention rules":         {open, Edit{RetentionDays: new(30), DecisionDays: new(30)}, "decision_retention_days two_rules"},
		"a deadline nine days ago":    {open, Edit{ClosesAt: new(march(11))}, ""},
		"a deadline ten days ago":     {open, Edit{ClosesAt: new(march(10))}, "closes_at would_erase"},
		"closing a draft":             {draft, Edit{Status: new(Closed)}, "status never_open"},
		"a stage left out":            {open, Edit{Stages: new(DefaultStages("en")[:5])}, "stages stage_removed"},
		"a final first stage":         {open, Edit{Stages: &finalFirst}, "stages[0].outcome first_stage"},
		"a required sensitive answer": {open, Edit{Questions: &sensitive}, "questions[0].required sensitive_required"},
	} {
		if _, err := c.posting.With(c.edit, march(20)); usererrtest.Codes(err) != c.want {
			t.Errorf("%s: got %q, want %q", name, usererrtest.Codes(err), c.want)
		}
	}
}

func TestReviewersReadOnlyTheAnswersMeantForThem(t *testing.T) {
	questions := []Question{
		{ID: "school", Label: "School", Type: Text},
		{ID: "essay", Label: "Essay", Type: LongText},
		{ID: "years", Label: "Years", Type: Number, Identifying: new(false)},
		{ID: "sample", Label: "Sample", Type: File, Identifying: new(false)},
		{ID: "thesis", Label: "Thesis", Type: LongText, ShowIf: &Condition{"school", "KAIST"}},
		{ID: "pay", Label: "Pay", Type: Text, Audience: Recruiters},
		{ID: "why", Label: "Why", Type: LongText, ShowIf: &Condition{"pay", "more"}},
		{ID: "health", Label: "Health", Type: LongText, Sensitive: new(true)},
	}
	for blind, want := range map[bool][]string{false: {"school", "essay", "years", "sample", "thesis"}, true: {"essay", "years"}} {
		p, err := New("acme", Edit{Title: new("Cook"), Blind: &blind, Questions: &questions}, march(1))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, q := range p.Questions {
			if q.ForReviewers(p.Blind) {
				got = append(got, q.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("blind is %t: they read %q, want %q", blind, got, want)
		}
	}
}
