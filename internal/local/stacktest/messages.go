package stacktest

import (
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/local"
)

// WithAlimTalk gives a stack the AlimTalk templates for notices and interviews.
func WithAlimTalk(o *local.Options) {
	o.Parameters = map[string]string{"AlimTalkNoticeTemplate": "local-notice", "AlimTalkInterviewTemplate": "local-interview"}
}

// MoveQuietly moves applicants without a notice, and settles.
func (s *Stack) MoveQuietly(postingID, stage string, ids ...string) {
	s.T.Helper()
	s.Do("POST /v1/moves", J{"posting_id": postingID, "ids": ids, "to_stage": stage}, nil)
	s.Settle()
}

// Message settles, and returns a message or an invitation.
func (s *Stack) Message(id string) (m staff.Message) {
	s.T.Helper()
	s.Settle()
	s.Do("GET /v1/messages/"+id, nil, &m)
	return m
}

// Announce sends the notice of their stage to all of a posting who have not been told, and returns how that went.
func (s *Stack) Announce(postingID string, fields ...J) staff.Message {
	s.T.Helper()
	return s.Message(s.Create("POST /v1/messages", With(J{"posting_id": postingID, "filter": J{"told": false}, "notice": true}, fields...)))
}

// LaySlots adds slots to the stage interview, an hour apart from three days on, and returns their ids.
func (s *Stack) LaySlots(postingID string, count int, fields ...J) []string {
	s.T.Helper()
	var slots []J
	for n := range count {
		slots = append(slots, With(J{"starts_at": s.Now().Truncate(time.Hour).Add(time.Duration(72+n) * time.Hour), "minutes": 30}, fields...))
	}
	var laid staff.Slots
	s.Do("POST /v1/postings/"+postingID+"/slots", J{"stage": "interview", "slots": slots}, &laid)
	return api.Map(laid.Items, func(slot staff.Slot) string { return slot.ID })
}

// Slots returns a posting's.
func (c Company) Slots(postingID string) []staff.Slot {
	c.T.Helper()
	var all staff.Slots
	c.Do("GET /v1/postings/"+postingID+"/slots", nil, &all)
	return all.Items
}

// Invite moves applicants quietly to the stage interview, and gives them two days to pick a slot.
func (s *Stack) Invite(postingID string, ids ...string) staff.Message {
	s.T.Helper()
	s.MoveQuietly(postingID, "interview", ids...)
	return s.Message(s.Create("POST /v1/invitations", J{
		"posting_id": postingID, "ids": ids, "stage": "interview", "reply_by": s.Now().Add(48 * time.Hour),
	}))
}

// Booking is the route of the applicant's own.
func (s Self) Booking(method string) string { return s.Route(method) + "/booking" }

// Book takes a seat.
func (s Self) Book(slotID string) {
	s.T.Helper()
	s.Do(s.Booking("PUT"), J{"slot_id": slotID}, nil)
}
