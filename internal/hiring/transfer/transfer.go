// Package transfer brings applicants in from spreadsheets, and writes them out. This package holds the
// records and the kinds of effect; the work is in those below it, which link the spreadsheet readers.
package transfer

import (
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Import registers the rows of a spreadsheet.
type Import struct {
	job.Progress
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

// Export writes a selection of a posting's applicants to a file or, without one, all of them.
type Export struct {
	selection.Work
	Format  string `json:"format"`
	Removed bool   `json:"removed,omitempty"` // its file has expired
}

// Begin implements [selection.Task].
func (e *Export) Begin(tx *table.Tx, d access.Desk) { d.Log(tx, access.Exported, e.PostingID, "") }

// Exports is the action.
var Exports = selection.Action[Export, *Export]{
	Needs: access.Export, Type: ExportType, Requested: SelectionRequested, EvenNobody: true,
	NotFound: refusal.NotFound("export_not_found", "There is no such export."),
}
