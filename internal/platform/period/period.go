// Package period has the stretches of time that calendars and interviews take up.
package period

import "time"

// Period is from one time until another.
type Period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Overlaps reports whether two periods share a moment. One that begins as the other ends does not.
func (p Period) Overlaps(other Period) bool {
	return p.From.Before(other.To) && other.From.Before(p.To)
}

// Event is one occurrence of a calendar's entry.
type Event struct {
	Period
	UID string
}
