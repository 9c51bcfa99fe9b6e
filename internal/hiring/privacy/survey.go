package privacy

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// survey is what a [Watch] finds in a posting.
type survey struct {
	posting          *posting.Posting // nil if the chain has ended
	now              time.Time
	erased, poolOnly []string    // ids of the applicants who are due
	coming           []time.Time // the next erasure time of each remaining applicant who has one
	spared           int
	undecided        int
	ownPeriods       bool // some have a period of their own, whatever the rule becomes: the talent pool's, or another posting's
}

// survey reads every summary of a posting. If the posting's own retention is over and nobody is spared, it hides the posting instead.
func (e Eraser) survey(ctx context.Context, postingID string, round Round) (s survey, err error) {
	err = e.DB.Update(ctx, func(tx *table.Tx) error {
		s = survey{now: tx.Now()}
		p, err := posting.Item(postingID).Get(ctx, tx)
		if p.Gone() {
			return err
		}
		if watched, err := table.Or(watchedItem(postingID).Get(ctx, tx)); err != nil || watched.Chain > round.Chain {
			return err
		}
		if err := watchHolds(ctx, tx, postingID); err != nil {
			return err
		}
		if err := s.read(ctx, e.DB, p); err != nil {
			return err
		}
		switch {
		case !p.Over(s.now):
		case s.spared == 0:
			hide(e.Env, tx, p, access.Identity{CompanyID: hiring.CompanyOf(postingID), Name: access.TheRetention}, erasure.Retention)
			s = survey{}
		case !p.Lapsed:
			p.Lapsed = true
			posting.Item(postingID).Put(tx, p)
		}
		return nil
	})
	return s, err
}

func (s *survey) read(ctx context.Context, db *table.DB, p *posting.Posting) error {
	s.posting = p
	for entry, err := range search.Summaries(p.ID).Entries(ctx, db) {
		if err == nil && entry.Unreadable {
			entry.Value, err = search.Derive(ctx, db, entry.Key)
		}
		if err != nil {
			return err
		} else if entry.Value != nil {
			s.add(entry.Value)
		}
	}
	return nil
}

func (s *survey) add(of *search.Summary) {
	schedule := of.ErasureSchedule(s.posting)
	if schedule.ErasedBy(s.now) {
		s.erased = append(s.erased, of.ID)
		return
	}
	if schedule.PoolOnlyBy(s.now) {
		s.poolOnly, s.coming = append(s.poolOnly, of.ID), append(s.coming, schedule.Erased)
	} else if !schedule.Erased.IsZero() {
		s.coming = append(s.coming, schedule.Next())
	}
	if of.Spared(s.now) {
		s.spared++
	}
	if of.Undecided(s.posting) {
		s.undecided++
	}
	s.ownPeriods = s.ownPeriods || of.Transfer != nil || of.PoolOnly() || schedule.PoolOnlyBy(s.now)
}

// next is when to look again, or zero for never.
func (s *survey) next() time.Time {
	tomorrow := s.now.Add(day)
	switch at := s.posting.EraseAt(); {
	case s.posting.DecisionDays > 0, s.ownPeriods:
		return tomorrow
	case at.IsZero():
		return at
	default:
		return posting.Latest(tomorrow, at.Add(-notice))
	}
}
