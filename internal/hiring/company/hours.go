package company

import (
	"slices"
	"strings"
	"time"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// WorkingHours is when interviews are suggested, on the company's clock.
type WorkingHours struct {
	From string `json:"from" example:"09:00"`
	To   string `json:"to" example:"18:00"`
	Days []int  `json:"days" nullable:"false" doc:"0 is Sunday, and 6 Saturday."`
}

// Hours returns the company's working hours: by default 09:00 to 18:00, Monday to Friday.
func (c *Company) Hours() WorkingHours {
	return normal.Given(c.WorkingHours, WorkingHours{"09:00", "18:00", []int{1, 2, 3, 4, 5}})
}

func (h WorkingHours) equal(other WorkingHours) bool {
	return h.From == other.From && h.To == other.To && slices.Equal(h.Days, other.Days)
}

// On returns when work begins and ends on the day of a time, in its zone. Both are zero on a day off.
func (h WorkingHours) On(day time.Time) (begins, ends time.Time) {
	at := func(clock string) time.Time {
		t, _ := time.Parse("15:04", clock) // it has been checked
		return time.Date(day.Year(), day.Month(), day.Day(), t.Hour(), t.Minute(), 0, 0, day.Location())
	}
	if !slices.Contains(h.Days, int(day.Weekday())) {
		return begins, ends
	}
	return at(h.From), at(h.To)
}

func (c *Company) editHours(h WorkingHours, problems *usererr.Fields) {
	clock := func(location, text string) string {
		t, err := time.Parse("15:04", strings.TrimSpace(text))
		if err != nil {
			problems.Add("working_hours."+location, "bad_time", "Enter a time such as %s.", "09:00")
		}
		return t.Format("15:04")
	}
	before := len(*problems)
	if h.From, h.To = clock("from", h.From), clock("to", h.To); len(*problems) == before && h.To <= h.From {
		problems.Add("working_hours.to", "out_of_order", "The end must be after the start.")
	}
	if h.Days = slices.Compact(slices.Sorted(slices.Values(h.Days))); len(h.Days) == 0 || h.Days[0] < 0 || h.Days[len(h.Days)-1] > 6 {
		problems.Add("working_hours.days", "required", "Choose at least one day of the week.")
	}
	if !h.equal(c.Hours()) {
		c.WorkingHours = &h
	}
}
