package outbox_test

import (
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

// The figures of "Life of an effect" in docs/architecture.md.
var (
	retryWaits   = map[int]time.Duration{1: time.Second, 2: 2 * time.Second} // by tries spent
	restartWaits = []time.Duration{5 * time.Minute, 10 * time.Minute, 20 * time.Minute, 40 * time.Minute, time.Hour}
	replayWaits  = []time.Duration{
		time.Minute,
		5 * time.Minute,
		30 * time.Minute,
		2 * time.Hour,
		5 * time.Hour,
		10 * time.Hour,
		10 * time.Hour,
	}
)

const (
	longestThrottle = 6 * time.Hour
	// lease outlasts an invocation of a minute. Time passes in whole minutes, so its seconds do not matter.
	lease = 90 * time.Second
)

// visible is the part of an effect that its row must agree with.
type visible struct {
	State    outbox.State
	Dispatch int
	Tries    int
	Due      time.Time
	History  []outcome.Outcome
}

// model says what should become of one effect. It shares no logic with the outbox.
type model struct {
	visible
	name
	runnable, leaseEnd time.Time
	restarts, replays  int
	revived, throttled bool
	acts, objects      int
	saw                func(rule string) // is told of each rule that comes into play
}

func newModel(n name, now time.Time, saw func(string)) *model {
	e := &model{name: n, runnable: now, saw: saw}
	e.nextDispatch(now)
	return e
}

func (e *model) nextDispatch(now time.Time) {
	e.forgetWorker()
	e.State, e.Dispatch, e.Due = outbox.Pending, e.Dispatch+1, now.Add(restartWaits[min(e.restarts, len(restartWaits)-1)])
}

func (e *model) forgetWorker() {
	if e.State == outbox.Running {
		e.History[len(e.History)-1] = outcome.Unknown
	}
}

func (e *model) leased(now time.Time) bool {
	return e.State == outbox.Running && now.Before(e.leaseEnd)
}

func (e *model) drops(dispatch int, now time.Time) bool {
	switch e.State {
	case outbox.Pending, outbox.Retrying, outbox.Running:
		return dispatch != e.Dispatch || e.leased(now)
	}
	return true
}

func (e *model) claim(now time.Time) {
	e.forgetWorker()
	e.State, e.Tries, e.History, e.leaseEnd = outbox.Running, e.Tries+1, append(e.History, ""), now.Add(lease)
}

// record ends the running attempt.
func (e *model) record(a answer, now time.Time) {
	e.saw("a handler " + string(a))
	last := len(e.History) - 1
	switch {
	case a == succeeds:
		e.State, e.History[last], e.Due = outbox.Done, outcome.Succeeded, time.Time{}
	case a == skips:
		e.State, e.History[last], e.Due = outbox.Skipped, outcome.Needless, time.Time{}
	case a == refuses:
		e.State, e.History[last], e.Due = outbox.Dead, outcome.Refused, time.Time{}
	case a == throttled, a == waits:
		e.State, e.History, e.Tries, e.Due, e.throttled = outbox.Postponed, e.History[:last], e.Tries-1, now, a == throttled
		if a == waits {
			e.Due = now.Add(earlyBy)
		}
	case a == doubts, a.acts() && e.kind != count.Name:
		e.State, e.History[last] = outbox.Retrying, outcome.Unknown
	default:
		e.State, e.History[last] = outbox.Retrying, outcome.Failed
	}
}

// recorded is the reply of a worker that has recorded its attempt.
func (e *model) recorded() reply {
	if e.State != outbox.Retrying {
		return reply{}
	}
	return reply{Again: true, After: retryWaits[e.Tries]}
}

func (e *model) deliver(dispatch int, s script, now time.Time) reply {
	switch {
	case s.fault.everyCall:
		return reply{Again: true}
	case e.drops(dispatch, now):
		e.saw("a message is dropped")
		return reply{}
	case e.Tries >= maxTries:
		return reply{Again: true}
	case e.kind == count.Name:
		return e.write(dispatch, s, now)
	}
	return e.call(dispatch, s, now)
}

// write is an attempt that takes no claim: all of it is one commit.
func (e *model) write(dispatch int, s script, now time.Time) reply {
	switch {
	case s.mishap == dies:
		return reply{Again: true}
	case s.mishap != "":
		e.saw("two deliveries of a write overlap")
		e.deliver(dispatch, script{answer: succeeds}, now)
		return reply{}
	case s.answer == succeeds && s.fault.stops(1):
		s = script{answer: fails}
	case s.answer == succeeds && s.fault.hits(1):
		e.saw("a write's reply is lost")
		s.fault = fault{} // the worker reads that it is done
	case s.fault.stops(1):
		return reply{Again: true}
	}
	e.claim(now)
	if e.record(s.answer, now); s.fault.hits(1) {
		return reply{Again: true}
	}
	return e.recorded()
}

// call is an attempt whose first commit is its claim, and whose last is its result.
func (e *model) call(dispatch int, s script, now time.Time) reply {
	if !s.fault.stops(1) {
		e.claim(now)
	}
	if s.fault.hits(1) {
		return reply{Again: true}
	}
	e.act(s.answer)
	undoes := e.kind == store.Name && s.answer != panics
	switch s.mishap {
	case dies:
		e.saw("a worker dies under a lease")
		return reply{Again: true}
	case doubled:
		e.saw("a lease keeps a second delivery out")
	case overtaken:
		now = now.Add(stall)
		if e.deliver(dispatch, script{answer: succeeds}, now); e.State == outbox.Done {
			e.saw("a worker is overtaken")
			e.undo(undoes)
			return reply{}
		}
	}
	result := 2
	switch {
	case s.answer == succeeds && s.fault.stops(2):
		e.saw("a completion is lost")
		e.undo(undoes)
		s = script{answer: doubts}
	case s.answer == succeeds:
		s.fault = fault{} // if the reply is lost, the worker reads that it is done
	case undoes: // the second commit revokes the attempt, and nothing is undone without it
		e.undo(!s.fault.hits(2))
		result = 3
	}
	if !s.fault.stops(result) {
		e.record(s.answer, now)
	}
	if s.fault.hits(result) {
		return reply{Again: true}
	}
	return e.recorded()
}

func (e *model) act(a answer) {
	if e.kind == store.Name {
		e.objects++
	} else if a.acts() {
		e.acts++
	}
}

func (e *model) undo(undoes bool) {
	if undoes {
		e.saw("a step is undone")
		e.objects--
	}
}

// deadLetter is the arrival of a message in the dead-letter queue.
func (e *model) deadLetter(dispatch int, now time.Time) {
	switch {
	case e.drops(dispatch, now):
	case e.Tries > 0:
		e.die(now)
	case e.revived:
		e.claim(now) // the history shows the worker that never reported
		e.die(now)
	default:
		e.saw("a message that never ran gets another round")
		e.revived = true
		e.nextDispatch(now)
	}
}

func (e *model) die(now time.Time) {
	e.forgetWorker()
	e.State, e.Due = outbox.Dead, time.Time{}
	if e.replays < len(replayWaits) {
		e.Due = now.Add(replayWaits[e.replays])
	}
}

func (e *model) sweep(now time.Time) {
	switch {
	case e.Due.IsZero(), e.Due.After(now), e.leased(now):
	case e.State == outbox.Dead:
		e.saw("the sweep replays")
		e.replays++
		e.replay(now)
	case e.State == outbox.Postponed && !e.throttled:
		e.runnable = now
		e.nextDispatch(now)
	case e.State == outbox.Postponed && now.Sub(e.runnable) > longestThrottle:
		e.saw("throttled for too long")
		e.die(now)
	case e.State == outbox.Postponed:
		e.nextDispatch(now)
	case e.Tries >= maxTries:
		e.saw("the sweep buries")
		e.die(now)
	default:
		e.saw("the sweep restarts")
		e.restarts++
		e.nextDispatch(now)
	}
}

func (e *model) replay(now time.Time) {
	e.Tries, e.restarts, e.runnable = 0, 0, now
	e.nextDispatch(now)
}

func (e *model) discard() { e.State, e.Due = outbox.Discarded, time.Time{} }
