package list

import (
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/usererr"
)

func (c *criteria) requireProgress(f search.Filter, settings *company.Company, now time.Time, problems *usererr.Fields) {
	today := settings.Date(now)
	problems.Check("stuck", c.requireFlag(f.Stuck, func(row *snapshot.Row) bool { return row.Stuck(c.postings[row.PostingID], now, today) }))
	problems.Check("follow_up_due", c.requireFlag(f.FollowUpDue, func(row *snapshot.Row) bool { return row.FollowUpDue(today) }))
	if f.Reason != "" {
		if reason, _ := settings.Reason(f.Reason); reason.By == "" {
			problems.Add("reason", "unknown_reason", "The company has no such reason.")
		}
		c.require(func(row *snapshot.Row) bool { return row.Reason == f.Reason })
	}
	if state := application.OfferState(f.Offer); state != "" {
		if !slices.Contains(application.OfferStates, state) {
			problems.Add("offer", "unknown_value", "Choose one of: %s.", "awaiting_approval, approved, sent, accepted, declined, expired, revoked")
		}
		c.require(func(row *snapshot.Row) bool { return row.OfferState(now) == state })
	}
}
