package search

import (
	"cmp"
	"time"

	"jiwon/internal/hiring/posting"
)

// ErasureSchedule is what retention will do to an applicant, as things stand. A zero time is never.
type ErasureSchedule struct {
	PoolOnlyFrom time.Time // only what they sent stays from then on, for the talent pool
	Erased       time.Time
}

func (f ErasureSchedule) ErasedBy(t time.Time) bool { return !f.Erased.IsZero() && !f.Erased.After(t) }

// PoolOnlyBy reports whether, at t, the applicant is to be kept only for the talent pool.
func (f ErasureSchedule) PoolOnlyBy(t time.Time) bool {
	return !f.PoolOnlyFrom.IsZero() && !f.PoolOnlyFrom.After(t) && !f.ErasedBy(t)
}

// Next is the first time at which any of the applicant's data is to be erased.
func (f ErasureSchedule) Next() time.Time { return cmp.Or(f.PoolOnlyFrom, f.Erased) }

// TakesBy reports whether any of the applicant's data is to be erased by t.
func (f ErasureSchedule) TakesBy(t time.Time) bool { return f.ErasedBy(t) || f.PoolOnlyBy(t) }

// ErasureSchedule is the one place that decides who is kept for how long.
func (s *Summary) ErasureSchedule(p *posting.Posting) (f ErasureSchedule) {
	over := cmp.Or(s.ErasureRequestedAt, s.PoolOnlySince, s.keptUntil(p))
	if over.IsZero() {
		return f
	}
	over = posting.Latest(over, posting.Latest(s.HeldUntil, s.SparedUntil))
	f.Erased = posting.Latest(over, s.PooledUntil)
	if f.Erased.After(over) && !s.PoolOnly() {
		f.PoolOnlyFrom = over
	}
	return f
}

// keptUntil is when retention ends. A copy from another posting is also held to the rule that its applicant agreed to.
func (s *Summary) keptUntil(p *posting.Posting) time.Time {
	until := p.Keeps(s.notHiredSince(p))
	if s.Transfer == nil {
		return until
	}
	agreed := posting.Posting{Retention: s.Transfer.Agreed, ClosesAt: p.EndedAt()}
	for _, limit := range []time.Time{agreed.Keeps(s.notHiredSince(p)), s.Transfer.KeptUntil} {
		if !limit.IsZero() && (until.IsZero() || limit.Before(until)) {
			until = limit
		}
	}
	return until
}

// notHiredSince is when the applicant withdrew or was turned down, whichever came first. It is zero for anyone else.
func (s *Summary) notHiredSince(p *posting.Posting) time.Time {
	if p.OutcomeOf(s.Stage) != posting.NotHired {
		return s.WithdrawnAt
	}
	decided := posting.Latest(cmp.Or(s.DecidedAt, s.StageChangedAt()), p.OutcomesSince[s.Stage])
	if s.Withdrawn() && s.WithdrawnAt.Before(decided) {
		return s.WithdrawnAt
	}
	return decided
}

// Outcome is what has become of the applicant. Withdrawing counts as not hired, except for a hire who only asked to be erased.
func (s *Summary) Outcome(p *posting.Posting) posting.Outcome {
	outcome := p.OutcomeOf(s.Stage)
	if !s.Withdrawn() || outcome == posting.Hired && s.WithdrawnAt.Equal(s.ErasureRequestedAt) {
		return outcome
	}
	return posting.NotHired
}

// ExpectsInterview reports whether the applicant was turned down while they had an interview booked, and does not know it.
func (s *Summary) ExpectsInterview(p *posting.Posting) bool {
	return s.Expecting && !s.Out() && p.OutcomeOf(s.Stage) == posting.NotHired
}

// Undecided reports whether the applicant is still waiting for a final decision.
func (s *Summary) Undecided(p *posting.Posting) bool {
	return !s.Out() && p.OutcomeOf(s.Stage) == posting.InProcess
}
