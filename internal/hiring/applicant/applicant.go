// Package applicant is one person's application to one posting, with the notes on it.
package applicant

import (
	"maps"
	"time"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
)

// Source says how an applicant came in.
type Source string

// The sources of an applicant.
const (
	Applied    Source = "application"
	Registered Source = "registration"
	Imported   Source = "import"
)

// Applicant is one person's application to one posting. Once deleted it is a
// tombstone, which holds no personal data.
type Applicant struct {
	ID        string `json:"id"` // sorts by AppliedAt
	PostingID string `json:"posting_id"`
	Details
	Stage     string            `json:"stage,omitempty"`
	MovedBy   string            `json:"moved_by,omitempty"` // the event that last changed Stage
	Tags      []string          `json:"tags,omitempty"`
	Source    Source            `json:"source,omitempty"`
	Consent   *Consent          `json:"consent,omitempty"`
	Files     map[FileKind]File `json:"files,omitempty"`
	AppliedAt time.Time         `json:"applied_at,omitzero"`
	Version   int               `json:"version,omitempty"`    // counts changes by staff
	Notes     int               `json:"notes,omitempty"`      // how many numbers they have taken; each is an item of its own
	NoteEdits int               `json:"note_edits,omitempty"` // how often one was changed or deleted
	Panels    Panels            `json:"panels,omitempty"`
	Veiled    bool              `json:"-"` // it is what a blind posting's reviewer sees
	DeletedAt time.Time         `json:"deleted_at,omitzero"`
}

// Consent says which of the company's consent texts was agreed to, and when.
type Consent struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// New makes an applicant in the posting's first stage.
func New(postingID string, details Details, source Source, appliedAt time.Time) *Applicant {
	return &Applicant{
		ID: ident.New(appliedAt), PostingID: postingID, Details: details,
		Stage: posting.FirstStage, Source: source, AppliedAt: appliedAt, Version: 1,
	}
}

// Gone reports whether the applicant is missing or deleted. a may be nil.
func (a *Applicant) Gone() bool { return a == nil || !a.DeletedAt.IsZero() }

// MovedAt is when the applicant last changed stage. It is zero for one who never has.
func (a *Applicant) MovedAt() time.Time { return ident.Time(a.MovedBy) }

// Next returns a copy for staff to change, one version on.
func (a *Applicant) Next() *Applicant {
	next := *a
	next.Files = maps.Clone(a.Files)
	next.Version++
	return &next
}

// Tombstone returns what stands in the applicant's place until its purge: ids,
// and the uploads that the purge must remove. A purge of format 1, which may run during a
// deploy, also needs the number of notes.
func (a *Applicant) Tombstone(now time.Time) *Applicant {
	tombstone := &Applicant{ID: a.ID, PostingID: a.PostingID, DeletedAt: now, Notes: a.Notes, Files: map[FileKind]File{}}
	for kind, file := range a.Files {
		tombstone.Files[kind] = File{UploadID: file.UploadID}
	}
	return tombstone
}
