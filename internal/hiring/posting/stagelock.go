package posting

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// StageLock is written by whatever sends an applicant to a stage, or gives it a slot. The stage's removal holds it, and the
// sender holds the posting, so that of the two only one commits on what it has read.
type StageLock struct {
	At time.Time `json:"at"`
}

// Expiry is long after any removal has ended.
func (d *StageLock) Expiry() time.Time { return d.At.Add(time.Hour) }

// StageLockType is the type of a door.
var StageLockType = &table.Type[StageLock]{Name: "door"}

// StageLockItem is a stage's.
func StageLockItem(postingID, stage string) table.Item[StageLock] {
	return StageLockType.At(table.Partition("doors", hiring.CompanyOf(postingID), postingID), stage)
}

// LockStage makes a transaction commit only while a stage exists. It must have read the posting.
func LockStage(tx *table.Tx, postingID, stage string) {
	if stage != FirstStage { // which is never removed
		Item(postingID).RequireUnchanged(tx)
		StageLockItem(postingID, stage).Overwrite(tx, &StageLock{tx.Now()})
	}
}
