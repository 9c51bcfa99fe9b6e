package demo

import (
	"context"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search/list"
)

const reviewer = "reviewer@example.com"

// addRound adds two reviewers who are halfway through screening the applicants.
func addRound(ctx context.Context, staff access.Actor, postingID string, applicants []string) error {
	var reviewers []string
	for _, who := range [][2]string{{reviewer, "한서준"}, {"reviewer2@example.com", "오하린"}} {
		member, err := team.InviteReviewer(ctx, staff, postingID, team.Reviewer{Email: who[0], Name: who[1]}, "")
		if err != nil {
			return err
		}
		reviewers = append(reviewers, member.ID)
	}
	card := posting.Scorecard{Criteria: []posting.Criterion{
		{ID: "skill", Label: "직무 역량", Weight: 2, Guidance: "맡았던 일에서 가장 어려웠던 문제와 해결 과정을 봅니다."},
		{ID: "motive", Label: "지원 동기", Weight: 1},
		{ID: "writing", Label: "전달력", Weight: 1},
	}}
	if _, err := posting.Update(ctx, staff, postingID, posting.Edit{Scorecards: map[string]posting.Scorecard{"screening": card}}); err != nil {
		return err
	}
	for r, id := range reviewers {
		member, err := staff.OnBehalfOf(ctx, id)
		if err != nil {
			return err
		}
		for n, applicantID := range applicants[:len(applicants)/2-1+2*r] {
			scores := map[string]int{"skill": 1 + (4+n*(2+r))%5, "motive": 2 + (n+r)%4, "writing": 3 + n%3}
			verdict := review.Verdict{Scores: scores, Comment: "예시로 넣은 평가입니다."}
			if _, err := review.Put(ctx, member, list.Everyone, applicantID, "screening", verdict); err != nil {
				return err
			}
		}
	}
	// Assigning comes last: it runs in the background, and meanwhile a reviewer may score only the applicants assigned so
	// far.
	_, err := review.Assign(ctx, staff, list.Everyone, review.Request{
		Request: bulk.Request{PostingID: postingID, IDs: applicants},
		Terms:   review.Terms{Stage: "screening", Reviewers: reviewers, PerApplicant: 2},
	}, "")
	return err
}
