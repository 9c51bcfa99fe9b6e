package application

import (
	"maps"
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// MaxReviews is how many reviews and assignments an applicant may have, in all stages together.
const MaxReviews = 200

// wideApart is the gap between two reviews' scores, out of 5, from which their reviewers disagree widely.
const wideApart = 2

// ReviewsByStage is who reviews an applicant in each stage. It is stored on the applicant, so that a review and the
// score that it changes commit together.
type ReviewsByStage map[string]StageReviews

// StageReviews is the reviewers of one stage. Rows of a list share it, so no method changes it.
type StageReviews struct {
	Wanted      int          `json:"wanted,omitempty"` // how many reviews were asked for
	Assignments []Assignment `json:"seats,omitempty"`  // sorted by member
	Sealed      bool         `json:"-"`                // the scores are hidden from this reader
}

// Assignment is one member's part in a stage's reviews.
type Assignment struct {
	Member         string         `json:"id"`
	Assigned       bool           `json:"assigned,omitempty"`
	Booked         bool           `json:"booked,omitempty"` // assigned only because the member is an interviewer
	Recused        bool           `json:"recused,omitempty"`
	Score          float64        `json:"score,omitempty"` // out of 5, whatever its card's scale; 0 until a review is submitted
	Recommendation Recommendation `json:"recommendation,omitempty"`
}

// Recommendation is a reviewer's answer to whether the applicant should go on.
type Recommendation string

const (
	Yes    Recommendation = "yes"
	No     Recommendation = "no"
	Unsure Recommendation = "unsure"
)

var Recommendations = []Recommendation{Yes, Unsure, No}

func (r Recommendation) Label() phrase.Phrase {
	return map[Recommendation]phrase.Phrase{Yes: phrase.New("Advance"), No: phrase.New("Do not advance"), Unsure: phrase.New("Unsure")}[r]
}

// Submitted reports whether the member's review counts.
func (s Assignment) Submitted() bool { return s.Score > 0 }

// Answered reports whether the member has submitted a review, or declined to.
func (s Assignment) Answered() bool { return s.Submitted() || s.Recused }

// Open reports whether a review was asked of the member, and is still to come.
func (s Assignment) Open() bool { return s.Assigned && !s.Answered() }

// Taken reports whether the member was assigned or has answered.
func (s Assignment) Taken() bool { return s.Assigned || s.Answered() }

// Assignment returns a member's assignment, which is blank if they have none.
func (p StageReviews) Assignment(member string) Assignment {
	for _, assignment := range p.Assignments {
		if assignment.Member == member {
			return assignment
		}
	}
	return Assignment{Member: member}
}

// With returns a copy with one member's assignment replaced.
func (p StageReviews) With(assignment Assignment) StageReviews {
	p.Assignments = slices.DeleteFunc(slices.Clone(p.Assignments), func(s Assignment) bool { return s.Member == assignment.Member })
	if assignment.Taken() {
		p.Assignments = append(p.Assignments, assignment)
	}
	slices.SortFunc(p.Assignments, func(a, b Assignment) int { return strings.Compare(a.Member, b.Member) })
	return p
}

// Assigned returns the members who were asked for a review.
func (p StageReviews) Assigned() (members []string) {
	for _, assignment := range p.Assignments {
		if assignment.Assigned {
			members = append(members, assignment.Member)
		}
	}
	return members
}

// Submitted counts the submitted reviews.
func (p StageReviews) Submitted() (count int) {
	for _, assignment := range p.Assignments {
		if assignment.Submitted() {
			count++
		}
	}
	return count
}

// Score is the mean of the submitted reviews out of 5, or 0 without any. It is rounded far below what is
// shown, so that equal scores tie whatever order they were added in.
func (p StageReviews) Score() float64 {
	sum := 0.0
	for _, assignment := range p.Assignments {
		sum += assignment.Score
	}
	if p.Sealed || sum == 0 {
		return 0
	}
	return math.Round(sum/float64(p.Submitted())*1e10) / 1e10
}

// Awaited reports whether a review that was asked for is still to come.
func (p StageReviews) Awaited() bool { return slices.ContainsFunc(p.Assignments, Assignment.Open) }

// Recommending counts the submitted reviews with a recommendation.
func (p StageReviews) Recommending(r Recommendation) (count int) {
	for _, assignment := range p.Assignments {
		if assignment.Recommendation == r {
			count++
		}
	}
	return count
}

// Short reports whether there are fewer reviews than were asked for.
func (p StageReviews) Short() bool { return p.Submitted() < p.Wanted }

// Split reports whether the reviewers disagree widely.
func (p StageReviews) Split() bool {
	low, high := math.Inf(1), 0.0
	for _, assignment := range p.Assignments {
		if assignment.Submitted() {
			low, high = min(low, assignment.Score), max(high, assignment.Score)
		}
	}
	return !p.Sealed && high-low > wideApart-1e-9
}

// With returns a copy with one stage's reviews replaced.
func (ps ReviewsByStage) With(stage string, p StageReviews) ReviewsByStage {
	next := ReviewsByStage{}
	maps.Copy(next, ps)
	next[stage] = p
	if len(p.Assignments) == 0 && p.Wanted == 0 {
		delete(next, stage)
	}
	if len(next) == 0 {
		return nil
	}
	return next
}

// Full reports whether there are more assignments than an applicant may have.
func (ps ReviewsByStage) Full() bool {
	count := 0
	for _, p := range ps {
		count += len(p.Assignments)
	}
	return count > MaxReviews
}

// AnsweredBy reports whether a member has submitted a review in any stage, or declined to.
func (ps ReviewsByStage) AnsweredBy(member string) bool {
	for _, p := range ps {
		if p.Assignment(member).Answered() {
			return true
		}
	}
	return false
}

// SealedFor returns a copy that hides the scores of each stage in which the member has submitted no review, unless the
// applicant has passed that stage.
func (ps ReviewsByStage) SealedFor(member string, in *posting.Posting, present string) ReviewsByStage {
	sealed := maps.Clone(ps)
	for stage, p := range ps {
		if p.Assignment(member).Submitted() || in.Passed(present, stage) {
			continue
		}
		p.Sealed, p.Assignments = true, slices.Clone(p.Assignments)
		for i, assignment := range p.Assignments {
			if assignment.Submitted() { // only that is shown
				p.Assignments[i].Score, p.Assignments[i].Recommendation = 1, ""
			}
		}
		sealed[stage] = p
	}
	return sealed
}

func (ps ReviewsByStage) withoutOpenAssignments() (next ReviewsByStage) {
	for stage, p := range ps {
		kept := slices.DeleteFunc(slices.Clone(p.Assignments), Assignment.Open)
		next = next.With(stage, StageReviews{Wanted: min(p.Wanted, p.Submitted()), Assignments: kept})
	}
	return next
}

// WithInterviewers returns a copy with a stage's interviewers assigned, replacing any earlier interviewers who have not
// reviewed. If that would be too many assignments, it changes nothing.
func (ps ReviewsByStage) WithInterviewers(stage string, members []string) ReviewsByStage {
	p := ps[stage]
	for _, assignment := range p.Assignments {
		if assignment.Booked && assignment.Open() && !slices.Contains(members, assignment.Member) {
			p = p.With(Assignment{Member: assignment.Member})
		}
	}
	for _, member := range members {
		if assignment := p.Assignment(member); !assignment.Assigned {
			assignment.Assigned, assignment.Booked = true, true
			p = p.With(assignment)
		}
	}
	if next := ps.With(stage, p); !next.Full() {
		return next
	}
	return ps
}

// Due returns the first stage, from the present one on, in which the member's assignment satisfies wanted. Stages that
// the applicant has passed need no review.
func (ps ReviewsByStage) Due(p *posting.Posting, present, member string, wanted func(Assignment) bool) (stage string, found bool) {
	if wanted(ps[present].Assignment(member)) {
		return present, true
	}
	if _, has := ps[present]; len(ps) == 0 || len(ps) == 1 && has {
		return present, false
	}
	for _, s := range p.Pipeline() {
		if wanted(ps[s.ID].Assignment(member)) && !p.Passed(present, s.ID) {
			return s.ID, true
		}
	}
	return present, false
}
