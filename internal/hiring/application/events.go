package application

import (
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
)

// What happens to applicants. Only package store raises these, in the transaction that writes them.
var (
	WasApplied    = &outbox.Topic[Cause]{Name: "applicant.applied"}
	WasRegistered = &outbox.Topic[Cause]{Name: "applicant.registered"}
	WasImported   = &outbox.Topic[Cause]{Name: "applicant.imported"}
	WasEdited     = &outbox.Topic[Cause]{Name: "applicant.edited"}
	WasMoved      = &outbox.Topic[Cause]{Name: "applicant.moved"}
	WasWithdrawn  = &outbox.Topic[Cause]{Name: "applicant.withdrawn"}
	WasDeleted    = &outbox.Topic[Cause]{Name: "applicant.deleted"}

	WasAssigned    = &outbox.Topic[Cause]{Name: "applicant.assigned"}
	WasNotified    = &outbox.Topic[Cause]{Name: "applicant.told"}      // or a notice has bounced
	WasScheduled   = &outbox.Topic[Cause]{Name: "applicant.scheduled"} // an interview has changed
	WasOffered     = &outbox.Topic[Cause]{Name: "applicant.offered"}   // an offer has changed
	WasReplied     = &outbox.Topic[Cause]{Name: "applicant.replied"}   // or the conversation has changed in another way
	WasKept        = &outbox.Topic[Cause]{Name: "applicant.kept"}      // a hold, or their place in the talent pool, has changed
	WasKeptForPool = &outbox.Topic[Cause]{Name: WasEdited.Name}        // webhooks get it as an edit

	// BatchEnded is raised with the last chunk of a bulk registration or an import, under the same event.
	BatchEnded = &outbox.Topic[Batch]{Name: "batch.ended"}
)

// Cause is a chunk of changes to one posting's applicants, with all that is needed to plan their effects.
type Cause struct {
	Changes     []Change
	Company     *company.Company
	Posting     *posting.Posting
	Notify      bool // the applicants are to be notified
	AlimTalk    hiring.AlimTalkTemplates
	Bulk        bool   // it is one chunk of many
	Member      string // the id of the member who made the change, if one did
	ErasedFor   string // the reason of an erasure, as its record gives it
	ByApplicant bool   // the applicant made the change
}

// Change is one applicant before and after an event. Before is nil for a new one,
// and After is a tombstone for a deleted one.
type Change struct{ Before, After *Applicant }

// MaxChunk is how many applicants one effect may be about. Marking duplicates takes
// up to nine actions for each, and a transaction holds a hundred.
const MaxChunk = 9

// IDs returns the applicants whose change is wanted. nil wants all.
func (c Cause) IDs(wanted func(Change) bool) (ids []string) {
	for _, change := range c.Changes {
		if wanted == nil || wanted(change) {
			ids = append(ids, change.After.ID)
		}
	}
	return ids
}

// Occurrence is something about an applicant that has a record of its own, such as a review.
type Occurrence struct {
	Company     *company.Company
	Posting     *posting.Posting
	ApplicantID string
	Stage       string
	Of          string // the id of the review's author, or of the message
}

// Batch is how many applicants have just been added to a posting.
type Batch struct {
	Posting *posting.Posting
	Count   int
}
