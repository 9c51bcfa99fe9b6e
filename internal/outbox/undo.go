package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"jiwon/internal/platform/table"
)

// Undo takes back one step.
type Undo func(context.Context) error

// Compensated runs work whose steps lie outside the table, and whose last act is
// [Claim.Finish]. Each step registers its undo before it starts, since a step that fails
// may have happened all the same. If work fails, the undos run in reverse order, in the
// time that the invocation keeps after the work's own deadline.
//
// A failed Finish may yet commit, so nothing is undone unless the attempt is revoked
// first. Whatever is left behind is for the effect's clean-up to remove.
func (c *Claim) Compensated(work func(onFailure func(Undo)) error) error {
	var undos []Undo
	failure := work(func(undo Undo) { undos = append(undos, undo) })
	if failure == nil || len(undos) == 0 {
		return failure
	}
	if revoked, err := c.revoke(); err != nil || !revoked {
		return errors.Join(failure, err)
	}
	for _, undo := range slices.Backward(undos) {
		if err := undo(c.invocation); err != nil {
			failure = errors.Join(failure, fmt.Errorf("undo a step: %w", err))
		}
	}
	return failure
}

// revoke reports whether the attempt has not succeeded and now never can.
func (c *Claim) revoke() (bool, error) {
	row, err := c.change(func(_ *table.Tx, row *Row) error {
		row.Lease.Revoked = true
		return nil
	})
	if errors.Is(err, errClaimLost) {
		return row != nil && !row.Succeeded(c.Attempt), nil
	}
	return err == nil, err
}
