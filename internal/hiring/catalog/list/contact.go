package list

import (
	"context"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/refusal"
)

// requireContact reads the filters on what applicants have been told, and invited to.
func (c *criteria) requireContact(f catalog.Filter, now time.Time, problems *refusal.Fields) {
	problems.Check("unreachable", c.requireFlag(f.Unreachable, func(row *blocks.Row) bool { return row.Unreachable(now) }))
	problems.Check("expecting", c.requireFlag(f.Expecting, func(row *blocks.Row) bool { return row.ExpectsInterview(c.postings[row.PostingID]) }))
	if f.Told != "" {
		c.require(func(row *blocks.Row) bool { return row.Told() != nil && (*row.Told() || row.AwaitsNotice()) })
	}
	problems.Check("told", c.requireFlag(f.Told, func(row *blocks.Row) bool { return *row.Told() }))
	switch wanted := applicant.Standing(f.Interview); wanted {
	case "":
	case "none":
		c.require(func(row *blocks.Row) bool { return row.Interview == "" })
	case applicant.Invited, applicant.Booked, applicant.NoShow:
		c.require(func(row *blocks.Row) bool { return row.Interview == wanted })
	default:
		problems.Add("interview", "unknown_value", "Choose one of: %s.", "none, invited, booked, no_show")
	}
}

// Untold returns how many of a posting's applicants have not heard of their stage, by stage.
func Untold(ctx context.Context, actor access.Actor, postingID string) (posting.Counts, error) {
	m, err := match(ctx, actor, Query{Filter: catalog.Filter{PostingID: postingID, Told: "false"}})
	if err != nil {
		return nil, err
	}
	return m.Stages, nil
}
