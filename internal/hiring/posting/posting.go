// Package posting is an opening: its questions, its stages and when it takes applications.
package posting

import (
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/usererr"
)

var (
	ErrNotFound = access.ErrNoPosting
	ErrClosed   = usererr.Conflict("posting_closed", "This posting is closed.")
	ErrStale    = usererr.Conflict("stale", "Someone else has changed this posting. Look at it as it is now, and try again.")
)

// Status says whether staff have published a posting, and closed it.
type Status string

const (
	Draft  Status = "draft"
	Open   Status = "open"
	Closed Status = "closed"
)

type Posting struct {
	ID               string               `json:"id"`
	Title            string               `json:"title"`
	Description      string               `json:"description,omitempty"`
	Markdown         bool                 `json:"markdown,omitempty"` // or else the description is plain text
	Team             string               `json:"team,omitempty"`
	Employment       Employment           `json:"employment_type,omitempty"`
	Fields           Fields               `json:"fields,omitzero"`
	Location         string               `json:"location,omitempty"`
	Remote           bool                 `json:"remote,omitempty"` // see [Posting.Workplace]
	Language         string               `json:"language"`
	Questions        []Question           `json:"questions,omitempty"`
	Removed          []Question           `json:"removed,omitempty"` // no longer asked; kept to label their answers
	StaffFields      []StaffField         `json:"staff_fields,omitempty"`
	RemovedFields    []StaffField         `json:"removed_fields,omitempty"`    // kept to label their values
	PositionQuestion string               `json:"position_question,omitempty"` // the choice question whose answer is an applicant's position
	Positions        map[string]Position  `json:"positions,omitempty"`         // those with settings, or no longer offered
	Target           int                  `json:"target,omitempty"`            // how many to hire; see [Posting.Wanted]
	Followers        []string             `json:"followers,omitempty"`
	Digest           Digest               `json:"digest,omitempty"`
	Slack            *Slack               `json:"slack,omitempty"`
	Stages           []Stage              `json:"stages,omitempty"`          // empty until the stages effect has run
	RemovedStages    []Stage              `json:"removed_stages,omitempty"`  // kept to name them in histories
	Scorecards       map[string]Scorecard `json:"scorecards,omitempty"`      // by stage
	OutcomesSince    map[string]time.Time `json:"outcomes_since,omitempty"`  // by stage, if its outcome was ever changed
	OutcomesUndone   map[string]Decision  `json:"outcomes_undone,omitempty"` // by stage, if it has stopped meaning not hired
	access.PostingTeam
	company.Retention
	RuleSince    time.Time `json:"rule_since,omitzero"`   // when the retention last changed
	SparesUntil  time.Time `json:"spares_until,omitzero"` // after the rule became stricter, nobody is erased until then
	OwnNotices   bool      `json:"own_notices,omitempty"` // it has had [Notices], so that a receipt need not look for them otherwise
	Lapsed       bool      `json:"lapsed,omitempty"`      // retention has ended, but some applicants had to be kept
	Status       Status    `json:"status"`
	NeverOpen    bool      `json:"never_open,omitempty"` // it has been a draft from the start
	Edits        int       `json:"edits,omitempty"`      // by staff
	CreatedAt    time.Time `json:"created_at"`
	OpensAt      time.Time `json:"opens_at,omitzero"`
	ClosesAt     time.Time `json:"closes_at,omitzero"`
	ClosedAt     time.Time `json:"closed_at,omitzero"`
	ErasingSince time.Time `json:"erasing_since,omitzero"`
}

// NewID makes a posting's id. It names the company, so that a public request
// needs nothing else to find either.
func NewID(companyID string, now time.Time) string { return companyID + "_" + ident.New(now) }

// Gone reports whether the posting is missing or being erased. p may be nil.
func (p *Posting) Gone() bool { return p == nil || !p.ErasingSince.IsZero() }

// Version rises with every change that staff make.
func (p *Posting) Version() int { return p.Edits + 1 }

// Published reports whether the public may know of the posting at that time.
func (p *Posting) Published(now time.Time) bool { return p.Status != Draft && !now.Before(p.OpensAt) }

// Accepts reports whether the posting takes applications at that time.
func (p *Posting) Accepts(now time.Time) bool {
	return p.Status == Open && p.Published(now) && (p.ClosesAt.IsZero() || now.Before(p.ClosesAt))
}

// Admit returns a user error if the posting takes no applications at that time. To the public, an unpublished posting
// does not exist.
func (p *Posting) Admit(now time.Time, public bool) error {
	switch {
	case p.Accepts(now):
		return nil
	case p.Published(now):
		return ErrClosed
	case public:
		return ErrNotFound
	}
	return usererr.Conflict("posting_not_open", "This posting has not opened yet.")
}

// AdmitStaff is [Posting.Admit] for applicants whom staff add. With allowClosed, a closed posting takes them too.
func (p *Posting) AdmitStaff(now time.Time, allowClosed bool) error {
	if allowClosed && p.Lapsed {
		return ErrLapsed
	} else if allowClosed && p.Published(now) {
		return nil
	}
	return p.Admit(now, false)
}

// Question finds a question that the posting asks.
func (p *Posting) Question(id string) (Question, bool) { return FindQuestion(p.Questions, id) }
