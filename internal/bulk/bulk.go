// Package bulk is the domain of work on many applicants at once: moves, imports and
// exports. Each is a record of its progress, which effects advance.
package bulk

import (
	"time"

	"jiwon/internal/applicant"
	"jiwon/internal/platform/phrase"
)

// State says how far the work has come.
type State string

// The states of bulk work.
const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
)

// FileLife is how long an export, or an import's full report, is kept.
const FileLife = 24 * time.Hour

// Progress is what all bulk work has in common.
type Progress struct {
	ID        string        `json:"id"`
	PostingID string        `json:"posting_id"`
	State     State         `json:"state"`
	Error     phrase.Phrase `json:"error,omitzero"`
	Total     int           `json:"total"`
	EndedAt   time.Time     `json:"ended_at,omitzero"`
}

// Finish ends the work well.
func (p *Progress) Finish(now time.Time) { p.State, p.EndedAt = Done, now }

// Fail ends the work for a reason.
func (p *Progress) Fail(reason phrase.Phrase, now time.Time) {
	p.State, p.Error, p.EndedAt = Failed, reason, now
}

// Expiry is when the record is forgotten: never while it runs.
func (p *Progress) Expiry() time.Time {
	if p.EndedAt.IsZero() {
		return time.Time{}
	}
	return p.EndedAt.AddDate(0, 0, 30)
}

// Import registers the rows of a spreadsheet.
type Import struct {
	Progress
	UploadID    string `json:"upload_id"`
	Encoding    string `json:"encoding,omitempty"`
	DryRun      bool   `json:"dry_run,omitempty"`
	SkipInvalid bool   `json:"skip_invalid,omitempty"`
	Notify      bool   `json:"notify,omitempty"`
	Invalid     int    `json:"invalid"`
	Registered  int    `json:"registered"`
	Attempt     int    `json:"attempt,omitempty"` // the reading whose parts count
	Parts       int    `json:"parts,omitempty"`
	Part        int    `json:"part,omitempty"`   // the one being registered
	Offset      int    `json:"offset,omitempty"` // rows of it that are registered
}

// Report says how an import's file was understood.
type Report struct {
	Columns   []Column  `json:"columns,omitempty"`
	Unused    []string  `json:"unused,omitempty"`
	Problems  []Problem `json:"problems,omitempty"`
	More      bool      `json:"more,omitempty"` // the bucket holds a longer list of problems
	ExpiresAt time.Time `json:"expires_at"`
}

// Expiry is when the report is forgotten.
func (r *Report) Expiry() time.Time { return r.ExpiresAt }

// Column says what a column was understood to hold.
type Column struct {
	Header string `json:"header"`
	Field  string `json:"field"`
}

// Problem is one thing wrong in a row. It quotes no personal data.
type Problem struct {
	Row     int           `json:"row"`
	Column  string        `json:"column"`
	Message phrase.Phrase `json:"message"`
}

// Row is one applicant as understood from a spreadsheet.
type Row struct {
	Number int `json:"row"`
	applicant.Details
	AppliedAt time.Time `json:"applied_at,omitzero"`
}

// Export writes a posting's applicants to a file.
type Export struct {
	Progress
	Format  string `json:"format"`
	Removed bool   `json:"removed,omitempty"` // its file has expired
}
