// Package job is what work on many applicants has in common. A move, an import or an export is a
// record of its progress, which effects advance.
package job

import (
	"time"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

type State string

const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"

	Cancelled State = "cancelled"
	Scheduled State = "scheduled" // never stored: it is running, and waits for its time
)

// FileLife is how long an export, or an import's full report, is kept.
const FileLife = 24 * time.Hour

// Progress is what all bulk work has in common.
type Progress struct {
	ID        string        `json:"id"`
	PostingID string        `json:"posting_id"`
	State     State         `json:"state"`
	Error     phrase.Phrase `json:"error,omitzero"`
	Total     int           `json:"total"`
	EndedAt   time.Time     `json:"ended_at,omitzero"`
}

func (p *Progress) Finish(now time.Time) { p.State, p.EndedAt = Done, now }

func (p *Progress) Fail(reason phrase.Phrase, now time.Time) {
	p.State, p.Error, p.EndedAt = Failed, reason, now
}

// Expiry is when the record is forgotten: never while it runs.
func (p *Progress) Expiry() time.Time {
	if p.EndedAt.IsZero() {
		return time.Time{}
	}
	return p.EndedAt.AddDate(0, 0, 30)
}

// Partition holds the records of one piece of bulk work.
func Partition(companyID, id string) string { return table.Partition("bulk", companyID, id) }
