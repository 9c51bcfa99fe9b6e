package outbox_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"jiwon/internal/outbox"
)

var seeds = flag.Int("seeds", defaultSeeds, "how many random runs to compare with the model")

const (
	defaultSeeds = 4
	stepsPerSeed = 200
)

// rules is what the default seeds must bring into play between them, beside every answer of a handler.
var rules = []string{
	"a message is dropped", "two deliveries of a write overlap", "a write's reply is lost", "a worker dies under a lease",
	"a lease keeps a second delivery out", "a worker is overtaken", "a completion is lost", "a step is undone", "a call repeats",
	"a message that never ran gets another round", "the sweep replays", "the sweep buries", "the sweep restarts", "throttled for too long",
	"a person replays", "a discard enqueues a clean-up",
}

func TestEveryEffectFollowsTheModelUnderRandomFaults(t *testing.T) {
	t.Parallel()
	var seen, ran sync.Map
	t.Cleanup(func() {
		for seed := range defaultSeeds {
			if _, ok := ran.Load(seed); !ok {
				return
			}
		}
		wanted := slices.Clone(rules)
		for _, a := range answers {
			wanted = append(wanted, "a handler "+string(a))
		}
		for _, rule := range wanted {
			if _, ok := seen.Load(rule); !ok {
				t.Errorf("no seed came to this: %s", rule)
			}
		}
	})
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			tr, d := newTrial(t, func(rule string) { seen.Store(rule, true) }), dice{rand.New(rand.NewPCG(uint64(seed), 0))}
			for range stepsPerSeed {
				d.step(tr)
			}
			tr.drain(succeeds)
			ran.Store(seed, true)
		})
	}
}

func TestEffectThatAlwaysFailsIsReplayedSevenTimesAndThenNeedsAPerson(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, func(string) {})
	tr.raise(fault{})
	tr.drain(fails)
	for n, row := range tr.rows {
		tr.same(n.String()+" needs a person", row.NeedsPerson(), true)
		tr.same("the attempts of "+n.String(), len(row.Attempts), (1+7)*maxTries)
	}
}

func TestEssentialEffectCanBeReplayedButNotDiscarded(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, func(string) {})
	tr.raise(fault{})
	tr.drain(refuses)
	tr.discard(tr.model(name{store.Name, 1}), fault{})
	tr.drain(refuses)
	cleanup := tr.model(name{tidy.Name, 1})
	tr.discard(cleanup, fault{})
	tr.replay(cleanup, fault{})
	tr.drain(succeeds)
	tr.same("the clean-up", tr.rows[cleanup.name].State, outbox.Done)
}

// dice chooses steps.
type dice struct{ *rand.Rand }

func pick[T any](d dice, among ...T) T { return among[d.IntN(len(among))] }

func (d dice) fault(commits int) fault {
	switch roll := d.IntN(20); {
	case roll == 0:
		return fault{everyCall: true}
	case roll < 7:
		return fault{commit: 1 + d.IntN(commits), applies: d.IntN(2) == 0}
	}
	return fault{}
}

// script leans towards success, where a fault matters most, and towards failures that are tried again.
func (d dice) script(n name) script {
	s := script{answer: pick(d, succeeds, pick(d, fails, doubts, throttled), pick(d, answers...), pick(d, answers...))}
	if d.IntN(5) == 0 {
		s.mishap = pick(d, dies, dies, doubled, overtaken)
	} else {
		s.fault = d.fault(map[outbox.KindName]int{count.Name: 1, ring.Name: 2, tidy.Name: 2, store.Name: 3}[n.kind])
	}
	return s
}

func (d dice) step(tr *trial) {
	live := slices.DeleteFunc(slices.Clone(tr.models), func(e *model) bool { return e.Due.IsZero() })
	dead := slices.DeleteFunc(slices.Clone(tr.models), func(e *model) bool { return e.State != outbox.Dead })
	wait := pick(d, time.Minute, time.Minute, 5*time.Minute, 10*time.Minute, time.Hour, 7*time.Hour)
	switch roll := d.IntN(100); {
	case len(live) < 4, roll < 3:
		tr.raise(d.fault(1))
	case roll < 8:
		tr.pass(wait)
	case roll < 15 && len(dead) > 0:
		pick(d, tr.replay, tr.discard)(pick(d, dead...), d.fault(1))
	case roll < 17:
		pick(d, tr.replay, tr.discard)(pick(d, tr.models...), d.fault(1))
	case roll < 19, len(tr.queue) == 0:
		tr.sweep(wait, d.fault(1))
	case roll < 23:
		m := pick(d, tr.queue...)
		defer tr.step("lose round %d of %s", m.dispatch, m.name)()
		tr.remove(m)
	case roll < 29:
		duplicate := *pick(d, tr.queue...)
		defer tr.step("duplicate round %d of %s", duplicate.dispatch, duplicate.name)()
		tr.queue = append(tr.queue, &duplicate)
	case roll < 37:
		tr.deadLetter(pick(d, tr.queue...), d.fault(1))
	default:
		m := pick(d, tr.queue...)
		tr.receive(m, d.script(m.name))
	}
}
