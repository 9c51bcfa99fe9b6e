// Package report counts: how a posting's round has gone, and what needs doing. It works from the rows of
// the lists, so a count is as whole (G10), and as much the actor's to see (G12), as the list that it leads to.
package report

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/list"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/erasure"
	"jiwon/internal/hiring/posting"
)

// Funnel is a posting's report. Whoever has been erased is not in it.
type Funnel struct {
	Total     int            `json:"total"`
	Erased    int            `json:"erased" doc:"How many are recorded as erased. No other number counts them."`
	Withdrawn int            `json:"withdrawn" doc:"How many withdrew before a decision. They count as not hired, and as current in no stage."`
	Stages    []FunnelStage  `json:"stages" nullable:"false"`
	Channels  []FunnelSource `json:"channels" nullable:"false" doc:"The 100 largest, largest first."`
	Others    *Results       `json:"other_channels,omitempty" doc:"Any further ones, together."`
	Days      []FunnelDay    `json:"days" nullable:"false" doc:"Those on which anyone applied, oldest first."`

	Posting *posting.Posting `json:"-"`
}

// FunnelStage is one stage.
type FunnelStage struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Outcome    posting.Outcome `json:"outcome" enum:"in_process,hired,not_hired"`
	Reached    int             `json:"reached" doc:"How many are in it, or ever were. Everyone has been in the first."`
	Current    int             `json:"current"`
	MedianDays *float64        `json:"median_days" doc:"Of the time that each has spent in it so far. Null if that is known of nobody, or it is final."`
}

// Results is some applicants by their outcome.
type Results struct {
	Total     int `json:"total"`
	InProcess int `json:"in_process"`
	Hired     int `json:"hired"`
	NotHired  int `json:"not_hired"`
}

// Of is how many have an outcome.
func (r *Results) Of(o posting.Outcome) *int {
	switch o {
	case posting.Hired:
		return &r.Hired
	case posting.NotHired:
		return &r.NotHired
	}
	return &r.InProcess
}

// FunnelSource is one channel, whatever its case.
type FunnelSource struct {
	Channel string `json:"channel" doc:"Empty for those of whom it is not known."`
	Results
}

// FunnelDay is one day of the company's.
type FunnelDay struct {
	Date  string `json:"date"`
	Count int    `json:"count"`
}

const maxChannels = 100

// Get returns a posting's report.
func Get(ctx context.Context, actor access.Actor, postingID string) (*Funnel, error) {
	d, err := actor.May(access.Report, postingID)
	if err != nil {
		return nil, err
	}
	p, err := posting.Read(ctx, d, d.DB, postingID)
	if err != nil {
		return nil, err
	}
	c, err := company.Get(ctx, actor)
	if err != nil {
		return nil, err
	}
	everyone, err := list.Everyone(ctx, actor, catalog.Filter{PostingID: postingID})
	if err != nil {
		return nil, err
	}
	f := &Funnel{Posting: p, Total: len(everyone.Summaries), Stages: stages(p, everyone.Summaries, d.DB.Now()), Days: days(everyone.Summaries, c.Zone())}
	f.Withdrawn = f.Total
	for _, stage := range f.Stages {
		f.Withdrawn -= stage.Current
	}
	f.Channels, f.Others = channels(p, everyone.Summaries)
	f.Erased, err = erasure.Count(ctx, d.DB, p)
	return f, err
}

func stages(p *posting.Posting, everyone []*catalog.Summary, now time.Time) (all []FunnelStage) {
	stays, current := map[string][]time.Duration{}, map[string]int{}
	for _, s := range everyone {
		present := max(0, cmp.Or(s.WithdrawnAt, now).Sub(s.StageChangedAt()))
		for stage, stay := range s.Trail.Or(s.AppliedAt, s.MovedAt).Stays() {
			if stage == s.Stage {
				present += max(0, stay)
			} else {
				stays[stage] = append(stays[stage], stay)
			}
		}
		stays[s.Stage] = append(stays[s.Stage], present)
		if s.Outcome(p) == p.OutcomeOf(s.Stage) {
			current[s.Stage]++
		}
	}
	for _, stage := range p.Pipeline() {
		shown := FunnelStage{ID: stage.ID, Name: stage.Name, Outcome: stage.Means(), Reached: len(stays[stage.ID]), Current: current[stage.ID]}
		if known := slices.DeleteFunc(stays[stage.ID], func(stay time.Duration) bool { return stay < 0 }); len(known) > 0 && shown.Outcome == posting.InProcess {
			shown.MedianDays = new(medianDays(known))
		}
		if stage.ID == posting.FirstStage {
			shown.Reached = len(everyone) // a summary of format 1 does not say when it was left
		}
		all = append(all, shown)
	}
	return all
}

// medianDays is rounded to a tenth.
func medianDays(stays []time.Duration) float64 {
	slices.Sort(stays)
	hours := (stays[(len(stays)-1)/2].Hours() + stays[len(stays)/2].Hours()) / 2
	return math.Round(hours/24*10) / 10
}

func channels(p *posting.Posting, everyone []*catalog.Summary) (all []FunnelSource, others *Results) {
	all, places := []FunnelSource{}, map[string]int{}
	for _, s := range everyone {
		place, known := places[strings.ToLower(s.Channel)]
		if !known {
			place, places[strings.ToLower(s.Channel)], all = len(all), len(all), append(all, FunnelSource{Channel: s.Channel})
		}
		source := &all[place]
		source.Channel = max(source.Channel, s.Channel) // so that its spelling does not depend on their order
		source.Total++
		*source.Of(s.Outcome(p))++
	}
	slices.SortFunc(all, func(a, b FunnelSource) int { return cmp.Or(b.Total-a.Total, strings.Compare(a.Channel, b.Channel)) })
	if len(all) <= maxChannels {
		return all, nil
	}
	others = &Results{}
	for _, rest := range all[maxChannels:] {
		*others = Results{others.Total + rest.Total, others.InProcess + rest.InProcess, others.Hired + rest.Hired, others.NotHired + rest.NotHired}
	}
	return all[:maxChannels], others
}

func days(everyone []*catalog.Summary, zone *time.Location) []FunnelDay {
	counts := map[string]int{}
	for _, s := range everyone {
		counts[s.AppliedAt.In(zone).Format(time.DateOnly)]++
	}
	all := []FunnelDay{}
	for _, date := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, FunnelDay{date, counts[date]})
	}
	return all
}
