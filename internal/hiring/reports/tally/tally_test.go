package tally_test

import (
	"maps"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/search"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 18, 0, 0, 0, time.UTC) }

func TestTimeInAStageAddsUpOverVisitsAndEndsWithAWithdrawal(t *testing.T) {
	const day = 24 * time.Hour
	earlier := application.TimeInStage("").With("applied", 2*day)
	withdrawn := application.RetentionDates{WithdrawnAt: march(4)}
	for name, c := range map[string]struct {
		summary search.Summary
		want    map[string]int // tenths of a day, on March 11
	}{
		"never moved": {search.Summary{Stage: "applied"}, map[string]int{"applied": 100}},
		"moved on":    {search.Summary{Stage: "offer", MovedAt: march(3), TimeInStage: earlier}, map[string]int{"applied": 20, "offer": 80}},
		"moved back":  {search.Summary{Stage: "applied", MovedAt: march(10), TimeInStage: earlier}, map[string]int{"applied": 30}},
		"withdrew":    {search.Summary{Stage: "applied", RetentionDates: withdrawn}, map[string]int{"applied": 30}},
	} {
		c.summary.AppliedAt = march(1)
		if got := tally.EntryOf(&c.summary, &posting.Posting{}, "", time.UTC, march(11)).Stays; !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestApplicationCountsOnItsDayOnTheCompanysClock(t *testing.T) {
	for hours, want := range map[int]string{0: "2027-03-01", 9: "2027-03-02"} {
		zone := time.FixedZone("", hours*60*60)
		if got := tally.EntryOf(&search.Summary{AppliedAt: march(1)}, &posting.Posting{}, "", zone, march(11)).Day; got != want {
			t.Errorf("at UTC+%d the day is %s, want %s", hours, got, want)
		}
	}
}
