package list

import (
	"context"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/usererr"
)

// requireContact reads the filters on what applicants have been told, and invited to.
func (c *criteria) requireContact(f search.Filter, now time.Time, problems *usererr.Fields) {
	problems.Check("unreachable", c.requireFlag(f.Unreachable, func(row *snapshot.Row) bool { return row.Unreachable(now) }))
	problems.Check("expecting", c.requireFlag(f.Expecting, func(row *snapshot.Row) bool {
		return row.ExpectsInterview(c.postings[row.PostingID])
	}))
	if f.Told != "" {
		c.require(func(row *snapshot.Row) bool { return row.Notified() != nil && (*row.Notified() || row.AwaitsNotice()) })
	}
	problems.Check("told", c.requireFlag(f.Told, func(row *snapshot.Row) bool { return *row.Notified() }))
	switch wanted := application.Standing(f.Interview); wanted {
	case "":
	case "none":
		c.require(func(row *snapshot.Row) bool { return row.Interview == "" })
	case application.Invited, application.Booked, application.NoShow:
		c.require(func(row *snapshot.Row) bool { return row.Interview == wanted })
	default:
		problems.Add("interview", "unknown_value", "Choose one of: %s.", "none, invited, booked, no_show")
	}
}

// Unnotified counts, by stage, a posting's applicants who have not been notified of their stage.
func Unnotified(ctx context.Context, actor access.Actor, postingID string) (posting.Counts, error) {
	m, err := match(ctx, actor, Query{Filter: search.Filter{PostingID: postingID, Told: "false"}})
	if err != nil {
		return nil, err
	}
	return m.Stages, nil
}
