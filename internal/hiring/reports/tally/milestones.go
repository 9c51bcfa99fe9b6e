package tally

import (
	"cmp"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
)

// Milestones is the days, on the company's clock, on which something happened to an applicant. Each may be empty.
type Milestones struct {
	InterviewedOn string                 `json:"interviewed_on,omitempty"` // they had an interview or, without one, reached that stage
	OfferedOn     string                 `json:"offered_on,omitempty"`     // they were sent an offer or, without one, reached that stage
	SentOn        string                 `json:"sent_on,omitempty"`        // their first offer
	Answer        application.OfferState `json:"answer,omitempty"`         // accepted or declined
	EndedOn       string                 `json:"ended_on,omitempty"`       // they were hired or turned down, withdrew, or declined
	Reason        string                 `json:"reason,omitempty"`
	CameDecided   bool                   `json:"came_decided,omitempty"` // they were imported into a final stage
}

// MilestonesOf returns an applicant's as of now.
func MilestonesOf(s *search.Summary, p *posting.Posting, zone *time.Location, now time.Time) (m Milestones) {
	day := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return at.In(zone).Format(time.DateOnly)
	}
	interviewed := s.InterviewedAt
	if interviewed.After(now) {
		interviewed = time.Time{}
	}
	m.InterviewedOn, m.OfferedOn = day(cmp.Or(interviewed, reached(s, "interview"))), day(cmp.Or(s.OfferedAt, reached(s, "offer")))
	var ended time.Time
	if m.SentOn = day(s.OfferedAt); s.Answer != nil {
		m.Answer, ended = s.Answer.State, s.Answer.At
	}
	switch outcome := s.Outcome(p); {
	case outcome != posting.InProcess && outcome == p.OutcomeOf(s.Stage):
		ended, m.CameDecided = s.StageChangedAt(), s.MovedAt.IsZero()
	case s.Withdrawn() && !s.WithdrawnAt.Equal(s.ErasureRequestedAt):
		ended = s.WithdrawnAt
	case s.Reason == "":
		return m
	}
	if m.EndedOn = day(ended); s.Outcome(p) != posting.Hired {
		m.Reason = s.Reason
	}
	return m
}

// reached is when an applicant came into a stage, or zero if they never did. It counts back from their last move, so for
// someone who has been in a stage twice it is only near.
func reached(s *search.Summary, wanted string) time.Time {
	at, found := s.StageChangedAt(), false
	for stage, stay := range s.TimeInStage.Stays() {
		if found = found || stage == wanted; found {
			at = at.Add(-max(0, stay))
		}
	}
	if !found && s.Stage != wanted {
		return time.Time{}
	}
	return posting.Latest(at, s.AppliedAt)
}
