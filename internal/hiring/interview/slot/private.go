package slot

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Private marks a slot that was made for one applicant, and is offered to nobody else.
type Private struct {
	Sessions  []Session `json:"sessions"`
	HeldUntil time.Time `json:"held_until,omitzero"` // of a proposed time
	Checked   []string  `json:"checked,omitempty"`   // the interviewers whose calendar showed them free when it was proposed
}

// Session is one of several that run back to back.
type Session struct {
	Minutes      int                `json:"minutes"`
	Interviewers []string           `json:"interviewers,omitempty" doc:"Members' ids. One who is not on the posting becomes its reviewer, unless it is restricted."`
	Location     string             `json:"location,omitempty" doc:"A place, or a link."`
	Scorecard    *posting.Scorecard `json:"scorecard,omitempty" doc:"For its interviewers, in place of the stage's."`
}

// Parts returns the time, place and people of each session. Most slots have one.
func (s *Slot) Parts() (all []Terms) {
	if s.Private == nil || len(s.Private.Sessions) < 2 {
		return []Terms{s.Terms}
	}
	at := s.StartsAt
	for _, session := range s.Private.Sessions {
		present := slices.DeleteFunc(slices.Clone(session.Interviewers), func(id string) bool { return !slices.Contains(s.Interviewers, id) })
		all = append(all, Terms{StartsAt: at, Minutes: session.Minutes, Location: session.Location, Interviewers: present})
		at = all[len(all)-1].EndsAt()
	}
	return all
}

// PartOf is an interviewer's calendar entry: from their first session to the end of their last.
func (s *Slot) PartOf(memberID string) application.Appointment {
	own := slices.DeleteFunc(s.Parts(), func(t Terms) bool { return !slices.Contains(t.Interviewers, memberID) })
	if len(own) == 0 {
		own = s.Parts()
	}
	minutes := int(own[len(own)-1].EndsAt().Sub(own[0].StartsAt) / time.Minute)
	return application.Appointment{SlotID: s.ID, StartsAt: own[0].StartsAt, Minutes: minutes, Location: own[0].Location}
}

// Holds reports whether the slot takes up its interviewers' time. A proposed time does until the date to reply by.
func (s *Slot) Holds(now time.Time) bool {
	return !s.Cancelled && (s.Private == nil || len(s.Holders) > 0 || now.Before(s.Private.HeldUntil))
}

// Free reports whether someone who is offered the slot can take a seat.
func (s *Slot) Free(now time.Time) bool {
	return s.Room(now) > 0 || s.Private != nil && s.Holds(now) && len(s.Holders) == 0 && now.Before(s.StartsAt)
}

// release cancels the private slots that an applicant has neither booked nor on offer any more. It removes their
// places and scorecards, which were written for that applicant and must not outlive them.
func release(ctx context.Context, tx *table.Tx, postingID string, c application.Change) error {
	for stage, was := range c.Before.Interviews {
		is := c.After.Interviews[stage]
		ids := strings.Fields(was.Proposed)
		if was.Private && was.Booked {
			ids = append(ids, was.SlotID)
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == is.BookedSlot() || is.Proposes(id) })
		found, err := table.GetReadable(ctx, tx, table.Each(postingID, slices.Compact(slices.Sorted(slices.Values(ids))), Item))
		if err != nil {
			return err
		}
		for _, s := range found {
			if s != nil && s.Private != nil {
				s.Cancelled, s.Location = true, ""
				for i := range s.Private.Sessions {
					s.Private.Sessions[i].Location, s.Private.Sessions[i].Scorecard = "", nil
				}
				Item(postingID, s.ID).Put(tx, s)
			}
		}
	}
	return nil
}

// Scorecard returns the card on which a member scores an applicant in a stage: that of their session, or else the posting's.
func Scorecard(ctx context.Context, r table.Reader, a *application.Applicant, p *posting.Posting, stage,
	memberID string) (posting.Scorecard, error) {
	card := p.Scorecard(stage, a.PositionIn(p))
	if !a.Interviews[stage].Private {
		return card, nil
	}
	s, err := table.Or(Item(p.ID, a.Interviews[stage].SlotID).Get(ctx, r))
	for _, session := range cmp.Or(s.Private, &Private{}).Sessions {
		if session.Scorecard != nil && slices.Contains(session.Interviewers, memberID) {
			return *session.Scorecard, nil
		}
	}
	return card, err
}
