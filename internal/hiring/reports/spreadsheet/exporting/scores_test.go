package exporting

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
)

func TestExportHasAStagesScoreAndCountAndThenEachReviewersColumns(t *testing.T) {
	p := &posting.Posting{Language: "en", Stages: []posting.Stage{{ID: "applied", Name: "CV"}}}
	card := posting.Scorecard{Criteria: []posting.Criterion{{ID: "skill", Label: "Skill", Weight: 3}, {ID: "fit", Label: "Fit", Weight: 1}}}
	reviews := []*review.Review{
		{MemberID: "1", Stage: "applied", State: review.Recused},
		{MemberID: "2", Stage: "applied", State: review.Submitted, Card: card, Scores: map[string]int{"skill": 5, "fit": 2}, Comment: "Good"},
	}
	a := &application.Applicant{}
	for _, r := range reviews {
		a.Reviews = r.AppliedTo(a.Reviews)
	}

	var s scores
	s.cells(p, a, reviews) // the first pass finds the columns
	header := s.header(p, access.Directory{"1": "Lee", "2": "Kim"})
	var got []string
	for i, cell := range s.cells(p, a, reviews) {
		if cell.Number != nil {
			cell.Text = fmt.Sprint(*cell.Number)
		}
		got = append(got, header[i]+": "+cell.Text)
	}

	want := []string{
		"CV · Score: 4.25", "CV · Reviews: 1",
		"CV · Kim · Score: 4.25", "CV · Kim · Skill: 5", "CV · Kim · Fit: 2", "CV · Kim · Comment: Good",
		"CV · Lee · Score: Recused",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
