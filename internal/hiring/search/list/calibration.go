package list

import (
	"context"
	"sync"
	"sync/atomic"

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

	mu     sync.Mutex
	fitted map[[2]string]*fitted  // by posting and stage
	last   atomic.Pointer[fitted] // most lists ask for one only, for every row
}

type fitted struct {
	postingID, stage string
	*calibration.Calibration
}

func newCalibrations(who access.Identity, ps postings, rows []*snapshot.Row) *calibrations {
	return &calibrations{who: who, postings: ps, rows: rows, fitted: map[[2]string]*fitted{}}
}

// of returns nil for a reviewer, from whom some scores are hidden.
func (c *calibrations) of(postingID, stage string) *calibration.Calibration {
	if last := c.last.Load(); last != nil && last.postingID == postingID && last.stage == stage {
		return last.Calibration
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted := [2]string{postingID, stage}
	if c.fitted[wanted] == nil {
		c.fitted[wanted] = &fitted{postingID, stage, c.fit(postingID, stage)}
	}
	c.last.Store(c.fitted[wanted])
	return c.fitted[wanted].Calibration
}

func (c *calibrations) fit(postingID, stage string) *calibration.Calibration {
	if p := c.postings[postingID]; p == nil || c.who.RoleIn(p.PostingTeam) == access.Reviewer {
		return nil
	}
	return calibration.Fit(func(yield func(application.StageReviews) bool) {
		for _, row := range c.rows {
			if row.PostingID == postingID && !yield(row.Reviews[stage]) {
				return
			}
		}
	})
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
