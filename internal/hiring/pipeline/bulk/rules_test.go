package bulk

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/usererr"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestRequestNamesEitherUpToTenThousandIDsOrAFilter(t *testing.T) {
	one, everyone := []string{"a"}, &search.Filter{}
	for name, c := range map[string]struct {
		request Request
		want    string
	}{
		"10,000 ids":       {Request{IDs: make([]string, 10_000)}, ""},
		"10,001 ids":       {Request{IDs: make([]string, 10_001)}, "ids too_many"},
		"an empty filter":  {Request{Filter: everyone}, ""},
		"neither":          {Request{}, "ids ids_or_stage"},
		"both":             {Request{IDs: one, Filter: everyone}, "ids ids_or_stage"},
		"another posting":  {Request{Filter: &search.Filter{PostingID: "acme_2"}}, "filter.posting_id other_posting"},
		"an unknown stage": {Request{IDs: one, ExpectStage: "lunch"}, "expect_stage unknown_stage"},
	} {
		var problems usererr.Fields
		c.request.check(&posting.Posting{ID: "acme_1"}, &problems)
		if got := usererrtest.Codes(problems.Err()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhoeverChangedSinceTheListWasReadIsLeftAlone(t *testing.T) {
	found := map[string]*search.Summary{
		"seen":     {Stage: "applied", AppliedAt: march(5)},
		"applied":  {Stage: "applied", AppliedAt: march(5).Add(time.Second)},
		"imported": {Stage: "applied", AppliedAt: march(1), ImportedAt: march(6)},
		"moved":    {Stage: "offer", AppliedAt: march(1), MovedAt: march(6)},
		"deleted":  {},
	}
	got := Request{Filter: &search.Filter{}, Narrowing: Narrowing{AsOf: march(5)}}.divide(found, &Work{})
	want := &Selection{
		IDs: []string{"seen"}, Seen: []Run{{"applied", 1}},
		Left: map[Why][]string{Arrived: {"applied", "imported"}, "offer": {"moved"}, Deleted: {"deleted"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPreviewTakesEachApplicantOnlyFromTheStageThatItShowed(t *testing.T) {
	stages := []string{"applied", "screening", "offer"}
	rapid.Check(t, func(t *rapid.T) {
		found := map[string]*search.Summary{}
		for i, stage := range rapid.SliceOfN(rapid.SampledFrom(stages), 1, 30).Draw(t, "stages") {
			found[strconv.Itoa(i)] = &search.Summary{Stage: stage}
		}
		preview, onlyIDs := Request{DryRun: true}.divide(found, &Work{}), Request{}.divide(found, &Work{})
		if !slices.Equal(slices.Sorted(slices.Values(preview.IDs)), slices.Sorted(maps.Keys(found))) {
			t.Fatalf("took %q, want each of %d once", preview.IDs, len(found))
		}
		for place, id := range preview.IDs {
			for _, stage := range stages {
				if got := preview.Holds(place, stage); got != (stage == found[id].Stage) {
					t.Fatalf("%s was seen in %s, and is taken from %s: %t", id, found[id].Stage, stage, got)
				}
				if !onlyIDs.Holds(place, stage) {
					t.Fatalf("without a preview, %s is not taken from %s", id, stage)
				}
			}
		}
	})
}
