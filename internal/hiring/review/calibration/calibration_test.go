package calibration

import (
	"slices"
	"testing"

	"jiwon/internal/hiring/application"
)

func scored(scores map[string]float64) (reviews application.StageReviews) {
	for member, score := range scores {
		reviews = reviews.With(application.Assignment{Member: member, Score: score})
	}
	return reviews
}

func repeated(count int, scores map[string]float64) []application.StageReviews {
	return slices.Repeat([]application.StageReviews{scored(scores)}, count)
}

func TestOffsetComesFromSharedApplicantsAndShrinksWithFew(t *testing.T) {
	for shared, want := range map[int]float64{1: .33, 2: .5, 98: .98} {
		c := Fit(slices.Values(slices.Concat(
			repeated(shared, map[string]float64{"harsh": 2, "kind": 4}), repeated(50, map[string]float64{"harsh": 5}),
		)))
		if c.Offset("harsh") != -want || c.Offset("kind") != want || c.Groups != 1 || c.Reviewers[0].Shared != shared {
			t.Errorf("with %d shared: got %+v, want offsets of %v", shared, c.Reviewers, want)
		}
		if got, _ := c.Adjusted(scored(map[string]float64{"harsh": 3})); got != 3+want {
			t.Errorf("with %d shared: a 3 from the harsh one counts as %v", shared, got)
		}
	}
}

func TestNothingIsAdjustedBetweenReviewersWhoShareNobody(t *testing.T) {
	c := Fit(slices.Values(slices.Concat(
		repeated(30, map[string]float64{"c": 5, "d": 5}), repeated(30, map[string]float64{"a": 1, "b": 1}),
		repeated(1, map[string]float64{"e": 2}),
	)))
	for i, group := range []int{1, 1, 2, 2, 3} {
		if r := c.Reviewers[i]; r.Offset != 0 || r.Group != group || c.Groups != 3 {
			t.Errorf("got %+v of %d groups, want no offset, in group %d of 3", r, c.Groups, group)
		}
	}
}
