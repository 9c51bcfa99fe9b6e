package spreadsheet

import (
	"time"

	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
)

// UpdateMode is the [Choices.Mode] of an import that changes applicants in place of adding them.
const UpdateMode = "update"

// Updates reports whether the import is an update.
func (c Choices) Updates() bool { return c.Mode == UpdateMode }

// UpdateProgress is the part of an import's record that only an update has.
type UpdateProgress struct {
	By          access.Author `json:"by,omitzero"`
	PreviewedAt time.Time     `json:"previewed_at,omitzero"` // the last dry run of its file
	Updated     int           `json:"updated,omitempty"`     // rows
	Unchanged   int           `json:"unchanged,omitempty"`
	Skipped     int           `json:"skipped,omitempty"`    // values that someone else has changed
	LateSkips   []Problem     `json:"late_skips,omitempty"` // the first of those that changed while it ran
}

// Update is what one row changes in its applicant.
type Update struct {
	Skipped     []Problem    `json:"-"` // the cells that are left alone
	Row         int          `json:"row"`
	ApplicantID string       `json:"applicant_id"`
	Name        string       `json:"name"`
	Revision    int          `json:"revision,omitempty" doc:"The applicant's version in the export that the row came from."`
	Changes     []CellChange `json:"changes"`
}

// What a [CellChange] is of. A staff field's id follows OfField.
const (
	OfStage = string(history.Moved)
	OfTags  = string(history.Tagged)
	OfNote  = "note"
	OfField = "staff_fields."
)

// CellChange is one cell that differs from what is stored.
type CellChange struct {
	Field  string `json:"field" doc:"stage, tags, note or staff_fields.<id>."`
	Column string `json:"column"`
	From   string `json:"from" doc:"Tags are on lines of their own. A note is always added."`
	To     string `json:"to"`
}
