// Package bulk is the one way to act on many applicants. A request fixes who is meant, and the
// stage in which each was seen. A chain of short effects then takes them chunk by chunk, and leaves
// alone, and lists, whoever has changed stage since (G11).
//
// A feature declares an [Action] with its own record, which says what is done to each.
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

// Selection is whom some work was asked for. It is stored apart, since the work's record is
// rewritten with every chunk. It holds no filter, which would be personal data.
type Selection struct {
	IDs []string `json:"ids"`
	// Seen divides the ids, in order, by the stage in which they were seen. Without it they
	// are taken wherever they are.
	Seen []Run `json:"seen,omitempty"`
	// Shares has one for each id, if the task has decided anything at the request.
	Shares []Share `json:"shares,omitempty"`
	// Left is those who were left alone even at the request, by why.
	Left      map[Why][]string `json:"left,omitempty"`
	ExpiresAt time.Time        `json:"expires_at,omitzero"`
}

// Share is what a task has decided for one applicant. Up to 25 bits of it fit the item.
type Share uint32

// share returns that of the applicant at a place.
func (s *Selection) share(place int) Share {
	if place >= len(s.Shares) {
		return 0
	}
	return s.Shares[place]
}

// Run is some neighbours in a selection who were in one stage.
type Run struct {
	Stage string `json:"stage"`
	Count int    `json:"count"`
}

// Why is the reason that someone was left alone: the stage that they were found in, [Deleted], or a
// task's own, which begins with "!" as no stage's id can.
type Why string

// The reasons that any task may have.
const (
	Deleted   Why = ""
	Withdrawn Why = "!withdrawn"
	PoolOnly  Why = "!pool_only"
	Arrived   Why = "!arrived" // after the list was read
	Damaged   Why = "!damaged"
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

// Holds reports whether the applicant at a place is where it was seen.
func (s *Selection) Holds(place int, stage string) bool {
	for _, run := range s.Seen {
		if place -= run.Count; place < 0 {
			return run.Stage == stage
		}
	}
	return true
}

// Expiry is when the selection is forgotten.
func (s *Selection) Expiry() time.Time { return s.ExpiresAt }

// Type is the type of a selection.
var Type = &table.Type[Selection]{Name: "selection"}

// Item is the selection of some work.
func Item(companyID, id string) table.Item[Selection] {
	return Type.At(job.Partition(companyID, id), "selection")
}

// Work is the part of its record that all work on a selection has.
type Work struct {
	job.Progress
	Author    access.Author `json:"author,omitzero"`
	Tie       *search.Tie   `json:"tie,omitempty"` // that the filter's top cut through
	DryRun    bool          `json:"dry_run,omitempty"`
	Unindexed int           `json:"unindexed,omitempty"` // how many the filter's text could not judge yet
	Cursor    int           `json:"cursor"`              // into the selection's ids
	Taken     int           `json:"moved"`               // how many are done
	Unchanged int           `json:"unchanged,omitempty"` // how many of those were as asked already
	StartsAt  time.Time     `json:"starts_at,omitzero"`  // if it waits for a time
	Waiting   string        `json:"waiting,omitempty"`   // the effect that waits
	Doubts
	// Skipped is the places in the selection's ids of those left alone since the request.
	Skipped map[Why][]int `json:"skipped,omitempty"`
}

// Skip records that the applicant at a place in the selection was left alone.
func (w *Work) Skip(place int, why Why) {
	if w.Skipped == nil {
		w.Skipped = map[Why][]int{}
	}
	w.Skipped[why] = append(w.Skipped[why], place)
}

// Task is the record of some work. It embeds [Work], which gives it all these methods to override.
type Task interface {
	work() *Work
	// Leaves reports whether the task leaves alone whoever is in a stage.
	Leaves(stage string) bool
	// Refuses says why it leaves someone alone who is in the right stage, if it does.
	Refuses(*search.Summary) Why
	// Begin writes whatever else commits with a request that is no dry run, and takes someone.
	Begin(tx *table.Tx, auth access.Authorized)
	// Took counts a change that is being committed.
	Took(application.Change)
	// End writes whatever else commits with the last chunk.
	End(tx *table.Tx, env *hiring.Env)
	// Explain words a reason, if the task has words of its own for it.
	Explain(why Why, p *posting.Posting) (phrase.Phrase, bool)
}

func (w *Work) work() *Work { return w }

// Leaves implements [Task].
func (*Work) Leaves(string) bool { return false }

// Refuses implements [Task].
func (*Work) Refuses(*search.Summary) Why { return "" }

// Begin implements [Task].
func (*Work) Begin(*table.Tx, access.Authorized) {}

// Took implements [Task].
func (*Work) Took(application.Change) {}

// End implements [Task].
func (*Work) End(*table.Tx, *hiring.Env) {}

// Explain implements [Task].
func (*Work) Explain(Why, *posting.Posting) (phrase.Phrase, bool) { return phrase.Phrase{}, false }
