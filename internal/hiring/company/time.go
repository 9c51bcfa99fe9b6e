package company

import (
	"strings"
	"time"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Moment parses an RFC 3339 time, or a local time in the company's zone. If day is set, it also accepts a date, meaning
// that day's last second.
func (c *Company) Moment(text string, day bool) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at.UTC(), nil
	}
	if at, err := time.ParseInLocation(time.DateOnly, text, c.Zone()); err == nil && day {
		return at.AddDate(0, 0, 1).Add(-time.Second).UTC(), nil
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05"} {
		// A time that the change to summer time leaves out would come back as another.
		if at, err := time.ParseInLocation(layout, text, c.Zone()); err == nil && at.Format(layout) == text {
			return at.UTC(), nil
		}
	}
	return time.Time{}, usererr.Invalid("bad_time", "Enter a date that exists, and a time.")
}

// Period returns the first and the last moment of one of the company's days, or an RFC 3339 time twice.
func (c *Company) Period(text string) (first, last time.Time, err error) {
	if day, err := time.ParseInLocation(time.DateOnly, text, c.Zone()); err == nil {
		return day, day.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
	}
	// An offset's + that was not escaped in an address arrives as a space.
	if first, err = time.Parse(time.RFC3339, strings.Replace(text, " ", "+", 1)); err != nil {
		err = usererr.Invalid("not_a_date", "Give a date as %s, or a time as %s.", "2026-03-31", "2026-03-31T18:00:00+09:00")
	}
	return first, first, err
}

// Day formats a date in the company's zone, with its weekday.
func (c *Company) Day(t time.Time, language string) string {
	t = t.In(c.Zone())
	if language == phrase.Korean {
		return t.Format("2006년 1월 2일 (") + string([]rune("일월화수목금토")[t.Weekday()]) + ")"
	}
	return t.Format("Mon 2 Jan 2006")
}

// When writes a time for a reader who may be in another zone.
func (c *Company) When(t time.Time, language string) string {
	return c.Day(t, language) + t.In(c.Zone()).Format(" 15:04") + " (" + c.Zone().String() + ")"
}

// Date is the day of a time on the company's clock, as year-month-day.
func (c *Company) Date(t time.Time) string { return t.In(c.Zone()).Format(time.DateOnly) }
