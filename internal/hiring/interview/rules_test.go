package interview

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/outbox"
)

func TestDayIsLaidOutOnTheCompanysClockAroundItsBreaks(t *testing.T) {
	for name, c := range map[string]struct {
		day  Day
		want []string // in UTC, nine hours behind Seoul; nil if it is refused
	}{
		"the last ends with the day": {Day{From: "10:00", To: "11:00", Minutes: 30}, []string{"01:00", "01:30"}},
		"none ends later":            {Day{From: "10:00", To: "10:59", Minutes: 30}, []string{"01:00"}},
		"with a gap":                 {Day{From: "9:00", To: "11:00", Minutes: 30, Gap: 10}, []string{"00:00", "00:40", "01:20"}},
		"too short for one":          {Day{From: "10:00", To: "10:29", Minutes: 30}, nil},
		"ends before it begins":      {Day{From: "11:00", To: "10:00", Minutes: 30}, nil},
		"with a break": {
			Day{From: "11:00", To: "14:00", Minutes: 40, Breaks: []Break{{"12:00", "13:00"}}}, []string{"02:00", "04:00"},
		},
	} {
		c.day.Date = "2027-03-05"
		slots, err := c.day.slots(&company.Company{TimeZone: "Asia/Seoul"})
		var got []string
		for _, s := range slots {
			got = append(got, s.StartsAt.UTC().Format("15:04"))
		}
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: got %v and the error %v, want %v", name, got, err, c.want)
		}
	}
}

func TestNoSlotOfADayOverlapsAnotherOrABreak(t *testing.T) {
	midnight := time.Date(2027, time.March, 5, 0, 0, 0, 0, time.UTC)
	clock := func(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) }
	days := rapid.Custom(func(t *rapid.T) Day {
		d := Day{Date: "2027-03-05", From: "08:00", To: "18:00"}
		d.Minutes, d.Gap = rapid.IntRange(5, 120).Draw(t, "minutes"), rapid.IntRange(0, 30).Draw(t, "gap")
		for _, from := range rapid.SliceOfN(rapid.IntRange(10*60, 18*60), 0, 4).Draw(t, "breaks") {
			d.Breaks = append(d.Breaks, Break{clock(from), clock(from + rapid.IntRange(1, 90).Draw(t, "length"))})
		}
		return d
	})
	for seed := range 200 {
		day := days.Example(seed)
		slots, err := day.slots(&company.Company{TimeZone: "UTC"})
		if err != nil {
			t.Fatalf("%+v: %v", day, err)
		}
		free := day.From
		for _, s := range slots {
			from, to := clock(int(s.StartsAt.Sub(midnight).Minutes())), clock(int(s.EndsAt().Sub(midnight).Minutes()))
			if from < free || to > day.To || slices.ContainsFunc(day.Breaks, func(b Break) bool { return from < b.To && b.From < to }) {
				t.Fatalf("%+v has a slot from %s to %s", day, from, to)
			}
			free = to
		}
	}
}

func TestApplicantHearsOfAChangeAtOnceAndIsRemindedADayBefore(t *testing.T) {
	now := time.Date(2027, time.March, 5, 0, 0, 0, 0, time.UTC)
	type state = application.Interview
	booked := func(in time.Duration) state {
		return state{}.At(application.Appointment{SlotID: "s", StartsAt: now.Add(in)})
	}
	invited := func(replyIn time.Duration) state { return state{Invitation: "i", ReplyBy: now.Add(replyIn)} }
	const hour = time.Hour
	type mails = map[Occasion]time.Duration // with how long each waits
	for name, c := range map[string]struct {
		before, after state
		want          mails
	}{
		"booked three days ahead":      {state{}, booked(72 * hour), mails{Booked: 0, Tomorrow: 48 * hour}},
		"booked within a day":          {state{}, booked(23 * hour), mails{Booked: 0}},
		"moved":                        {booked(72 * hour), booked(72 * hour).At(booked(hour).Appointment), mails{Moved: 0}},
		"cancelled":                    {booked(72 * hour), booked(72 * hour).Cancelled(), mails{Cancelled: 0}},
		"unchanged":                    {booked(72 * hour), booked(72 * hour), mails{}},
		"invited to reply in 3 days":   {state{}, invited(72 * hour), mails{Unpicked: 48 * hour}},
		"invited to reply in 10 hours": {state{}, invited(10 * hour), mails{Unpicked: 5 * hour}},
	} {
		a := &application.Applicant{ID: "a"}
		change := application.Change{Before: a.WithInterview("interview", c.before), After: a.WithInterview("interview", c.after)}
		got := mails{}
		for _, row := range PlanNews(outbox.Event{At: now}, application.Cause{Changes: []application.Change{change}}) {
			news, err := Mail.Args(row)
			if err != nil {
				t.Fatal(err)
			}
			got[news.Occasion] = 0
			if row.State == outbox.Postponed {
				got[news.Occasion] = row.Due.Sub(now)
			}
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestInterviewersHearOfFurtherBookingsHourlyAndMoreOftenJustBeforeTheSlot(t *testing.T) {
	now := time.Date(2027, time.March, 5, 10, 12, 0, 0, time.UTC)
	for startsIn, want := range map[time.Duration]string{121 * time.Minute: "11:00", 119 * time.Minute: "10:15"} {
		s := &slot.Slot{Terms: slot.Terms{StartsAt: now.Add(startsIn), Interviewers: []string{"kim"}}}
		rows := PlanInterviewers(outbox.Event{At: now}, slot.Change{Slot: s, Gathered: true})
		if got := rows[0].Due.Format("15:04"); got != want {
			t.Errorf("%v before the slot they hear at %s, want %s", startsIn, got, want)
		}
	}
}
