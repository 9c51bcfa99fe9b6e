package console

import (
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// plotted is a row of a table, with its bars.
type plotted[T any] struct {
	Row        T
	Whole, Few span
}

// preset is a usual period.
type preset struct {
	Label phrase.Phrase
	overview.Period
}

type companyReportPage struct {
	*overview.Report
	Jobs       []plotted[*overview.Job]
	Sources    []plotted[*overview.Channel]
	Why        []plotted[overview.Ending]
	Presets    []preset
	Subscribed bool
}

// period is the last 30 days, unless the address names one.
func (v visit) period() overview.Period {
	if query := v.Request.URL.Query(); query.Has("from") || query.Has("to") {
		return overview.Period{From: query.Get("from"), To: query.Get("to")}
	}
	return v.presets()[1].Period
}

func (v visit) presets() []preset {
	now := v.actor.Now().In(v.Zone())
	since := func(first time.Time) overview.Period { return overview.Period{From: v.dayOf(first), To: v.dayOf(now)} }
	return []preset{
		{phrase.New("Last 7 days"), since(now.AddDate(0, 0, -6))}, {phrase.New("Last 30 days"), since(now.AddDate(0, 0, -29))},
		{phrase.New("This year"), since(now.AddDate(0, 0, 1-now.YearDay()))}, {phrase.New("All time"), overview.Period{}},
	}
}

// plot draws two counts of each row, against the largest of all.
func plot[T any](rows []T, counts func(T) (whole, few int)) (all []plotted[T]) {
	largest := 0
	for _, row := range rows {
		whole, few := counts(row)
		largest = max(largest, whole, few)
	}
	for _, row := range rows {
		whole, few := counts(row)
		all = append(all, plotted[T]{row, spanOf(0, whole, largest), spanOf(0, few, largest)})
	}
	return all
}

func showCompanyReport(v visit) (err error) {
	d, period := companyReportPage{Presets: v.presets()}, v.period()
	v.Form.Set("from", period.From)
	v.Form.Set("to", period.To)
	if d.Subscribed, err = overview.IsSubscribed(v.ctx, v.actor); err != nil {
		return err
	}
	if d.Report, err = overview.Get(v.ctx, v.actor, list.Everyone, period); usererr.Is(err, usererr.KindInvalid) {
		v.Refuse(err)
	} else if err != nil {
		return err
	} else {
		d.Jobs = plot(d.Postings, func(j *overview.Job) (int, int) { return j.Applied, j.Interviewed })
		d.Sources = plot(d.Channels, func(c *overview.Channel) (int, int) { return c.Applied, c.Interviewed })
		d.Why = plot(d.Reasons, func(r overview.Ending) (int, int) { return r.Count, 0 })
	}
	return v.show("company-report", phrase.New("Report"), d)
}

func downloadCompanyReport(v visit) error {
	link, err := reports.CompanyWorkbook(v.ctx, v.actor, v.period(), v.Language)
	if err != nil {
		return err
	}
	return v.Leave(link)
}

func subscribeToReport(v visit) error {
	back := "/report" + web.QueryString(v.Request.URL.Query())
	return v.finish(overview.Subscribe(v.ctx, v.actor, v.Checked("weekly")), showCompanyReport, back, saved)
}
