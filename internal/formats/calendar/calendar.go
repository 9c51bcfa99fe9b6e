// Package calendar writes invitations by RFC 5545 and 5546, and reads the busy times of a published calendar.
package calendar

import (
	"time"

	ics "github.com/arran4/golang-ical"
)

// Invitation is one version of an event, for one attendee. Among invitations with the same UID, a calendar client
// keeps the highest Sequence.
type Invitation struct {
	UID                            string
	Sequence                       int
	Cancelled                      bool
	Start, End, Written            time.Time
	Summary, Location, Description string
	Organizer, Attendee            string // bare addresses; clients compare the first with the mail's sender
}

// Method is the calendar's METHOD, which its MIME part must repeat.
func (i Invitation) Method() string {
	if i.Cancelled {
		return string(ics.MethodCancel)
	}
	return string(ics.MethodRequest)
}

// String is the calendar. Its times are in UTC, so it needs no time zone. It asks for no reply, since nobody reads one.
func (i Invitation) String() string {
	c := ics.NewCalendarFor("Jiwon")
	c.SetMethod(ics.Method(i.Method()))
	event := c.AddEvent(i.UID)
	event.SetSequence(i.Sequence)
	event.SetDtStampTime(i.Written)
	event.SetStartAt(i.Start)
	event.SetEndAt(i.End)
	event.SetSummary(i.Summary)
	event.SetLocation(i.Location)
	event.SetDescription(i.Description)
	event.SetOrganizer(i.Organizer)
	event.AddAttendee(i.Attendee, ics.ParticipationRoleReqParticipant, ics.ParticipationStatusAccepted)
	event.SetStatus(ics.ObjectStatusConfirmed)
	if i.Cancelled {
		event.SetStatus(ics.ObjectStatusCancelled)
	}
	return c.Serialize(ics.WithNewLineWindows)
}
