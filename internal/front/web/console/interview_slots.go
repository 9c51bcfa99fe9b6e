package console

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type slotFormPage struct {
	Posting         opening
	Stages, Members []web.Option
	Positions       []web.Option
	Session         *interview.Entry // the slot being edited
	Over            bool
	Planned         []*slot.Slot // the preview, if one was asked for
}

func (v visit) slotForm(name string, title phrase.Phrase, d slotFormPage) error {
	members, err := team.Colleagues(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d.Stages, d.Members = stageOptions(d.Posting.Pipeline()), v.onPosting(members, d.Posting)
	d.Positions = positionOptions(d.Posting.Posting)
	return v.show(name, title, d)
}

var errClash = usererr.Conflict("interviewer_clash", "Nothing is saved yet. Check the warnings, and save again to go ahead all the same.")

// warnOfClashes refuses slots that double-book an interviewer or a place, until the form has warned of that.
// prefix begins the names of the form's fields.
func (v visit) warnOfClashes(prefix string, slots ...*slot.Slot) error {
	clashes, err := interview.Clashes(v.ctx, v.actor, slots...)
	for _, clash := range clashes {
		location := prefix + "location"
		if clash.Code == "interviewer_clash" {
			location = prefix + "interviewers"
		}
		v.Warn(location, clash, clash.Args...)
	}
	if err == nil && v.Unaccepted() {
		err = errClash
	}
	return err
}

// layOut shows the form of a day, shows the slots that it gives, or saves them.
func layOut(v visit, o opening) error {
	d := slotFormPage{Posting: o}
	show := func(v visit) error { return v.slotForm("lay-out", phrase.New("Lay out an interview day"), d) }
	if !v.Posted() {
		maps.Copy(v.Form, url.Values{
			"stage": {cmp.Or(v.Query("stage"), "interview")}, "day.from": {"10:00"}, "day.to": {"17:00"},
			"day.minutes": {"30"}, "day.gap": {"10"}, "day.breaks": {"12:00-13:00"}, "day.capacity": {"1"},
		})
		return show(v)
	}
	get := func(name string) string { return v.Form.Get("day." + name) }
	day := &interview.Day{
		Date: get("date"), From: get("from"), To: get("to"), Minutes: *whole(get("minutes")), Gap: *whole(get("gap")),
		Capacity: cmp.Or(*whole(get("capacity")), -1), Location: get("location"), Interviewers: v.Form["day.interviewers"],
		Positions: v.Form["day.positions"],
	}
	for _, span := range items(strings.NewReplacer("–", "-", "~", "-").Replace(get("breaks")), ",;") {
		from, to, _ := strings.Cut(span, "-")
		day.Breaks = append(day.Breaks, interview.Break{From: from, To: to})
	}
	layout := interview.Layout{Stage: v.Form.Get("stage"), Day: day, DryRun: true}
	var err error
	if d.Planned, err = interview.Lay(v.ctx, v.actor, o.ID, layout, ""); err == nil {
		err = v.warnOfClashes("day.", d.Planned...)
	}
	if v.Checked("look") && (err == nil || errors.Is(err, errClash)) {
		return show(v)
	} else if err == nil {
		layout.DryRun = false
		_, err = interview.Lay(v.ctx, v.actor, o.ID, layout, v.Form.Get("key"))
	}
	return v.finish(err, show, o.Path+"/interviews?day="+day.Date, saved)
}

func (v visit) slotFields(s *slot.Slot, people map[string]string) ([]web.Tracked, url.Values) {
	fields := append([]web.Tracked{
		v.Track("starts_at", phrase.New("Starts")), v.Track("minutes", phrase.New("Minutes")),
		v.Track("capacity", phrase.New("Seats")), v.Track("location", phrase.New("Place or link")),
		v.Track("positions", phrase.New("Positions")),
	}, worded(people, v.Track("interviewers", phrase.New("Interviewers")))...)
	return fields, url.Values{
		"starts_at": {s.StartsAt.In(v.Zone()).Format(localTime)}, "minutes": {strconv.Itoa(s.Minutes)},
		"capacity": {strconv.Itoa(s.Capacity)}, "location": {s.Location}, "interviewers": s.Interviewers, "positions": s.Positions,
	}
}

// editSlot shows a slot's form, saves it, or cancels the slot.
func editSlot(v visit, o opening) error {
	sessions, err := interview.Agenda(v.ctx, v.actor, o.ID)
	sessions = slices.DeleteFunc(sessions, func(s *interview.Entry) bool { return s.ID != v.Path("slot") })
	if err = cmp.Or(err, interview.Seat(v.ctx, v.actor, sessions)); len(sessions) == 0 || err != nil {
		return cmp.Or(err, slot.ErrNotFound)
	}
	people, err := access.Names(v.ctx, v.actor)
	if err != nil {
		return err
	}
	s := sessions[0].Slot
	fields, stored := v.slotFields(s, people)
	show := func(v visit) error {
		d := slotFormPage{Posting: o, Session: sessions[0], Over: !v.actor.Now().Before(s.EndsAt())}
		return v.slotForm("slot-form", phrase.New("Change a slot"), d)
	}
	v.Open(fields, stored)
	if !v.Posted() {
		return show(v)
	}
	said := saved
	if err = v.Merge(fields, stored); err == nil && v.Form.Has("cancel") {
		err, said = interview.Cancel(v.ctx, v.actor, o.ID, s.ID, s.Version(), max(0, *whole(v.Form.Get("cancel")))), slotCancelled
	} else if err == nil {
		err = v.saveSlot(s, stored)
	}
	return v.finish(err, show, o.Path+"/interviews?day="+v.dayOf(s.StartsAt), said)
}

func (v visit) saveSlot(s *slot.Slot, stored url.Values) (err error) {
	next := *s
	next.Minutes, next.Capacity = *whole(v.Form.Get("minutes")), cmp.Or(*whole(v.Form.Get("capacity")), -1)
	next.Location, next.Interviewers = v.Form.Get("location"), v.Form["interviewers"]
	if entered := v.Form.Get("starts_at"); entered != stored.Get("starts_at") {
		if next.StartsAt, err = v.Company.Moment(entered, false); err != nil {
			return usererr.At("starts_at", "bad_time", "Enter a date that exists, and a time.")
		}
	}
	if err := v.warnOfClashes("", &next); err != nil {
		return err
	}
	_, err = interview.Change(v.ctx, v.actor, s.PostingID, s.ID, interview.Edit{
		Version: s.Version(), StartsAt: &next.StartsAt, Minutes: &next.Minutes,
		Capacity: &next.Capacity, Location: &next.Location, Interviewers: &next.Interviewers, Positions: new(v.Form["positions"]),
	})
	return err
}
