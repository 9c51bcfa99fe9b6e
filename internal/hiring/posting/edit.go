package posting

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	maxBytes        = 300_000 // with maxRemovedBytes, keeps a posting inside one table item
	maxRemovedBytes = 90_000
)

// Edit is a change to a posting. A nil field is left as it is.
type Edit struct {
	Version       int // that the editor saw; 0 skips the check
	Title         *string
	Description   *string
	Location      *string
	Language      *string
	Questions     *[]Question
	Followers     *[]string
	Stages        *[]Stage
	ClosesAt      *time.Time // the zero time removes the deadline
	Status        *Status
	RetentionDays *int // 0 keeps applicants until they are deleted

	// A stored Idempotency-Key is tied to the fields above, so these must be absent when they are not given.
	Reviewers, Recruiters *[]string               `json:",omitempty"`
	Blind, Restricted     *bool                   `json:",omitempty"`
	Scorecards            map[string]Scorecard    `json:",omitempty"` // only those that change
	Format                *Format                 `json:",omitempty"` // by default, a description that changes is Markdown
	Team                  *string                 `json:",omitempty"`
	Employment            *Employment             `json:",omitempty"`
	Remote                *bool                   `json:",omitempty"`
	OpensAt               *time.Time              `json:",omitempty"` // the zero time opens it at once
	Digest                *Digest                 `json:",omitempty"`
	StaffFields           *[]StaffField           `json:",omitempty"`
	PositionQuestion      *string                 `json:",omitempty"` // empty ends the positions
	Positions             map[string]PositionEdit `json:",omitempty"` // only those that change
	Owner                 *string                 `json:",omitempty"`
	Target                *int                    `json:",omitempty"`
	BlindStages           *[]string               `json:",omitempty"`
	BlindFile             *string                 `json:",omitempty"`
	DecisionDays          *int                    `json:",omitempty"`
	Fields                Fields                  `json:",omitzero"` // only those that change
}

// New makes an open posting in Korean and applies the edit to it.
func New(companyID string, edit Edit, now time.Time) (*Posting, error) {
	blank := Posting{
		ID: NewID(companyID, now), Language: phrase.Korean, Status: Open, Markdown: true,
		NeverOpen: normal.Given(edit.Status, Open) == Draft, CreatedAt: now,
	}
	return blank.with(edit, now)
}

// With returns the posting as edited, with the next version if anything changed, or a user error that lists every bad
// field.
func (p *Posting) With(edit Edit, now time.Time) (*Posting, error) {
	if edit.Version != 0 && edit.Version != p.Version() {
		return nil, ErrStale
	}
	next, err := p.with(edit, now)
	if err == nil && !reflect.DeepEqual(next, p) {
		next.Edits++
	}
	return next, err
}

func (p *Posting) with(edit Edit, now time.Time) (*Posting, error) {
	next := *p
	var problems usererr.Fields

	next.editListing(edit, &problems)
	if next.Language = normal.Given(edit.Language, p.Language); next.Language != phrase.Korean && next.Language != phrase.English {
		problems.Add("language", "unknown_value", "Choose one of: %s.", "ko, en")
	}
	next.Questions = p.normalQuestions(normal.Given(edit.Questions, p.Questions), &problems)
	next.Removed = p.removedBy(next.Questions)
	next.editStaffFields(normal.Given(edit.StaffFields, p.StaffFields), &problems)
	next.checkFieldIDs(&problems)
	next.editFollowers(edit, &problems)
	if edit.Stages != nil {
		next.editStages(*edit.Stages, now, &problems)
	}
	next.Scorecards = next.withScorecards(p.Scorecards, edit.Scorecards, "scorecards", &problems)
	next.editTeam(edit, &problems)
	next.editBlindness(edit, &problems)
	next.editPositions(p, edit, &problems)
	if next.Target = normal.Given(edit.Target, p.Target); next.Target < 0 || next.Target > MaxTarget {
		problems.Add("target", "out_of_range", "Enter a number from %s to %s.", 0, MaxTarget)
	}
	next.checkBonuses(edit, &problems)
	next.checkScales(&problems)
	next.Fields = p.Fields.with(edit.Fields, &problems)
	next.editSchedule(edit, now, &problems)
	next.editRetention(p, edit, now, &problems)
	if err := problems.Err(); err != nil {
		return nil, err
	}

	removed, err := json.Marshal(next.Removed)
	if err == nil && len(removed) > maxRemovedBytes && len(next.Removed) > len(p.Removed) {
		return nil, usererr.At("questions", "too_many_removed", "Too many questions with answers have been removed from this posting. Make a new posting for new questions.")
	}
	before, beforeErr := p.writtenSize()
	after, afterErr := next.writtenSize()
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return nil, fmt.Errorf("measure the posting: %w", err)
	}
	if after > maxBytes && after > before {
		return nil, usererr.TooLarge("posting_too_large", "A posting with its questions may take at most %s KB.", maxBytes/1000)
	}
	return &next, nil
}

// writtenSize is the size of what staff write in a posting. It leaves out the removed questions, which have a
// limit of their own, and the dates, switches and members, so that a full posting can still be run and closed.
func (p *Posting) writtenSize() (int, error) {
	encoded, err := json.Marshal(Posting{
		Title: p.Title, Description: p.Description, Team: p.Team, Location: p.Location, Questions: p.Questions,
		Followers: p.Followers, Stages: p.Pipeline(), RemovedStages: p.RemovedStages, Scorecards: p.Scorecards,
		StaffFields: p.StaffFields, RemovedFields: p.RemovedFields, Positions: p.Positions,
	})
	return len(encoded), err
}
