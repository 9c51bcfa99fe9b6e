package review

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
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

// Of returns the reviews of an applicant that the actor may see, oldest first. A draft is only its
// author's. A reviewer sees others' reviews of a stage only after submitting their own or once the applicant has passed it, and on a blind
// posting no comment by someone who could see who the applicant is.
func Of(ctx context.Context, actor access.Actor, id string) (shown []Signed, err error) {
	d, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := applicant.ReadLogged(ctx, d, access.Viewed, id)
	if err != nil || a.Retired() {
		return nil, err
	}
	reviews, err := Items(d.CompanyID, id).Collect(ctx, d.DB)
	if len(reviews) == 0 {
		return nil, err
	}
	names, err := access.ReadDirectory(ctx, d.DB, d.CompanyID)
	for _, r := range reviews {
		if r.MemberID != d.MemberID {
			if r.State == Draft || d.RoleIn(p.Circle) == access.Reviewer && sealed(a, p, r.Stage, d.MemberID) {
				continue
			} else if d.BlindIn(p.Circle) && !r.Blind {
				r.Comment = ""
			}
		}
		_, stageExists := p.Stage(r.Stage)
		earlierCard := stageExists && r.State != Recused && r.Card.Revision() != p.Scorecard(r.Stage).Revision()
		shown = append(shown, Signed{r, names[r.MemberID], r.State == Submitted && r.Corrections < a.Corrections, earlierCard, r.Locked(a, p), r.ReopenedFor != "" && r.ReopenedFor == a.MovedBy})
	}
	slices.SortStableFunc(shown, func(x, y Signed) int { return x.At.Compare(y.At) })
	return shown, err
}

func sealed(a *applicant.Applicant, p *posting.Posting, stage, member string) bool {
	return !a.Panels[stage].Seat(member).Submitted() && !p.Passed(a.Stage, stage)
}

// Outdated says, by stage, what an edit of scorecards means for the reviews that exist. It has nothing for a
// card that stays as it is, or has none.
func Outdated(ctx context.Context, actor access.Actor, find selection.Finder, postingID string, cards map[string]posting.Scorecard) (map[string]phrase.Phrase, error) {
	d, err := actor.May(access.EditPostings, postingID)
	if err != nil || len(cards) == 0 {
		return nil, err
	}
	p, err := posting.Read(ctx, d, d.DB, postingID)
	if err != nil {
		return nil, err
	}
	said := map[string]phrase.Phrase{}
	for _, stage := range p.Pipeline() {
		if card, given := cards[stage.ID]; !given || slices.Equal(p.Scorecards[stage.ID].Criteria, card.Criteria) {
			continue
		}
		scored, err := find(ctx, actor, catalog.Filter{PostingID: p.ID, ScoreStage: stage.ID, MinScore: "0"})
		if err != nil {
			return nil, err
		}
		count := 0
		for _, s := range scored.Summaries {
			count += s.Panels[stage.ID].Reviews()
		}
		if count > 0 {
			said[stage.ID] = phrase.Coded("reviews_kept", "Reviews already given in %s: %s. They keep their criteria, weights and scores, and still count. A reviewer who changes one scores it on the new card.", stage.Name, count)
		}
	}
	return said, nil
}
