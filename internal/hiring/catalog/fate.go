package catalog

import (
	"cmp"
	"time"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/posting"
)

// Keeping is what, beside its posting's rule, says how long an applicant stays.
type Keeping struct {
	HeldUntil          time.Time `json:"held_until,omitzero"`
	PooledUntil        time.Time `json:"pooled_until,omitzero"`
	WithdrawnAt        time.Time `json:"withdrawn_at,omitzero"`
	RetiredAt          time.Time `json:"retired_at,omitzero"`
	DecidedAt          time.Time `json:"decided_at,omitzero"` // see [applicant.Applicant.DecidedAt]
	SparedUntil        time.Time `json:"spared_until,omitzero"`
	ErasureRequestedAt time.Time `json:"erasure_requested_at,omitzero"`
}

// KeepingOf is an applicant's.
func KeepingOf(a *applicant.Applicant) Keeping {
	return Keeping{a.Hold.Until, a.Pool.Until, a.WithdrawnAt, a.RetiredAt, a.DecidedAt(), a.SparedUntil, a.ErasureRequestedAt}
}

// Out reports whether the applicant has withdrawn, or stays only for the talent pool.
func (k Keeping) Out() bool { return !k.WithdrawnAt.IsZero() || !k.RetiredAt.IsZero() }

// Spared reports whether a hold, the talent pool or a time of notice keeps the applicant at a time.
func (k Keeping) Spared(now time.Time) bool {
	return now.Before(k.HeldUntil) || now.Before(k.PooledUntil) || now.Before(k.SparedUntil)
}

// Fate is what retention will do to an applicant, as things stand. A zero time is never.
type Fate struct {
	Retires time.Time // only what they sent stays from then on, for the talent pool
	Erased  time.Time
}

// ErasedBy reports whether the applicant is to be gone at a time.
func (f Fate) ErasedBy(t time.Time) bool { return !f.Erased.IsZero() && !f.Erased.After(t) }

// RetiresBy is the same for one who is to stay only for the talent pool.
func (f Fate) RetiresBy(t time.Time) bool {
	return !f.Retires.IsZero() && !f.Retires.After(t) && !f.ErasedBy(t)
}

// Next is when anything of the applicant's is next to be erased.
func (f Fate) Next() time.Time { return cmp.Or(f.Retires, f.Erased) }

// TakesBy reports whether that is by a time.
func (f Fate) TakesBy(t time.Time) bool { return f.ErasedBy(t) || f.RetiresBy(t) }

// Fate is the one place that decides who is kept for how long.
func (s *Summary) Fate(p *posting.Posting) (f Fate) {
	over := cmp.Or(s.ErasureRequestedAt, s.RetiredAt, p.Keeps(s.notHiredSince(p)))
	if over.IsZero() {
		return f
	}
	over = posting.Latest(over, posting.Latest(s.HeldUntil, s.SparedUntil))
	if f.Erased = posting.Latest(over, s.PooledUntil); f.Erased.After(over) && s.RetiredAt.IsZero() {
		f.Retires = over
	}
	return f
}

// notHiredSince is when the applicant withdrew or was turned down, whichever came first. It is zero for anyone else.
func (s *Summary) notHiredSince(p *posting.Posting) time.Time {
	if p.OutcomeOf(s.Stage) != posting.NotHired {
		return s.WithdrawnAt
	}
	decided := posting.Latest(cmp.Or(s.DecidedAt, s.StageChangedAt()), p.OutcomesSince[s.Stage])
	if !s.WithdrawnAt.IsZero() && s.WithdrawnAt.Before(decided) {
		return s.WithdrawnAt
	}
	return decided
}

// Outcome is what has become of the applicant. Whoever withdraws is not hired, but for a hire who only asked to be erased.
func (s *Summary) Outcome(p *posting.Posting) posting.Outcome {
	outcome := p.OutcomeOf(s.Stage)
	if s.WithdrawnAt.IsZero() || outcome == posting.Hired && s.WithdrawnAt.Equal(s.ErasureRequestedAt) {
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
