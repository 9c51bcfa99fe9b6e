package application

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/posting"
)

// Interviews is an applicant's, by stage. So nobody holds two slots in one (G14).
type Interviews map[string]Interview

// Interview is where an applicant stands with the interview of one stage.
type Interview struct {
	Since       time.Time `json:"since"`                // when they were last invited, or booked by staff
	Invitation  string    `json:"invitation,omitempty"` // the message's id
	ReplyBy     time.Time `json:"reply_by,omitzero"`
	Appointment           // their last; it stays after a cancellation, whose mail needs it
	Booked      bool      `json:"booked,omitempty"`
	Sequence    int       `json:"sequence,omitempty"` // rises with all that their calendar must hear of
	Changes     int       `json:"changes,omitempty"`  // how many they have made themselves
	NoShow      bool      `json:"no_show,omitempty"`
	Bounced     int       `json:"bounced,omitempty"` // the Sequence whose mail came back
	Known       int       `json:"known,omitempty"`   // the Sequence that they know of without a mail: by AlimTalk, by phone, or as their own doing
}

// Appointment is a slot as its holder was last told of it.
type Appointment struct {
	SlotID   string    `json:"slot_id,omitempty"`
	StartsAt time.Time `json:"starts_at,omitzero"`
	Minutes  int       `json:"minutes,omitempty"`
	Location string    `json:"location,omitempty"`
}

// EndsAt is when it is over.
func (a Appointment) EndsAt() time.Time {
	return a.StartsAt.Add(time.Duration(a.Minutes) * time.Minute)
}

// Standing is an interview in a word.
type Standing string

// The standings. Without an invitation or a slot there is none.
const (
	Invited Standing = "invited"
	Booked  Standing = "booked"
	NoShow  Standing = "no_show"
)

// Standing is the interview's.
func (i Interview) Standing() Standing {
	switch {
	case i.NoShow:
		return NoShow
	case i.Booked:
		return Booked
	case i.Invitation != "":
		return Invited
	}
	return ""
}

// Held is the slot in which the applicant has a seat, or "".
func (i Interview) Held() string {
	if !i.Booked {
		return ""
	}
	return i.SlotID
}

// Begun reports whether their slot has started.
func (i Interview) Begun(now time.Time) bool { return i.Booked && !now.Before(i.StartsAt) }

// Open reports whether the applicant may still pick, change or cancel.
func (i Interview) Open(now time.Time) bool { return now.Before(i.ReplyBy) && !i.Begun(now) }

// At returns the interview with a seat in a slot.
func (i Interview) At(a Appointment) Interview {
	if !i.Booked || i.Appointment != a {
		i.NoShow = i.NoShow && i.SlotID == a.SlotID && i.StartsAt.Equal(a.StartsAt)
		i.Appointment, i.Booked, i.Sequence = a, true, i.Sequence+1
	}
	return i
}

// Cancelled returns it without a seat. An invitation stands.
func (i Interview) Cancelled() Interview {
	if i.Booked {
		i.Booked, i.NoShow, i.Sequence = false, false, i.Sequence+1
	}
	return i
}

// timeToPickAgain is the least that someone gets whose interview staff have cancelled.
const timeToPickAgain = 72 * time.Hour

// CancelledByStaff returns the applicant without their seat in a stage, and with time to pick another. invitation is
// used if they have none. Whoever has left the stage gets no such time.
func (a *Applicant) CancelledByStaff(stage, invitation string, now time.Time) *Applicant {
	i := a.Interviews[stage].Cancelled()
	switch i.Invitation = cmp.Or(i.Invitation, invitation); {
	case i.Invitation == "":
	case stage != a.Stage: // it stays the last that they have heard of, so that they are still to be told
		i.ReplyBy = now.Truncate(time.Minute)
	default:
		i.ReplyBy = posting.Latest(i.ReplyBy, now.Add(timeToPickAgain).Truncate(time.Minute))
	}
	return a.WithInterview(stage, i)
}

// Over reports whether their slot has ended.
func (i Interview) Over(now time.Time) bool { return i.Booked && !now.Before(i.EndsAt()) }

// Unreached reports whether the last change to an interview cannot have reached the applicant.
func (a *Applicant) Unreached(i Interview) bool {
	return i.Known != i.Sequence && (a.Email == "" || i.Bounced == i.Sequence) && !a.Withdrawn() && !a.Redacted
}

// UnreachedUntil is the end of the last interview of which that is so. After it there is nothing left to tell them.
func (a *Applicant) UnreachedUntil() (until time.Time) {
	for _, i := range a.Interviews {
		if a.Unreached(i) {
			until = posting.Latest(until, i.EndsAt())
		}
	}
	return until
}

// Expecting reports whether the applicant was moved away from an interview that they had booked, and does not know it.
func (a *Applicant) Expecting() bool {
	for stage, i := range a.Interviews {
		if stage != a.Stage && i.Booked && i.StartsAt.After(a.StageSince) {
			return a.NoticeState() == NoticeDue
		}
	}
	return false
}

// Resent returns them as they stand once each booking is mailed to a new address.
func (is Interviews) Resent() Interviews {
	next := maps.Clone(is)
	for stage, i := range next {
		if i.Booked {
			i.Bounced = 0
			next[stage] = i
		}
	}
	return next
}

// Stages returns those that have an interview, in a fixed order.
func (is Interviews) Stages() []string { return slices.Sorted(maps.Keys(is)) }

// Latest returns the one that the applicant deals with now. Its stage may not be theirs any more,
// which they must not be able to tell.
func (is Interviews) Latest() (stage string, latest Interview) {
	for _, id := range is.Stages() {
		if is[id].Standing() != "" && is[id].Since.After(latest.Since) {
			stage, latest = id, is[id]
		}
	}
	return stage, latest
}

// WithInterview returns a copy with one interview changed. It has the same version, since it makes no editor stale.
func (a *Applicant) WithInterview(stage string, i Interview) *Applicant {
	next := *a
	next.Interviews = Interviews{}
	maps.Copy(next.Interviews, a.Interviews)
	next.Interviews[stage] = i
	return &next
}

// Announced returns a copy without the invitations of other stages, or their bookings that have not begun.
func (a *Applicant) Announced(now time.Time) *Applicant { return a.withoutInterviews(a.Stage, now) }

func (a *Applicant) withoutInterviews(except string, now time.Time) *Applicant {
	next := new(*a)
	for stage, i := range a.Interviews {
		if stage != except && !i.Begun(now) {
			i.Invitation, i.ReplyBy = "", time.Time{}
			next = next.WithInterview(stage, i.Cancelled())
		}
	}
	return next
}

// Uninvited returns a copy without an invitation that has bounced, unless it was used.
func (a *Applicant) Uninvited(messageID string) *Applicant {
	for stage, i := range a.Interviews {
		if i.Invitation == messageID && !i.Booked {
			i.Invitation, i.ReplyBy = "", time.Time{}
			return a.WithInterview(stage, i)
		}
	}
	return new(*a)
}

// Rebooking is a change to one interview that a calendar must hear of.
type Rebooking struct {
	Stage         string
	Before, After Interview
}

// Rebookings returns those of a change. A deletion has none.
func (c Change) Rebookings() (all []Rebooking) {
	for _, stage := range c.After.Interviews.Stages() {
		if r := (Rebooking{stage, c.Before.Interviews[stage], c.After.Interviews[stage]}); r.Before.Sequence != r.After.Sequence {
			all = append(all, r)
		}
	}
	return all
}
