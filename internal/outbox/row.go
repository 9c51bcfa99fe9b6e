// Package outbox is a transactional outbox. It runs effects: work, such as sending a mail, that must follow a
// committed transaction, and whose failure must not fail the request.
//
// A [Kind] declares the work, and a [Row], saved in that transaction, enqueues it. The relay carries the row's id
// to a queue, the [Runner] claims and runs it, and [Redrive] ensures that it ends done or as a dead letter. The
// package knows nothing of what the work is.
package outbox

import (
	"encoding/json"
	"strings"
	"time"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

type State string

const (
	Pending   State = "pending"   // on its way to a worker
	Running   State = "running"   // claimed under a lease
	Retrying  State = "retrying"  // failed, and its message will come again
	Postponed State = "postponed" // waits for the sweep at Due
	Dead      State = "dead"      // a dead letter
	Done      State = "done"
	Skipped   State = "skipped"
	Discarded State = "discarded"
)

// Row is the stored state of one effect. The stream and the queues only tell a worker to read it. It never holds
// personal data.
type Row struct {
	ID       string          `json:"id"` // <owner>-<unique>: a subject's rows share its partition
	Kind     KindName        `json:"kind"`
	Queue    Queue           `json:"queue"`
	Event    Event           `json:"event"`
	Subjects []string        `json:"applicants,omitempty"` // the ids of what it is about
	Args     json.RawMessage `json:"args,omitempty"`       // see [Kind]
	Awaited  bool            `json:"-"`                    // see [Spec]; stored as an attribute

	State    State         `json:"state"`
	Reason   phrase.Phrase `json:"reason,omitzero"` // of the latest failure, skip or wait
	Dispatch int           `json:"round"`           // counts the times it was queued; a message with another number is dropped
	Since    time.Time     `json:"since"`           // when it last became runnable, died or finished
	Due      time.Time     `json:"due,omitzero"`    // when the sweep looks at it; never if zero
	Lease    Lease         `json:"lease,omitzero"`
	Attempts []Attempt     `json:"attempts,omitempty"`
	Begun    int           `json:"begun,omitempty"`    // attempts ever begun, which numbers them
	Tries    int           `json:"tries,omitempty"`    // attempts spent since the last replay
	Sweeps   int           `json:"sweeps,omitempty"`   // dispatches that the sweep began for lost work
	Replays  int           `json:"replays,omitempty"`  // automatic replays so far
	Revived  bool          `json:"revived,omitempty"`  // it once reached the dead-letter queue without running
	Replayed bool          `json:"replayed,omitempty"` // it has been a dead letter
	Delivery Delivery      `json:"delivery,omitempty"`
	Soft     bool          `json:"soft,omitempty"` // the bounce may be only an out-of-office reply
	Ticket   Ticket        `json:"ticket,omitzero"`
}

// Ticket identifies a message that a provider has accepted, until the provider says what became of it.
type Ticket struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

// Lease reserves a row for one worker. It outlasts the worker's invocation.
type Lease struct {
	Attempt int       `json:"attempt"`
	Until   time.Time `json:"until"`
	Revoked bool      `json:"revoked,omitempty"` // the attempt can no longer succeed
}

type Attempt struct {
	Number  int             `json:"number"`
	At      time.Time       `json:"at"`
	Outcome outcome.Outcome `json:"outcome,omitempty"` // empty while it runs
	Error   phrase.Phrase   `json:"error,omitzero"`
}

// At makes a new effect wait until a time.
func (r *Row) At(due time.Time) *Row {
	r.State, r.Due = Postponed, due
	return r
}

// Owner returns the id in whose partition an effect's row lives.
func Owner(id string) string {
	owner, _, _ := strings.Cut(id, "-")
	return owner
}

// Subject is what the effect is about, if that is one thing.
func (r *Row) Subject() string {
	if len(r.Subjects) != 1 {
		return ""
	}
	return r.Subjects[0]
}

// Finished reports whether nothing more will happen to the effect.
func (r *Row) Finished() bool { return r.State == Done || r.State == Skipped || r.State == Discarded }

// Leased reports whether a worker may still be at work on it. r may be nil.
func (r *Row) Leased(now time.Time) bool {
	return r != nil && r.State == Running && now.Before(r.Lease.Until)
}

// NeedsPerson reports whether it is a dead letter that will not be replayed by itself.
func (r *Row) NeedsPerson() bool { return r.State == Dead && r.Due.IsZero() }

// Replaying reports whether it was a dead letter, and is being tried again.
func (r *Row) Replaying() bool { return r.Replayed && r.State != Dead && !r.Finished() }

// Expiry is when the row is deleted: never while it is unfinished.
func (r *Row) Expiry() time.Time {
	if !r.Finished() {
		return time.Time{}
	}
	return r.Since.AddDate(0, 0, 30)
}
