package posting

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// Door is written by whatever sends an applicant to a stage, or gives it a slot. The stage's removal holds it, and the
// sender holds the posting, so that of the two only one commits on what it has read.
type Door struct {
	At time.Time `json:"at"`
}

// Expiry is long after any removal has ended.
func (d *Door) Expiry() time.Time { return d.At.Add(time.Hour) }

// DoorType is the type of a door.
var DoorType = &table.Type[Door]{Name: "door"}

// DoorItem is a stage's.
func DoorItem(postingID, stage string) table.Item[Door] {
	return DoorType.At(table.Partition("doors", hiring.CompanyOf(postingID), postingID), stage)
}

// Enter makes a transaction commit only while a stage exists. It must have read the posting.
func Enter(tx *table.Tx, postingID, stage string) {
	if stage != FirstStage { // which is never removed
		Item(postingID).Hold(tx)
		DoorItem(postingID, stage).Overwrite(tx, &Door{tx.Now()})
	}
}
