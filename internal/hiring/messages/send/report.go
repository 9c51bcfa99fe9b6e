package send

import (
	"cmp"
	"context"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// WeeklyReport writes a member the counts of a week. It names no applicant.
func WeeklyReport(baseURL string) Writer[overview.Figures] {
	return func(ctx context.Context, claim *outbox.Claim, f overview.Figures) (Letter, error) {
		c, err := company.Item(claim.Event.Tenant).Get(ctx, claim.DB)
		if c == nil {
			return Letter{}, cmp.Or(err, hiring.Deleted())
		}
		member, err := access.MemberItem(c.ID, f.MemberID).Get(ctx, claim.DB)
		if member == nil {
			return Letter{}, cmp.Or(err, errNotOnPosting)
		}
		line := func(n overview.Counts) string {
			return phrase.New("Applied: %s · Interviewed: %s · Offered: %s · Hired: %s", n.Applied, n.Interviewed, n.Offered, n.Hired).In(c.Language)
		}
		var total overview.Counts
		var lines strings.Builder
		jobs, err := f.Jobs(ctx, claim.DB, member.Identity(c.ID))
		for _, job := range jobs {
			total.Add(job.Counts)
			lines.WriteString(job.Title + "\n" + line(job.Counts) + "\n\n")
		}
		link := baseURL + "/console/report?from=" + f.From + "&to=" + f.To
		return toMember(application.Subject{Company: c}, member, phrase.New("[%s] Hiring from %s to %s", c.Name, f.From, f.To),
			phrase.New("All postings\n%s\n\n%sThe whole report is here. You can also stop this mail there.\n%s", line(total), lines.String(),
				link)), err
	}
}
