package application

import (
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/usererr"
)

// Hold is a legal hold, which keeps an applicant from being erased.
type Hold struct {
	Reason string        `json:"reason"`
	Until  time.Time     `json:"until"`
	By     access.Author `json:"by"`
	At     time.Time     `json:"at"`
}

// Pool is an applicant's consent to being kept for other postings.
type Pool struct {
	At    time.Time `json:"at"`
	Until time.Time `json:"until"`
}

// RetentionDates and the posting's rule decide how long an applicant is kept. A list's row has them too, and shares
// these methods.
type RetentionDates struct {
	HeldUntil          time.Time `json:"held_until,omitzero"`
	PooledUntil        time.Time `json:"pooled_until,omitzero"`
	WithdrawnAt        time.Time `json:"withdrawn_at,omitzero"`
	PoolOnlySince      time.Time `json:"retired_at,omitzero"`
	DecidedAt          time.Time `json:"decided_at,omitzero"` // see [Applicant.DecidedAt]
	SparedUntil        time.Time `json:"spared_until,omitzero"`
	ErasureRequestedAt time.Time `json:"erasure_requested_at,omitzero"`
}

func (a *Applicant) RetentionDates() RetentionDates {
	return RetentionDates{a.Hold.Until, a.Pool.Until, a.WithdrawnAt, a.PoolOnlySince, a.DecidedAt(), a.SparedUntil, a.ErasureRequestedAt}
}

func (k RetentionDates) Held(now time.Time) bool { return now.Before(k.HeldUntil) }

func (k RetentionDates) Pooled(now time.Time) bool { return now.Before(k.PooledUntil) }

func (k RetentionDates) Withdrawn() bool { return !k.WithdrawnAt.IsZero() }

// PoolOnly reports whether retention is over for the applicant, who stays only for the talent pool.
func (k RetentionDates) PoolOnly() bool { return !k.PoolOnlySince.IsZero() }

// Out reports whether the applicant is no longer in the hiring process, being withdrawn or pool only.
func (k RetentionDates) Out() bool { return k.Withdrawn() || k.PoolOnly() }

// Spared reports whether a hold, the talent pool or a warning period prevents the applicant's erasure.
func (k RetentionDates) Spared(now time.Time) bool {
	return k.Held(now) || k.Pooled(now) || now.Before(k.SparedUntil)
}

func (a *Applicant) Held(now time.Time) bool   { return a.RetentionDates().Held(now) }
func (a *Applicant) Pooled(now time.Time) bool { return a.RetentionDates().Pooled(now) }
func (a *Applicant) Withdrawn() bool           { return a.RetentionDates().Withdrawn() }
func (a *Applicant) PoolOnly() bool            { return a.RetentionDates().PoolOnly() }

// HoldRevision changes with a hold that is in force, and with what ending it would do. It is empty without one.
func (a *Applicant) HoldRevision(now time.Time) string {
	if !a.Held(now) {
		return ""
	}
	return ident.Hash(a.Hold.At.String(), a.ErasureRequestedAt.String(), a.Pool.At.String())[:12]
}

// ErasureRequested reports whether the applicant has asked for an erasure that is still to come.
func (a *Applicant) ErasureRequested() bool { return !a.ErasureRequestedAt.IsZero() }

// WaitsUntil is the earliest time at which the applicant may be erased.
func (a *Applicant) WaitsUntil() time.Time { return posting.Latest(a.Hold.Until, a.SparedUntil) }

// Why something cannot be done to an applicant who is only being kept.
var (
	ErrHeld     = usererr.Conflict("on_hold", "This applicant is on hold, so nothing of theirs can be deleted until an admin ends it.")
	ErrPoolOnly = usererr.Conflict("pool_only", "This applicant's round is over, and they stay only for the talent pool. Invite them to another posting.")
)

// InRound refuses an applicant who has withdrawn, or stays only for the talent pool.
func (a *Applicant) InRound() error {
	if a.Withdrawn() {
		return usererr.Conflict("withdrawn", "They have withdrawn.")
	} else if a.PoolOnly() {
		return ErrPoolOnly
	}
	return nil
}

// Allows refuses a change by staff that removes or replaces a file of an applicant on hold, or adds a tag or a file to
// a pool-only applicant.
func (a *Applicant) Allows(next *Applicant, now time.Time) error {
	if next.Gone() {
		return nil // deletion has its own checks
	}
	for slot, file := range a.Files {
		after, kept := next.Files[slot]
		taken := !kept || after.Replaced() != file.Replaced() || len(next.Rivals(slot, file)) > len(a.Rivals(slot, file))
		if a.Held(now) && file.Status != Rejected && taken {
			return ErrHeld
		}
	}
	if a.PoolOnly() && (len(next.Tags) > len(a.Tags) || len(next.Files) > len(a.Files) || len(next.StaffFields) > 0) {
		return ErrPoolOnly
	}
	return nil
}

// KeepForPool returns the applicant with only what they sent, and where they ended.
func (a *Applicant) KeepForPool(p *posting.Posting, now time.Time) *Applicant {
	next := a.For(TalentPool, p)
	next.PoolOnlySince, next.InterviewedAt = now, a.FirstInterview()
	next.Version++
	next.NoteEdits++
	return next
}
