// Package queues stands in for SQS: standard queues in memory, with visibility, a redrive policy and fairness.
//
// Fairness follows AWS's description. A group that has had over a tenth of the consumers' time since it was last
// idle is noisy, and its messages are handed out only when no quiet group has any.
package queues

import (
	"strconv"
	"sync"
	"time"
)

// Queue is one queue. Its exported fields must be set before it is used.
type Queue struct {
	Visibility  time.Duration
	DeadLetters *Queue // where a message goes after MaxReceives; may be nil
	MaxReceives int
	Wake        func() // called whenever a message has become visible

	mu       sync.Mutex
	groups   map[string]*group
	inFlight map[string]*flight // by handle
	counter  int
}

type Message struct{ ID, Handle, Body string }

type message struct {
	body, group      string
	number, receives int
}

type group struct {
	visible  []message
	inFlight int
	spent    time.Duration
}

type flight struct {
	message
	since time.Time
	back  *time.Timer
}

// Send adds a message, and returns its id. Messages without a group share one group.
func (q *Queue) Send(group, body string) string {
	q.mu.Lock()
	q.counter++
	m := message{body: body, group: group, number: q.counter}
	q.show(m)
	q.mu.Unlock()
	q.Wake()
	return strconv.Itoa(m.number)
}

func (q *Queue) show(m message) {
	if q.groups == nil {
		q.groups, q.inFlight = map[string]*group{}, map[string]*flight{}
	}
	if q.groups[m.group] == nil {
		q.groups[m.group] = &group{}
	}
	q.groups[m.group].visible = append(q.groups[m.group].visible, m)
}

// Receive hands out up to n messages, and hides them.
func (q *Queue) Receive(n int) (received []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for g := q.next(); g != nil && len(received) < n; g = q.next() {
		m := g.visible[0]
		g.visible = g.visible[1:]
		if q.DeadLetters != nil && m.receives == q.MaxReceives {
			q.DeadLetters.Send(m.group, m.body)
			q.forgetIfIdle(m.group)
			continue
		}
		m.receives++
		g.inFlight++
		handle := strconv.Itoa(m.number) + "-" + strconv.Itoa(m.receives)
		q.inFlight[handle] = &flight{m, time.Now(), time.AfterFunc(q.Visibility, func() { q.ShowAfter(handle, 0) })}
		received = append(received, Message{strconv.Itoa(m.number), handle, m.body})
	}
	return received
}

// next returns the group with the oldest message, preferring quiet groups.
func (q *Queue) next() (chosen *group) {
	var total time.Duration
	for _, g := range q.groups {
		total += g.spent
	}
	noisy := func(g *group) bool { return g.spent > total/10 }
	for _, g := range q.groups {
		switch {
		case len(g.visible) == 0:
		case chosen == nil, noisy(chosen) && !noisy(g), noisy(chosen) == noisy(g) && g.visible[0].number < chosen.visible[0].number:
			chosen = g
		}
	}
	return chosen
}

// ShowAfter makes a received message visible again after a wait. It reports whether the handle is still valid.
func (q *Queue) ShowAfter(handle string, wait time.Duration) bool {
	q.mu.Lock()
	f := q.inFlight[handle]
	if f != nil && wait > 0 {
		f.back.Reset(wait)
	} else if f != nil {
		q.show(f.message)
		q.endFlight(handle)
		defer q.Wake()
	}
	q.mu.Unlock()
	return f != nil
}

// Delete removes a received message, unless it has become visible again.
func (q *Queue) Delete(handle string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.endFlight(handle)
}

func (q *Queue) endFlight(handle string) {
	if f := q.inFlight[handle]; f != nil {
		f.back.Stop()
		delete(q.inFlight, handle)
		q.groups[f.group].inFlight--
		q.groups[f.group].spent += time.Since(f.since)
		q.forgetIfIdle(f.group)
	}
}

func (q *Queue) forgetIfIdle(name string) {
	if g := q.groups[name]; len(g.visible) == 0 && g.inFlight == 0 {
		delete(q.groups, name)
	}
}
