package outbox

import (
	"slices"
	"time"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

const (
	staleAfter      = 5 * time.Minute // untouched this long, a row's message counts as lost
	longestWait     = time.Hour       // between sweeps of one row
	longestThrottle = 6 * time.Hour   // a provider that says "slow down" for longer is down
	keptTries       = 50              // the history drops older attempts, to keep the row small
)

// replayWaits is how long a dead letter with a temporary cause waits for each
// automatic replay. After the last, only a person can replay it.
var replayWaits = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 10 * time.Hour,
}

// Wants reports whether a message of that dispatch should be acted on. r may be nil.
func (r *Row) Wants(dispatch int, now time.Time) bool {
	return r != nil && r.Dispatch == dispatch && r.Active() && !r.Leased(now)
}

// Active reports whether a message for the row should be under way.
func (r *Row) Active() bool { return r.State == Pending || r.State == Running || r.State == Retrying }

// Throttled reports whether the row is postponed because a provider asked for that, not because it was scheduled.
func (r *Row) Throttled() bool { return r.State == Postponed && r.Reason.Format != "" }

// Begin starts an attempt under a lease, and returns its number.
func (r *Row) Begin(now, until time.Time) int {
	r.abandon()
	r.Begun++
	r.Tries++
	r.State, r.Lease = Running, Lease{Attempt: r.Begun, Until: until}
	r.Attempts = append(r.Attempts[max(0, len(r.Attempts)+1-keptTries):], Attempt{Number: r.Begun, At: now})
	return r.Begun
}

// Holds reports whether that attempt is still the running one. r may be nil.
func (r *Row) Holds(attempt int) bool {
	return r != nil && r.State == Running && r.Lease.Attempt == attempt
}

// Succeeded reports whether that attempt is the one that completed the effect.
func (r *Row) Succeeded(attempt int) bool {
	return slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return a.Number == attempt && a.Outcome == outcome.Succeeded })
}

// End records how the running attempt ended.
func (r *Row) End(result *outcome.Result, now time.Time) {
	last := &r.Attempts[len(r.Attempts)-1]
	last.Outcome, last.Error = result.Outcome, result.Reason
	r.Lease, r.Reason = Lease{}, result.Reason
	switch result.Outcome {
	case outcome.Succeeded:
		r.State, r.Since, r.Due = Done, now, time.Time{}
	case outcome.Needless:
		r.State, r.Since, r.Due = Skipped, now, time.Time{}
	case outcome.Refused:
		r.State, r.Since, r.Due = Dead, now, time.Time{}
	case outcome.TooEarly:
		r.Attempts, r.Tries = r.Attempts[:len(r.Attempts)-1], r.Tries-1
		r.State, r.Due = Postponed, now
		if result.Until.After(now) {
			r.Due = result.Until
		}
	case outcome.Failed, outcome.Unknown:
		r.State = Retrying
	}
}

// longestWait is how long a provider may put the effect off before it is a dead letter.
func (r *Row) longestWait() time.Duration {
	if r.Reason.Code == outcome.DailyQuota {
		return 7 * 24 * time.Hour
	}
	return longestThrottle
}

// abandon closes an attempt whose worker never reported.
func (r *Row) abandon() {
	if r.State == Running {
		reason := phrase.Coded("worker_stopped", "The worker stopped before it recorded a result.")
		r.End(&outcome.Result{Outcome: outcome.Unknown, Reason: reason}, time.Time{})
	}
}

// Arrive records that the row's message reached the dead-letter queue. An effect that never ran was probably
// throttled by Lambda, so the first time it is dispatched again at once.
func (r *Row) Arrive(now time.Time) {
	if r.Tries == 0 && !r.Revived {
		r.Revived = true
		r.newDispatch(now)
		return
	}
	if r.Tries == 0 {
		r.Begin(now, now)
	}
	r.markDead(now)
}

func (r *Row) markDead(now time.Time) {
	r.abandon()
	r.State, r.Since, r.Due = Dead, now, time.Time{}
	if r.Replays < len(replayWaits) {
		r.Due = now.Add(replayWaits[r.Replays])
	}
}

// Sweep does what is due for a row that is unfinished and not leased. Lost work keeps the tries that it has spent,
// so that even an effect that crashes its worker ends as a dead letter.
func (r *Row) Sweep(maxTries int, now time.Time) {
	switch {
	case r.State == Dead:
		r.Replays++
		r.Replay(now)
	case r.Throttled() && now.Sub(r.Since) > r.longestWait():
		r.markDead(now)
	case r.Throttled():
		r.newDispatch(now)
	case r.State == Postponed:
		r.Since = now
		r.newDispatch(now)
	case r.Tries >= maxTries:
		r.markDead(now)
	default:
		r.Sweeps++
		r.newDispatch(now)
	}
}

// Drop skips an effect that is still waiting for its time, and reports whether it was.
func (r *Row) Drop(reason phrase.Phrase, now time.Time) bool {
	if r == nil || r.State != Postponed {
		return false
	}
	r.State, r.Reason, r.Since, r.Due = Skipped, reason, now, time.Time{}
	return true
}

// Replay gives a dead letter a fresh set of tries.
func (r *Row) Replay(now time.Time) {
	r.Tries, r.Sweeps, r.Since, r.Replayed = 0, 0, now, r.Replayed || r.State == Dead
	r.newDispatch(now)
}

// newDispatch has the relay send a new message. Each sweep doubles the wait before the next, so that a backlog in
// the queue is not filled with repeats.
func (r *Row) newDispatch(now time.Time) {
	r.abandon()
	r.Dispatch++
	r.State, r.Due = Pending, now.Add(min(staleAfter<<min(r.Sweeps, 4), longestWait))
}
