package interview

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Edit is a change to a slot. A nil field is left as it is.
type Edit struct {
	Version      int        `json:"version,omitempty" doc:"The one that you read, to get 409 if someone else has made a change since."`
	StartsAt     *time.Time `json:"starts_at,omitempty"`
	Minutes      *int       `json:"minutes,omitempty"`
	Capacity     *int       `json:"capacity,omitempty"`
	Location     *string    `json:"location,omitempty"`
	Interviewers *[]string  `json:"interviewers,omitempty"`
	Positions    *[]string  `json:"positions,omitempty"`
}

// Change edits a slot, and notifies the applicants and interviewers whom the edit affects.
func Change(ctx context.Context, actor access.Actor, postingID, id string, e Edit) (*slot.Slot, error) {
	edit := func(auth access.Authorized, tx *table.Tx, p *posting.Posting, s *slot.Slot) (err error) {
		was := s.Terms
		s.Terms, err = CheckTerms(ctx, auth, tx, p, slot.Terms{
			StartsAt: normal.Given(e.StartsAt, s.StartsAt), Minutes: normal.Given(e.Minutes, s.Minutes),
			Capacity: normal.Given(e.Capacity, s.Capacity), Positions: normal.Given(e.Positions, s.Positions),
			Location: normal.Given(e.Location, s.Location), Interviewers: normal.Given(e.Interviewers, s.Interviewers),
		}, s.Terms)
		s.Unstaffed = false
		if err == nil && s.Capacity < len(s.Holders) {
			err = usererr.At("capacity", "seats_taken", "Seats already taken: %s. Move or cancel someone first.", len(s.Holders))
		}
		if err != nil {
			return err
		}
		return cmp.Or(checkPrivate(s, was), checkHolders(ctx, tx, s, was))
	}
	return reschedule(ctx, actor, postingID, id, e.Version, edit)
}

// checkPrivate keeps one applicant's slot theirs alone, and its sessions as they are.
func checkPrivate(s *slot.Slot, was slot.Terms) error {
	resized := s.Minutes != was.Minutes || s.Location != was.Location || !slices.Equal(s.Interviewers, was.Interviewers)
	if s.Private != nil && (s.Capacity != 1 || resized && len(s.Private.Sessions) > 1) {
		return usererr.Conflict("private_slot", "This interview was scheduled for one applicant. To change its seats or its sessions, schedule it again from their page.")
	}
	if s.Private != nil && len(s.Private.Sessions) == 1 && resized {
		private, only := *s.Private, s.Private.Sessions[0]
		only.Minutes, only.Location, only.Interviewers = s.Minutes, s.Location, s.Interviewers
		private.Sessions = []slot.Session{only}
		s.Private = &private
	}
	return nil
}

// checkHolders refuses a new time at which one of the slot's applicants has another interview (G14).
func checkHolders(ctx context.Context, tx *table.Tx, s *slot.Slot, was slot.Terms) error {
	if s.StartsAt.Equal(was.StartsAt) && s.Minutes <= was.Minutes {
		return nil
	}
	holders, err := table.GetReadable(ctx, tx.Outside(), table.Each(hiring.CompanyOf(s.PostingID), s.Holders, application.Item))
	for _, a := range slices.DeleteFunc(holders, (*application.Applicant).Gone) {
		if others, err := slot.Elsewhere(ctx, tx.Outside(), a, s.Stage); err != nil || others.Overlaps(s.StartsAt, s.EndsAt()) {
			return cmp.Or(err, usererr.At("starts_at", "overlap", "%s has another interview at that time.", a.Name))
		}
	}
	return err
}

// Cancel cancels a slot, and notifies everyone in it. holders is how many bookings the caller saw, or negative to skip that check.
func Cancel(ctx context.Context, actor access.Actor, postingID, id string, version, holders int) error {
	_, err := reschedule(ctx, actor, postingID, id, version, func(_ access.Authorized, _ *table.Tx, _ *posting.Posting, s *slot.Slot) error {
		s.Cancelled = true
		if holders >= 0 && len(s.Holders) > holders {
			return usererr.Conflict("stale", "Someone has booked this slot since you opened it. Look at it as it is now, and try again.")
		}
		return nil
	})
	return err
}

var errProposed = usererr.Conflict("slot_proposed",
	"This time was proposed to one applicant. On their page, take back the times or schedule the interview again.")

func reschedule(
	ctx context.Context, actor access.Actor, postingID, id string, version int,
	change func(access.Authorized, *table.Tx, *posting.Posting, *slot.Slot) error,
) (s *slot.Slot, err error) {
	auth, err := actor.May(access.Schedule, postingID)
	if err != nil {
		return nil, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, err := posting.Read(ctx, auth, tx, postingID)
		if err != nil {
			return err
		}
		if s, err = slot.Item(postingID, id).Get(ctx, tx); s == nil || s.Cancelled {
			return cmp.Or(err, slot.ErrNotFound)
		} else if version != 0 && version != s.Version() {
			return usererr.Conflict("stale", "Someone else has changed this slot. Look at it as it is now, and try again.")
		}
		was := *s
		if err := change(auth, tx, p, s); err != nil {
			return err
		}
		if reflect.DeepEqual(*s, was) {
			return nil
		}
		moved := s.Cancelled || s.Appointment() != was.Appointment()
		if s.Private != nil && len(s.Holders) == 0 && was.Holds(tx.Now()) && moved {
			return errProposed
		}
		over := !tx.Now().Before(was.EndsAt())
		if over && (s.Cancelled || len(s.Holders) > 0 && moved) {
			return ErrOver
		}
		s.Edits++
		detail := access.Detail{Change: access.SlotChanged, Of: id}
		if s.Cancelled {
			detail.Change = access.SlotCancelled
		} else if stage, known := p.Stage(s.Stage); !known {
			return usererr.Conflict("stage_removed", "The stage %s was removed meanwhile.", stage.Name)
		}
		posting.LockStage(tx, postingID, s.Stage)
		auth.LogChange(tx, postingID, detail)
		event := Rescheduled.Event(auth.CompanyID, postingID, tx.Now())
		// An empty slot is in nobody's calendar.
		notify := len(s.Holders) > 0 && (moved || !slices.Equal(s.Interviewers, was.Interviewers))
		if notify {
			Rescheduled.Raise(tx, auth.Follows, event, OfSlot{Slot: id})
			auth.Log(tx, access.Edited, postingID, application.Only(s.Holders))
		}
		if notify && !over {
			dropped := slices.DeleteFunc(slices.Clone(was.Interviewers), func(m string) bool { return slices.Contains(s.Interviewers, m) })
			s.Announce(tx, auth.Follows, event, slot.Change{Dropped: dropped})
		}
		slot.Item(postingID, id).Put(tx, s)
		return nil
	})
	return s, err
}
