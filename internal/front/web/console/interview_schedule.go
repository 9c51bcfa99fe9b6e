package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/interview/schedule"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// scheduler is the form that schedules one applicant's interview.
type scheduler struct {
	visit
	applicant *profile.Profile
}

func sessionField(i int, name string) string { return fmt.Sprintf("sessions[%d].%s", i, name) }

func scheduleInterview(v visit, a *profile.Profile) error {
	s := scheduler{v, a}
	if err := v.actor.CheckIn(access.Schedule, a.PostingID, a.Posting.PostingTeam); err != nil {
		return err
	} else if !v.Posted() {
		s.suggest()
	}
	switch do, count := v.Form.Get("do"), s.count(); do {
	case "book", "propose":
		err := s.save(do == "propose")
		return v.finish(err, s.show, "/applicants/"+a.ID, map[string]flash{"book": rebooked, "propose": proposed}[do])
	case "add":
		v.Form.Set("count", strconv.Itoa(count+1))
		v.Form.Set(sessionField(count, "minutes"), cmp.Or(v.Form.Get(sessionField(count, "minutes")), "30"))
	case "remove":
		v.Form.Set("count", strconv.Itoa(count-1))
	case "earlier", "later":
		if week, err := time.Parse(time.DateOnly, v.Form.Get("from")); err == nil {
			v.Form.Set("from", week.AddDate(0, 0, map[string]int{"earlier": -7, "later": 7}[do]).Format(time.DateOnly))
		}
	}
	return s.show(v)
}

// suggest fills in a new form. Someone who has not reached the stage of interviews is taken there.
func (s scheduler) suggest() {
	a, now := s.applicant, s.actor.Now()
	stage := a.Stage
	if usual, has := a.Posting.Stage("interview"); has && usual.Means() == posting.InProcess && a.Posting.Passed(usual.ID, a.Stage) {
		stage = usual.ID
	}
	s.Form.Set("stage", stage)
	s.Form.Set(sessionField(0, "minutes"), "60")
	s.Form.Set("from", s.dayOf(now.AddDate(0, 0, 1)))
	s.Form.Set("reply_by", s.dayOf(now.AddDate(0, 0, 3)))
}

func (s scheduler) count() int { return min(max(*whole(s.Form.Get("count")), 1), schedule.MaxSessions) }

func (s scheduler) sessions() (all []slot.Session) {
	for i := range s.count() {
		session := slot.Session{
			Minutes: *whole(s.Form.Get(sessionField(i, "minutes"))), Location: s.Form.Get(sessionField(i, "location")),
			Interviewers: s.Form[sessionField(i, "interviewers")],
		}
		card := posting.Scorecard{Scale: s.applicant.Posting.Scorecard(s.Form.Get("stage"), s.applicant.Position).Scale}
		for label := range strings.Lines(s.Form.Get(sessionField(i, "scorecard"))) {
			if label = strings.TrimSpace(label); label != "" {
				card.Criteria = append(card.Criteria, posting.Criterion{ID: ident.Hash(label)[:12], Label: label})
				session.Scorecard = &card
			}
		}
		all = append(all, session)
	}
	return all
}

// times returns those that are ticked, and any that is typed.
func (s scheduler) times() (times []time.Time, _ error) {
	var problems usererr.Fields
	for _, text := range append(slices.Clone(s.Form["times"]), s.Form.Get("other")) {
		if text != "" {
			at, err := s.Company.Moment(text, false)
			problems.Check("other", err)
			times = append(times, at)
		}
	}
	return times, problems.Err()
}

func (s scheduler) save(proposes bool) error {
	plan := schedule.Plan{Stage: s.Form.Get("stage"), Sessions: s.sessions(), Expect: new(s.Form.Get("revision")),
		MindCalendars: !s.Checked("anyway")}
	switch times, err := s.times(); {
	case err != nil:
		return err
	case proposes:
		plan.Propose, plan.ReplyBy = times, s.Form.Get("reply_by")
	case len(times) > 1:
		return usererr.At("starts_at", "one_time", "Choose one time to book, or propose these.")
	case len(times) == 1:
		plan.StartsAt = times[0]
	}
	_, err := schedule.Interview(s.ctx, s.actor, s.applicant.ID, plan, s.Form.Get("key"))
	return err
}

type schedulePage struct {
	Applicant       *profile.Profile
	Revision        string
	Stages, Members []web.Option
	Sessions        []sessionFields
	MayAdd          bool
	Days            []time.Time
	Rows            [][]cell    // a half hour on each day
	Elsewhere       []time.Time // ticked in another week
	Unknown         []string    // who, and why
	Replaces        bool
}

type sessionFields struct {
	Number int
	Prefix string
}

// cell is one time at which the interview could start.
type cell struct {
	At         time.Time
	Value      string
	Free, Fits bool
	Taken      string // by whom
}

func (s scheduler) show(v visit) error {
	a := s.applicant
	members, err := team.Colleagues(v.ctx, v.actor)
	if err != nil {
		return err
	}
	names, i := access.NamesOf(members), a.Interviews[v.Form.Get("stage")]
	d := schedulePage{
		Applicant: a, Revision: schedule.Revision(a.Applicant), Stages: stageOptions(a.Posting.InProcess()),
		MayAdd: s.count() < schedule.MaxSessions, Replaces: i.Booked && !i.NoShow || i.Open(v.actor.Now()),
	}
	for _, m := range members {
		switch onPosting := m.Identity(v.Company.ID).RoleIn(a.Posting.PostingTeam) != ""; {
		case onPosting && a.Posting.Covers(m.ID, a.Position):
			d.Members = append(d.Members, web.Option{Value: m.ID, Label: names[m.ID]})
		case !onPosting && !a.Posting.Restricted:
			d.Members = append(d.Members, web.Option{Value: m.ID, Label: names[m.ID] + " †"})
		}
	}
	for n := range s.count() {
		d.Sessions = append(d.Sessions, sessionFields{n + 1, sessionField(n, "")})
	}
	if err := s.addWeek(&d, names); usererr.As(err) != nil {
		v.Refuse(err)
	} else if err != nil {
		return err
	}
	return v.show("schedule", phrase.New("Interview with %s", a.Name), d)
}

func (s scheduler) addWeek(d *schedulePage, names access.Directory) error {
	sessions, ticked := s.sessions(), slices.Clone(s.Form["times"])
	defer func() {
		for _, value := range ticked {
			if at, err := time.Parse(time.RFC3339, value); err == nil {
				d.Elsewhere = append(d.Elsewhere, at)
			}
		}
	}()
	av, err := schedule.Look(s.ctx, s.actor, schedule.Query{Sessions: sessions, From: s.Form.Get("from"), ApplicantID: s.applicant.ID,
		Stage: s.Form.Get("stage")})
	if err != nil {
		return err
	}
	for _, id := range av.Unknown() {
		d.Unknown = append(d.Unknown, names[id]+": "+s.Say(av.Calendars[id].Why))
	}
	for _, starts := range av.Days() {
		d.Days = append(d.Days, starts[0])
		for row, at := range starts {
			clashes, c := av.At(at, sessions), cell{At: at, Value: at.UTC().Format(time.RFC3339), Fits: av.Fits(at, sessions)}
			var taken []string
			for _, id := range slices.Concat(clashes.Booked, clashes.Busy) {
				taken = append(taken, names[id])
			}
			if clashes.Applicant {
				taken = append(taken, s.applicant.Name)
			}
			if c.Taken, c.Free = strings.Join(taken, ", "), c.Fits && !clashes.Any(); c.Free {
				ticked = slices.DeleteFunc(ticked, func(value string) bool { return value == c.Value })
			}
			if row == len(d.Rows) {
				d.Rows = append(d.Rows, nil)
			}
			d.Rows[row] = append(d.Rows[row], c)
		}
	}
	return nil
}

func showCalendar(v visit) error {
	busy, err := schedule.BusyOf(v.ctx, v.actor, v.me(), "", "")
	if err != nil {
		return err
	}
	return v.show("calendar", phrase.New("My calendar"), busy)
}

func saveCalendar(v visit) (err error) {
	address := strings.TrimSpace(v.Form.Get("url"))
	if v.Checked("disconnect") {
		address = ""
	} else if address == "" {
		err = usererr.At("url", "required", "This is required.")
	}
	if err == nil {
		_, err = schedule.SetCalendar(v.ctx, v.actor, v.me(), address)
	}
	return v.finish(err, showCalendar, "/calendar", saved)
}
