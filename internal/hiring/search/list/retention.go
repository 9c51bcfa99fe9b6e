package list

import (
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/usererr"
)

// requireRetention reads the filters on outcomes and retention.
func (c *criteria) requireRetention(f search.Filter, now time.Time, problems *usererr.Fields) {
	problems.Check("in_round", c.requireFlag(f.InRound, func(row *snapshot.Row) bool { return !row.Out() }))
	problems.Check("withdrawn", c.requireFlag(f.Withdrawn, func(row *snapshot.Row) bool { return row.Withdrawn() }))
	problems.Check("erasure_requested", c.requireFlag(f.ErasureRequested, func(row *snapshot.Row) bool {
		return !row.ErasureRequestedAt.IsZero()
	}))
	problems.Check("held", c.requireFlag(f.Held, func(row *snapshot.Row) bool { return row.Held(now) }))
	problems.Check("pool", c.requireFlag(f.Pool, func(row *snapshot.Row) bool { return row.Pooled(now) }))
	if outcome := posting.Outcome(f.Outcome); outcome != "" {
		problems.Check("outcome", outcome.Check())
		c.require(func(row *snapshot.Row) bool { return row.Outcome(c.postings[row.PostingID]) == outcome })
	}
}
