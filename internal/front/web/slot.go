package web

import (
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/interview"
)

// SlotValue encodes a slot for a form, with its time as the page showed it.
func SlotValue(a application.Appointment) string {
	return a.SlotID + "@" + a.StartsAt.Format(time.RFC3339)
}

// Pick reads the slot that a form has chosen.
func (v *Visit) Pick() interview.Pick {
	id, shown, _ := strings.Cut(v.Form.Get("slot_id"), "@")
	at, _ := time.Parse(time.RFC3339, shown) // a missing time is not checked
	return interview.Pick{SlotID: id, StartsAt: at}
}
