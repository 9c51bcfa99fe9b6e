package list

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/message"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// requireContact reads the filters on what applicants have been told, and invited to.
func (c *criteria) requireContact(f catalog.Filter, now time.Time, problems *refusal.Fields) {
	problems.Check("unreachable", c.requireFlag(f.Unreachable, func(row *blocks.Row) bool { return row.Unreachable(now) }))
	problems.Check("expecting", c.requireFlag(f.Expecting, func(row *blocks.Row) bool { return row.ExpectsInterview(c.postings[row.PostingID]) }))
	if c.byTold = f.Told != ""; c.byTold {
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

// complete puts in place of each row that an earlier release moved a copy that says when that was, and
// whether they were told.
func complete(ctx context.Context, d access.Desk, rows []*blocks.Row) error {
	var places []int
	var ids []string
	for i, row := range rows {
		if !row.Upgraded && row.MovedAt.IsZero() || row.Told() == nil {
			places, ids = append(places, i), append(ids, row.ID)
		}
	}
	for batch := range slices.Chunk(ids, 100) {
		applicants, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, batch, applicant.Item))
		if err != nil {
			return err
		}
		if err := message.Recall(ctx, d.DB, applicants...); err != nil {
			return err
		}
		for i, a := range applicants {
			if !a.Gone() {
				row := *rows[places[i]]
				row.MovedAt, row.Heard, rows[places[i]] = a.MovedAt(), a.Heard(), &row
			}
		}
		places = places[len(batch):]
	}
	return nil
}

// Untold returns how many of a posting's applicants have not heard of their stage, by stage.
func Untold(ctx context.Context, actor access.Actor, postingID string) (posting.Counts, error) {
	m, err := match(ctx, actor, Query{Filter: catalog.Filter{PostingID: postingID, Told: "false"}})
	if err != nil {
		return nil, err
	}
	return m.Stages, nil
}
