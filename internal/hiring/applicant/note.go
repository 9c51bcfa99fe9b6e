package applicant

import (
	"fmt"
	"time"

	"jiwon/internal/platform/table"
)

// Note is what a recruiter wrote about an applicant.
type Note struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
}

// NoteType is the type of a note.
var NoteType = &table.Type[Note]{Name: "note"}

// NoteItem is the nth note on an applicant, from 0.
func NoteItem(companyID, applicantID string, n int) table.Item[Note] {
	return NoteType.At(Partition(companyID, applicantID), fmt.Sprintf("note#%04d", n))
}

// Notes is the notes on an applicant, oldest first.
func Notes(companyID, applicantID string) table.Range[Note] {
	return NoteType.In(Partition(companyID, applicantID)).Prefixed("note#")
}
