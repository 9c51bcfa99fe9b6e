package list

import (
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// calibrations fits the reviewers of a posting's stage the first time that a list needs them. It uses all of the
// posting's applicants, so that no filter changes an adjusted score.
type calibrations struct {
	who      access.Identity
	postings postings
	rows     []*snapshot.Row
	fitted   map[[2]string]*calibration.Calibration // by posting and stage

	lastFor [2]string // most lists ask for one only, for every row
	last    *calibration.Calibration
}

func newCalibrations(who access.Identity, ps postings, rows []*snapshot.Row) *calibrations {
	return &calibrations{who: who, postings: ps, rows: rows, fitted: map[[2]string]*calibration.Calibration{}}
}

// of returns nil for a reviewer, from whom some scores are hidden.
func (c *calibrations) of(postingID, stage string) *calibration.Calibration {
	if wanted := [2]string{postingID, stage}; wanted != c.lastFor {
		c.lastFor, c.last = wanted, c.fit(postingID, stage)
	}
	return c.last
}

func (c *calibrations) fit(postingID, stage string) *calibration.Calibration {
	fitted, known := c.fitted[[2]string{postingID, stage}]
	if known {
		return fitted
	} else if p := c.postings[postingID]; p == nil || c.who.RoleIn(p.PostingTeam) == access.Reviewer {
		return nil
	}
	fitted = calibration.Fit(func(yield func(application.StageReviews) bool) {
		for _, row := range c.rows {
			if row.PostingID == postingID && !yield(row.Reviews[stage]) {
				return
			}
		}
	})
	c.fitted[[2]string{postingID, stage}] = fitted
	return fitted
}

// Calibration returns that of one of a posting's stages, on the scale of its scorecard or, if its positions have several,
// on the largest.
func Calibration(ctx context.Context, actor access.Actor, postingID, stage string) (*calibration.Calibration, posting.Scale, error) {
	m, err := match(ctx, actor, Query{Filter: search.Filter{PostingID: postingID, Stage: stage}})
	if err != nil {
		return nil, 0, err
	}
	if err := actor.CheckIn(access.Assign, postingID, m.posting.PostingTeam); err != nil {
		return nil, 0, err
	}
	scale := m.posting.LargestScale(stage)
	return m.calibrations.of(postingID, stage).On(scale), scale, nil
}

// Calibrations returns those of all of a posting's stages, by id, out of 5. A reviewer gets none.
func Calibrations(ctx context.Context, actor access.Actor, postingID string) (map[string]*calibration.Calibration, error) {
	m, err := match(ctx, actor, Query{Filter: search.Filter{PostingID: postingID}})
	if err != nil {
		return nil, err
	}
	all := map[string]*calibration.Calibration{}
	for _, stage := range m.posting.Pipeline() {
		all[stage.ID] = m.calibrations.of(postingID, stage.ID)
	}
	return all, nil
}
