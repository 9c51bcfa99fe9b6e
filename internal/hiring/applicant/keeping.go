package applicant

import (
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
)

// Hold keeps an applicant from being erased.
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

// Held reports whether a hold is in force.
func (a *Applicant) Held(now time.Time) bool { return now.Before(a.Hold.Until) }

// HoldRevision changes with a hold that is in force, and with what ending it would do. It is empty without one.
func (a *Applicant) HoldRevision(now time.Time) string {
	if !a.Held(now) {
		return ""
	}
	return ident.Hash(a.Hold.At.String(), a.ErasureRequestedAt.String(), a.Pool.At.String())[:12]
}

// Pooled reports whether the applicant is in the talent pool.
func (a *Applicant) Pooled(now time.Time) bool { return now.Before(a.Pool.Until) }

// Withdrawn reports whether the applicant has ended their application.
func (a *Applicant) Withdrawn() bool { return !a.WithdrawnAt.IsZero() }

// ErasureRequested reports whether they have asked to be erased, and that waits.
func (a *Applicant) ErasureRequested() bool { return !a.ErasureRequestedAt.IsZero() }

// WaitsUntil is before when nothing erases the applicant.
func (a *Applicant) WaitsUntil() time.Time { return posting.Latest(a.Hold.Until, a.SparedUntil) }

// Retired reports whether retention is over for the applicant, who stays only for the talent pool.
func (a *Applicant) Retired() bool { return !a.RetiredAt.IsZero() }

// Why something cannot be done to an applicant who is only being kept.
var (
	ErrHeld    = refusal.Conflict("on_hold", "This applicant is on hold, so nothing of theirs can be deleted until an admin ends it.")
	ErrRetired = refusal.Conflict("pool_only", "This applicant's round is over, and they stay only for the talent pool. Invite them to another posting.")
)

// InRound refuses an applicant who has withdrawn, or stays only for the talent pool.
func (a *Applicant) InRound() error {
	if a.Withdrawn() {
		return refusal.Conflict("withdrawn", "They have withdrawn.")
	} else if a.Retired() {
		return ErrRetired
	}
	return nil
}

// Allows refuses a change by staff that takes or replaces a file of someone on hold, or adds something of staff's
// to someone who stays only for the talent pool.
func (a *Applicant) Allows(next *Applicant, now time.Time) error {
	if next.Gone() {
		return nil // who may delete whom is for the deletion to say
	}
	for slot, file := range a.Files {
		after, kept := next.Files[slot]
		taken := !kept || after.Replaced() != file.Replaced() || len(next.Rivals(slot, file)) > len(a.Rivals(slot, file))
		if a.Held(now) && file.Status != Rejected && taken {
			return ErrHeld
		}
	}
	if a.Retired() && (len(next.Tags) > len(a.Tags) || len(next.Files) > len(a.Files)) {
		return ErrRetired
	}
	return nil
}

// Retire returns the applicant with only what they sent, and where they ended.
func (a *Applicant) Retire(p *posting.Posting, now time.Time) *Applicant {
	next := a.For(TalentPool, p)
	next.RetiredAt = now
	next.Version++
	next.NoteEdits++
	return next
}
