package list

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/usererr"
)

const byScore, byAdjustedScore = "score", "adjusted_score"

// stageReviews returns the reviews whose score the list shows: those of the stage asked for, or else of the present stage.
func (c *criteria) stageReviews(row *snapshot.Row) application.StageReviews {
	return row.Reviews[cmp.Or(c.scoreStage, row.Stage)]
}

// assignment returns a member's assignment in the stage asked for. By default it looks in the present
// stage or, for a reviewer who was assigned in advance, a later one.
func (c *criteria) assignment(row *snapshot.Row, member string, wanted func(application.Assignment) bool) application.Assignment {
	stage := c.scoreStage
	if stage == "" {
		stage, _ = row.Reviews.Due(c.postings[row.PostingID], row.Stage, member, wanted)
	}
	return row.Reviews[stage].Assignment(member)
}

func (c *criteria) requireScores(f search.Filter, problems *usererr.Fields) {
	c.scoreStage = f.ScoreStage
	if c.posting != nil && f.ScoreStage != "" {
		if stage, known := c.posting.Stage(f.ScoreStage); !known && !slices.Contains(c.posting.RemovedStages, stage) {
			problems.Add("score_stage", "unknown_stage", "The posting has no such stage.")
		}
	}
	limit := func(location, text string, sign float64) {
		bound, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if text == "" {
			return
		} else if top := c.largestScale(); err != nil || !(bound >= 0 && bound <= float64(top)) {
			problems.Add(location, "out_of_range", "Enter a number from %s to %s.", 0, top)
		}
		c.require(func(row *snapshot.Row) bool {
			score := c.scale(row).Points(c.stageReviews(row).Score())
			return score > 0 && sign*(score-bound) >= 0
		})
	}
	limit("min_score", f.MinScore, 1)
	limit("max_score", f.MaxScore, -1)
	if f.Short != "" {
		c.reviewing = search.Reviewing{}
	}
	problems.Check("short", c.requireFlag(f.Short, func(row *snapshot.Row) bool {
		return c.stageReviews(row).Short() || !row.Out() && c.reviewing.Overlooks(&row.Summary, cmp.Or(c.scoreStage, row.Stage))
	}))
	problems.Check("split", c.requireFlag(f.Split, func(row *snapshot.Row) bool { return c.stageReviews(row).Split() }))
}

// largestScale is the highest score that a row of the list could have.
func (c *criteria) largestScale() int {
	if c.posting == nil {
		return slices.Max(posting.Scales).Top()
	}
	return c.posting.LargestScale("").Top()
}

func (c *criteria) scoring(row *snapshot.Row) *search.Scoring { return c.scorings[row.PostingID] }

func (c *criteria) scale(row *snapshot.Row) posting.Scale {
	return c.scoring(row).Scale(&row.Summary, cmp.Or(c.scoreStage, row.Stage))
}

func (c *criteria) requireAssignments(who access.Identity, f search.Filter, problems *usererr.Fields) {
	member := func(location, named string) string {
		if named != search.Me {
			return named
		} else if who.MemberID == "" {
			problems.Check(location, access.ErrMemberRequired)
		}
		return who.MemberID
	}
	if id := member("assigned_to", f.AssignedTo); id != "" {
		c.require(func(row *snapshot.Row) bool { return c.assignment(row, id, application.Assignment.Taken).Assigned })
	}
	if id := member("waiting_for", f.WaitingFor); id != "" {
		c.require(func(row *snapshot.Row) bool {
			return c.assignment(row, id, application.Assignment.Open).Open() &&
				(c.scoreStage == "" || !c.postings[row.PostingID].Passed(row.Stage, c.scoreStage))
		})
	}
	if f.Reviewed != "" {
		id := member("reviewed", search.Me)
		if f.Reviewed == "ever" {
			c.require(func(row *snapshot.Row) bool { return row.Reviews.AnsweredBy(id) })
			return
		}
		problems.Check("reviewed", c.requireFlag(f.Reviewed, func(row *snapshot.Row) bool {
			return c.assignment(row, id, application.Assignment.Taken).Answered()
		}))
	}
}

// score is what a row is ranked by: its score out of 5, with its bonus.
func (c *criteria) score(row *snapshot.Row) (float64, bool) {
	score := c.stageReviews(row).Score()
	return c.withBonus(row, score, score > 0)
}

// adjustedScore is [criteria.score] with the reviewers' offsets taken off.
func (c *criteria) adjustedScore(row *snapshot.Row) (float64, bool) {
	score, has := c.adjusted(row)
	return c.withBonus(row, score, has)
}

func (c *criteria) adjusted(row *snapshot.Row) (float64, bool) {
	stage := cmp.Or(c.scoreStage, row.Stage)
	stageReviews := row.Reviews[stage]
	if stageReviews.Submitted() == 0 {
		return 0, false
	}
	return c.calibrations.of(row.PostingID, stage).Adjusted(stageReviews)
}

func (c *criteria) withBonus(row *snapshot.Row, score float64, has bool) (float64, bool) {
	if !has {
		return 0, false
	}
	return math.Round((score+c.scoring(row).Bonus(&row.Summary, cmp.Or(c.scoreStage, row.Stage)))*1e10) / 1e10, true
}
