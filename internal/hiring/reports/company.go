package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

// CompanyWorkbook returns a short-lived link to the company's report as XLSX. language is empty for the company's.
func CompanyWorkbook(ctx context.Context, actor access.Actor, period overview.Period, language string) (string, error) {
	auth, err := actor.May(access.Report, "")
	if err != nil {
		return "", err
	}
	r, err := overview.Get(ctx, actor, list.Everyone, period)
	if err != nil {
		return "", err
	}
	c, err := company.Get(ctx, actor)
	if err != nil {
		return "", err
	}
	language = cmp.Or(language, c.Language)
	data, err := sheet.Tables(companyTables(r, language)...)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s %s %s~%s.xlsx", spreadsheet.Filename(c.Name), phrase.New("Report").In(language), r.From,
		cmp.Or(r.To, c.Date(actor.Now())))
	return spreadsheet.Handout{Filename: name, ContentType: roster.XLSX.ContentType(), Data: data}.Link(ctx, auth, "")
}

func companyTables(r *overview.Report, language string) []sheet.Table {
	steps := []phrase.Phrase{phrase.New("Applications"), phrase.New("Interviewed"), phrase.New("Offered"), posting.Hired.Label()}
	counted := func(label string, n overview.Counts) []sheet.Value {
		return row(label, n.Applied, n.Interviewed, n.Offered, n.Hired)
	}
	jobs := tableIn(language, phrase.New("Postings"),
		slices.Concat([]phrase.Phrase{phrase.New("Posting"), phrase.New("Target")}, steps, []phrase.Phrase{phrase.New("Days to hire")})...)
	for _, job := range r.Postings {
		var target sheet.Value
		if job.Target > 0 {
			target.Number = new(float64(job.Target))
		}
		jobs.Rows = append(jobs.Rows, append(slices.Insert(counted(job.Title, job.Counts), 1, target), sheet.Value{Number: job.MedianDays}))
	}
	channels := tableIn(language, phrase.New("Results by channel"), append([]phrase.Phrase{phrase.New("Channel")}, steps...)...)
	for _, c := range r.Channels {
		channels.Rows = append(channels.Rows, counted(cmp.Or(c.Channel, phrase.New("No channel").In(language)), c.Counts))
	}
	if r.Others != nil {
		channels.Rows = append(channels.Rows, counted(phrase.New("All others").In(language), *r.Others))
	}
	reasons := tableIn(language, phrase.New("Reasons"), phrase.New("Reason"), phrase.New("Applicants"), phrase.New("Who declined"))
	for _, reason := range r.Reasons {
		reasons.Rows = append(reasons.Rows, append(row(reason.Label, reason.Count), sheet.Value{Text: reason.By.Label().In(language)}))
	}
	offers := tableIn(language, phrase.New("Offers"), phrase.New("Offers"), phrase.New("Applicants"))
	offers.Rows = [][]sheet.Value{
		row(application.OfferSent.Label().In(language), r.Offers.Sent), row(application.Accepted.Label().In(language), r.Offers.Accepted),
		row(application.Declined.Label().In(language), r.Offers.Declined),
	}
	return []sheet.Table{jobs, channels, reasons, offers}
}
