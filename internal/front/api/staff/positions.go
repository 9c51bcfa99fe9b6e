package staff

import (
	"maps"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
)

type position struct {
	Target     int                          `json:"target" doc:"How many to hire. 0 if that is not set."`
	Reviewers  []string                     `json:"reviewers" nullable:"false" doc:"Members' ids. They see no other position's applicants."`
	Scorecards map[string]posting.Scorecard `json:"scorecards" doc:"By stage, in place of the posting's."`
	Former     bool                         `json:"former,omitempty" doc:"It is no longer on the form."`
}

func showPositions(p *posting.Posting) map[string]position {
	all := map[string]position{}
	for _, name := range p.PositionNames() {
		all[name] = position{p.Positions[name].Target, append([]string{}, p.ByPosition[name]...), map[string]posting.Scorecard{}, !p.Offers(name)}
		maps.Copy(all[name].Scorecards, p.Positions[name].Scorecards)
	}
	return all
}

type positionEdit struct {
	Target     *int                     `json:"target,omitempty"`
	Reviewers  *[]string                `json:"reviewers,omitempty"`
	Scorecards map[string]scorecardEdit `json:"scorecards,omitempty" doc:"By stage, and only those that change. An empty one is removed."`
	Remove     bool                     `json:"remove,omitempty" doc:"Forget a position that is no longer on the form. Its applicants then have none."`
	Former     bool                     `json:"former,omitempty" doc:"Ignored, so that positions can be sent back as they came."`
}

func positions(given map[string]positionEdit) map[string]posting.PositionEdit {
	edits := map[string]posting.PositionEdit{}
	for name, e := range given {
		edits[name] = posting.PositionEdit{Target: e.Target, Reviewers: e.Reviewers, Scorecards: scorecards(e.Scorecards), Remove: e.Remove}
	}
	return edits
}

type scorecardEdit struct {
	Criteria []criterionEdit `json:"criteria" required:"false" doc:"Without any, reviewers give one overall score."`
	Scale    posting.Scale   `json:"scale,omitempty" doc:"The highest score: 5, 10 or 100. 5 by default."`
	Bonuses  []posting.Bonus `json:"bonus,omitempty" doc:"Up to 10. A position's card without any has those of the stage's."`
}

type criterionEdit struct {
	ID       string   `json:"id,omitempty" doc:"The key of its score. Made up if left out."`
	Label    string   `json:"label"`
	Weight   *float64 `json:"weight,omitempty" doc:"Above 0, up to 100. 1 by default."`
	Guidance string   `json:"guidance,omitempty" doc:"What to look for, and questions to ask. Up to 1,000 characters."`
}

func scorecards(given map[string]scorecardEdit) map[string]posting.Scorecard {
	cards := map[string]posting.Scorecard{}
	for stage, card := range given {
		criteria := api.Map(card.Criteria, func(c criterionEdit) posting.Criterion {
			return posting.Criterion{ID: c.ID, Label: c.Label, Weight: normal.Given(c.Weight, 1), Guidance: c.Guidance}
		})
		cards[stage] = posting.Scorecard{Criteria: criteria, Scale: card.Scale, Bonuses: card.Bonuses}
	}
	return cards
}
