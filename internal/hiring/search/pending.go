package search

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// PendingChange is a change that the snapshot may not have yet: the whole summary or, for a deletion, only
// its ids. An applicant has at most one, and each write of their summary replaces it.
type PendingChange struct {
	Summary
	Gone      bool      `json:"gone,omitempty"`
	ChangedAt time.Time `json:"changed_at"`
}

// Attributes puts the pending change in [PendingByAge].
func (m *PendingChange) Attributes() map[string]any {
	return map[string]any{
		"due_pk": table.Shard("unfolded", m.ID, byAgeShards),
		"due_sk": hiring.CompanyOf(m.PostingID) + "#" + m.ChangedAt.Format("20060102T150405") + "#" + m.ID,
	}
}

// ReadAttributes implements [table.Indexed].
func (*PendingChange) ReadAttributes(func(string) string) {}

// Put writes a summary that is new, or that the transaction has read, with its pending change.
func Put(tx *table.Tx, s *Summary) {
	item := SummaryItem(s.PostingID, s.ID)
	item.Put(tx, s)
	PendingChangeItem(s.PostingID, s.ID).Mirror(tx, &PendingChange{Summary: *s, ChangedAt: tx.Now()}, item.Key)
}

// replace is [Put] over a summary that is damaged.
func replace(tx *table.Tx, s *Summary) {
	SummaryItem(s.PostingID, s.ID).Replace(tx, s)
	PendingChangeItem(s.PostingID, s.ID).Overwrite(tx, &PendingChange{Summary: *s, ChangedAt: tx.Now()})
}

// Forget removes a summary, and leaves a pending change that takes its row out of the snapshot.
func Forget(tx *table.Tx, postingID, id string) {
	SummaryItem(postingID, id).Delete(tx)
	deletion := &PendingChange{Summary: Summary{ID: id, PostingID: postingID}, Gone: true, ChangedAt: tx.Now()}
	PendingChangeItem(postingID, id).Overwrite(tx, deletion)
}
