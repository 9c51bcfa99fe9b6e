package search

import (
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// Wait is the next thing that has to happen to an applicant.
type Wait string

const (
	ForApproval  Wait = "approval"
	ForSending   Wait = "offer"
	ForAnswer    Wait = "answer"
	ForPick      Wait = "time"
	ForInterview Wait = "interview"
	ForReviews   Wait = "reviews"
	ForNotice    Wait = "notice"
	ForDecision  Wait = "decision"
)

func (w Wait) Label() phrase.Phrase {
	return map[Wait]phrase.Phrase{
		ForApproval: phrase.New("Waits for the offer's approval"), ForSending: phrase.New("Waits for the offer to be sent"),
		ForAnswer: phrase.New("Waits for their answer to the offer"), ForPick: phrase.New("Waits for them to pick a time"),
		ForInterview: phrase.New("Waits for the interview"), ForReviews: phrase.New("Waits for reviews"),
		ForNotice: phrase.New("Waits to be told"), ForDecision: phrase.New("Waits for a decision"),
	}[w]
}

// WaitsFor is empty once there is nothing left to do.
func (s *Summary) WaitsFor(p *posting.Posting, now time.Time) Wait {
	ofOffer := map[application.OfferState]Wait{application.AwaitingApproval: ForApproval, application.Approved: ForSending,
		application.OfferSent: ForAnswer}
	switch final := p.OutcomeOf(s.Stage) != posting.InProcess; {
	case s.Out():
		return ""
	case s.HasOpenOffer(now):
		return ofOffer[s.Offer.State]
	case final && s.AwaitsNotice():
		return ForNotice
	case final:
		return ""
	case s.Interview == application.Invited:
		return ForPick
	case now.Before(s.BookedFor):
		return ForInterview
	case s.Reviews[s.Stage].Awaited():
		return ForReviews
	}
	return ForDecision
}

// StuckAfter is how long someone can be in a stage before they count as stuck.
const StuckAfter = 7 * 24 * time.Hour

// Stuck reports whether someone has been in one stage for a week, with no interview, follow-up or answer to come.
// today is a date on the company's clock.
func (s *Summary) Stuck(p *posting.Posting, now time.Time, today string) bool {
	planned := now.Before(s.BookedFor) || s.FollowUpOn > today || s.OfferState(now) == application.OfferSent
	return now.Sub(s.StageChangedAt()) >= StuckAfter && !planned && s.Undecided(p)
}

// FollowUpDue reports whether their follow-up date has come.
func (s *Summary) FollowUpDue(today string) bool {
	return s.FollowUpOn != "" && s.FollowUpOn <= today && !s.Out()
}
