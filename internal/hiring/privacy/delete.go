// Package privacy removes personal data: one applicant, or a posting with all of them, when staff
// ask or retention ends. Hiding is on the "yes" side of the rule, and clearing away is an effect.
package privacy

import (
	"context"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/platform/table"
)

// DeleteApplicant removes an applicant's details and meta at once. The purge of its notes
// and files is an effect. seenIn is the stage that it must still be in, or empty.
func DeleteApplicant(ctx context.Context, actor access.Actor, id, seenIn string) error {
	d, err := actor.May(access.Delete, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasDeleted, id, func(tx *table.Tx, _ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if seenIn != "" && seenIn != a.Stage {
			return nil, applicant.ErrStale
		}
		d.Log(tx, access.Deleted, a.PostingID, id)
		return a.Tombstone(tx.Now()), nil
	})
}
