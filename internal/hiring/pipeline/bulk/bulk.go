// Package bulk is the one way to act on many applicants. A request saves a selection: the applicants, and the stage in
// which each was seen. A chain of short effects then changes them chunk by chunk, skipping and listing any who have
// changed stage since (G11).
//
// A feature declares an [Action] with its own record, which says what is done to each applicant.
package bulk

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// MaxSize is how many applicants one selection may hold. Their ids then fit one item.
const MaxSize = 10_000

// Selection is the applicants that some work applies to. It is stored apart, since the work's record is rewritten with
// every chunk. It holds no filter, which would be personal data.
type Selection struct {
	IDs []string `json:"ids"`
	// Seen divides the ids, in order, by the stage in which they were seen. Without it they
	// are taken wherever they are.
	Seen []Run `json:"seen,omitempty"`
	// Shares has a value for each id, if [Order.Divide] returned any.
	Shares []Share `json:"shares,omitempty"`
	// Left is the applicants who were already skipped at the request, by reason.
	Left      map[Why][]string `json:"left,omitempty"`
	ExpiresAt time.Time        `json:"expires_at,omitzero"`
}

// Share is what a task has decided for one applicant. Use at most 25 bits, or a full selection outgrows its item.
type Share uint32

func (s *Selection) share(place int) Share {
	if place >= len(s.Shares) {
		return 0
	}
	return s.Shares[place]
}

// Run is consecutive applicants of a selection who were in the same stage.
type Run struct {
	Stage string `json:"stage"`
	Count int    `json:"count"`
}

// Why is the reason that an applicant was skipped: the id of the stage that they were found in, or one of the
// constants. Any other reason begins with "!", as no stage's id can.
type Why string

// The reasons that any task may have.
const (
	Deleted   Why = ""
	Withdrawn Why = "!withdrawn"
	PoolOnly  Why = "!pool_only"
	Arrived   Why = "!arrived" // after the list was read
	Damaged   Why = "!damaged"
	OpenOffer Why = "!open_offer"
)

// Out is why an applicant is no longer in the round, if they are not.
func Out(k application.RetentionDates) Why {
	switch {
	case k.Withdrawn():
		return Withdrawn
	case k.PoolOnly():
		return PoolOnly
	}
	return ""
}

// Holds reports whether the applicant at an index was seen in this stage, or may be taken from any.
func (s *Selection) Holds(place int, stage string) bool {
	for _, run := range s.Seen {
		if place -= run.Count; place < 0 {
			return run.Stage == stage
		}
	}
	return true
}

func (s *Selection) Expiry() time.Time { return s.ExpiresAt }

var Type = &table.Type[Selection]{Name: "selection"}

func Item(companyID, id string) table.Item[Selection] {
	return Type.At(job.Partition(companyID, id), "selection")
}

// Work is the fields that every task's record has.
type Work struct {
	job.Progress
	Author    access.Author `json:"author,omitzero"`
	Tie       *search.Tie   `json:"tie,omitempty"`     // equal scores that the filter's top limit split
	Swapped   int           `json:"swapped,omitempty"` // how many of that top the adjusted scores would swap
	DryRun    bool          `json:"dry_run,omitempty"`
	Unindexed int           `json:"unindexed,omitempty"` // how many were not yet indexed for the text filter
	Cursor    int           `json:"cursor"`              // into the selection's ids
	Taken     int           `json:"moved"`               // how many are done
	Unchanged int           `json:"unchanged,omitempty"` // how many of Taken needed no change
	StartsAt  time.Time     `json:"starts_at,omitzero"`  // if it waits for a time
	Waiting   string        `json:"waiting,omitempty"`   // the effect that waits
	Doubts
	// Skipped is the applicants skipped since the request, as indexes into the selection's ids.
	Skipped map[Why][]int `json:"skipped,omitempty"`
}

// Skip records that the applicant at a place in the selection was left alone.
func (w *Work) Skip(place int, why Why) {
	if w.Skipped == nil {
		w.Skipped = map[Why][]int{}
	}
	w.Skipped[why] = append(w.Skipped[why], place)
}

// Task is the record of some work. It embeds [Work], whose methods are defaults that do nothing.
type Task interface {
	work() *Work
	// Leaves reports whether the task skips the applicants in a stage.
	Leaves(stage string) bool
	// Refuses returns any reason to skip an applicant who is in the right stage.
	Refuses(*search.Summary) Why
	// Begin writes anything else that commits with the request. It is not called if no work is enqueued.
	Begin(tx *table.Tx, auth access.Authorized)
	// Took counts a change that is being committed.
	Took(application.Change)
	// End writes whatever else commits with the last chunk.
	End(tx *table.Tx, env *hiring.Env)
	// Explain describes a reason for skipping, if the task has its own wording for it.
	Explain(why Why, p *posting.Posting) (phrase.Phrase, bool)
}

func (w *Work) work() *Work { return w }

func (*Work) Leaves(string) bool { return false }

func (*Work) Refuses(*search.Summary) Why { return "" }

func (*Work) Begin(*table.Tx, access.Authorized) {}

func (*Work) Took(application.Change) {}

func (*Work) End(*table.Tx, *hiring.Env) {}

func (*Work) Explain(Why, *posting.Posting) (phrase.Phrase, bool) { return phrase.Phrase{}, false }
