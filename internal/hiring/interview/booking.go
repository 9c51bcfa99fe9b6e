package interview

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Pick struct {
	SlotID   string    `json:"slot_id"`
	StartsAt time.Time `json:"starts_at,omitzero" doc:"Its time as you saw it, to get 409 if it has been moved since."`
}

// Read returns the slot if it can be booked and is on offer. Room is checked later, when the seat is taken.
func (p Pick) Read(ctx context.Context, tx *table.Tx, postingID string, offered func(*slot.Slot) bool) (*slot.Slot, error) {
	if p.SlotID == "" {
		return nil, usererr.At("slot_id", "required", "Choose a time.")
	}
	s, err := slot.Item(postingID, p.SlotID).Get(ctx, tx)
	switch {
	case s == nil || s.Cancelled || !offered(s):
		return nil, cmp.Or(err, slot.ErrNotFound)
	case !p.StartsAt.IsZero() && !p.StartsAt.Equal(s.StartsAt):
		return nil, usererr.Conflict("slot_moved", "That slot has been moved to another time. Please choose again.")
	case !s.Holds(tx.Now()):
		return nil, usererr.Conflict("slot_released", "That time is no longer held. Please choose another.")
	case !tx.Now().Before(s.StartsAt):
		return nil, usererr.Conflict("slot_begun", "That time has passed. Please choose another.")
	}
	return s, nil
}

var (
	ErrOver      = usererr.Conflict("interview_over", "That interview is over, so it can no longer be moved or cancelled.")
	ErrNoBooking = usererr.NotFound("booking_not_found", "The applicant has no interview in this stage.")
	ErrRebooked  = usererr.Conflict(
		"stale", "The applicant's interview has changed since you opened this. Look at it as it is now, and try again.",
	)
)

// Book gives an applicant a seat, in place of any that they have in the slot's stage. seen is the slot that
// the caller believes them to have: "" for none, or nil to skip that check.
func Book(ctx context.Context, actor access.Actor, id string, pick Pick, seen *string) error {
	auth, err := actor.May(access.Schedule, "")
	if err != nil {
		return err
	}
	book := func(tx *table.Tx, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		s, err := pick.Read(ctx, tx, a.PostingID, func(s *slot.Slot) bool {
			return s.Private == nil || a.Interviews[s.Stage].Proposes(s.ID) || a.Interviews[s.Stage].BookedSlot() == s.ID
		})
		if err := cmp.Or(err, a.InRound()); err != nil {
			return nil, err
		}
		i := a.Interviews[s.Stage]
		switch stage, _ := commit.Posting.Stage(s.Stage); {
		case i.BookedSlot() == s.ID:
			return nil, nil
		case s.Stage != a.Stage:
			return nil, usererr.Conflict("other_stage", "They are not in %s.", stage.Name)
		case !s.Takes(commit.Posting, a.PositionIn(commit.Posting)):
			return nil, usererr.Conflict("other_position", "That slot is for another position.")
		case seen != nil && *seen != i.BookedSlot():
			return nil, ErrRebooked
		}
		i.Since = tx.Now()
		return a.WithInterview(s.Stage, i.At(s.Appointment())), nil
	}
	return store.ChangeOne(ctx, auth, application.WasScheduled, id, book)
}

// Unbook frees an applicant's seat in a stage, and notifies them. If they were invited, they can pick again.
// Without a seat it takes back any proposed times. seen is the slot that they must still be in, or empty to skip that check.
func Unbook(ctx context.Context, actor access.Actor, id, stage, seen string) error {
	cancel := func(a *application.Applicant, now time.Time) (*application.Applicant, error) {
		if a.Interviews[stage].Over(now) {
			return nil, ErrOver
		}
		return a.CancelledByStaff(stage, "", now), nil
	}
	return changeBooked(ctx, actor, access.Schedule, id, stage, seen, cancel)
}

// TakeBack releases the times that were proposed in a stage, without a mail, unless one has been picked. Any booking
// stands. seen is the times that the caller saw, or nil to skip that check.
func TakeBack(ctx context.Context, actor access.Actor, id, stage string, seen *string) error {
	auth, err := actor.May(access.Schedule, "")
	if err != nil {
		return err
	}
	release := func(_ *table.Tx, _ *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		i := a.Interviews[stage]
		if i.Proposed == "" || i.Proposes(i.BookedSlot()) || normal.Given(seen, i.Proposed) != i.Proposed {
			return nil, ErrRebooked
		}
		return a.WithInterview(stage, i.Closed()), nil
	}
	return store.ChangeOne(ctx, auth, application.WasScheduled, id, release)
}

// MarkNoShow records that an applicant did not come, or takes that back. The applicant is not notified.
func MarkNoShow(ctx context.Context, actor access.Actor, id, stage, seen string, noShow bool) error {
	mark := func(a *application.Applicant, now time.Time) (*application.Applicant, error) {
		i := a.Interviews[stage]
		if i.NoShow == noShow {
			return nil, nil
		} else if noShow && !i.Begun(now) {
			return nil, usererr.Conflict("not_begun", "The interview has not begun yet.")
		}
		if i.NoShow = noShow; noShow {
			i.ArrivedAt = time.Time{}
		}
		return a.WithInterview(stage, i), nil
	}
	return changeBooked(ctx, actor, access.Review, id, stage, seen, mark)
}

// CheckIn records that an applicant has arrived, or takes that back. It ends a no-show. The applicant is not notified.
func CheckIn(ctx context.Context, actor access.Actor, id, stage, seen string, arrived bool) error {
	mark := func(a *application.Applicant, now time.Time) (*application.Applicant, error) {
		i := a.Interviews[stage]
		switch {
		case i.ArrivedAt.IsZero() != arrived:
			return nil, nil
		case !arrived:
			i.ArrivedAt = time.Time{}
		case i.StartsAt.Sub(now) > application.CheckInOpens:
			return nil, usererr.Conflict("too_early", "Check-in opens %s hours before the interview.", int(application.CheckInOpens.Hours()))
		default:
			i.ArrivedAt, i.NoShow = now.UTC().Truncate(time.Second), false
		}
		return a.WithInterview(stage, i), nil
	}
	return changeBooked(ctx, actor, access.Review, id, stage, seen, mark)
}

func changeBooked(
	ctx context.Context, actor access.Actor, action access.Action, id, stage, seen string,
	change func(*application.Applicant, time.Time) (*application.Applicant, error),
) error {
	auth, err := actor.May(action, "")
	if err != nil {
		return err
	}
	checkAndChange := func(tx *table.Tx, _ *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		i := a.Interviews[stage]
		if !i.Booked && i.Proposed != "" && action == access.Schedule && seen == "" {
			return a.WithInterview(stage, i.Closed()), nil
		}
		if !i.Booked {
			return nil, ErrNoBooking
		} else if cmp.Or(seen, i.SlotID) != i.SlotID {
			return nil, ErrRebooked
		}
		return change(a, tx.Now())
	}
	return store.ChangeOne(ctx, auth, application.WasScheduled, id, checkAndChange)
}
