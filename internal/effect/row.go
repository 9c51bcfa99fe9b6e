// Package effect is the "no" side of the rule: work that is owed once a transaction
// has committed, and whose failure must not fail the request.
//
// This package only describes: the kinds, the row that says one is owed, and the
// states that it passes through. The packages below it do the work.
package effect

import (
	"strconv"
	"strings"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// State says where an effect is in its life.
type State string

// The states of an effect.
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

// Row is the truth about one effect. The stream and the queues only wake someone up.
// It never holds personal data.
type Row struct {
	ID         string   `json:"id"` // <owner>-<unique>: an applicant's rows share its partition
	Kind       Kind     `json:"kind"`
	Queue      Queue    `json:"queue"`
	Event      Event    `json:"event"`
	Applicants []string `json:"applicants,omitempty"`
	Args       Args     `json:"args,omitempty"`

	State    State         `json:"state"`
	Reason   phrase.Phrase `json:"reason,omitzero"` // of the latest failure, skip or wait
	Round    int           `json:"round"`           // a message of another round is dropped
	Since    time.Time     `json:"since"`           // when it last became runnable, died or finished
	Due      time.Time     `json:"due,omitzero"`    // when the sweep looks at it; never if zero
	Lease    Lease         `json:"lease,omitzero"`
	Attempts []Attempt     `json:"attempts,omitempty"`
	Begun    int           `json:"begun,omitempty"`    // attempts ever begun, which numbers them
	Tries    int           `json:"tries,omitempty"`    // attempts spent since the last replay
	Sweeps   int           `json:"sweeps,omitempty"`   // rounds that the sweep began for lost work
	Replays  int           `json:"replays,omitempty"`  // automatic replays so far
	Revived  bool          `json:"revived,omitempty"`  // it once reached the dead-letter queue without running
	Replayed bool          `json:"replayed,omitempty"` // it has been a dead letter
	Delivery Delivery      `json:"delivery,omitempty"`
	Soft     bool          `json:"soft,omitempty"` // the bounce may be only an out-of-office reply
}

// Args are what an effect needs beyond the current state: ids, hashes and numbers.
type Args map[string]string

// Int reads a number that was written with strconv.Itoa. An absent one is 0.
func (a Args) Int(name string) int {
	n, _ := strconv.Atoi(a[name])
	return n
}

// Lease is a worker's hold on a row. It outlasts the worker's invocation.
type Lease struct {
	Attempt int       `json:"attempt"`
	Until   time.Time `json:"until"`
	Revoked bool      `json:"revoked,omitempty"` // the attempt can no longer succeed
}

// Attempt is one try at an effect.
type Attempt struct {
	Number  int             `json:"number"`
	At      time.Time       `json:"at"`
	Outcome outcome.Outcome `json:"outcome,omitempty"` // empty while it runs
	Error   phrase.Phrase   `json:"error,omitzero"`
}

// New makes a pending effect about some applicants, or none.
func New(kind Kind, event Event, args Args, applicantIDs ...string) *Row {
	owner := ident.New(event.At) // a partition of its own, so that no event makes a hot one
	if len(applicantIDs) == 1 {
		owner = applicantIDs[0]
	}
	return &Row{
		ID: owner + "-" + ident.New(event.At), Kind: kind, Queue: kind.Spec().Queue, Event: event, Applicants: applicantIDs, Args: args,
		State: Pending, Round: 1, Since: event.At, Due: event.At.Add(staleAfter),
	}
}

// Then makes an effect that follows from this one.
func (r *Row) Then(kind Kind, args Args, now time.Time, applicantIDs ...string) *Row {
	next := New(kind, r.Event, args, applicantIDs...)
	next.Since, next.Due = now, now.Add(staleAfter)
	return next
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

// ApplicantID is who the effect is for, if that is one applicant.
func (r *Row) ApplicantID() string {
	if len(r.Applicants) != 1 {
		return ""
	}
	return r.Applicants[0]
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

// Expiry is when the row is forgotten: never while it is unfinished.
func (r *Row) Expiry() time.Time {
	if !r.Finished() {
		return time.Time{}
	}
	return r.Since.AddDate(0, 0, 30)
}

// Delivery is what became of a mail.
type Delivery string

// The statuses of a mail.
const (
	Accepted   Delivery = "accepted"
	Delivered  Delivery = "delivered"
	Bounced    Delivery = "bounced"
	Complained Delivery = "complained"
)

// Advance records news of the mail, and reports whether it was news. It may come in
// any order: a later status is never replaced by an earlier one, and a soft bounce
// stands only while there is no delivery.
func (r *Row) Advance(to Delivery, soft bool) bool {
	rank := func(d Delivery, soft bool) int {
		if soft {
			return 2
		}
		return map[Delivery]int{Accepted: 1, Delivered: 3, Bounced: 4, Complained: 5}[d]
	}
	if rank(to, soft) <= rank(r.Delivery, r.Soft) {
		return false
	}
	r.Delivery, r.Soft = to, soft
	return true
}
