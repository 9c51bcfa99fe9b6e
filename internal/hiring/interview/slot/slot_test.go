package slot_test

import (
	"testing"
	"time"

	"jiwon/internal/hiring/interview/slot"
)

func TestSlotHasRoomOnlyUntilItIsFullBegunOrCancelled(t *testing.T) {
	start := time.Date(2027, time.March, 5, 10, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		slot slot.Slot
		now  time.Time
		want int
	}{
		"one seat taken": {slot.Slot{Holders: []string{"a"}}, start.Add(-time.Second), 1},
		"full":           {slot.Slot{Holders: []string{"a", "b"}}, start.Add(-time.Second), 0},
		"just begun":     {slot.Slot{}, start, 0},
		"cancelled":      {slot.Slot{Cancelled: true}, start.Add(-time.Hour), 0},
	} {
		c.slot.Terms = slot.Terms{StartsAt: start, Minutes: 30, Capacity: 2}
		if got := c.slot.Room(c.now); got != c.want {
			t.Errorf("%s: %d seats are free, want %d", name, got, c.want)
		}
	}
}

func TestInterviewersAreSentOnlyTheLatestChangeAndTheLatestUrgentOne(t *testing.T) {
	s := slot.Slot{Sequence: 4, Urgent: 2}
	for sequence, want := range map[int]bool{1: false, 2: true, 3: false, 4: true} {
		if got := s.Current(sequence); got != want {
			t.Errorf("change %d is still to be sent: %t, want %t", sequence, got, want)
		}
	}
}
