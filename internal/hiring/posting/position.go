package posting

import (
	"cmp"
	"maps"
	"slices"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Limits on positions.
const (
	MaxPositions = 30
	MaxTarget    = 100_000
)

// Position is the settings of one of the jobs that a posting hires for. Its reviewers are part of the posting's team.
type Position struct {
	Target     int                  `json:"target,omitempty"`     // how many to hire
	Scorecards map[string]Scorecard `json:"scorecards,omitempty"` // by stage, in place of the posting's
}

// PositionEdit is a change to a position. A nil field is left as it is.
type PositionEdit struct {
	Target     *int
	Reviewers  *[]string
	Scorecards map[string]Scorecard // only those that change
	Remove     bool                 // one that is no longer offered
}

// PositionNames returns the options of the position question, and then the positions that are no longer offered.
func (p *Posting) PositionNames() []string {
	q, _ := p.Question(p.PositionQuestion)
	names := slices.Clone(q.Options)
	for _, name := range slices.Sorted(maps.Keys(p.Positions)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// WithoutTarget returns the positions that have no target.
func (p *Posting) WithoutTarget() []string {
	return slices.DeleteFunc(p.PositionNames(), func(name string) bool { return p.Positions[name].Target > 0 })
}

// Offers reports whether an applicant can choose a position on the form.
func (p *Posting) Offers(position string) bool {
	q, _ := p.Question(p.PositionQuestion)
	return slices.Contains(q.Options, position)
}

// HasPosition reports whether a name is among [Posting.PositionNames].
func (p *Posting) HasPosition(name string) bool {
	_, kept := p.Positions[name]
	return kept || p.Offers(name)
}

// CheckPosition refuses a name that is none of the posting's positions.
func (p *Posting) CheckPosition(name string) error {
	if !p.HasPosition(name) {
		return usererr.Invalid("unknown_position", "The posting has no position “%s”.", phrase.Excerpt(name))
	}
	return nil
}

// NamesPositions reports whether a question could be the position question. Reviewers learn its answer from their scorecard.
func (q Question) NamesPositions() bool { return q.Type == Choice && !q.Private() }

func (p *Posting) editPositions(before *Posting, edit Edit, problems *usererr.Fields) {
	p.PositionQuestion = normal.Given(edit.PositionQuestion, p.PositionQuestion)
	p.checkPositionQuestion(before, problems)
	p.Positions, p.ByPosition = nil, nil
	if p.PositionQuestion == before.PositionQuestion {
		p.keepPositions(before)
	}
	for _, name := range slices.Sorted(maps.Keys(edit.Positions)) {
		at, change := "positions."+name, edit.Positions[name]
		if problems.Check(at, p.CheckPosition(name)); !p.HasPosition(name) {
			continue
		}
		position := Position{Target: normal.Given(change.Target, p.Positions[name].Target)}
		if position.Target < 0 || position.Target > MaxTarget {
			problems.Add(at+".target", "out_of_range", "Enter a number from %s to %s.", 0, MaxTarget)
		}
		position.Scorecards = p.withScorecards(p.Positions[name].Scorecards, change.Scorecards, at+".scorecards", problems)
		reviewers := distinct(at+".reviewers", normal.Given(change.Reviewers, p.ByPosition[name]), problems)
		p.Positions, p.ByPosition = without(p.Positions, name), without(p.ByPosition, name)
		if change.Remove && p.Offers(name) {
			problems.Add(at+".remove", "position_offered", "It is still on the form. Take it out of the question's options first.")
		} else if !change.Remove {
			p.setPosition(name, position, reviewers)
		}
	}
	// Losing their last position must not show a reviewer everyone.
	if edit.Reviewers == nil && p.PositionQuestion != "" && slices.ContainsFunc(p.Reviewers, p.lostPositions(before)) {
		p.Reviewers = slices.DeleteFunc(slices.Clone(p.Reviewers), p.lostPositions(before))
	}
}

func (p *Posting) lostPositions(before *Posting) func(memberID string) bool {
	return func(id string) bool { return len(before.PositionsOf(id)) > 0 && len(p.PositionsOf(id)) == 0 }
}

func (p *Posting) checkPositionQuestion(before *Posting, problems *usererr.Fields) {
	switch q, _ := p.Question(p.PositionQuestion); {
	case p.PositionQuestion == "":
	case !q.NamesPositions() && p.PositionQuestion == before.PositionQuestion:
		problems.Add("questions", "position_question",
			"“%s” gives each applicant's position, so it must stay a single choice that reviewers may read.",
			phrase.Excerpt(before.Answered(p.PositionQuestion).Label))
	case !q.NamesPositions():
		problems.Add("position_question", "unknown_question", "Choose a question with a single choice that reviewers may read.")
	case len(q.Options) > MaxPositions:
		problems.Add("position_question", "too_many_positions", "A posting may offer at most %s positions.", MaxPositions)
	}
}

// keepPositions carries the settings over. A position that leaves the form stays, since its applicants still have it.
func (p *Posting) keepPositions(before *Posting) {
	for _, name := range before.PositionNames() {
		if _, set := before.Positions[name]; set || !p.NeverOpen || before.ByPosition[name] != nil {
			p.setPosition(name, before.Positions[name], before.ByPosition[name])
		}
	}
}

func (p *Posting) setPosition(name string, position Position, reviewers []string) {
	if position.Target > 0 || len(position.Scorecards) > 0 || !p.Offers(name) {
		p.Positions = with(p.Positions, name, position)
	}
	if len(reviewers) > 0 {
		p.ByPosition = with(p.ByPosition, name, reviewers)
	}
}

// with returns a copy of a map with one more entry.
func with[V any](m map[string]V, key string, value V) map[string]V {
	next := map[string]V{}
	maps.Copy(next, m)
	next[key] = value
	return next
}

// without returns a copy of a map less one entry. It is nil if that leaves none, as a stored map would be.
func without[V any](m map[string]V, key string) map[string]V {
	next := maps.Clone(m)
	if delete(next, key); len(next) == 0 {
		return nil
	}
	return next
}

// Repositioned says what an edit of positions does that its editor may not expect.
func (p *Posting) Repositioned(before *Posting) (doubts usererr.Fields) {
	var widened, dropped int
	for _, id := range before.AllReviewers() {
		if lost := p.lostPositions(before)(id); lost && p.HasReviewer(id) {
			widened++
		} else if lost {
			dropped++
		}
	}
	if widened > 0 {
		doubts.Add("positions", "positions_revealed", "Reviewers who will see the applicants of every position: %s.", widened)
	}
	if dropped > 0 {
		doubts.Add("positions", "reviewers_dropped", "Reviewers who are left without a position, and so leave this posting: %s.", dropped)
	}
	for _, name := range before.PositionNames() {
		if p.PositionQuestion != before.PositionQuestion {
			doubts.Add("position_question", "positions_ended", "The targets, reviewers and scorecards of the present positions are removed.")
			break
		} else if before.Offers(name) && !p.Offers(name) && p.HasPosition(name) {
			doubts.Add("questions", "position_kept",
				"“%s” stays a position for those who chose it. A new option is a new position, with no settings yet.", phrase.Excerpt(name))
		}
	}
	return doubts
}

// Wanted is how many the posting is to hire in all: its own target, or else the sum of its positions'. It is 0 without any.
func (p *Posting) Wanted() (sum int) {
	for _, position := range p.Positions {
		sum += position.Target
	}
	return cmp.Or(p.Target, sum)
}
