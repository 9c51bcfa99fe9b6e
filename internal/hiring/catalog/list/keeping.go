package list

import (
	"time"

	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/refusal"
)

// requireKeeping reads the filters on what was decided, and on who is kept.
func (c *criteria) requireKeeping(f catalog.Filter, now time.Time, problems *refusal.Fields) {
	problems.Check("in_round", c.requireFlag(f.InRound, func(row *blocks.Row) bool { return !row.Out() }))
	problems.Check("withdrawn", c.requireFlag(f.Withdrawn, func(row *blocks.Row) bool { return row.Withdrawn() }))
	problems.Check("erasure_requested", c.requireFlag(f.ErasureRequested, func(row *blocks.Row) bool { return !row.ErasureRequestedAt.IsZero() }))
	problems.Check("held", c.requireFlag(f.Held, func(row *blocks.Row) bool { return row.Held(now) }))
	problems.Check("pool", c.requireFlag(f.Pool, func(row *blocks.Row) bool { return row.Pooled(now) }))
	if outcome := posting.Outcome(f.Outcome); outcome != "" {
		problems.Check("outcome", outcome.Check())
		c.require(func(row *blocks.Row) bool { return row.Outcome(c.postings[row.PostingID]) == outcome })
	}
}
