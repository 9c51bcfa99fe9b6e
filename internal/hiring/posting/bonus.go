package posting

import (
	"fmt"
	"maps"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const maxBonuses = 10

// Bonus is extra points for an answer, such as veteran status. They count in a ranking, and are no part of the score.
type Bonus struct {
	Question string  `json:"question" doc:"The id of a choice or choices question."`
	Equals   string  `json:"equals" doc:"One of its options."`
	Points   float64 `json:"points,omitempty" doc:"Give these, or percent."`
	Percent  float64 `json:"percent,omitempty" doc:"Of the scale."`
}

// String is the bonus as people write it: +3, or +5%.
func (b Bonus) String() string {
	if b.Percent != 0 {
		return fmt.Sprintf("+%v%%", b.Percent)
	}
	return fmt.Sprintf("+%v", b.Points)
}

// OutOfFive is what the bonus is worth on the scale of 5, given the scale of its card.
func (b Bonus) OutOfFive(s Scale) float64 { return s.OutOfFive(b.Points) + b.Percent/20 }

// BonusCard returns the card whose bonuses a position gets in a stage: its own if that has any, or else the stage's. So
// giving a position its own criteria takes no bonus from its applicants.
func (p *Posting) BonusCard(stage, position string) Scorecard {
	if card := p.StoredCard(stage, position); len(card.Bonuses) > 0 {
		return card
	}
	return p.Scorecards[stage]
}

// SeenBy returns the posting or, for a reviewer, a copy without its bonuses.
func (p *Posting) SeenBy(who access.Identity) *Posting {
	if who.RoleIn(p.PostingTeam) != access.Reviewer {
		return p
	}
	bare := func(cards map[string]Scorecard) map[string]Scorecard {
		cards = maps.Clone(cards)
		for stage, card := range cards {
			if cards[stage] = (Scorecard{Criteria: card.Criteria, Scale: card.Scale}); len(card.Criteria) == 0 && card.Scale == 0 {
				delete(cards, stage)
			}
		}
		return cards
	}
	seen := *p
	seen.Scorecards, seen.Positions = bare(p.Scorecards), maps.Clone(p.Positions)
	for name, position := range p.Positions {
		seen.Positions[name] = Position{position.Target, bare(position.Scorecards)}
	}
	return &seen
}

func (c Scorecard) normalBonuses(p *Posting, problems *usererr.Fields) (bonuses []Bonus) {
	if len(c.Bonuses) > maxBonuses {
		problems.Add("bonus", "too_many", "Give at most %s.", maxBonuses)
		return c.Bonuses
	}
	for i, b := range c.Bonuses {
		at := fmt.Sprintf("bonus[%d]", i)
		option, err := normal.Line(b.Equals, maxOption)
		b.Equals = option
		if q, _ := p.Question(b.Question); !q.HasOptions() {
			problems.Add(at+".question", "unknown_question", "Choose a question that has options.")
		} else if err != nil || !slices.Contains(q.Options, option) {
			problems.Add(at+".equals", "unknown_option", "Choose one of the question's options.")
		} else if slices.ContainsFunc(bonuses, func(other Bonus) bool { return other.Question == b.Question && other.Equals == option }) {
			problems.Add(at+".equals", "repeated", "“%s” is given twice.", option)
		}
		switch {
		case b.Points != 0 && b.Percent != 0:
			problems.Add(at+".points", "points_or_percent", "Give either points or a percentage.")
		case b.Percent != 0 && !(b.Percent > 0 && b.Percent <= 100):
			problems.Add(at+".percent", "out_of_range", "Enter a number above 0, up to %s.", 100)
		case b.Percent == 0 && !(b.Points > 0 && b.Points <= float64(c.Scale.Top())):
			problems.Add(at+".points", "out_of_range", "Enter a number above 0, up to %s.", c.Scale.Top())
		}
		bonuses = append(bonuses, b)
	}
	return bonuses
}

// checkScales refuses points that a position would inherit from a card of another scale: 3 of 5 would be 60 of 100.
func (p *Posting) checkScales(problems *usererr.Fields) {
	if len(*problems) > 0 {
		return
	}
	for _, stage := range p.Pipeline() {
		for _, position := range p.PositionNames() {
			card := p.BonusCard(stage.ID, position)
			if card.Scale.Top() != p.StoredCard(stage.ID, position).Scale.Top() &&
				slices.ContainsFunc(card.Bonuses, func(b Bonus) bool { return b.Points != 0 }) {
				problems.Add("scorecards", "bonus_across_scales",
					"In %s, “%s” is scored on another scale than the stage's bonus. Give that bonus as a percentage, or give the position its own.",
					stage.Name, phrase.Excerpt(position))
				return
			}
		}
	}
}

// checkBonuses refuses an edit of the questions that takes away an option with a bonus. Later applicants could not earn it.
func (p *Posting) checkBonuses(edit Edit, problems *usererr.Fields) {
	if edit.Questions == nil || len(*problems) > 0 {
		return
	}
	for _, stage := range p.Pipeline() {
		for _, position := range append(p.PositionNames(), "") {
			for _, b := range p.BonusCard(stage.ID, position).Bonuses {
				if q, _ := p.Question(b.Question); !slices.Contains(q.Options, b.Equals) {
					problems.Add("questions", "option_has_bonus",
						"A scorecard of %s gives a bonus for “%s”, so that option must stay. Remove the bonus first.", stage.Name, phrase.Excerpt(b.Equals))
					return
				}
			}
		}
	}
}
