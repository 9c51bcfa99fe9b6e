package outbox

import (
	"errors"
	"slices"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Event is something that happened, and that effects may follow.
type Event struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Tenant string    `json:"company"`
	Scope  string    `json:"posting,omitempty"` // the part of the tenant that it happened in, if any
	At     time.Time `json:"at"`
}

func NewEvent(name, tenant, scope string, now time.Time) Event {
	return Event{ID: ident.New(now), Name: name, Tenant: tenant, Scope: scope, At: now}
}

// Topic is a type of event. C is the cause: the data from which its effects are planned. The code that raises an
// event need not know its effects, since a program lists them all in one [Follows].
type Topic[C any] struct{ Name string }

func (t *Topic[C]) Event(tenant, scope string, now time.Time) Event {
	return NewEvent(t.Name, tenant, scope, now)
}

// Plan returns the effects of one kind that follow an event, which may be none.
type Plan[C any] func(Event, C) []*Row

// Rule is a topic with its plans.
type Rule struct{ topic, plans any }

// Enqueues says what follows the topic's events.
func (t *Topic[C]) Enqueues(plans ...Plan[C]) Rule { return Rule{t, plans} }

// Follows has a rule for every topic.
type Follows []Rule

// Raise saves the effects that follow an event in the same transaction, and returns them.
func (t *Topic[C]) Raise(tx *table.Tx, follows Follows, event Event, cause C) (rows []*Row) {
	i := slices.IndexFunc(follows, func(r Rule) bool { return r.topic == t })
	if i < 0 {
		panic(errors.New("no rule says what follows " + t.Name))
	}
	for _, plan := range follows[i].plans.([]Plan[C]) {
		rows = append(rows, plan(event, cause)...)
	}
	Save(tx, rows...)
	return rows
}
