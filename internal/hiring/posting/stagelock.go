package posting

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// StageLock stops a stage being removed while an applicant is moved into it or a slot is added to it. Those writes
// overwrite the lock and require the posting to be unchanged. A removal writes the posting and requires the lock to be
// unchanged. So if the two overlap, only one commits.
type StageLock struct {
	At time.Time `json:"at"`
}

// Expiry is long after any removal has ended.
func (d *StageLock) Expiry() time.Time { return d.At.Add(time.Hour) }

var StageLockType = &table.Type[StageLock]{Name: "door"}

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
