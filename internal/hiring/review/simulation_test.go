package review

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/review/calibration"
)

// simulate has ten reviewers score 300 applicants, two to each as [spread] assigns them. Two are harsh by bias, and two
// kind. It returns how many of the truly best 60 are in the top 60, by the plain score and by the adjusted one.
func simulate(seed uint64, bias float64) (plain, adjusted int) {
	const applicants, best, criteria = 300, 60, 4
	random, biases := rand.New(rand.NewPCG(seed, 29)), []float64{-bias, -bias, bias, bias, 0, 0, 0, 0, 0, 0}
	ability, reviews := make([]float64, applicants), make([]application.StageReviews, applicants)
	for i, picks := range spread(slices.Repeat([]need{{count: 2}}, applicants), make([]int, len(biases)), meetings{}) {
		ability[i] = 3 + .6*random.NormFloat64()
		for r := range each(picks) {
			review := application.Assignment{Member: strconv.Itoa(r)}
			for range criteria {
				review.Score += min(5, max(1, math.Round(ability[i]+biases[r]+.4*random.NormFloat64()))) / criteria
			}
			reviews[i] = reviews[i].With(review)
		}
	}
	top := func(by func(int) float64) []int {
		places := make([]int, applicants)
		for i := range places {
			places[i] = i
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(by(b), by(a)) })
		return places[:best]
	}
	truly, fitted := top(func(i int) float64 { return ability[i] }), calibration.Fit(slices.Values(reviews))
	found := func(by func(int) float64) int {
		return len(slices.DeleteFunc(top(by), func(i int) bool { return !slices.Contains(truly, i) }))
	}
	return found(func(i int) float64 { return reviews[i].Score() }), found(func(i int) float64 {
		score, _ := fitted.Adjusted(reviews[i])
		return score
	})
}

func TestAdjustedTop60HoldsMoreOfTheBest(t *testing.T) {
	const seeds = 30
	for _, bias := range []float64{.8, 0} {
		var plain, adjusted float64
		for seed := range uint64(seeds) {
			p, a := simulate(seed, bias)
			plain, adjusted = plain+float64(p)/seeds, adjusted+float64(a)/seeds
		}
		t.Logf("with a bias of %v: %.1f by the plain score, %.1f by the adjusted one", bias, plain, adjusted)
		if bias > 0 && (adjusted < 48 || plain > 45) || adjusted < plain-2 {
			t.Errorf("with a bias of %v: %.1f by the plain score, %.1f by the adjusted one", bias, plain, adjusted)
		}
	}
}
