// Package application is one person's application to one posting, with the notes on it.
package application

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
)

// Source says how an applicant came in.
type Source string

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
	Codes
	Details
	Stage            string    `json:"stage,omitempty"`
	MovedBy          string    `json:"moved_by,omitempty"`   // the event that last changed Stage
	StageSince       time.Time `json:"stage_since,omitzero"` // when Stage changed; in a long move, later than the event
	Tags             []string  `json:"tags,omitempty"`
	StaffFields      Values    `json:"staff_fields,omitempty"`
	Position         string    `json:"position,omitempty"`      // if staff have set one; see [Applicant.PositionIn]
	NotifiedPosition string    `json:"told_position,omitempty"` // the last that they were told of, if they had chosen another
	Source           Source    `json:"source,omitempty"`
	Consent          *Consent  `json:"consent,omitempty"`
	Language         string    `json:"language,omitempty"` // that they applied in; empty for the posting's
	Channel          string    `json:"channel,omitempty"`  // where they came from
	Sourcing
	Reason             string            `json:"reason,omitempty"`    // the id of a [company.Reason]
	NeedsNoNotice      bool              `json:"no_notice,omitempty"` // of their rejection: they declined, or were transferred
	Offers             Offers            `json:"offers,omitempty"`
	Transfer           Transfer          `json:"transfer,omitzero"`       // if it is a copy of another application
	Copied             bool              `json:"copied,omitempty"`        // it has had copies; see [Copies]
	InterviewedAt      time.Time         `json:"interviewed_at,omitzero"` // for reports, once the talent pool has dropped their interviews
	NotSame            []string          `json:"not_same,omitempty"`      // see [PairKey]
	Seed               string            `json:"seed,omitempty"`          // of their [Token]; empty until they are given one
	ReplyKey           string            `json:"reply_key,omitempty"`     // see [Applicant.Mailbox]
	Conversation       Conversation      `json:"conversation,omitzero"`
	Asks               []Asked           `json:"asks,omitempty"`
	Corrections        int               `json:"corrections,omitempty"` // how many they have made themselves
	Files              map[FileKind]File `json:"files,omitempty"`
	AppliedAt          time.Time         `json:"applied_at,omitzero"`
	ImportedAt         time.Time         `json:"imported_at,omitzero"` // which may be long after they applied
	Version            int               `json:"version,omitempty"`    // counts changes by staff, and corrections
	Notes              int               `json:"notes,omitempty"`      // how many note numbers are used; notes are stored apart
	NoteEdits          int               `json:"note_edits,omitempty"` // how often a note was changed or deleted
	Reviews            ReviewsByStage    `json:"panels,omitempty"`
	Notified           Notified          `json:"told,omitzero"`
	Interviews         Interviews        `json:"interviews,omitempty"`
	TimeInStage        TimeInStage       `json:"trail,omitempty"`
	Hold               Hold              `json:"hold,omitzero"`
	Pool               Pool              `json:"pool,omitzero"`
	Decision           posting.Decision  `json:"decision,omitzero"`     // not to hire, if made in an earlier stage or undone
	SparedUntil        time.Time         `json:"spared_until,omitzero"` // no erasure until then, so that an admin can stop it
	WithdrawnAt        time.Time         `json:"withdrawn_at,omitzero"`
	Comment            string            `json:"comment,omitempty"` // given when withdrawing, or answering an offer
	ErasureRequestedAt time.Time         `json:"erasure_requested_at,omitzero"`
	Duplicate          Verdict           `json:"duplicate,omitempty"`
	Uploads            int               `json:"uploads,omitempty"`       // how many files they have sent with corrections
	PrivateNotes       []int             `json:"private_notes,omitempty"` // the numbers of the notes that only recruiters read
	PoolOnlySince      time.Time         `json:"retired_at,omitzero"`
	Redacted           bool              `json:"-"` // this copy is what a blind posting's reviewer sees
	DeletedAt          time.Time         `json:"deleted_at,omitzero"`
}

// Consent records which version of the consent text was agreed to, when, and with which retention period.
type Consent struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	company.Retention
	SensitiveAt time.Time `json:"sensitive_at,omitzero" doc:"When they agreed to the use of their answers to sensitive questions."`
}

// Verdict is what a recruiter has said of an application that has a duplicate with another result.
type Verdict string

const (
	Superseded Verdict = "superseded" // the other application counts, so this one gets no notice
	Distinct   Verdict = "distinct"   // they are different people
)

// New makes an applicant in the posting's first stage.
func New(postingID string, details Details, source Source, appliedAt time.Time) *Applicant {
	return &Applicant{
		ID: ident.New(appliedAt), PostingID: postingID, Codes: Codes{NewCode(), NewCode()}, Details: details,
		Stage: posting.FirstStage, Source: source, AppliedAt: appliedAt, Version: 1,
	}
}

// Gone reports whether the applicant is missing or deleted. a may be nil.
func (a *Applicant) Gone() bool { return a == nil || !a.DeletedAt.IsZero() }

// LanguageIn returns the language of the applicant's mail and portal.
func (a *Applicant) LanguageIn(p *posting.Posting) string { return cmp.Or(a.Language, p.Language) }

// Next returns a copy to change, with the next version number.
func (a *Applicant) Next() *Applicant {
	next := *a
	next.Files, next.Answers = maps.Clone(a.Files), maps.Clone(a.Answers)
	next.Version++
	return &next
}

// SaysAs reports whether the applicant has the same details and files as another.
func (a *Applicant) SaysAs(other *Applicant) bool {
	return a.Name == other.Name && a.Email == other.Email && a.Phone == other.Phone && a.Profile == other.Profile &&
		maps.EqualFunc(a.Answers, other.Answers, slices.Equal) &&
		maps.EqualFunc(a.Files, other.Files, func(x, y File) bool { return x.UploadID == y.UploadID && x.Replaced() == y.Replaced() })
}

// Tombstone returns the record that replaces a deleted applicant until the purge. It has only ids, including those of
// the uploads to remove.
func (a *Applicant) Tombstone(now time.Time) *Applicant {
	tombstone := &Applicant{ID: a.ID, PostingID: a.PostingID, DeletedAt: now, Files: map[FileKind]File{}}
	tombstone.Transfer.From = a.Transfer.From
	for kind, file := range a.Files {
		tombstone.Files[kind] = File{UploadID: file.UploadID}
	}
	return tombstone
}
