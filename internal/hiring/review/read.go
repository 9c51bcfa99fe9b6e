package review

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
)

// Signed is a review under its author's name.
type Signed struct {
	*Review
	Name        string
	Outdated    bool // the applicant has corrected their application since
	EarlierCard bool // the stage's scorecard has changed since
	IsLocked    bool
	IsReopened  bool
}

// Of returns the reviews of an applicant that the actor may see, oldest first. Only its author sees a draft.
// A reviewer sees others' reviews of a stage only after submitting their own, or once the applicant has passed it.
// On a blind posting, a reviewer sees no comment by someone who could see who the applicant is.
func Of(ctx context.Context, actor access.Actor, id string) (shown []Signed, err error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := application.ReadLogged(ctx, auth, access.Viewed, id)
	if err != nil || a.PoolOnly() {
		return nil, err
	}
	reviews, err := Items(auth.CompanyID, id).Collect(ctx, auth.DB)
	if len(reviews) == 0 {
		return nil, err
	}
	names, err := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	for _, r := range reviews {
		if r.MemberID != auth.MemberID {
			if r.State == Draft || auth.RoleIn(p.PostingTeam) == access.Reviewer && sealed(a, p, r.Stage, auth.MemberID) {
				continue
			} else if a.Redacted && !r.Blind {
				r.Comment = ""
			}
		}
		_, stageExists := p.Stage(r.Stage)
		card, err := slot.Scorecard(ctx, auth.DB, a, p, r.Stage, r.MemberID)
		if err != nil {
			return nil, err
		}
		earlierCard := stageExists && r.State != Recused && !r.Card.ScoresAs(card)
		outdated := r.State == Submitted && r.Corrections < a.Corrections
		reopened := r.ReopenedFor != "" && r.ReopenedFor == a.MovedBy
		shown = append(shown, Signed{r, names[r.MemberID], outdated, earlierCard, r.Locked(a, p), reopened})
	}
	slices.SortStableFunc(shown, func(x, y Signed) int { return x.At.Compare(y.At) })
	return shown, err
}

// Card returns the scorecard on which the actor scores an applicant in a stage. Both are as the actor sees them.
func Card(ctx context.Context, actor access.Actor, a *application.Applicant, p *posting.Posting, stage string) (posting.Scorecard, error) {
	auth, err := actor.May(access.ReadApplicants, p.ID)
	if err != nil {
		return posting.Scorecard{}, err
	}
	return slot.Scorecard(ctx, auth.DB, a, p, stage, auth.MemberID)
}

func sealed(a *application.Applicant, p *posting.Posting, stage, member string) bool {
	return !a.Reviews[stage].Assignment(member).Submitted() && !p.Passed(a.Stage, stage)
}

// Outdated warns, by stage, of what an edit of scorecards means for existing reviews. It leaves out a stage in which no
// submitted review gets another scorecard.
func Outdated(ctx context.Context, actor access.Actor, find bulk.Finder, before, after *posting.Posting) (map[string]phrase.Phrase, error) {
	said, scoring := map[string]phrase.Phrase{}, search.ScoringOf(after)
	for _, stage := range before.Pipeline() {
		changed := slices.DeleteFunc(append(after.PositionNames(), ""), func(position string) bool {
			return before.StoredCard(stage.ID, position).ScoresAs(after.StoredCard(stage.ID, position))
		})
		if len(changed) == 0 {
			continue
		}
		scored, err := find(ctx, actor, search.Filter{PostingID: before.ID, ScoreStage: stage.ID, MinScore: "0"})
		if err != nil {
			return nil, err
		}
		count := 0
		for _, s := range scored.Summaries {
			if slices.Contains(changed, scoring.Position(s)) {
				count += s.Reviews[stage.ID].Submitted()
			}
		}
		if count > 0 {
			said[stage.ID] = phrase.Coded("reviews_kept", "Reviews already given in %s: %s. They keep their criteria, weights and scores, and still count. A reviewer who changes one scores it on the new card.", stage.Name, count)
		}
	}
	return said, nil
}
