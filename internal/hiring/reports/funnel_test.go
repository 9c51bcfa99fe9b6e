package reports

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/tally"
)

func TestFunnelCountsWhoReachedAStageWhoIsThereAndTheMedianStay(t *testing.T) {
	p := &posting.Posting{Stages: []posting.Stage{{ID: "applied"}, {ID: "interview"}, {ID: "hired"}}}
	everyone := []*tally.Entry{ // a stay is in tenths of a day, and negative if it is not known
		{Stage: "applied", Stays: map[string]int{"applied": 10}},
		{Stage: "interview", Stays: map[string]int{"applied": 20, "interview": 10}},
		{Stage: "interview", Stays: map[string]int{"applied": 90, "interview": 40}, Left: true},
		{Stage: "hired", Stays: map[string]int{"applied": -1, "hired": 50}}, // who skipped the interview
	}
	want := []FunnelStage{
		{ID: "applied", Outcome: posting.InProcess, Reached: 4, Current: 1, MedianDays: new(2.0)},
		{ID: "interview", Outcome: posting.InProcess, Reached: 2, Current: 1, MedianDays: new(2.5)},
		{ID: "hired", Outcome: posting.Hired, Reached: 1, Current: 1},
	}
	if diff := cmp.Diff(want, stages(p, everyone)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReportHasTheHundredLargestChannelsWhateverTheirCaseAndTheRestTogether(t *testing.T) {
	everyone := []*tally.Entry{{Channel: "Referral", Outcome: posting.Hired}, {Channel: "referral", Outcome: posting.NotHired}}
	for i := range 102 {
		everyone = append(everyone, &tally.Entry{Channel: strconv.Itoa(i), Outcome: posting.InProcess})
	}
	largest, others := channels(everyone)
	if len(largest) != 100 {
		t.Fatalf("it has %d channels, want 100", len(largest))
	}
	if want := (Results{Total: 2, Hired: 1, NotHired: 1}); largest[0].Results != want {
		t.Errorf("the largest is %+v, want %+v", largest[0], want)
	}
	if diff := cmp.Diff(&Results{Total: 3, InProcess: 3}, others); diff != "" {
		t.Errorf("the rest (-want +got):\n%s", diff)
	}
}
