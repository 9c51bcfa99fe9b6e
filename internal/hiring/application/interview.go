package application

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring/posting"
)

// Interviews holds an applicant's interviews by stage, so nobody can book two slots in one stage (G14). A slot can have several sessions.
type Interviews map[string]Interview

// Interview is where an applicant stands with the interview of one stage.
type Interview struct {
	Since       time.Time `json:"since"`                // when they were last invited, or booked by staff
	Invitation  string    `json:"invitation,omitempty"` // the message's id
	ReplyBy     time.Time `json:"reply_by,omitzero"`
	Proposed    string    `json:"proposed,omitempty"`  // the ids of the private slots that are held for them, separated by spaces
	Position    string    `json:"position,omitempty"`  // that they were invited for, if they did not know of it
	ArrivedAt   time.Time `json:"arrived_at,omitzero"` // when they checked in
	Appointment           // the last booking; it stays after a cancellation, whose mail needs it
	Booked      bool      `json:"booked,omitempty"`
	Sequence    int       `json:"sequence,omitempty"` // rises with each change that their calendar needs
	Changes     int       `json:"changes,omitempty"`  // how many they have made themselves
	NoShow      bool      `json:"no_show,omitempty"`
	Bounced     int       `json:"bounced,omitempty"` // the Sequence whose mail came back
	Known       int       `json:"known,omitempty"`   // the Sequence they learnt of by AlimTalk, by phone, or by making the change
}

// Appointment is a slot's time and place, as last sent to the applicant who booked it.
type Appointment struct {
	SlotID   string    `json:"slot_id,omitempty"`
	StartsAt time.Time `json:"starts_at,omitzero"`
	Minutes  int       `json:"minutes,omitempty"`
	Location string    `json:"location,omitempty"`
	Private  bool      `json:"private,omitempty"` // the slot was made for them alone
	Agenda   string    `json:"agenda,omitempty"`  // if it has several sessions: a line for each, of its minutes, a space and its place
}

// Sessions returns the time and place of each of several sessions, or else nothing.
func (a Appointment) Sessions() (all []Appointment) {
	at := a.StartsAt
	for line := range strings.Lines(a.Agenda) {
		length, place, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		minutes, _ := strconv.Atoi(length) // a slot wrote it
		all = append(all, Appointment{StartsAt: at, Minutes: minutes, Location: place})
		at = all[len(all)-1].EndsAt()
	}
	return all
}

func (a Appointment) EndsAt() time.Time {
	return a.StartsAt.Add(time.Duration(a.Minutes) * time.Minute)
}

type Standing string

// With neither an invitation nor a booking, the standing is empty.
const (
	Invited Standing = "invited"
	Booked  Standing = "booked"
	NoShow  Standing = "no_show"
)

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

// BookedSlot is the slot in which the applicant has a seat, or "".
func (i Interview) BookedSlot() string {
	if !i.Booked {
		return ""
	}
	return i.SlotID
}

// CheckInOpens is how long before their slot an applicant can be checked in.
const CheckInOpens = 12 * time.Hour

// Begun reports whether their slot has started.
func (i Interview) Begun(now time.Time) bool { return i.Booked && !now.Before(i.StartsAt) }

// Open reports whether the applicant may still pick, change or cancel.
func (i Interview) Open(now time.Time) bool { return now.Before(i.ReplyBy) && !i.Begun(now) }

// Proposes reports whether a private slot is held for the applicant.
func (i Interview) Proposes(slotID string) bool {
	return slices.Contains(strings.Fields(i.Proposed), slotID)
}

// Closed returns the interview without an invitation or proposed times.
func (i Interview) Closed() Interview {
	i.Invitation, i.ReplyBy, i.Proposed = "", time.Time{}, ""
	return i
}

// At returns the interview with a seat in a slot. Taking a new seat ends the other proposed times.
func (i Interview) At(a Appointment) Interview {
	if i.Proposes(a.SlotID) {
		i.Proposed = a.SlotID
	} else if i.Proposed != "" && i.BookedSlot() != a.SlotID {
		i = i.Closed()
	}
	if !i.Booked || i.Appointment != a {
		if i.SlotID != a.SlotID || !i.StartsAt.Equal(a.StartsAt) {
			i.NoShow = false
			if i.StartsAt.Sub(a.StartsAt).Abs() > CheckInOpens { // someone who is only moved up or back is still there
				i.ArrivedAt = time.Time{}
			}
		}
		i.Appointment, i.Booked, i.Sequence = a, true, i.Sequence+1
	}
	return i
}

// Cancelled returns the interview without its booking. Any invitation stays valid.
func (i Interview) Cancelled() Interview {
	if i.Booked {
		i.Booked, i.NoShow, i.ArrivedAt, i.Sequence = false, false, time.Time{}, i.Sequence+1
	}
	return i
}

// timeToPickAgain is the least time that an applicant gets to rebook after staff cancel.
const timeToPickAgain = 72 * time.Hour

// CancelledByStaff cancels the applicant's booking in a stage and, if they are still in that stage, gives them time to
// rebook. invitation is used if they have none.
func (a *Applicant) CancelledByStaff(stage, invitation string, now time.Time) *Applicant {
	i := a.Interviews[stage].Cancelled()
	i.Invitation = cmp.Or(i.Invitation, invitation)
	switch {
	case i.Proposed != "" && !i.Proposes(i.SlotID): // they still have other times to pick from
	case i.Private: // no other slot was meant for them
		i = i.Closed()
	case i.Invitation == "":
	case stage != a.Stage: // the invitation is kept, so that they still count as not notified of the move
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

// UnreachedUntil is when the last [Applicant.Unreached] interview ends. After that there is no need to contact them.
func (a *Applicant) UnreachedUntil() (until time.Time) {
	for _, i := range a.Interviews {
		if a.Unreached(i) {
			until = posting.Latest(until, i.EndsAt())
		}
	}
	return until
}

// FirstInterview is the start of their first booking, leaving out any that they did not come to. It may be zero.
func (a *Applicant) FirstInterview() time.Time {
	first := a.InterviewedAt
	for _, i := range a.Interviews {
		if i.Booked && !i.NoShow && (first.IsZero() || i.StartsAt.Before(first)) {
			first = i.StartsAt
		}
	}
	return first
}

// Expecting reports whether the applicant was moved away from an interview that they had booked, and does not know it.
func (a *Applicant) Expecting() bool {
	return a.holdsInterviewElsewhere() && (a.NoticeState() == NoticeDue || a.OwedNoNotice())
}

// Resent returns the interviews with their bounces cleared, for when the bookings are mailed to a new address.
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

// Stages returns the stages that have an interview, in a fixed order.
func (is Interviews) Stages() []string { return slices.Sorted(maps.Keys(is)) }

// Latest returns the interview that the applicant was last invited to or booked for. They may have been moved out of
// its stage since, which they must not be able to tell.
func (is Interviews) Latest() (stage string, latest Interview) {
	for _, id := range is.Stages() {
		if is[id].Standing() != "" && is[id].Since.After(latest.Since) {
			stage, latest = id, is[id]
		}
	}
	return stage, latest
}

// WithInterview returns a copy with one interview changed. The version stays, so that nobody's open edit becomes stale.
func (a *Applicant) WithInterview(stage string, i Interview) *Applicant {
	next := *a
	next.Interviews = Interviews{}
	maps.Copy(next.Interviews, a.Interviews)
	next.Interviews[stage] = i
	return &next
}

// Announced returns a copy without the invitations of other stages, or their bookings that have not begun.
// Someone who is not hired no longer owes any file.
func (a *Applicant) Announced(p *posting.Posting, now time.Time) *Applicant {
	next := a.withoutInterviews(a.Stage, now)
	if p.OutcomeOf(a.Stage) == posting.NotHired {
		next.Asks = slices.DeleteFunc(slices.Clone(a.Asks), func(ask Asked) bool { return slices.Contains(a.Owed(), ask) })
	}
	return next
}

func (a *Applicant) withoutInterviews(except string, now time.Time) *Applicant {
	next := new(*a)
	for stage, i := range a.Interviews {
		if stage != except && !i.Begun(now) {
			next = next.WithInterview(stage, i.Closed().Cancelled())
		}
	}
	return next
}

// Invited returns a copy that may pick a slot in a stage. It clears an earlier no-show, with its booking.
func (a *Applicant) Invited(p *posting.Posting, stage, messageID string, replyBy, now time.Time) *Applicant {
	i := a.Interviews[stage]
	if i.NoShow {
		i.Booked, i.NoShow = false, false
	}
	i.Since, i.Invitation, i.ReplyBy, i.Position, i.Proposed = now, messageID, replyBy, "", ""
	if a.Repositioned(p) {
		i.Position = a.PositionIn(p)
	}
	return a.WithInterview(stage, i)
}

// Uninvited returns a copy without an invitation that has bounced, unless it was used.
func (a *Applicant) Uninvited(messageID string) *Applicant {
	for stage, i := range a.Interviews {
		if i.Invitation == messageID && !i.Booked {
			return a.WithInterview(stage, i.Closed())
		}
	}
	return new(*a)
}

// Rebooking is a change to one interview that calendars must be sent.
type Rebooking struct {
	Stage         string
	Before, After Interview
}

// Rebookings lists the interviews that a change booked, moved or cancelled. A deletion has none.
func (c Change) Rebookings() (all []Rebooking) {
	for _, stage := range c.After.Interviews.Stages() {
		if r := (Rebooking{stage, c.Before.Interviews[stage], c.After.Interviews[stage]}); r.Before.Sequence != r.After.Sequence {
			all = append(all, r)
		}
	}
	return all
}
