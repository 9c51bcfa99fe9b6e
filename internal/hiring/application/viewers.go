package application

import (
	"maps"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
)

// Viewer is a kind of reader of an applicant's data. Viewers combine as a bit set.
type Viewer uint8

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
	managers         = Admins | Recruiters
	namedStaff       = managers | Reviewers
	allStaff         = namedStaff | BlindReviewers
	applicantAndPool = TheApplicant | TalentPool
	everyViewer      = allStaff | applicantAndPool | Webhooks
)

// viewers is the one table of who sees what (G12). Every view is built from it, so a field that is not here reaches
// nobody, and a test fails on it. The portal shows less again: only what the applicant sent or was notified of.
var viewers = map[string]Viewer{
	// The fields of an applicant, and those of a list's row that have the same name.
	"ID":                 everyViewer,
	"PostingID":          everyViewer,
	"AppliedAt":          everyViewer,
	"ImportedAt":         allStaff | TalentPool,
	"Number":             namedStaff | applicantAndPool,
	"BlindCode":          managers | BlindReviewers | TalentPool,
	"Name":               namedStaff | applicantAndPool | Webhooks,
	"Email":              namedStaff | applicantAndPool | Webhooks,
	"Phone":              namedStaff | applicantAndPool | Webhooks,
	"Answers":            allStaff | applicantAndPool, // each as [ReadsAnswer] says
	"Files":              allStaff | applicantAndPool, // each as [Applicant.showsFile] says
	"Source":             allStaff | applicantAndPool,
	"Language":           namedStaff | applicantAndPool,
	"Channel":            namedStaff | TalentPool,
	"Profile":            namedStaff,
	"Referrer":           managers,
	"FollowUpOn":         managers,
	"Reason":             managers | TalentPool,
	"NeedsNoNotice":      allStaff | TalentPool,
	"Offers":             managers | TheApplicant | TalentPool, // without their terms; the applicant gets [Offers.Sent]
	"Transfer":           managers | applicantAndPool,
	"Copied":             managers | applicantAndPool,
	"NoNotice":           managers,
	"NotSame":            namedStaff | TalentPool,
	"Consent":            namedStaff | applicantAndPool,
	"Corrections":        allStaff | TalentPool,
	"Uploads":            TalentPool,
	"ReplyKey":           TalentPool,
	"Conversation":       managers,
	"Asks":               managers,
	"Seed":               applicantAndPool,
	"Version":            namedStaff | Webhooks | TalentPool,
	"Stage":              allStaff | Webhooks | TalentPool,
	"MovedBy":            allStaff | TalentPool,
	"StageSince":         allStaff | TalentPool,
	"TimeInStage":        allStaff | TalentPool,
	"Notified":           allStaff | applicantAndPool,
	"Interviews":         allStaff | TheApplicant,
	"Reviews":            allStaff, // see [ReviewsByStage.SealedFor]
	"StaffFields":        allStaff, // each as [ReadsField] says
	"Position":           allStaff | TalentPool,
	"NotifiedPosition":   managers | applicantAndPool,
	"Tags":               namedStaff,
	"Notes":              namedStaff, // each as [Note.Viewers] says
	"NoteEdits":          namedStaff | TalentPool,
	"PrivateNotes":       namedStaff,
	"Duplicate":          namedStaff | TalentPool,
	"Decision":           managers | TalentPool,
	"SparedUntil":        managers | applicantAndPool,
	"Hold.Until":         managers | TheApplicant,
	"Hold.Reason":        Admins,
	"Hold.By":            Admins,
	"Hold.At":            Admins,
	"Pool":               managers | applicantAndPool,
	"WithdrawnAt":        everyViewer,
	"Comment":            managers | TheApplicant,
	"ErasureRequestedAt": managers | applicantAndPool,
	"PoolOnlySince":      allStaff | applicantAndPool,
	"DeletedAt":          0,
	"Redacted":           0,

	// The other fields of a list's row.
	"Thumbnail":       namedStaff,
	"Choices":         allStaff, // each as [ReadsAnswer] says
	"Figures":         allStaff, // each as [ReadsAnswer] says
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
	"Offer":           managers,
	"Answer":          managers,
	"Unanswered":      managers,
	"Owed":            managers,
	"OfferedAt":       managers,
	"InterviewedAt":   allStaff | TalentPool,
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
	"history.position":   managers,
	"history.withdrawal": allStaff,
	"history.tags":       namedStaff,
	"history.file":       namedStaff,
	"history.note":       namedStaff,
	"history.told":       namedStaff,
	"history.duplicate":  namedStaff,
	"history.message":    managers, // it may hold an offer
	"history.offer":      managers,
	"history.reason":     managers,
	"history.transfer":   managers,
	"history.hold":       managers,
	"history.pool":       managers,
	"history.changes":    managers,
}

// Rows lists the fields that the table names.
func Rows() []string { return slices.Sorted(maps.Keys(viewers)) }

// ViewerOf returns the kind of viewer that a member or a key is on a posting, in its blind stages if it has any.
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

// ViewerAt is [ViewerOf] for one applicant, given their stage and its reviews.
func ViewerAt(who access.Identity, p *posting.Posting, stage string, reviews ReviewsByStage) Viewer {
	v := ViewerOf(who, p)
	if v == BlindReviewers && !p.BlindAt(stage, reviews[stage].Assignment(who.MemberID).Assigned) {
		return Reviewers
	}
	return v
}

// Viewer is [ViewerAt] for the applicant.
func (a *Applicant) Viewer(who access.Identity, p *posting.Posting) Viewer {
	return ViewerAt(who, p, a.Stage, a.Reviews)
}

// HiddenFrom reports whether a member is a blind reviewer of the applicant.
func (a *Applicant) HiddenFrom(who access.Identity, p *posting.Posting) bool {
	return a.Viewer(who, p) == BlindReviewers
}

// SeesDuplicates reports whether someone is told of an applicant's duplicates. A reviewer is not if a duplicate could be
// in a position or a stage that is hidden from them.
func SeesDuplicates(who access.Identity, p *posting.Posting) bool {
	return !who.BlindIn(p.PostingTeam) && who.LimitedTo(p.PostingTeam) == nil
}

// Sees reports whether the table gives the viewer a field.
func (v Viewer) Sees(field string) bool { return viewers[field]&v != 0 }

// Reviews reports whether the viewer is no more than a reviewer.
func (v Viewer) Reviews() bool { return v&(Reviewers|BlindReviewers) != 0 }

// ReadsAnswer reports whether a viewer gets the answers to a question.
func ReadsAnswer(v Viewer, p *posting.Posting, questionID string) bool {
	switch q := p.Answered(questionID); {
	case v.Reviews():
		return q.ForReviewers(v == BlindReviewers)
	case v == TalentPool:
		return !q.IsSensitive()
	}
	return v.Sees("Answers")
}

// ReadsField reports whether a viewer gets the values of a staff field.
func ReadsField(v Viewer, p *posting.Posting, fieldID string) bool {
	field, _ := p.StaffField(fieldID)
	return v.Sees("StaffFields") && (!v.Reviews() || field.ForReviewers(v == BlindReviewers))
}

func (a *Applicant) showsFile(v Viewer, p *posting.Posting, f File) bool {
	switch {
	case v == BlindReviewers:
		return f.Question != "" && f.Question == p.BlindFile && f.Status == Ready && !f.Replaced()
	case f.Question != "" && !ReadsAnswer(v, p, f.Question):
		return false
	case v&applicantAndPool != 0:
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
