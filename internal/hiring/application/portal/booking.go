package portal

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxRebookings bounds the mail to interviewers that one link can cause.
const maxRebookings = 100

// Interview is what an applicant may know of their interview. A move without a notice changes none of it.
type Interview struct {
	ReplyBy    time.Time                 // zero without an invitation
	Open       bool                      // they may pick, change or cancel
	Booking    *application.Appointment  // nil until they have one
	Others     []application.Appointment // bookings in other stages that are still to come
	invitation slot.Invitation
}

func interviewOf(a *application.Applicant, p *posting.Posting, now time.Time) *Interview {
	stage, i := a.Interviews.Latest()
	if stage == "" {
		return nil
	}
	shown := &Interview{ReplyBy: i.ReplyBy, Open: i.Open(now), invitation: slot.InvitationOf(a, p, stage)}
	if i.Booked {
		shown.Booking = &i.Appointment
	}
	for _, other := range a.Interviews.Stages() {
		if is := a.Interviews[other]; other != stage && is.Booked && !is.Begun(now) {
			shown.Others = append(shown.Others, is.Appointment)
		}
	}
	return shown
}

// Offer is a slot that has room.
type Offer struct {
	application.Appointment
	Room int
}

// Offers returns the slots that an applicant may pick, by time. Without an open invitation there are none.
func Offers(ctx context.Context, actor access.Actor, app *Application) (offers []Offer, err error) {
	auth, err := app.authorize(actor)
	if err != nil || app.Interview == nil || !app.Interview.Open {
		return nil, err
	}
	offered, err := app.Interview.invitation.Offers(ctx, auth.DB, app.Posting)
	if err != nil {
		return nil, err
	}
	_, a, _, err := app.open(ctx, actor)
	if err != nil {
		return nil, err
	}
	others, err := slot.Elsewhere(ctx, auth.DB, a, app.Interview.invitation.Stage)
	if err != nil {
		return nil, err
	}
	slots, err := slot.Of(ctx, auth.DB, app.Posting.ID)
	unavailable := func(s *slot.Slot) bool {
		return !offered(s) || !s.Free(auth.DB.Now()) || others.Overlaps(s.StartsAt, s.EndsAt())
	}
	for _, s := range slices.DeleteFunc(slots, unavailable) {
		offers = append(offers, Offer{s.Appointment(), s.Capacity - len(s.Holders)})
	}
	return offers, err
}

// Book takes a seat, and frees in the same commit any that the applicant had. A repeat changes nothing.
// seen is the slot that they were known to have, "" for none, or nil to skip that check.
func Book(ctx context.Context, actor access.Actor, link Link, pick interview.Pick, seen *string) (*Application, error) {
	if err := link.recheck(ctx, actor, pick.SlotID); err != nil {
		return nil, err
	}
	return link.rebook(ctx, actor, func(
		tx *table.Tx, p *posting.Posting, a *application.Applicant, stage string, i application.Interview,
	) (application.Interview, error) {
		if pick.SlotID != "" && pick.SlotID == i.BookedSlot() {
			return i, nil
		} else if !i.Open(tx.Now()) {
			return i, errClosed
		}
		offered, err := slot.InvitationOf(a, p, stage).Offers(ctx, tx, p)
		if err != nil {
			return i, err
		}
		s, err := pick.Read(ctx, tx, a.PostingID, offered)
		if err != nil {
			return i, err
		} else if normal.Given(seen, i.BookedSlot()) != i.BookedSlot() {
			return i, ErrStale
		}
		return i.At(s.Appointment()), nil
	})
}

// recheck looks at the interviewers' calendars again, if the slot is a time that was proposed to this applicant.
func (l Link) recheck(ctx context.Context, actor access.Actor, slotID string) error {
	auth, a, p, err := l.open(ctx, actor)
	if err != nil {
		return err
	} else if _, i := a.Interviews.Latest(); !i.Proposes(slotID) || !i.Open(auth.DB.Now()) {
		return nil
	}
	s, slotErr := slot.Item(p.ID, slotID).Get(ctx, auth.DB)
	c, err := company.Find(ctx, auth.DB, auth.CompanyID)
	if err = cmp.Or(slotErr, err); err != nil {
		return err
	}
	return schedule.Recheck(ctx, auth, s, c)
}

// Unbook frees the applicant's seat, if they have one. seen is the slot that it must be in, or empty.
func Unbook(ctx context.Context, actor access.Actor, link Link, seen string) error {
	_, err := link.rebook(ctx, actor, func(
		_ *table.Tx, _ *posting.Posting, _ *application.Applicant, _ string, i application.Interview,
	) (application.Interview, error) {
		if i.Booked && seen != "" && seen != i.SlotID {
			return i, ErrStale
		}
		return i.Cancelled(), nil
	})
	return err
}

var errClosed = usererr.Conflict("booking_closed", "You cannot choose or change an interview time now. Please contact the company.")

func (l Link) rebook(
	ctx context.Context, actor access.Actor,
	change func(*table.Tx, *posting.Posting, *application.Applicant, string, application.Interview) (application.Interview, error),
) (app *Application, err error) {
	auth, err := l.authorize(actor)
	if err != nil {
		return nil, err
	}
	err = l.change(ctx, auth, application.WasScheduled, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		stage, was := a.Interviews.Latest()
		i, err := change(tx, commit.Posting, a, stage, was)
		app = show(a.WithInterview(stage, i), commit.Posting, commit.Company, tx.Now())
		switch {
		case err != nil, i.Sequence == was.Sequence:
			return nil, err
		case !was.Open(tx.Now()), was.Changes >= maxRebookings:
			return nil, errClosed
		}
		i.Changes, i.Known = i.Changes+1, i.Sequence
		return a.WithInterview(stage, i), nil
	})
	return app, err
}
