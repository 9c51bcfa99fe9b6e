// Package applicant is the domain of one person's application to one posting.
package applicant

import (
	"maps"
	"strings"
	"time"

	"golang.org/x/text/cases"

	"jiwon/internal/platform/ident"
	"jiwon/internal/posting"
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
	Source    Source            `json:"source,omitempty"`
	Consent   *Consent          `json:"consent,omitempty"`
	Files     map[FileKind]File `json:"files,omitempty"`
	AppliedAt time.Time         `json:"applied_at,omitzero"`
	Version   int               `json:"version,omitempty"` // counts changes by staff
	Notes     int               `json:"notes,omitempty"`   // how many; each is an item of its own
	DeletedAt time.Time         `json:"deleted_at,omitzero"`
}

// Consent says which of the company's consent texts was agreed to, and when.
type Consent struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// Note is what a recruiter wrote about an applicant.
type Note struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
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

// Next returns a copy for staff to change, one version on.
func (a *Applicant) Next() *Applicant {
	next := *a
	next.Files = maps.Clone(a.Files)
	next.Version++
	return &next
}

// Tombstone returns what stands in the applicant's place until its purge: ids,
// and the notes and uploads that the purge must remove.
func (a *Applicant) Tombstone(now time.Time) *Applicant {
	tombstone := &Applicant{ID: a.ID, PostingID: a.PostingID, DeletedAt: now, Notes: a.Notes, Files: map[FileKind]File{}}
	for kind, file := range a.Files {
		tombstone.Files[kind] = File{UploadID: file.UploadID}
	}
	return tombstone
}

// Match is a way in which two applicants of a posting can be the same person.
type Match string

// The ways to match.
const (
	SameEmail        Match = "email"
	SameNameAndPhone Match = "name_and_phone"
)

// MaxGroup is how many members a group lists. Further ones are marked but not listed.
const MaxGroup = 10_000

// Group holds the applicants of a posting who share one match key.
type Group struct {
	PostingID string   `json:"posting_id"`
	Members   []string `json:"members"`
}

// MatchKeys returns the hashes that the applicant shares with its duplicates.
// Blanks never match. a may be nil.
func (a *Applicant) MatchKeys() map[string]Match {
	keys := map[string]Match{}
	if a.Gone() {
		return keys
	}
	if a.Email != "" {
		keys[ident.Hash(a.PostingID, a.Email)] = SameEmail
	}
	if a.Phone != "" {
		name := cases.Fold().String(strings.ReplaceAll(a.Name, " ", ""))
		keys[ident.Hash(a.PostingID, name, a.Phone)] = SameNameAndPhone
	}
	return keys
}
