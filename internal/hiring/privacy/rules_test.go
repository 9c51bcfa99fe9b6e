package privacy_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }

func TestErasureOnRequestWaitsTenDaysOnlyForSomeoneWhoKnowsThatTheyAreHired(t *testing.T) {
	for name, c := range map[string]struct {
		applicant application.Applicant
		want      time.Time
	}{
		"in process":              {application.Applicant{Stage: "interview"}, march(1)},
		"hired, and not notified": {application.Applicant{Stage: "hired"}, march(1)},
		"hired, and notified":     {application.Applicant{Stage: "hired", Notified: application.Notified{Stage: "hired"}}, march(11)},
		"imported as hired":       {application.Applicant{Stage: "hired", Notified: application.Notified{Elsewhere: "hired"}}, march(11)},
		"in the talent pool":      {application.Applicant{Stage: "rejected", Pool: application.Pool{Until: march(30)}}, march(1)},
		"on hold":                 {application.Applicant{Stage: "rejected", Hold: application.Hold{Until: march(20)}}, march(20)},
	} {
		p := &posting.Posting{}
		asked := privacy.RequestErasure(&c.applicant, p, march(1))
		if got := search.Summarize(asked, p).ErasureSchedule(p).Erased; !got.Equal(c.want) {
			t.Errorf("%s: erased on %v, want %v", name, got, c.want)
		}
	}
}

func TestRetentionCheckIsPlannedWheneverItsEndIsNew(t *testing.T) {
	closed := func(days int) *posting.Posting {
		return &posting.Posting{ClosedAt: march(1), Retention: company.Retention{RetentionDays: days}}
	}
	open := &posting.Posting{Retention: company.Retention{RetentionDays: 10}}
	for name, c := range map[string]struct {
		before, after *posting.Posting
		want          []time.Time
	}{
		"closed":         {open, closed(10), []time.Time{march(11)}},
		"kept longer":    {closed(10), closed(20), []time.Time{march(21)}},
		"any other edit": {closed(10), closed(10), nil},
		"reopened":       {closed(10), open, nil},
		"no rule":        {closed(10), closed(0), nil},
	} {
		var got []time.Time
		for _, row := range privacy.PlanRetention(outbox.Event{At: march(2)}, posting.Change{Before: c.before, After: c.after}) {
			got = append(got, row.Due)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTeamHearsOfAWithdrawalOnlyIfSomeoneWasWaiting(t *testing.T) {
	in := func(stage string) *application.Applicant { return &application.Applicant{ID: "a", Stage: stage} }
	withdrawn := &application.Applicant{ID: "a", Stage: "interview", WithdrawnAt: march(1)}
	erased := withdrawn.Tombstone(march(1))
	for name, c := range map[string]struct {
		before, after *application.Applicant
		byApplicant   bool
		want          int
	}{
		"withdrew":                        {in("interview"), withdrawn, true, 1},
		"erased themselves in process":    {in("interview"), erased, true, 1},
		"erased themselves at the start":  {in("applied"), erased, true, 0},
		"erased themselves when rejected": {in("rejected"), erased, true, 0},
		"erased after withdrawing":        {withdrawn, erased, true, 0},
		"deleted by staff":                {in("interview"), erased, false, 0},
	} {
		cause := application.Cause{Posting: &posting.Posting{}, ByApplicant: c.byApplicant}
		cause.Changes = []application.Change{{Before: c.before, After: c.after}}
		if got := len(privacy.PlanWithdrawals(outbox.Event{At: march(1)}, cause)); got != c.want {
			t.Errorf("%s: the team hears %d times, want %d", name, got, c.want)
		}
	}
}

func TestUndecidedApplicantsAreOverdueThirtyDaysAfterTheClosing(t *testing.T) {
	for name, c := range map[string]struct {
		closed, now time.Time
		want        bool
	}{
		"a second early": {march(1), march(31).Add(-time.Second), false},
		"thirty days":    {march(1), march(31), true},
		"still open":     {time.Time{}, march(31), false},
	} {
		if got := privacy.Overdue(&posting.Posting{ClosedAt: c.closed}, c.now); got != c.want {
			t.Errorf("%s: overdue is %t, want %t", name, got, c.want)
		}
	}
}
