package interview

import (
	"strings"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/platform/usererr"
)

// Day describes consecutive slots, in the company's time zone.
type Day struct {
	Date         string   `json:"date" example:"2027-03-05"`
	From         string   `json:"from" example:"10:00"`
	To           string   `json:"to" example:"17:00" doc:"No slot ends later."`
	Minutes      int      `json:"minutes"`
	Gap          int      `json:"gap,omitempty" doc:"Minutes between two slots."`
	Breaks       []Break  `json:"breaks,omitempty"`
	Capacity     int      `json:"capacity,omitempty"`
	Location     string   `json:"location,omitempty"`
	Interviewers []string `json:"interviewers,omitempty"`
	Positions    []string `json:"positions,omitempty"`
}

type Break struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (d Day) span(c *company.Company, from, to string) (start, end time.Time, ok bool) {
	at := func(clock string) (time.Time, error) {
		if clock = strings.TrimSpace(clock); len(clock) == len("9:00") {
			clock = "0" + clock
		}
		return c.Moment(d.Date+"T"+clock, false)
	}
	start, startErr := at(from)
	end, endErr := at(to)
	return start, end, startErr == nil && endErr == nil && end.After(start)
}

// slots divides the day into slots. After a break, the next slot starts when the break ends.
func (d Day) slots(c *company.Company) (all []slot.Terms, err error) {
	var problems usererr.Fields
	start, end, ok := d.span(c, d.From, d.To)
	if _, err := time.Parse(time.DateOnly, d.Date); err != nil {
		return nil, usererr.At("date", "bad_date", "Enter a date as year-month-day, such as 2027-03-04.")
	} else if !ok {
		problems.Add("to", "bad_span", "Enter two times of that day, the earlier first.")
	}
	if d.Gap < 0 || d.Gap > MaxMinutes {
		problems.Add("gap", "out_of_range", "Enter a number from %s to %s.", 0, MaxMinutes)
	}
	problems.Check("minutes", checkMinutes(d.Minutes))
	var breaks [][2]time.Time
	for _, b := range d.Breaks[:min(len(d.Breaks), maxAtOnce)] {
		from, to, ok := d.span(c, b.From, b.To)
		breaks = append(breaks, [2]time.Time{from, to})
		if !ok || len(d.Breaks) > maxAtOnce {
			problems.Add("breaks", "bad_span", "Enter two times of that day, the earlier first.")
		}
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	t := slot.Terms{
		StartsAt: start, Minutes: d.Minutes, Capacity: d.Capacity, Location: d.Location, Interviewers: d.Interviewers, Positions: d.Positions,
	}
next:
	for !t.EndsAt().After(end) {
		for _, b := range breaks {
			if t.StartsAt.Before(b[1]) && b[0].Before(t.EndsAt()) {
				t.StartsAt = b[1]
				continue next
			}
		}
		all = append(all, t)
		t.StartsAt = t.EndsAt().Add(time.Duration(d.Gap) * time.Minute)
	}
	if len(all) == 0 {
		return nil, usererr.At("to", "no_slot_fits", "No slot of that length fits between these times.")
	}
	return all, nil
}
