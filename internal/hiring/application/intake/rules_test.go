package intake

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func causeWithPool(days int) application.Cause {
	return application.Cause{
		Company: &company.Company{ConsentVersion: 2, PoolDays: days},
		Posting: &posting.Posting{
			Retention: company.Retention{DecisionDays: 180}, Questions: []posting.Question{{ID: "health", Sensitive: new(true)}},
		},
	}
}

func TestApplicationNeedsEachConsentThatAppliesToIt(t *testing.T) {
	now, earlier, health := causeWithPool(0), causeWithPool(30), application.Answers{"health": {"asthma"}}
	for name, c := range map[string]struct {
		sent    Application
		answers application.Answers
		want    string
	}{
		"consent":              {Application{Consent: true, Periods: Periods(now.Company, now.Posting)}, nil, ""},
		"no consent":           {Application{}, nil, "consent consent_required"},
		"an unwritten version": {Application{Consent: true, ConsentVersion: 3}, nil, "consent_version out_of_range"},
		"an earlier period":    {Application{Consent: true, Periods: Periods(earlier.Company, earlier.Posting)}, nil, "consent period_changed"},
		"no pool to join":      {Application{Consent: true, Pool: true}, nil, "talent_pool no_talent_pool"},
		"sensitive, unticked":  {Application{Consent: true}, health, "sensitive_consent consent_required"},
		"sensitive, ticked":    {Application{Consent: true, SensitiveConsent: true}, health, ""},
	} {
		problems := c.sent.complete(&application.Applicant{Details: application.Details{Answers: c.answers}}, now, nil)
		if got := usererrtest.Codes(problems.Err()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestApplicantKeepsTheVersionAndThePeriodsThatTheyAgreedTo(t *testing.T) {
	for name, c := range map[string]struct {
		sent    Application
		version int
		pooled  time.Time
	}{
		"the present text": {Application{Consent: true}, 2, time.Time{}},
		"an earlier text":  {Application{Consent: true, ConsentVersion: 1}, 1, time.Time{}},
		"the talent pool":  {Application{Consent: true, Pool: true}, 2, march(31)},
	} {
		a := &application.Applicant{AppliedAt: march(1)}
		if problems := c.sent.complete(a, causeWithPool(30), nil); len(problems) > 0 {
			t.Fatalf("%s: %v", name, problems.Err())
		}
		want := application.Consent{Version: c.version, At: march(1), Retention: company.Retention{DecisionDays: 180}}
		if !cmp.Equal(*a.Consent, want) || !a.Pool.Until.Equal(c.pooled) {
			t.Errorf("%s: got %+v and the pool until %v, want %+v and %v", name, *a.Consent, a.Pool.Until, want, c.pooled)
		}
	}
}

func TestBoardShowsThePostingsThatPassEveryFilter(t *testing.T) {
	postings := []*posting.Posting{
		{ID: "a", Team: "Sales", Location: "Seoul"}, {ID: "b", Team: "Sales", Location: "Busan"}, {ID: "c", Employment: "contract"},
	}
	for filter, want := range map[BoardFilter]string{
		{}: "abc", {Team: "Sales"}: "ab", {Team: "Sales", Location: "Busan"}: "b", {Employment: "contract"}: "c", {Team: "Legal"}: "",
	} {
		got := ""
		for _, p := range filter.Apply(postings) {
			got += p.ID
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
}
