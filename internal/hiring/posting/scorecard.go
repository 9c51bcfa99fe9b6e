package posting

import (
	"cmp"
	"fmt"
	"maps"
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
)

// Overall is the id of the one criterion of a stage that has no scorecard.
const Overall = "overall"

// Criterion is one thing that a reviewer scores from 1 to 5.
type Criterion struct {
	ID     string  `json:"id,omitempty" doc:"The key of its score. Made up if left out."`
	Label  string  `json:"label"`
	Weight float64 `json:"weight"`
}

// Scorecard is what is scored in one stage.
type Scorecard struct {
	Criteria []Criterion `json:"criteria"`
}

// Revision changes whenever the card does.
func (c Scorecard) Revision() string { return ident.Hash(fmt.Sprintf("%#v", c.Criteria))[:12] }

// Scorecard returns a stage's card or, if it has none, one for a single overall score.
func (p *Posting) Scorecard(stage string) Scorecard {
	if card, has := p.Scorecards[stage]; has {
		return card
	}
	return Scorecard{[]Criterion{{Overall, phrase.New("Overall").In(p.Language), 1}}}
}

// editScorecards sets the cards of some stages. A card without criteria is removed.
func (p *Posting) editScorecards(cards map[string]Scorecard, problems *usererr.Fields) {
	next := map[string]Scorecard{}
	maps.Copy(next, p.Scorecards)
	for _, stage := range slices.Sorted(maps.Keys(cards)) {
		switch _, known := p.Stage(stage); {
		case len(cards[stage].Criteria) == 0:
			delete(next, stage)
		case !known:
			problems.Add("scorecards."+stage, "unknown_stage", "The posting has no such stage.")
		default:
			card, err := cards[stage].normal()
			problems.Check("scorecards."+stage, err)
			next[stage] = card
		}
	}
	p.Scorecards = next
	if len(next) == 0 {
		p.Scorecards = nil
	}
}

func (c Scorecard) normal() (Scorecard, error) {
	if len(c.Criteria) > MaxCriteria {
		return c, usererr.At("criteria", "too_many", "Give at most %s.", MaxCriteria)
	}
	var problems usererr.Fields
	criteria, seen := slices.Clone(c.Criteria), map[string]bool{}
	for i := range criteria {
		at, criterion := fmt.Sprintf("criteria[%d]", i), &criteria[i]
		criterion.ID = cmp.Or(criterion.ID, ident.Short())
		problems.Check(at+".id", checkID(criterion.ID, seen))
		var err error
		criterion.Label, err = normal.RequiredLine(criterion.Label, 100)
		sameLabel := func(other Criterion) bool { return strings.EqualFold(other.Label, criterion.Label) }
		if err == nil && slices.ContainsFunc(criteria[:i], sameLabel) {
			err = usererr.Invalid("repeated", "“%s” is given twice.", criterion.Label)
		}
		problems.Check(at+".label", err)
		if !(criterion.Weight > 0 && criterion.Weight <= maxWeight) {
			problems.Add(at+".weight", "out_of_range", "Enter a number above 0, up to %s.", maxWeight)
		}
	}
	return Scorecard{criteria}, problems.Err()
}
