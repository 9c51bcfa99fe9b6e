package application

import (
	"cmp"
	"maps"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr"
)

// PositionIn returns the position that staff have set, or else the one that the applicant chose, or "".
func (a *Applicant) PositionIn(p *posting.Posting) string { return a.positionOr(a.Position, p) }

// KnownPosition returns the position that the applicant believes they have.
func (a *Applicant) KnownPosition(p *posting.Posting) string {
	return a.positionOr(a.NotifiedPosition, p)
}

// ChosenPosition returns the position that the applicant gave on the form.
func (a *Applicant) ChosenPosition(p *posting.Posting) string { return a.positionOr("", p) }

func (a *Applicant) positionOr(set string, p *posting.Posting) string {
	if p.PositionQuestion == "" {
		return ""
	}
	for _, name := range []string{set, cmp.Or(a.Answers[p.PositionQuestion]...)} {
		if p.HasPosition(name) {
			return name
		}
	}
	return ""
}

// Repositioned reports whether staff have given the applicant another position than they know of.
func (a *Applicant) Repositioned(p *posting.Posting) bool {
	return a.PositionIn(p) != a.KnownPosition(p)
}

// VisibleTo reports whether the applicant is in a position that a member or a key may see.
func (a *Applicant) VisibleTo(who access.Identity, p *posting.Posting) bool {
	only := who.LimitedTo(p.PostingTeam)
	return only == nil || slices.Contains(only, a.PositionIn(p))
}

// ToldPosition returns a copy that knows of a position. Any invitation then offers that position's slots.
func (a *Applicant) ToldPosition(position string, p *posting.Posting) *Applicant {
	next := *a
	next.NotifiedPosition, next.Interviews = position, maps.Clone(a.Interviews)
	if position == a.ChosenPosition(p) {
		next.NotifiedPosition = ""
	}
	for stage, i := range next.Interviews {
		i.Position = ""
		next.Interviews[stage] = i
	}
	return &next
}

// InvitedAs returns the position whose slots a stage's invitation offers. A move that is not announced does not change it.
func (a *Applicant) InvitedAs(stage string, p *posting.Posting) string {
	return cmp.Or(a.Interviews[stage].Position, a.KnownPosition(p))
}

// FollowPosition unassigns the reviewers who can no longer see an applicant whose position has changed. Their submitted
// reviews stay. If the move is undone, an invitation offers the slots of the position that they know of again.
func (c Change) FollowPosition(p *posting.Posting) {
	if c.Before == nil || c.After.Gone() || c.Before.PositionIn(p) == c.After.PositionIn(p) {
		return
	}
	if !c.After.Repositioned(p) {
		c.After.Interviews = c.After.ToldPosition(c.After.PositionIn(p), p).Interviews
	}
	for stage, reviews := range c.After.Reviews {
		for _, assignment := range reviews.Assignments {
			if assignment.Open() && !p.Covers(assignment.Member, c.After.PositionIn(p)) {
				reviews = reviews.With(Assignment{Member: assignment.Member})
			}
		}
		c.After.Reviews = c.After.Reviews.With(stage, reviews)
	}
}

// ErrRepositioned refuses a change that expected the applicant in another position than their present one.
func ErrRepositioned(position string) error {
	return usererr.Conflict("stale", "This applicant's position has changed to “%s” since you opened this, so nothing was saved.", position)
}
