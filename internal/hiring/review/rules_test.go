package review

import (
	"slices"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr"
)

var skillAndFit = posting.Scorecard{Criteria: []posting.Criterion{{ID: "skill", Weight: 3}, {ID: "fit", Weight: 1}}}

func TestScoreIsTheWeightedMeanOfASubmittedReview(t *testing.T) {
	for state, want := range map[State]float64{Submitted: 4.25, Draft: 0, Recused: 0} {
		r := Review{State: state, Card: skillAndFit, Scores: map[string]int{"skill": 5, "fit": 2}}
		if got := r.Score(); got != want {
			t.Errorf("a review that is %s scores %v, want %v", state, got, want)
		}
	}
}

func TestReviewNeedsEveryCriterionFromOneToFiveUnlessItIsADraftOrARecusal(t *testing.T) {
	type scores = map[string]int
	for name, c := range map[string]struct {
		verdict Verdict
		refused []string
	}{
		"the lowest and the highest": {Verdict{Scores: scores{"skill": 1, "fit": 5}}, nil},
		"just out of range":          {Verdict{Scores: scores{"skill": 0, "fit": 6}}, []string{"scores.skill", "scores.fit"}},
		"one missing":                {Verdict{Scores: scores{"skill": 3}}, []string{"scores.fit"}},
		"one missing in a draft":     {Verdict{Scores: scores{"skill": 3}, Draft: true}, nil},
		"an unknown criterion":       {Verdict{Scores: scores{"skill": 3, "fit": 3, "luck": 3}}, []string{"scores.luck"}},
		"a recusal":                  {Verdict{Recused: true}, nil},
		"a recusal with a score":     {Verdict{Scores: scores{"skill": 3}, Recused: true}, []string{"recused"}},
	} {
		var got []string
		if _, err := c.verdict.review(skillAndFit); usererr.As(err) != nil {
			for _, field := range usererr.As(err).Fields {
				got = append(got, field.Location)
			}
		} else if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, c.refused) {
			t.Errorf("%s: %v are refused, want %v", name, got, c.refused)
		}
	}
}

func TestSubmittedReviewLocksOnceTheApplicantHasLeftItsStage(t *testing.T) {
	for name, c := range map[string]struct {
		review  Review
		present string
		want    bool
	}{
		"still in the stage":           {Review{State: Submitted}, "applied", false},
		"rejected since":               {Review{State: Submitted}, "rejected", true},
		"a draft":                      {Review{State: Draft}, "rejected", false},
		"reopened":                     {Review{State: Submitted, ReopenedFor: "last move"}, "rejected", false},
		"reopened, and moved on again": {Review{State: Submitted, ReopenedFor: "earlier move"}, "rejected", true},
	} {
		c.review.Stage = "applied"
		if got := c.review.Locked(&application.Applicant{Stage: c.present, MovedBy: "last move"}, &posting.Posting{}); got != c.want {
			t.Errorf("%s: locked is %t, want %t", name, got, c.want)
		}
	}
}
