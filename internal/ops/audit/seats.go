package audit

import (
	"context"
	"fmt"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// checkSeats checks that no slot is overbooked (guarantee G14), and that slots and applicants' bookings agree.
// Where they differ, the applicant's record is right.
func (s *inventory) checkSeats() {
	following := s.outstanding(interview.Holders.Name)
	for key, sl := range s.slots {
		if len(sl.Holders) > sl.Capacity {
			detail := fmt.Sprintf("the slot has %d seats, and %d holders", sl.Capacity, len(sl.Holders))
			s.suspect("overbooked", key.Tenant(), sl.ID, detail, s.revision(key), nil)
		}
		for i, id := range sl.Holders {
			owner := who{key.Tenant(), id}
			evidence := s.revision(key, owner.key())
			switch p := s.people[owner]; {
			case p.gone() || p.interviews[sl.Stage].BookedSlot() != sl.ID || slices.Contains(sl.Holders[:i], id):
				const detail = "the applicant holds a seat beside their booking, if they have one"
				s.suspect("seat", key.Tenant(), id, detail, evidence, s.repairSeat(key.Tenant(), sl, id))
			case (sl.Cancelled || p.interviews[sl.Stage].Appointment != sl.Appointment()) && !following[sl.PostingID]:
				const detail = "the applicant has not been told of a change to their slot"
				s.suspect("seat", key.Tenant(), id, detail, evidence, s.update(func(_ context.Context, tx *table.Tx) error {
					event := interview.Rescheduled.Event(key.Tenant(), sl.PostingID, tx.Now())
					outbox.Save(tx, interview.Holders.New(event, interview.OfSlot{Slot: sl.ID}))
					return nil
				}))
			}
		}
	}
	for w, p := range s.people {
		for _, i := range p.interviews {
			item := slot.Item(p.postingID, i.SlotID)
			if sl := s.slots[item.Key]; i.Booked && (sl == nil || !slices.Contains(sl.Holders, w.id)) {
				s.suspect("seat", w.companyID, w.id, "the applicant's booking has no seat", s.revision(w.key(), item.Key), nil)
			}
		}
	}
}

// repairSeat lists an applicant in a slot exactly once if they have booked it, and otherwise removes them.
func (s *inventory) repairSeat(companyID string, sl *slot.Slot, id string) func(context.Context) error {
	return s.update(func(ctx context.Context, tx *table.Tx) error {
		item, owner := slot.Item(sl.PostingID, sl.ID), application.Item(companyID, id)
		a, err := table.Or(owner.Get(ctx, tx))
		if err != nil {
			return err
		}
		now, err := item.Get(ctx, tx)
		if now == nil {
			return err
		}
		now.Holders = slices.DeleteFunc(now.Holders, func(holder string) bool { return holder == id })
		if a.Interviews[now.Stage].BookedSlot() == now.ID {
			now.Holders = append(now.Holders, id)
		}
		owner.RequireUnchanged(tx)
		item.Put(tx, now)
		return nil
	})
}

// checkPostingRecords looks for a message, a slot or another record that has outlived its posting.
func (s *inventory) checkPostingRecords() {
	for _, key := range s.ofPostings {
		if s.postings[posting.Item(key.Owner()).Key] == nil {
			s.stray(key, key.Owner(), "a message, a slot or another record belongs to no posting")
		}
	}
}
