package application

import (
	"maps"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
)

// Viewer is someone to whom a part of an applicant may go. Several make a set.
type Viewer uint8

// The viewers.
const (
	Admins Viewer = 1 << iota
	Recruiters
	Reviewers
	BlindReviewers
	TheApplicant
	Webhooks
	TalentPool // what stays stored once retention is over
)

const (
	managers    = Admins | Recruiters
	namedStaff  = managers | Reviewers
	allStaff    = namedStaff | BlindReviewers
	theirOwn    = TheApplicant | TalentPool
	everyViewer = allStaff | theirOwn | Webhooks
)

// viewers is the one table of who sees what (G12). Every view is built from it, so a field that is not here reaches
// nobody, and a test fails on it. An applicant's own page shows less again: only what they sent or were told.
var viewers = map[string]Viewer{
	// The fields of an applicant, and those of a list's row that have the same name.
	"ID":                 everyViewer,
	"PostingID":          everyViewer,
	"AppliedAt":          everyViewer,
	"ImportedAt":         allStaff | TalentPool,
	"Number":             namedStaff | theirOwn,
	"BlindCode":          managers | BlindReviewers | TalentPool,
	"Name":               namedStaff | theirOwn | Webhooks,
	"Email":              namedStaff | theirOwn | Webhooks,
	"Phone":              namedStaff | theirOwn | Webhooks,
	"Answers":            allStaff | theirOwn,   // each as [ReadsAnswer] says
	"Files":              namedStaff | theirOwn, // each as [Applicant.showsFile] says
	"Source":             allStaff | theirOwn,
	"Language":           namedStaff | theirOwn,
	"Channel":            namedStaff | TalentPool,
	"Consent":            namedStaff | theirOwn,
	"Corrections":        allStaff | TalentPool,
	"Uploads":            TalentPool,
	"Seed":               theirOwn,
	"Version":            namedStaff | Webhooks | TalentPool,
	"Stage":              allStaff | Webhooks | TalentPool,
	"MovedBy":            allStaff | TalentPool,
	"StageSince":         allStaff | TalentPool,
	"TimeInStage":        allStaff | TalentPool,
	"Notified":           allStaff | theirOwn,
	"Interviews":         allStaff | TheApplicant,
	"Reviews":            allStaff, // see [Panels.SealedFor]
	"Tags":               namedStaff,
	"Notes":              namedStaff, // each as [Note.Viewers] says
	"NoteEdits":          namedStaff | TalentPool,
	"PrivateNotes":       namedStaff,
	"Duplicate":          namedStaff | TalentPool,
	"Decision":           managers | TalentPool,
	"SparedUntil":        managers | theirOwn,
	"Hold.Until":         managers | TheApplicant,
	"Hold.Reason":        Admins,
	"Hold.By":            Admins,
	"Hold.At":            Admins,
	"Pool":               managers | theirOwn,
	"WithdrawnAt":        everyViewer,
	"Comment":            managers | TheApplicant,
	"ErasureRequestedAt": managers | theirOwn,
	"PoolOnlySince":      allStaff | theirOwn,
	"DeletedAt":          0,
	"Redacted":           0,

	// The other fields of a list's row.
	"Thumbnail":       namedStaff,
	"Choices":         allStaff, // each as [ReadsAnswer] says
	"Shared":          namedStaff,
	"MovedAt":         allStaff,
	"Texts.Answers":   allStaff,
	"Texts.Notes":     namedStaff,
	"Texts.NoteEdits": namedStaff,
	"Texts.Resume":    namedStaff,
	"Texts.Version":   namedStaff,
	"Unread":          namedStaff,
	"Textless":        namedStaff,
	"NoticeState":     allStaff,
	"NotifiedOf":      allStaff,
	"BookedFor":       allStaff,
	"Interview":       allStaff,
	"Expecting":       namedStaff,
	"UnreachedUntil":  namedStaff,
	"Verdict":         namedStaff,
	"HeldUntil":       managers,
	"PooledUntil":     managers,
	"DecidedAt":       managers,

	// The lines of a history, by their type, and the values that a change has replaced.
	"history.applied":    allStaff,
	"history.stage":      allStaff,
	"history.edit":       allStaff, // with the fields that they see
	"history.assignment": allStaff,
	"history.review":     allStaff,
	"history.interview":  allStaff,
	"history.withdrawal": allStaff,
	"history.tags":       namedStaff,
	"history.file":       namedStaff,
	"history.note":       namedStaff,
	"history.told":       namedStaff,
	"history.duplicate":  namedStaff,
	"history.message":    managers, // it may hold an offer
	"history.hold":       managers,
	"history.pool":       managers,
	"history.changes":    managers,
}

// Rows lists the fields that the table names.
func Rows() []string { return slices.Sorted(maps.Keys(viewers)) }

// ViewerOf is what a member or a key is to a posting's applicants.
func ViewerOf(who access.Identity, p *posting.Posting) Viewer {
	switch role := who.RoleIn(p.PostingTeam); {
	case role == access.Admin:
		return Admins
	case role == access.Recruiter:
		return Recruiters
	case p.Blind:
		return BlindReviewers
	}
	return Reviewers
}

// Sees reports whether the table gives the viewer a field.
func (v Viewer) Sees(field string) bool { return viewers[field]&v != 0 }

// Reviews reports whether the viewer is no more than a reviewer.
func (v Viewer) Reviews() bool { return v&(Reviewers|BlindReviewers) != 0 }

// ReadsAnswer reports whether a viewer gets the answers to a question.
func ReadsAnswer(v Viewer, p *posting.Posting, questionID string) bool {
	switch q := p.Answered(questionID); {
	case v.Reviews():
		return p.ForReviewers(q)
	case v == TalentPool:
		return !q.IsSensitive()
	}
	return v.Sees("Answers")
}

func (a *Applicant) showsFile(v Viewer, p *posting.Posting, f File) bool {
	switch {
	case f.Question != "" && !ReadsAnswer(v, p, f.Question):
		return false
	case v&theirOwn != 0:
		return a.Sent(f) && !f.Replaced()
	}
	return v&managers != 0 || !f.Private && !f.Replaced()
}

// Viewers is who reads a note, beside its author. On a blind posting that leaves out the reviewers, if its author
// could see who the applicant is.
func (n *Note) Viewers() Viewer {
	switch {
	case n.Private:
		return managers
	case n.Blind:
		return allStaff
	}
	return namedStaff
}
