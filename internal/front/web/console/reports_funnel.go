package console

import (
	"cmp"
	"fmt"
	"net/url"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/platform/phrase"
)

// span is a part of a chart's width or height, as SVG takes it.
type span struct{ From, Size string }

// spanOf makes any size above 0 large enough to see.
func spanOf(from, size, whole int) span {
	percent := func(n float64) string { return fmt.Sprintf("%.2f%%", n) }
	whole = max(whole, 1)
	return span{percent(100 * float64(from) / float64(whole)), percent(max(100*float64(size)/float64(whole), .4*float64(min(size, 1))))}
}

// figure is a count, with its part of a chart and the path of its list.
type figure struct {
	Count int
	Path  string
	span
}

type stageRow struct {
	reports.FunnelStage
	Ever span
	Now  figure
}

// Median is in days, or a dash.
func (r stageRow) Median() string {
	if r.MedianDays == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f", *r.MedianDays)
}

type dayRow struct {
	figure // its height
	At     time.Time
	Place  span
}

type channelRow struct {
	Name     string
	All      figure
	Outcomes []figure // in the order of [posting.Outcomes]
}

type reportPage struct {
	Posting                              opening
	Total, Tallied, Uncounted, Withdrawn int
	Stages                               []stageRow
	Days                                 []dayRow
	First, Last                          time.Time
	Busiest                              int
	Channels                             []channelRow
	Outcomes                             []posting.Outcome
	Position                             string // the one that is shown, if any
	Positions                            []positionRow
	PositionTabs                         []positionTab
}

type positionRow struct {
	reports.FunnelPosition
	All      figure
	Outcomes []figure // in the order of [posting.Outcomes]
	Filled   span     // the hires' part of the target
}

// listOf is the path of the list of the report's position, under some more filters.
func (d *reportPage) listOf(filters ...string) string {
	if d.Position != "" {
		filters = append(filters, "position", d.Position)
	}
	return listOf(d.Posting.ID, filters...)
}

func (d *reportPage) drawPositions(v visit, positions []reports.FunnelPosition) {
	counts := map[string]int{}
	for _, p := range positions {
		path := func(more ...string) string {
			if p.Position == "" {
				return ""
			}
			return listOf(d.Posting.ID, append(more, "position", p.Position)...)
		}
		row := positionRow{FunnelPosition: p, All: figure{Count: p.Total, Path: path()}, Filled: spanOf(0, min(p.Hired, p.Target), p.Target)}
		for _, outcome := range posting.Outcomes {
			row.Outcomes = append(row.Outcomes, figure{Count: *p.Of(outcome), Path: path("outcome", string(outcome))})
		}
		d.Positions, counts[p.Position] = append(d.Positions, row), p.Total
	}
	d.PositionTabs = v.positionTabs(d.Posting.Posting, counts)
}

// listOf is the path of a posting's list under some filters, given as names and values in turn.
func listOf(postingID string, filters ...string) string {
	query := url.Values{"posting_id": {postingID}}
	for i := 0; i < len(filters); i += 2 {
		query.Set(filters[i], filters[i+1])
	}
	return "/applicants" + web.QueryString(query)
}

// showReport also serves a posting that has been erased.
func showReport(v visit) error {
	f, err := reports.Get(v.ctx, v.actor, v.Path("posting"), v.listing.Position)
	if err != nil {
		return err
	}
	o := v.opening(&posting.Counted{Posting: f.Posting})
	d := reportPage{Posting: o, Total: f.Total, Tallied: f.Tallied, Uncounted: f.Uncounted, Withdrawn: f.Withdrawn, Outcomes: posting.Outcomes}
	d.Position = v.listing.Position
	d.drawPositions(v, f.Positions)
	for _, s := range f.Stages {
		path := d.listOf("stage", s.ID)
		if f.Withdrawn > 0 && s.Outcome == posting.InProcess {
			path = d.listOf("stage", s.ID, "outcome", string(s.Outcome))
		}
		d.Stages = append(d.Stages, stageRow{s, spanOf(0, s.Reached, f.Total), figure{s.Current, path, spanOf(0, s.Current, f.Total)}})
	}
	if err := d.drawDays(f.Days, v.Zone()); err != nil {
		return err
	}
	for _, source := range f.Channels {
		filter := []string{"channel", source.Channel}
		if source.Channel == "" {
			filter = []string{"no_channel", "true"}
		}
		d.drawChannel(cmp.Or(source.Channel, v.Say(phrase.New("No channel"))), source.Results, f, filter)
	}
	if f.Others != nil {
		d.drawChannel(v.Say(phrase.New("All others")), *f.Others, f, nil)
	}
	return v.show("report", phrase.New("Report"), d)
}

func (d *reportPage) drawDays(days []reports.FunnelDay, zone *time.Location) error {
	for _, day := range days {
		at, err := time.ParseInLocation(time.DateOnly+" 15", day.Date+" 12", zone) // noon, which no change of the clocks skips
		if err != nil {
			return err
		}
		path := d.listOf("applied_from", day.Date, "applied_to", day.Date)
		d.Days = append(d.Days, dayRow{figure: figure{Count: day.Count, Path: path}, At: at})
		d.First, d.Last, d.Busiest = cmp.Or(d.First, at), at, max(d.Busiest, day.Count)
	}
	const day, fewest = 24 * time.Hour, 7
	place := func(at time.Time) int { return int(at.Sub(d.First).Round(day) / day) }
	d.Last = posting.Latest(d.Last, d.First.AddDate(0, 0, fewest-1))
	for i := range d.Days {
		row := &d.Days[i]
		row.Place, row.span = spanOf(10*place(row.At)+1, 8, 10*(place(d.Last)+1)), spanOf(d.Busiest-row.Count, row.Count, d.Busiest)
	}
	return nil
}

// drawChannel takes the filter that leads to its list, if one does.
func (d *reportPage) drawChannel(name string, r reports.Results, f *reports.Funnel, filter []string) {
	path := func(more ...string) string {
		if filter == nil {
			return ""
		}
		return d.listOf(append(more, filter...)...)
	}
	row := channelRow{Name: name, All: figure{Count: r.Total, Path: path()}}
	from, largest := 0, max(f.Channels[0].Total, cmp.Or(f.Others, &reports.Results{}).Total)
	for _, outcome := range posting.Outcomes {
		count := *r.Of(outcome)
		row.Outcomes, from = append(row.Outcomes, figure{count, path("outcome", string(outcome)), spanOf(from, count, largest)}), from+count
	}
	d.Channels = append(d.Channels, row)
}

func downloadReport(v visit) error {
	link, err := reports.Workbook(v.ctx, v.actor, v.Path("posting"), v.listing.Position, v.Language)
	if err != nil {
		return err
	}
	return v.Leave(link)
}
