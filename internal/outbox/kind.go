package outbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

type KindName string

// Queue names a work queue.
type Queue string

// Spec describes a kind of effect, apart from the type of its arguments.
type Spec struct {
	Name      KindName
	Queue     Queue
	Label     phrase.Phrase
	Awaited   bool  // someone waits for it, so [Unfinished] lists it until it has finished
	Essential bool  // a guarantee rests on it, so it cannot be discarded
	Cleanup   *Spec // enqueued in its place, with its arguments, when it is discarded
}

// Kind is a kind of effect whose arguments are an A: a struct, or a map, of ids, hashes and
// numbers. They are stored and shown, so they never hold personal data.
type Kind[A any] struct{ Spec }

// None is the arguments of a kind that needs none.
type None struct{}

// New makes a pending effect about some subjects, or none.
func (k Kind[A]) New(event Event, args A, subjects ...string) *Row {
	encoded, err := json.Marshal(args)
	if err != nil {
		panic(fmt.Errorf("the arguments of %s are no JSON: %w", k.Name, err))
	}
	if string(encoded) == "{}" || string(encoded) == "null" {
		encoded = nil
	}
	return k.row(event, encoded, event.At, subjects)
}

// Then makes an effect that follows from an earlier one.
func (k Kind[A]) Then(earlier *Row, args A, now time.Time, subjects ...string) *Row {
	next := k.New(earlier.Event, args, subjects...)
	next.Since, next.Due = now, now.Add(staleAfter)
	return next
}

// Always is a [Plan] that makes one effect for every event, with the cause as its arguments.
func (k Kind[A]) Always(event Event, args A) []*Row { return []*Row{k.New(event, args)} }

// Args reads the arguments of one of the kind's rows.
func (k Kind[A]) Args(row *Row) (args A, err error) {
	if len(row.Args) > 0 {
		if err := json.Unmarshal(row.Args, &args); err != nil {
			return args, fmt.Errorf("read the arguments of %s: %w", k.Name, err)
		}
	}
	return args, nil
}

func (s Spec) row(event Event, args json.RawMessage, now time.Time, subjects []string) *Row {
	owner := ident.New(event.At) // a partition of its own, so that a large event overloads no partition
	if len(subjects) == 1 {
		owner = subjects[0]
	}
	return &Row{
		ID: owner + "-" + ident.New(event.At), Kind: s.Name, Queue: s.Queue, Event: event, Subjects: subjects, Args: args, Awaited: s.Awaited,
		State: Pending, Dispatch: 1, Since: now, Due: now.Add(staleAfter),
	}
}

// Unreadable stands for a message that reached the dead-letter queue and is not one of ours.
var Unreadable = Kind[None]{Spec{Name: "unreadable", Label: phrase.New("Unreadable message")}}

// Kinds is every kind that a program knows.
type Kinds []Spec

// Of returns the spec of a kind. The spec of an unknown kind has no queue.
func (ks Kinds) Of(name KindName) Spec {
	if i := slices.IndexFunc(ks, func(s Spec) bool { return s.Name == name }); i >= 0 {
		return ks[i]
	}
	return Spec{Name: name, Label: Unreadable.Label}
}
