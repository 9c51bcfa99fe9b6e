// Package reports has a posting's funnel report and a member's to-do list. Both count the rows of the applicant
// list, so a count is as complete (G10), and as limited to what the actor may see (G12), as the list that it links
// to.
package reports

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/usererr"
)

// Funnel is a posting's report. It still counts applicants who were erased by retention or at their own request (G16).
type Funnel struct {
	Total     int              `json:"total"`
	Erased    int              `json:"erased" doc:"How many are recorded as erased."`
	Uncounted int              `json:"uncounted" doc:"How many of those are in no other number: staff deleted them unasked, or no tally of them was kept."`
	Tallied   int              `json:"-"` // how many of the total are erased
	Withdrawn int              `json:"withdrawn" doc:"How many withdrew without having been turned down. They count as not hired, and as current in no stage."`
	Stages    []FunnelStage    `json:"stages" nullable:"false"`
	Positions []FunnelPosition `json:"positions,omitempty" doc:"Each position's results, whatever position was asked for."`
	Channels  []FunnelSource   `json:"channels" nullable:"false" doc:"The 100 largest, largest first."`
	Others    *Results         `json:"other_channels,omitempty" doc:"Any further ones, together."`
	Days      []FunnelDay      `json:"days" nullable:"false" doc:"Those on which anyone applied, oldest first."`

	Posting *posting.Posting `json:"-"`
}

type FunnelStage struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Outcome    posting.Outcome `json:"outcome" enum:"in_process,hired,not_hired"`
	Reached    int             `json:"reached" doc:"How many are in it, or ever were. Everyone has been in the first."`
	Current    int             `json:"current"`
	MedianDays *float64        `json:"median_days" doc:"Of the time that each has spent in it so far. Null if that is known of nobody, or it is final."`
}

// Results counts applicants by outcome.
type Results struct {
	Total     int `json:"total"`
	InProcess int `json:"in_process"`
	Hired     int `json:"hired"`
	NotHired  int `json:"not_hired"`
}

// Of returns the counter for an outcome.
func (r *Results) Of(o posting.Outcome) *int {
	switch o {
	case posting.Hired:
		return &r.Hired
	case posting.NotHired:
		return &r.NotHired
	}
	return &r.InProcess
}

// FunnelSource is the results of one channel, ignoring upper and lower case.
type FunnelSource struct {
	Channel string `json:"channel" doc:"Empty for those of whom it is not known."`
	Results
}

// FunnelPosition is the results of one position.
type FunnelPosition struct {
	Position string `json:"position" doc:"Empty for those who have none."`
	Target   int    `json:"target,omitempty"`
	Results
}

type FunnelDay struct {
	Date  string `json:"date"`
	Count int    `json:"count"`
}

const maxChannels = 100

// Get returns a posting's report, even if the posting has been erased. position is empty for all of them.
func Get(ctx context.Context, actor access.Actor, postingID, position string) (*Funnel, error) {
	auth, err := actor.May(access.Report, postingID)
	if err != nil {
		return nil, err
	}
	p, err := postingOf(ctx, auth, postingID)
	if err != nil {
		return nil, err
	}
	if position != "" && !p.HasPosition(position) {
		var problems usererr.Fields
		problems.Check("position", p.CheckPosition(position))
		return nil, problems.Err()
	}
	f := &Funnel{Posting: p}
	everyone, err := f.entries(ctx, actor, auth)
	if err != nil {
		return nil, err
	}
	tallied, elsewhere := f.Tallied, func(e *tally.Entry) bool { return position != "" && e.Position != position }
	f.Positions, f.Tallied = positions(p, everyone), len(slices.DeleteFunc(slices.Clone(everyone[:tallied]), elsewhere))
	everyone = slices.DeleteFunc(everyone, elsewhere)
	f.Total, f.Stages, f.Days = len(everyone), stages(p, everyone), days(everyone)
	for _, e := range everyone {
		if e.Left {
			f.Withdrawn++
		}
	}
	f.Channels, f.Others = channels(everyone)
	f.Erased, err = erasure.Count(ctx, auth.DB, p)
	f.Uncounted = max(0, f.Erased-tallied)
	return f, err
}

// postingOf returns a posting, or what its erasure has left of it.
func postingOf(ctx context.Context, auth access.Authorized, id string) (*posting.Posting, error) {
	p, err := posting.Read(ctx, auth, auth.DB, id)
	if !errors.Is(err, posting.ErrNotFound) {
		return p, err
	}
	if p, err = tally.RemainsItem(id).Get(ctx, auth.DB); p == nil {
		return nil, cmp.Or(err, posting.ErrNotFound)
	}
	return p, auth.On(id, p.PostingTeam)
}

// Erased lists what is left of the erased postings whose reports the actor may read, newest first.
func Erased(ctx context.Context, actor access.Actor) ([]*posting.Posting, error) {
	auth, err := actor.May(access.Report, "")
	if err != nil {
		return nil, err
	}
	all, err := tally.Remains(auth.CompanyID).Collect(ctx, auth.DB)
	return slices.DeleteFunc(all, func(p *posting.Posting) bool { return auth.On(p.ID, p.PostingTeam) != nil }), err
}

// entries returns an entry for each applicant, the erased first. An erasure meanwhile could count someone twice or
// not at all, so the erased are read before and after the live, and a difference means another try.
func (f *Funnel) entries(ctx context.Context, actor access.Actor, auth access.Authorized) ([]*tally.Entry, error) {
	const tries = 3
	p := f.Posting
	erased, err := tally.Entries(p.ID).Collect(ctx, auth.DB)
	f.Tallied = len(erased)
	if err != nil || p.Gone() {
		return erased, err
	}
	c, err := company.Get(ctx, actor)
	for try := 0; err == nil && try < tries; try++ {
		var live search.Matches
		if live, err = list.Everyone(ctx, actor, search.Filter{PostingID: p.ID}); err != nil {
			break
		}
		erased, err = tally.Entries(p.ID).Collect(ctx, auth.DB)
		if len(erased) != f.Tallied {
			f.Tallied = len(erased)
			continue
		}
		scoring := search.ScoringOf(p)
		for _, s := range live.Summaries {
			erased = append(erased, tally.EntryOf(s, p, scoring.Position(s), c.Zone(), auth.DB.Now()))
		}
		return erased, err
	}
	return nil, cmp.Or(err, tally.ErrErasing)
}

func stages(p *posting.Posting, everyone []*tally.Entry) (all []FunnelStage) {
	stays, current := map[string][]int{}, map[string]int{}
	for _, e := range everyone {
		for stage, stay := range e.Stays {
			stays[stage] = append(stays[stage], stay)
		}
		if !e.Left {
			current[e.Stage]++
		}
	}
	for _, stage := range p.Pipeline() {
		shown := FunnelStage{ID: stage.ID, Name: stage.Name, Outcome: stage.Means(), Reached: len(stays[stage.ID]), Current: current[stage.ID]}
		known := slices.DeleteFunc(stays[stage.ID], func(stay int) bool { return stay < 0 })
		if len(known) > 0 && shown.Outcome == posting.InProcess {
			shown.MedianDays = new(medianDays(known))
		}
		if stage.ID == posting.FirstStage {
			shown.Reached = len(everyone)
		}
		all = append(all, shown)
	}
	return all
}

// medianDays takes stays in tenths of a day, and returns days to one decimal place.
func medianDays(stays []int) float64 {
	slices.Sort(stays)
	return math.Round(float64(stays[(len(stays)-1)/2]+stays[len(stays)/2])/2) / 10
}

func positions(p *posting.Posting, everyone []*tally.Entry) (all []FunnelPosition) {
	names := p.PositionNames()
	if len(names) == 0 {
		return nil
	}
	for _, name := range append(names, "") {
		all = append(all, FunnelPosition{Position: name, Target: p.Positions[name].Target})
	}
	for _, e := range everyone {
		row := &all[len(names)]
		if i := slices.Index(names, e.Position); i >= 0 {
			row = &all[i]
		}
		row.Total++
		*row.Of(e.Outcome)++
	}
	return all[:len(names)+min(all[len(names)].Total, 1)]
}

func channels(everyone []*tally.Entry) (all []FunnelSource, others *Results) {
	all, places := []FunnelSource{}, map[string]int{}
	for _, s := range everyone {
		place, known := places[strings.ToLower(s.Channel)]
		if !known {
			place, places[strings.ToLower(s.Channel)], all = len(all), len(all), append(all, FunnelSource{Channel: s.Channel})
		}
		source := &all[place]
		source.Channel = max(source.Channel, s.Channel) // so that its spelling does not depend on their order
		source.Total++
		*source.Of(s.Outcome)++
	}
	slices.SortFunc(all, func(a, b FunnelSource) int { return cmp.Or(b.Total-a.Total, strings.Compare(a.Channel, b.Channel)) })
	if len(all) <= maxChannels {
		return all, nil
	}
	others = &Results{}
	for _, rest := range all[maxChannels:] {
		others.Total += rest.Total
		others.InProcess += rest.InProcess
		others.Hired += rest.Hired
		others.NotHired += rest.NotHired
	}
	return all[:maxChannels], others
}

func days(everyone []*tally.Entry) []FunnelDay {
	counts := map[string]int{}
	for _, s := range everyone {
		counts[s.Day]++
	}
	all := []FunnelDay{}
	for _, date := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, FunnelDay{date, counts[date]})
	}
	return all
}
