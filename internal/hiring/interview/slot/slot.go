// Package slot stores interview times, and who has a seat in each. A seat is taken or freed in the same
// transaction that writes its applicant, so no slot is ever overbooked (G14).
package slot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Terms is the part of a slot that staff set.
type Terms struct {
	StartsAt     time.Time `json:"starts_at"`
	Minutes      int       `json:"minutes"`
	Capacity     int       `json:"capacity,omitempty" doc:"1 by default."`
	Location     string    `json:"location,omitempty" doc:"A place, or a link."`
	Interviewers []string  `json:"interviewers,omitempty" doc:"Members' ids. Each must be able to see the posting."`
	Positions    []string  `json:"positions,omitempty" doc:"Whose applicants it is for. By default, every position that its interviewers review."`
}

func (t Terms) EndsAt() time.Time { return t.StartsAt.Add(time.Duration(t.Minutes) * time.Minute) }

// Takes reports whether the slot is for applicants of a position. No interviewer gets an applicant of another position
// than their own.
func (t Terms) Takes(p *posting.Posting, position string) bool {
	named := len(t.Positions) == 0 || p.PositionQuestion == "" || slices.Contains(t.Positions, position)
	return named && !slices.ContainsFunc(t.Interviewers, func(member string) bool { return !p.Covers(member, position) })
}

// Slot is one time for interviews in a stage. A cancelled slot stays stored, since its mails need it.
type Slot struct {
	ID        string `json:"id"`
	PostingID string `json:"posting_id"`
	Stage     string `json:"stage"`
	Terms
	Private   *Private `json:"private,omitempty"`
	Holders   []string `json:"holders,omitempty"`  // applicants' ids
	Sequence  int      `json:"sequence,omitempty"` // rises with each change to its interviewers' calendar entry
	Urgent    int      `json:"urgent,omitempty"`   // the last Sequence that is sent to them at once
	Edits     int      `json:"edits,omitempty"`    // by staff
	Cancelled bool     `json:"cancelled,omitempty"`
	Unstaffed bool     `json:"unstaffed,omitempty"` // its last interviewer has left the company, and staff have not saved it since
}

var Type = &table.Type[Slot]{Name: "slot"}

func Item(postingID, id string) table.Item[Slot] {
	return Type.At(posting.Partition(postingID), "slot#"+id)
}

// Named is a posting's slots whose ids begin with prefix.
func Named(postingID, prefix string) table.Range[Slot] {
	return table.In(Type, posting.Partition(postingID)).Prefixed("slot#" + prefix)
}

// Of returns a posting's slots in time order, without the cancelled ones.
func Of(ctx context.Context, db *table.DB, postingID string) ([]*Slot, error) {
	slots, err := Named(postingID, "").Collect(ctx, db)
	slots = slices.DeleteFunc(slots, func(s *Slot) bool { return s.Cancelled })
	slices.SortFunc(slots, Compare)
	return slots, err
}

// Upcoming returns a posting's slots that have not begun.
func Upcoming(ctx context.Context, db *table.DB, postingID string) ([]*Slot, error) {
	slots, err := Of(ctx, db, postingID)
	return slices.DeleteFunc(slots, func(s *Slot) bool { return !db.Now().Before(s.StartsAt) }), err
}

func Compare(a, b *Slot) int {
	if c := a.StartsAt.Compare(b.StartsAt); c != 0 {
		return c
	}
	return strings.Compare(a.ID, b.ID)
}

// Version rises with every change that staff make to the slot itself.
func (s *Slot) Version() int { return s.Edits + 1 }

// Room is how many seats anyone can still take.
func (s *Slot) Room(now time.Time) int {
	if s.Cancelled || s.Private != nil || !now.Before(s.StartsAt) {
		return 0
	}
	return max(0, s.Capacity-len(s.Holders))
}

// Appointment is what a booked applicant knows of the slot.
func (s *Slot) Appointment() application.Appointment {
	a := application.Appointment{SlotID: s.ID, StartsAt: s.StartsAt, Minutes: s.Minutes, Location: s.Location, Private: s.Private != nil}
	if parts := s.Parts(); len(parts) > 1 {
		for _, part := range parts {
			a.Agenda += fmt.Sprintf("%d %s\n", part.Minutes, part.Location)
		}
	}
	return a
}

var (
	ErrNotFound = usererr.NotFound("slot_not_found", "There is no such slot, or it has been cancelled.")
	ErrFull     = usererr.Conflict("slot_full", "The last seat at that time has just been taken. Please choose another.")
)

// Change is a slot after a change that its interviewers must be told of.
type Change struct {
	Slot     *Slot
	Dropped  []string // members who are its interviewers no longer
	Gathered bool     // one of several applicants joined or left, which is sent later with other such changes
}

var Changed = &outbox.Topic[Change]{Name: "slot.changed"}

// Announce enqueues a notification to the slot's interviewers, after a change to the slot.
func (s *Slot) Announce(tx *table.Tx, follows outbox.Follows, event outbox.Event, c Change) {
	s.Sequence++
	if !c.Gathered {
		s.Urgent = s.Sequence
	}
	c.Slot = s
	Changed.Raise(tx, follows, event, c)
}

// Current reports whether the change with that sequence is still to be sent. An outdated change is covered by
// the later change's mail, except that an urgent change does not wait for a gathered one.
func (s *Slot) Current(sequence int) bool { return sequence == s.Sequence || sequence == s.Urgent }

// Follow updates the seats, the interviewers' assignments and the person's diary, after a change to an applicant.
func Follow(ctx context.Context, tx *table.Tx, follows outbox.Follows, event outbox.Event, p *posting.Posting, c application.Change) error {
	if c.Before == nil {
		return nil
	}
	seat := func(id string, change func(*Slot) error) error {
		found, err := table.GetReadable(ctx, tx, []table.Item[Slot]{Item(event.Scope, id)})
		if err != nil || found[0] == nil { // a damaged slot must not stop an erasure, and a booking has already read its slot
			return err
		}
		s, taken := found[0], len(found[0].Holders) > 0
		if err := change(s); err != nil {
			return err
		}
		if !s.Cancelled && tx.Now().Before(s.EndsAt()) {
			s.Announce(tx, follows, event, Change{Gathered: taken && len(s.Holders) > 0})
		}
		Item(event.Scope, id).Put(tx, s)
		return nil
	}
	for stage, was := range c.Before.Interviews {
		if was.Booked && was.SlotID != c.After.Interviews[stage].BookedSlot() {
			if err := seat(was.SlotID, func(s *Slot) error { return s.free(c.After.ID) }); err != nil {
				return err
			}
		}
	}
	for stage, is := range c.After.Interviews {
		if is.Booked && is.SlotID != c.Before.Interviews[stage].BookedSlot() {
			if err := seat(is.SlotID, func(s *Slot) error { return s.take(c.After.ID) }); err != nil {
				return err
			}
		}
		if was := c.Before.Interviews[stage]; is.BookedSlot() != was.BookedSlot() || is.NoShow != was.NoShow {
			if err := AssignInterviewers(ctx, tx, p, c.After, stage); err != nil {
				return err
			}
		}
	}
	return errors.Join(release(ctx, tx, event.Scope, c), followDiary(ctx, tx, c))
}

// AssignInterviewers assigns an applicant's review in a stage to their interviewers, and unassigns former interviewers.
// An interviewer of another position, who cannot see them, gets no review.
func AssignInterviewers(ctx context.Context, r table.Reader, p *posting.Posting, a *application.Applicant, stage string) error {
	var interviewers []string
	if i := a.Interviews[stage]; i.Booked && !i.NoShow && !a.Withdrawn() {
		found, err := table.GetReadable(ctx, r, []table.Item[Slot]{Item(a.PostingID, i.SlotID)})
		if err != nil {
			return err
		}
		interviewers = slices.DeleteFunc(slices.Clone(cmp.Or(found[0], &Slot{}).Interviewers), func(member string) bool {
			return !p.Covers(member, a.PositionIn(p))
		})
	}
	a.Reviews = a.Reviews.WithInterviewers(stage, interviewers)
	return nil
}

func (s *Slot) free(id string) error {
	s.Holders = slices.DeleteFunc(s.Holders, func(holder string) bool { return holder == id })
	return nil
}

func (s *Slot) take(id string) error {
	if len(s.Holders) >= s.Capacity {
		return ErrFull
	}
	s.Holders = append(s.Holders, id)
	return nil
}
