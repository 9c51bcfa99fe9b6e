package posting

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	MaxCriteria = 10
	maxWeight   = 100
	maxGuidance = 1000 // characters
)

// Overall is the id of the one criterion of a scorecard that names none.
const Overall = "overall"

// Scale is the highest score on a card. The lowest is 1. The zero value is a scale of 5.
type Scale int

var Scales = []Scale{5, 10, 100}

// Top is the highest score.
func (s Scale) Top() int { return cmp.Or(int(s), 5) }

// OutOfFive converts a score to the scale of 5. Applicants' scores are stored so, and thus compare across scorecards.
func (s Scale) OutOfFive(points float64) float64 { return points / float64(s.Top()/5) }

// Points converts a score from the scale of 5.
func (s Scale) Points(outOfFive float64) float64 {
	if s.Top() == 5 {
		return outOfFive
	}
	return math.Round(outOfFive*float64(s.Top()/5)*1e8) / 1e8
}

// Criterion is one thing that a reviewer scores.
type Criterion struct {
	ID       string  `json:"id,omitempty" doc:"The key of its score. Made up if left out."`
	Label    string  `json:"label"`
	Weight   float64 `json:"weight"`
	Guidance string  `json:"guidance,omitempty" doc:"What to look for, and questions to ask."`
}

// Scorecard is what is scored in one stage.
type Scorecard struct {
	Criteria []Criterion `json:"criteria" nullable:"false"`
	Scale    Scale       `json:"scale,omitempty" doc:"The highest score: 5, 10 or 100. Absent for 5."`
	Bonuses  []Bonus     `json:"bonus,omitempty" doc:"Reviewers do not get this."`
}

// Revision changes whenever the card does.
func (c Scorecard) Revision() string {
	return ident.Hash(fmt.Sprintf("%#v %d %#v", append([]Criterion{}, c.Criteria...), c.Scale, append([]Bonus{}, c.Bonuses...)))[:12]
}

// Scored returns the part of the card that gives a review's scores their meaning, without guidance and bonuses.
func (c Scorecard) Scored() Scorecard {
	scored := Scorecard{Scale: c.Scale}
	if c.Scale == 5 {
		scored.Scale = 0
	}
	for _, criterion := range c.Criteria {
		criterion.Guidance = ""
		scored.Criteria = append(scored.Criteria, criterion)
	}
	return scored
}

// ScoresAs reports whether a review on the card would mean the same on another.
func (c Scorecard) ScoresAs(other Scorecard) bool {
	return c.Scale.Top() == other.Scale.Top() && slices.Equal(c.Scored().Criteria, other.Scored().Criteria)
}

// StoredCard returns the card that staff gave a position in a stage, or else the stage's own. It may be empty.
func (p *Posting) StoredCard(stage, position string) Scorecard {
	if card, has := p.Positions[position].Scorecards[stage]; has {
		return card
	}
	return p.Scorecards[stage]
}

// HasOwnCard reports whether a position has a card of its own in a stage.
func (p *Posting) HasOwnCard(stage, position string) bool {
	_, has := p.Positions[position].Scorecards[stage]
	return has
}

// Scorecard returns what is scored in a stage, for a position or for "". Without criteria, that is one overall score.
func (p *Posting) Scorecard(stage, position string) Scorecard {
	card := p.StoredCard(stage, position)
	if len(card.Criteria) == 0 {
		card.Criteria = []Criterion{{ID: Overall, Label: phrase.New("Overall").In(p.Language), Weight: 1}}
	}
	return card
}

// withScorecards returns some cards by stage, with those that an edit gives. An empty card is removed.
func (p *Posting) withScorecards(cards, given map[string]Scorecard, location string, problems *usererr.Fields) map[string]Scorecard {
	for _, stage := range slices.Sorted(maps.Keys(given)) {
		card, err := given[stage].Normal(p)
		switch _, known := p.Stage(stage); {
		case len(card.Criteria)+len(card.Bonuses) == 0 && card.Scale == 0:
			cards = without(cards, stage)
		case !known:
			problems.Add(location+"."+stage, "unknown_stage", "The posting has no such stage.")
		default:
			problems.Check(location+"."+stage, err)
			cards = with(cards, stage, card)
		}
	}
	return cards
}

// Normal returns the card as it is stored, or says what is wrong with it.
func (c Scorecard) Normal(p *Posting) (Scorecard, error) {
	if len(c.Criteria) > MaxCriteria {
		return c, usererr.At("criteria", "too_many", "Give at most %s.", MaxCriteria)
	}
	var problems usererr.Fields
	if c.Scale = c.Scored().Scale; c.Scale != 0 && !slices.Contains(Scales, c.Scale) {
		problems.Add("scale", "unknown_value", "Choose one of: %s.", "5, 10, 100")
	}
	c.Criteria = append([]Criterion{}, c.Criteria...)
	seen := map[string]bool{}
	for i := range c.Criteria {
		at, criterion := fmt.Sprintf("criteria[%d]", i), &c.Criteria[i]
		criterion.ID = cmp.Or(criterion.ID, ident.Short())
		problems.Check(at+".id", checkID(criterion.ID, seen))
		var err error
		criterion.Label, err = normal.RequiredLine(criterion.Label, 100)
		sameLabel := func(other Criterion) bool { return strings.EqualFold(other.Label, criterion.Label) }
		if err == nil && slices.ContainsFunc(c.Criteria[:i], sameLabel) {
			err = usererr.Invalid("repeated", "“%s” is given twice.", criterion.Label)
		}
		problems.Check(at+".label", err)
		if !(criterion.Weight > 0 && criterion.Weight <= maxWeight) {
			problems.Add(at+".weight", "out_of_range", "Enter a number above 0, up to %s.", maxWeight)
		}
		criterion.Guidance, err = normal.Paragraphs(criterion.Guidance, maxGuidance)
		problems.Check(at+".guidance", err)
	}
	c.Bonuses = c.normalBonuses(p, &problems)
	return c, problems.Err()
}

// LargestScale is the largest among the scorecards of a stage or, for "", of all stages.
func (p *Posting) LargestScale(stageID string) (largest Scale) {
	for _, stage := range p.Pipeline() {
		for _, position := range append(p.PositionNames(), "") {
			if cmp.Or(stageID, stage.ID) == stage.ID {
				largest = max(largest, p.StoredCard(stage.ID, position).Scale)
			}
		}
	}
	return largest
}
