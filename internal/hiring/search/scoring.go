package search

import (
	"math"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

// Scoring reads from a posting's list rows what depends on its settings: each one's position, scale and bonus. None of
// that is stored, so an edit of the posting rewrites no row.
type Scoring struct {
	posting   *posting.Posting
	positions map[string]string     // by [Choice]
	bonuses   map[[2]string][]bonus // by stage and position; empty if the posting gives none
}

type bonus struct {
	choice    string
	outOfFive float64
}

// ScoringOf takes a posting as its reader sees it, so that a reviewer gets no bonus.
func ScoringOf(p *posting.Posting) *Scoring {
	s := &Scoring{p, map[string]string{}, map[[2]string][]bonus{}}
	for _, position := range append(p.PositionNames(), "") {
		if position != "" {
			s.positions[Choice(p.PositionQuestion, position)] = position
		}
		for _, stage := range p.Pipeline() {
			card, key := p.BonusCard(stage.ID, position), [2]string{stage.ID, position}
			for _, b := range card.Bonuses {
				s.bonuses[key] = append(s.bonuses[key], bonus{Choice(b.Question, b.Equals), b.OutOfFive(card.Scale)})
			}
		}
	}
	return s
}

// Position is [application.Applicant.PositionIn] for a row.
func (s *Scoring) Position(row *Summary) string { return s.positionOr(row.Position, row) }

// Repositioned is [application.Applicant.Repositioned] for a recruiter's row.
func (s *Scoring) Repositioned(row *Summary) bool {
	return s.Position(row) != s.positionOr(row.NotifiedPosition, row)
}

func (s *Scoring) positionOr(set string, row *Summary) string {
	if len(s.positions) == 0 {
		return ""
	} else if set != "" && s.posting.HasPosition(set) {
		return set
	}
	for _, choice := range row.Choices {
		if position, is := s.positions[choice]; is {
			return position
		}
	}
	return ""
}

// Bonus is what a row's answers earn in a stage, out of 5.
func (s *Scoring) Bonus(row *Summary, stage string) (sum float64) {
	if len(s.bonuses) == 0 {
		return 0
	}
	for _, b := range s.bonuses[[2]string{stage, s.Position(row)}] {
		if slices.Contains(row.Choices, b.choice) {
			sum += b.outOfFive
		}
	}
	return math.Round(sum*1e10) / 1e10
}

// Scale is that of the scorecard on which a row is reviewed in a stage.
func (s *Scoring) Scale(row *Summary, stage string) posting.Scale {
	return s.posting.StoredCard(stage, s.Position(row)).Scale
}

// Scores returns a row's reviews of a stage, as they are shown.
func (s *Scoring) Scores(row *Summary, stage string) Scores {
	scale := s.Scale(row, stage)
	return Scores{row.Reviews[stage], scale, scale.Points(s.Bonus(row, stage))}
}

// Scores is an applicant's reviews of one stage, on the scale of their scorecard.
type Scores struct {
	application.StageReviews
	Scale posting.Scale
	Bonus float64
}

// Score is the mean of the submitted reviews, or 0 without any.
func (s Scores) Score() float64 { return s.Scale.Points(s.StageReviews.Score()) }
