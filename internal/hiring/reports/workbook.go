package reports

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/phrase"
)

// Workbook returns a short-lived link to a posting's report as XLSX. language is empty for the company's.
func Workbook(ctx context.Context, actor access.Actor, postingID, position, language string) (string, error) {
	auth, err := actor.May(access.Report, postingID)
	if err != nil {
		return "", err
	}
	f, err := Get(ctx, actor, postingID, position)
	if err != nil {
		return "", err
	}
	c, err := company.Get(ctx, actor)
	if err != nil {
		return "", err
	}
	if language == "" {
		language = c.Language
	}
	data, err := sheet.Tables(f.tables(language)...)
	if err != nil {
		return "", err
	}
	date := auth.DB.Now().In(c.Zone()).Format(" " + time.DateOnly)
	name := spreadsheet.Filename(strings.TrimSpace(f.Posting.Title+" "+position)) + " " + phrase.New("Report").In(language) + date + ".xlsx"
	return spreadsheet.Handout{Filename: name, ContentType: roster.XLSX.ContentType(), Data: data}.Link(ctx, auth, postingID)
}

func (f *Funnel) tables(language string) []sheet.Table {
	table := func(name phrase.Phrase, header ...phrase.Phrase) sheet.Table {
		return tableIn(language, name, header...)
	}
	stages := table(phrase.New("Stages"), phrase.New("Stage"), phrase.New("Reached"), phrase.New("There now"), phrase.New("Median days"))
	for _, s := range f.Stages {
		stages.Rows = append(stages.Rows, append(row(s.Name, s.Reached, s.Current), sheet.Value{Number: s.MedianDays}))
	}
	if f.Withdrawn > 0 {
		stages.Rows = append(stages.Rows, row(phrase.New("Withdrew before a decision").In(language), f.Withdrawn))
	}
	if f.Uncounted > 0 {
		stages.Rows = append(stages.Rows, row(phrase.New("Erased, and not counted").In(language), f.Uncounted))
	}
	days := table(phrase.New("Applications by day"), phrase.New("Day"), phrase.New("Applicants"))
	for _, day := range f.Days {
		days.Rows = append(days.Rows, row(day.Date, day.Count))
	}
	channels := table(phrase.New("Results by channel"), phrase.New("Channel"), phrase.New("Applicants"),
		posting.InProcess.Label(), posting.Hired.Label(), posting.NotHired.Label())
	add := func(label string, r Results) {
		channels.Rows = append(channels.Rows, row(label, r.Total, r.InProcess, r.Hired, r.NotHired))
	}
	for _, source := range f.Channels {
		if source.Channel == "" {
			source.Channel = phrase.New("No channel").In(language)
		}
		add(source.Channel, source.Results)
	}
	if f.Others != nil {
		add(phrase.New("All others").In(language), *f.Others)
	}
	if len(f.Positions) == 0 {
		return []sheet.Table{stages, days, channels}
	}
	positions := table(phrase.New("Positions"), phrase.New("Position"), phrase.New("Target"), phrase.New("Applicants"),
		posting.InProcess.Label(), posting.Hired.Label(), posting.NotHired.Label())
	for _, r := range f.Positions {
		name := cmp.Or(r.Position, phrase.New("No position").In(language))
		positions.Rows = append(positions.Rows, row(name, r.Target, r.Total, r.InProcess, r.Hired, r.NotHired))
	}
	return []sheet.Table{stages, days, channels, positions}
}

func tableIn(language string, name phrase.Phrase, header ...phrase.Phrase) sheet.Table {
	t := sheet.Table{Name: name.In(language)}
	for _, label := range header {
		t.Header = append(t.Header, label.In(language))
	}
	return t
}

func row(label string, counts ...int) []sheet.Value {
	cells := []sheet.Value{{Text: label}}
	for _, n := range counts {
		cells = append(cells, sheet.Value{Number: new(float64(n))})
	}
	return cells
}
