package schedule

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/period"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Limits on one applicant's interview.
const (
	MaxSessions     = 6
	MaxProposals    = 5
	maxInterviewers = 20 // of all its sessions
)

// step is how far apart the suggested times are.
const step = 30 * time.Minute

// Availability is when some interviewers, and their applicant, are taken.
type Availability struct {
	Within    period.Period
	Calendars map[string]Busy // by member

	company   *company.Company
	now       time.Time
	booked    map[string][]period.Period // by member: their slots and proposed times in Jiwon
	applicant slot.Diary
}

// Query asks for the times at which an interview could be.
type Query struct {
	Sessions           []slot.Session
	From, To           string // dates or times; by default the week from now
	ApplicantID, Stage string // optional: whose interview it is, and would replace
}

func interviewersOf(sessions []slot.Session) (ids []string) {
	for _, s := range sessions {
		ids = append(ids, s.Interviewers...)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func minutesOf(sessions []slot.Session) (minutes int) {
	for _, s := range sessions {
		minutes += s.Minutes
	}
	return minutes
}

// checkSize refuses what would take long to look up.
func checkSize(sessions []slot.Session) error {
	switch {
	case len(sessions) == 0 || len(sessions) > MaxSessions:
		return usererr.At("sessions", "out_of_range", "Give from %s to %s.", 1, MaxSessions)
	case len(interviewersOf(sessions)) > maxInterviewers:
		return usererr.At("interviewers", "too_many", "Give at most %s.", maxInterviewers)
	}
	for i, s := range sessions {
		if s.Minutes < 1 || s.Minutes > interview.MaxMinutes || minutesOf(sessions[:i+1]) > interview.MaxMinutes {
			return usererr.At(fmt.Sprintf("sessions[%d].minutes", i), "out_of_range", "Enter a number from %s to %s.", 1,
				interview.MaxMinutes-minutesOf(sessions[:i]))
		}
	}
	return nil
}

// Look reads the interviewers' calendars, and their slots in every posting.
func Look(ctx context.Context, actor access.Actor, q Query) (*Availability, error) {
	auth, err := actor.May(access.Schedule, "")
	if err = cmp.Or(err, checkSize(q.Sessions)); err != nil {
		return nil, err
	}
	av := &Availability{now: auth.DB.Now()}
	if av.company, err = company.Find(ctx, auth.DB, auth.CompanyID); err != nil {
		return nil, err
	}
	if av.Within, err = periodOf(av.company, q.From, q.To, av.now); err != nil {
		return nil, err
	}
	a := &application.Applicant{}
	if q.ApplicantID != "" {
		if a, _, err = application.Read(ctx, auth, auth.DB, q.ApplicantID); err != nil {
			return nil, err
		}
	}
	if av.Calendars, err = readCalendars(ctx, auth, interviewersOf(q.Sessions), av.Within, av.company.Zone()); err != nil {
		return nil, err
	}
	return av, av.readSlots(ctx, auth, auth.DB, a, q.Stage)
}

// readSlots leaves out the applicant's own private slots in the stage, which a new interview replaces.
func (av *Availability) readSlots(ctx context.Context, auth access.Authorized, r table.Reader, a *application.Applicant,
	stage string) error {
	entries, err := interview.AllSlots(ctx, auth)
	own := a.Interviews[stage]
	av.booked = bookedBy(slices.DeleteFunc(entries, func(e *interview.Entry) bool {
		return e.Private != nil && (e.ID == own.BookedSlot() || own.Proposes(e.ID))
	}))
	if err == nil && a.ID != "" {
		av.applicant, err = slot.Elsewhere(ctx, r, a, stage)
	}
	return err
}

// bookedBy returns the times of some slots, by interviewer.
func bookedBy(entries []*interview.Entry) map[string][]period.Period {
	booked := map[string][]period.Period{}
	for _, e := range entries {
		for _, part := range e.Parts() {
			for _, id := range part.Interviewers {
				booked[id] = append(booked[id], period.Period{From: part.StartsAt, To: part.EndsAt()})
			}
		}
	}
	return booked
}

// Clashes is who is taken when an interview starts at some time.
type Clashes struct {
	Booked    []string // interviewers who have a slot or a proposed time in Jiwon then
	Busy      []string // interviewers whose calendar says so
	Applicant bool
}

func (c Clashes) Any() bool { return c.Applicant || len(c.Booked)+len(c.Busy) > 0 }

// At checks each interviewer for their own sessions only.
func (av *Availability) At(start time.Time, sessions []slot.Session) (c Clashes) {
	p := period.Period{To: start}
	for _, s := range sessions {
		p = period.Period{From: p.To, To: p.To.Add(time.Duration(s.Minutes) * time.Minute)}
		for _, id := range s.Interviewers {
			if slices.ContainsFunc(av.booked[id], p.Overlaps) && !slices.Contains(c.Booked, id) {
				c.Booked = append(c.Booked, id)
			} else if av.Calendars[id].overlaps(p) && !slices.Contains(c.Busy, id) {
				c.Busy = append(c.Busy, id)
			}
		}
	}
	c.Applicant = av.applicant.Overlaps(start, p.To)
	return c
}

// Unknown returns the interviewers whose calendar could not be read, or who have none.
func (av *Availability) Unknown() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(av.Calendars)), func(id string) bool { return av.Calendars[id].Known() })
}

// Days returns the half hours of each working day of the period, past ones too.
func (av *Availability) Days() (days [][]time.Time) {
	first := av.Within.From.In(av.company.Zone())
	for day := time.Date(first.Year(), first.Month(), first.Day(), 0, 0, 0, 0,
		first.Location()); day.Before(av.Within.To); day = day.AddDate(0, 0, 1) {
		var starts []time.Time
		for at, ends := av.company.Hours().On(day); at.Before(ends); at = at.Add(step) {
			starts = append(starts, at)
		}
		if len(starts) > 0 {
			days = append(days, starts)
		}
	}
	return days
}

// Fits reports whether an interview that starts at a time is still to come, and within the period and the working day.
func (av *Availability) Fits(start time.Time, sessions []slot.Session) bool {
	_, ends := av.company.Hours().On(start.In(av.company.Zone()))
	end := start.Add(time.Duration(minutesOf(sessions)) * time.Minute)
	return start.After(av.now) && !start.Before(av.Within.From) && !end.After(ends) && !end.After(av.Within.To)
}

// Free returns the times at which nobody is known to be taken.
func (av *Availability) Free(sessions []slot.Session) []time.Time {
	return slices.DeleteFunc(slices.Concat(av.Days()...),
		func(at time.Time) bool { return !av.Fits(at, sessions) || av.At(at, sessions).Any() })
}

// Recheck refuses a proposed time for which an interviewer, who was free when it was proposed, is not known to be free now.
// So it does if someone has meanwhile booked a shared slot that staff laid out over it.
func Recheck(ctx context.Context, auth access.Authorized, s *slot.Slot, c *company.Company) error {
	if s == nil || s.Private == nil || len(s.Holders) > 0 || s.Cancelled {
		return nil
	}
	ids := slices.DeleteFunc(slices.Clone(s.Private.Checked), func(id string) bool { return !slices.Contains(s.Interviewers, id) })
	others, err := interview.AllSlots(ctx, auth)
	if err != nil {
		return err
	}
	booked := bookedBy(slices.DeleteFunc(others, func(e *interview.Entry) bool { return len(e.Holders) == 0 || e.Private != nil }))
	calendars, err := readCalendars(ctx, auth, ids, period.Period{From: s.StartsAt, To: s.EndsAt()}, c.Zone())
	for _, part := range s.Parts() {
		for _, id := range part.Interviewers {
			switch busy, during := calendars[id], (period.Period{From: part.StartsAt, To: part.EndsAt()}); {
			case busy.overlaps(during), slices.ContainsFunc(booked[id], during.Overlaps):
				return usererr.Conflict("slot_taken", "That time is no longer free. Please choose another, or write to us.")
			case !busy.Known() && busy.Why.Code != "no_calendar":
				return usererr.Conflict("calendar_unknown", "We could not confirm that time just now. Please try again in a few minutes, or write to us.")
			}
		}
	}
	return err
}
