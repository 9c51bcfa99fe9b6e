// Package pack gathers what an interviewer takes into an interview.
package pack

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/platform/usererr"
)

// Pack is one applicant's answers, their reviews from earlier stages, and the scorecard of a stage.
type Pack struct {
	*application.Applicant
	Posting *posting.Posting
	Stage   posting.Stage
	Card    posting.Scorecard
	Earlier []review.Signed
}

// Of returns an applicant's pack. Whoever asks, it has only what a reviewer may see, since it is printed to be handed on.
func Of(ctx context.Context, actor access.Actor, id, stageID string) (*Pack, error) {
	actor = actor.AsInterviewer()
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := application.ReadLogged(ctx, auth, access.Viewed, id)
	if err != nil {
		return nil, err
	}
	p = p.SeenBy(auth.Identity)
	stage, known := p.Stage(stageID)
	if !known {
		return nil, usererr.NotFound("stage_not_found", "The posting has no such stage.")
	}
	reviews, err := review.Of(ctx, actor, id)
	reviews = slices.DeleteFunc(reviews, func(r review.Signed) bool {
		return r.State != review.Submitted || !p.Passed(stageID, r.Stage) || !p.Passed(a.Stage, r.Stage)
	})
	for _, r := range reviews {
		if a.Redacted && !r.Blind { // even the actor's own
			r.Comment = ""
		}
	}
	card, cardErr := review.Card(ctx, actor, a, p, stageID)
	return &Pack{a, p, stage, card, reviews}, cmp.Or(err, cardErr)
}
