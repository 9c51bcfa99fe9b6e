package outbox_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// trial takes each step in the world and in the model, and fails as soon as they differ.
type trial struct {
	*world
	models []*model
	orders int
	steps  []string
	saw    func(rule string)
}

func newTrial(t *testing.T, saw func(string)) *trial {
	tr := &trial{world: newWorld(t), saw: saw}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the last of %d steps:\n%s", len(tr.steps), strings.Join(tr.steps[max(0, len(tr.steps)-15):], "\n"))
		}
	})
	return tr
}

// step notes a step, and returns the check that must follow it.
func (tr *trial) step(format string, args ...any) (check func()) {
	tr.steps = append(tr.steps, tr.now().Format("Jan 2 15:04 ")+fmt.Sprintf(format, args...))
	return tr.check
}

func (tr *trial) same(what string, got, want any) {
	tr.t.Helper()
	if !cmp.Equal(got, want, cmpopts.EquateEmpty()) {
		tr.t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got, cmpopts.EquateEmpty()))
	}
}

func (tr *trial) model(n name) *model {
	if i := slices.IndexFunc(tr.models, func(e *model) bool { return e.name == n }); i >= 0 {
		return tr.models[i]
	}
	return nil
}

func (tr *trial) enqueue(kind outbox.KindName, number int) {
	tr.models = append(tr.models, newModel(name{kind, number}, tr.now(), tr.saw))
}

func (tr *trial) raise(f fault) {
	defer tr.step("raise, with %+v", f)()
	tr.orders++
	err := tr.invoke(f, func(ctx context.Context) error {
		return tr.db.Update(ctx, func(tx *table.Tx) error {
			placed.Raise(tx, follows, placed.Event(tenant, "", tx.Now()), order{tr.orders})
			return nil
		})
	})
	tr.same("raising fails", err != nil, f.hits(1))
	if !f.stops(1) {
		for _, kind := range []outbox.KindName{count.Name, ring.Name, store.Name} {
			tr.enqueue(kind, tr.orders)
		}
	}
}

func (tr *trial) remove(m *message) {
	tr.queue = slices.DeleteFunc(tr.queue, func(queued *message) bool { return queued == m })
}

// receive delivers a message, or dead-letters it once it has been received too often.
func (tr *trial) receive(m *message, s script) {
	if m.receives++; m.receives > maxTries {
		tr.deadLetter(m, fault{})
		return
	}
	defer tr.step("deliver round %d of %s, with %+v", m.dispatch, m.name, s)()
	want := tr.model(m.name).deliver(m.dispatch, s, tr.now())
	if tr.same("the reply to the queue", tr.deliver(m, s), want); !want.Again {
		tr.remove(m)
	}
}

func (tr *trial) deadLetter(m *message, f fault) {
	defer tr.step("dead-letter round %d of %s, with %+v", m.dispatch, m.name, f)()
	e := tr.model(m.name)
	stays := f.everyCall || f.hits(1) && !e.drops(m.dispatch, tr.now())
	if !f.stops(1) {
		e.deadLetter(m.dispatch, tr.now())
	}
	err := tr.invoke(f, func(ctx context.Context) error {
		return outbox.Redrive{DB: tr.db, MaxTries: maxTries}.Arrive(ctx, events.SQSMessage{Body: m.body})
	})
	if tr.same("the message stays", err != nil, stays); !stays {
		tr.remove(m)
	}
}

// sweep lets time pass first. Its fault hits every commit or none, since they come in no fixed order.
func (tr *trial) sweep(after time.Duration, f fault) {
	tr.pass(after)
	if f.commit != 0 {
		f.commit = everyCommit
	}
	defer tr.step("sweep, with %+v", f)()
	for _, e := range tr.models {
		if !f.stops(1) {
			e.sweep(tr.now())
		}
	}
	err := tr.invoke(f, func(ctx context.Context) error {
		return outbox.Redrive{DB: tr.db, MaxTries: maxTries}.Sweep(ctx, outbox.Scheduled)
	})
	if f == (fault{}) {
		tr.must(err)
	}
}

func (tr *trial) replay(e *model, f fault) {
	defer tr.step("replay %s, with %+v", e.name, f)()
	err := tr.invoke(f, func(ctx context.Context) error { return outbox.Replay(ctx, tr.db, tenant, tr.rows[e.name].ID) })
	if tr.obeyed(err, e.State == outbox.Dead, f) {
		tr.saw("a person replays")
		e.replay(tr.now())
	}
}

func (tr *trial) discard(e *model, f fault) {
	defer tr.step("discard %s, with %+v", e.name, f)()
	err := tr.invoke(f, func(ctx context.Context) error { return outbox.Discard(ctx, tr.db, kinds, tenant, tr.rows[e.name].ID) })
	if tr.obeyed(err, e.State == outbox.Dead && e.kind != tidy.Name, f) {
		if e.discard(); e.kind == store.Name {
			tr.saw("a discard enqueues a clean-up")
			tr.enqueue(tidy.Name, e.order)
		}
	}
}

// obeyed checks the answer to a person's command, and reports whether it should have applied.
func (tr *trial) obeyed(err error, allowed bool, f fault) bool {
	tr.same("the command is refused", usererr.Is(err, usererr.KindConflict), !allowed && !f.everyCall)
	tr.same("the command fails", err != nil, !allowed || f.hits(1))
	return allowed && !f.stops(1)
}

func visibleOf(row *outbox.Row) visible {
	v := visible{State: row.State, Dispatch: row.Dispatch, Tries: row.Tries, Due: row.Due}
	for _, attempt := range row.Attempts {
		v.History = append(v.History, attempt.Outcome)
	}
	return v
}

func (tr *trial) check() {
	if tr.t.Failed() {
		return
	}
	tr.relay()
	if len(tr.rows) != len(tr.models) {
		tr.t.Fatalf("there are %d effects, want %d", len(tr.rows), len(tr.models))
	}
	for _, e := range tr.models {
		row := tr.rows[e.name]
		tr.checkGuarantees(e.name, row)
		if got := visibleOf(row); !got.equal(e.visible) {
			tr.t.Fatalf("%s is\n%+v, and the model is\n%+v", e.name, got, e.visible)
		}
		if rang := len(tr.rings[e.order]); e.kind == ring.Name && rang != e.acts {
			tr.t.Fatalf("%s ran %d times, want %d", e.name, rang, e.acts)
		}
		if e.kind == store.Name {
			want := e.objects
			if cleanup := tr.model(name{tidy.Name, e.order}); cleanup != nil && cleanup.acts > 0 {
				want = 0
			}
			if got := len(tr.objects[e.order]); got != want {
				tr.t.Fatalf("%s has %d objects, want %d", e.name, got, want)
			}
		}
	}
}

func (v visible) equal(to visible) bool {
	return v.State == to.State && v.Dispatch == to.Dispatch && v.Tries == to.Tries && v.Due.Equal(to.Due) &&
		slices.Equal(v.History, to.History)
}

// checkGuarantees holds the outbox to its promises without asking the model.
func (tr *trial) checkGuarantees(n name, row *outbox.Row) {
	switch n.kind {
	case count.Name, store.Name:
		r, want := tr.receipts[n.String()], 0
		if row.State == outbox.Done {
			want = 1
		}
		if r.Times != want {
			tr.t.Fatalf("%s is %s, and its write has applied %d times", n, row.State, r.Times)
		}
		if r.Object != 0 && !slices.Contains(tr.objects[n.order], r.Object) {
			tr.t.Fatalf("%s is done, and its object was undone", n)
		}
	case ring.Name:
		rings := tr.rings[n.order]
		for _, earlier := range rings[:max(0, len(rings)-1)] {
			tr.saw("a call repeats")
			if !slices.ContainsFunc(row.Attempts, func(a outbox.Attempt) bool { return a.Number == earlier && a.Outcome == outcome.Unknown }) {
				tr.t.Fatalf("%s repeated attempt %d, whose outcome is not unknown: %+v", n, earlier, row.Attempts)
			}
		}
	}
}

// drain stops the faults, and gives every handler one answer until nothing is left to happen. Each
// effect must then be finished, or on the list of dead letters and waiting for a person.
func (tr *trial) drain(a answer) {
	const dispatchs = 10 // the first, the seven replays, and two for what was lost
	for range dispatchs {
		for len(tr.queue) > 0 {
			tr.receive(tr.queue[0], script{answer: a})
		}
		if !slices.ContainsFunc(tr.models, func(e *model) bool { return !e.Due.IsZero() }) {
			break
		}
		tr.sweep(10*time.Hour, fault{})
	}
	letters, err := outbox.Failures(tenant).Collect(tr.t.Context(), tr.db)
	tr.must(err)
	for n, row := range tr.rows {
		listed := slices.ContainsFunc(letters, func(letter *outbox.Row) bool { return letter.ID == row.ID })
		if row.Finished() == listed || listed && !row.NeedsPerson() {
			tr.t.Errorf("%s ends %s and due at %v; listed as a failure: %t", n, row.State, row.Due, listed)
		}
	}
}
