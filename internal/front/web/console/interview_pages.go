package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

type day struct {
	Date          string
	At            time.Time
	Booked, Seats int
}

// agenda is one day's slots, and the other days.
type agenda struct {
	Days     []day
	Day      day
	Sessions []*interview.Entry
	People   access.Directory
	Now      time.Time
	Path     string // the page's, ready for one more parameter
}

func (v visit) dayOf(t time.Time) string { return t.In(v.Zone()).Format(time.DateOnly) }

// agenda opens on the day that is asked for, or else the next, or else the last. It lists the days around that.
func (v visit) agenda(all []*interview.Entry) (a agenda, err error) {
	for _, s := range all {
		if date := v.dayOf(s.StartsAt); len(a.Days) == 0 || a.Days[len(a.Days)-1].Date != date {
			a.Days = append(a.Days, day{Date: date, At: s.StartsAt})
		}
		a.Days[len(a.Days)-1].Booked += len(s.Holders)
		a.Days[len(a.Days)-1].Seats += s.Capacity
	}
	a.Now = v.actor.Now()
	if len(a.Days) > 0 {
		wanted := cmp.Or(v.Query("day"), v.dayOf(a.Now))
		place, _ := slices.BinarySearchFunc(a.Days, wanted, func(d day, date string) int { return cmp.Compare(d.Date, date) })
		place = min(place, len(a.Days)-1)
		a.Day, a.Days = a.Days[place], a.Days[max(0, place-3):min(len(a.Days), place+8)]
	}
	a.Sessions = slices.DeleteFunc(slices.Clone(all), func(s *interview.Entry) bool { return v.dayOf(s.StartsAt) != a.Day.Date })
	if a.People, err = access.Names(v.ctx, v.actor); err != nil {
		return a, err
	}
	return a, interview.Seat(v.ctx, v.actor, a.Sessions)
}

// turnout counts a stage's applicants by the state of their interview.
type turnout struct {
	Stage     web.Option
	Counts    map[string]int // by standing
	Scheduled int            // not invited yet, and their invitation waits for its time
	Free      int
}

type interviewsPage struct {
	agenda
	Posting  opening
	Turnouts []turnout
	Flagged  []string // ids
	Names    names
}

func showInterviews(v visit, o opening) error {
	all, err := interview.Agenda(v.ctx, v.actor, o.ID)
	if err != nil {
		return err
	}
	everyone, err := list.Everyone(v.ctx, v.actor, search.Filter{PostingID: o.ID})
	if err != nil {
		return err
	}
	schedule, err := announce.ScheduleOf(v.ctx, v.actor, everyone.Summaries...)
	if err != nil {
		return err
	}
	d, stages := interviewsPage{Posting: o}, map[string]string{}
	if d.agenda, err = v.agenda(all); err != nil {
		return err
	}
	d.Path = o.Path + "/interviews?"
	for _, stage := range stageOptions(o.Pipeline()) {
		t, hasSlots := turnout{Stage: stage, Counts: map[string]int{}}, false
		for _, s := range everyone.Summaries {
			stages[s.ID] = s.Stage
			if s.Stage != stage.Value || s.Out() {
				continue
			}
			if s.Interview == "" && schedule.Invitation(s) != nil {
				t.Scheduled++
			} else {
				t.Counts[cmp.Or(string(s.Interview), "none")]++
			}
		}
		for _, s := range all {
			if s.Stage == stage.Value && s.Private == nil {
				t.Free, hasSlots = t.Free+s.Room(d.Now), true
			}
		}
		if hasSlots || t.Counts[string(application.Invited)]+t.Scheduled > 0 {
			d.Turnouts = append(d.Turnouts, t)
		}
	}
	for _, s := range all {
		for _, id := range s.Holders {
			if stages[id] != s.Stage && d.Now.Before(s.StartsAt) && len(d.Flagged) < remarksShown {
				d.Flagged = append(d.Flagged, id)
			}
		}
	}
	if d.Names, err = application.Labels(v.ctx, v.actor, d.Flagged); err != nil {
		return err
	}
	return v.show("interviews", phrase.New("Interviews"), d)
}

// appointment is one of an applicant's interviews, on their page.
type appointment struct {
	application.Interview
	Stage              web.Option
	Flagged, Unreached bool
	OtherPosition      bool // their slot is not for their present position
	Proposals          []time.Time
	Offers             []web.Option // the slots that staff may book for them
}

func (v visit) appointments(a *profile.Profile) (all []appointment, err error) {
	sessions, err := interview.Agenda(v.ctx, v.actor, a.PostingID)
	if err != nil {
		return nil, err
	}
	people, err := access.Names(v.ctx, v.actor)
	for _, stage := range slices.Compact(slices.Sorted(slices.Values(append(a.Interviews.Stages(), a.Stage)))) {
		one := appointment{Interview: a.Interviews[stage], Stage: web.Option{Value: stage, Label: a.Posting.StageName(stage)}}
		one.Flagged = stage != a.Stage && (one.Open(v.actor.Now()) || one.Booked && !one.Begun(v.actor.Now()))
		one.Unreached = a.Unreached(one.Interview) && v.actor.Now().Before(one.EndsAt())
		for _, s := range sessions {
			switch takes := s.Takes(a.Posting, a.Position); {
			case s.ID == one.BookedSlot():
				one.OtherPosition = !takes && !one.Begun(v.actor.Now())
			case one.Proposes(s.ID) && s.Free(v.actor.Now()):
				one.Proposals = append(one.Proposals, s.StartsAt)
				one.Offers = append(one.Offers, web.Option{Value: web.SlotValue(s.Appointment()), Label: v.Day(s.StartsAt) + " " + v.Clock(s.StartsAt)})
			case takes && stage == a.Stage && s.Stage == stage && s.Room(v.actor.Now()) > 0:
				one.Offers = append(one.Offers, web.Option{Value: web.SlotValue(s.Appointment()), Label: v.wordSlot(s.Slot, people)})
			}
		}
		if one.Standing() != "" || one.Unreached || len(one.Offers) > 0 {
			all = append(all, one)
		}
	}
	return all, err
}

// wordSlot tells a slot apart from others at its time: by its place and its interviewers.
func (v visit) wordSlot(s *slot.Slot, people access.Directory) string {
	var interviewers []string
	for _, id := range s.Interviewers {
		interviewers = append(interviewers, people[id])
	}
	parts := []string{
		v.Day(s.StartsAt) + " " + v.Clock(s.StartsAt), s.Location, strings.Join(interviewers, ", "),
		v.Say(phrase.New("Free: %s", s.Room(v.actor.Now()))),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// panels groups a posting's free slots by their day, stage, place, interviewers and positions.
func (v visit) panels(postingID string) (panels [][]*interview.Entry, people access.Directory, err error) {
	sessions, err := interview.Agenda(v.ctx, v.actor, postingID)
	if err != nil {
		return nil, nil, err
	}
	places := map[string]int{}
	for _, s := range slices.DeleteFunc(sessions, func(s *interview.Entry) bool { return s.Room(v.actor.Now()) == 0 }) {
		key := fmt.Sprintf("%s %s %q %q %q", v.dayOf(s.StartsAt), s.Stage, s.Location, s.Interviewers, s.Positions)
		if _, known := places[key]; !known {
			places[key], panels = len(panels), append(panels, nil)
		}
		panels[places[key]] = append(panels[places[key]], s)
	}
	people, err = access.Names(v.ctx, v.actor)
	return panels, people, err
}

func bookApplicant(v visit) error {
	var err error
	if id, seen := v.Path("applicant"), v.Form.Get("seen"); v.Form.Has("cancel") {
		err = interview.Unbook(v.ctx, v.actor, id, v.Form.Get("cancel"), seen)
	} else if v.Form.Has("take_back") {
		err = interview.TakeBack(v.ctx, v.actor, id, v.Form.Get("take_back"), new(v.Form.Get("proposed")))
	} else {
		err = interview.Book(v.ctx, v.actor, id, v.Pick(), &seen)
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), rebooked)
}
