package application

import (
	"cmp"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/usererr"
)

// Move takes an applicant to a stage, or ends their application in the one that they are in.
type Move struct {
	To               string
	Withdraws        bool   // in place of To
	Event            string // the id of the event that makes the move and enqueues any notice
	At               time.Time
	Reason           company.Reason // for a stage that means not hired; by default they keep any that they have
	CancelInterviews bool           // in other stages, at once, without waiting for the notice
}

// Move is the only way to change a stage. It returns a copy with the time in stage, decision date, interviews and open
// reviews updated. The commit derives the history, the slots' seats and the notice from that copy.
func (a *Applicant) Move(p *posting.Posting, m Move) *Applicant {
	at := m.At.UTC().Truncate(time.Millisecond)
	if m.Withdraws {
		next := a.withoutInterviews("", at)
		next.WithdrawnAt, next.Reviews = at, a.Reviews.withoutOpenAssignments()
		next.Offers, next.FollowUpOn = a.Offers.ended(at), ""
		if p.OutcomeOf(a.Stage) != posting.NotHired {
			next.Reason = cmp.Or(a.Reason, company.Withdrew)
		}
		return next
	}

	next := new(*a)
	if m.CancelInterviews {
		next = a.withoutInterviews(m.To, at)
	}
	next.Stage, next.MovedBy, next.StageSince, next.TimeInStage = m.To, m.Event, at, a.left(at)
	next.Notified.Unknown, next.Decision = false, a.decisionAfter(p, m.To, at)
	if p.OutcomeOf(m.To) != posting.NotHired {
		next.Reason, next.NeedsNoNotice = "", false
	} else if m.Reason.ID != "" {
		next.SetReason(m.Reason)
	}
	if p.OutcomeOf(m.To) == posting.Hired { // which they must be told, even of a copy
		next.Transfer.Extra = false
	}
	if a.Duplicate == Superseded { // moving a superseded application makes it count again
		next.Duplicate = ""
	}
	return next
}

// SetReason records why an application has ended. Someone who declined, or was transferred, is owed no rejection letter.
func (a *Applicant) SetReason(r company.Reason) {
	a.Reason, a.NeedsNoNotice = r.ID, r.By == company.ByApplicant || r.ID == company.Transferred
}

// MayMoveTo refuses to move someone who is out of the round, or to turn down someone who has an open offer.
func (a *Applicant) MayMoveTo(p *posting.Posting, stage string, now time.Time) error {
	if p.OutcomeOf(stage) == posting.NotHired && a.Offers.Last().Open(now) {
		return ErrOpenOffer
	}
	return a.InRound()
}

// decisionAfter keeps the date of a decision not to hire when the applicant moves between two not-hired stages, or
// leaves one and soon returns.
func (a *Applicant) decisionAfter(p *posting.Posting, to string, now time.Time) posting.Decision {
	was, is := p.OutcomeOf(a.Stage) == posting.NotHired, p.OutcomeOf(to) == posting.NotHired
	decided := posting.Latest(cmp.Or(a.DecidedAt(), a.StageSince), p.OutcomesSince[a.Stage])
	switch {
	case was && is:
		return posting.Decision{At: decided}
	case was:
		return posting.Decision{At: decided, UndoneAt: now}
	case !a.Decision.Returns(now):
		return posting.Decision{}
	case is:
		return posting.Decision{At: a.Decision.At}
	}
	return a.Decision
}

// DecidedAt is when it was decided not to hire the applicant, if that was before they came into their stage.
func (a *Applicant) DecidedAt() time.Time {
	if !a.Decision.UndoneAt.IsZero() {
		return time.Time{}
	}
	return a.Decision.At
}

// Left reports whether the applicant has been through a stage, or past it, and is in another.
func (a *Applicant) Left(p *posting.Posting, stage string) bool {
	for left := range a.TimeInStage.Stays() {
		if left == stage {
			return stage != a.Stage
		}
	}
	return p.Passed(a.Stage, stage)
}

// NotifiedOfLaterStage reports whether the applicant has been notified that their application has gone beyond the first stage.
func (a *Applicant) NotifiedOfLaterStage() bool {
	invitedTo, _ := a.Interviews.Latest()
	return cmp.Or(a.Notified.Stage, posting.FirstStage) != posting.FirstStage || cmp.Or(invitedTo, posting.FirstStage) != posting.FirstStage
}

// ErrNeedlessReason refuses a reason for an application that has not ended.
var ErrNeedlessReason = usererr.At("reason", "not_ended",
	"A reason is only for someone who is not hired, has withdrawn, or has declined an offer.")
