package move

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Running marks a move that has not ended. It is stored under the stage that the move leads to, which cannot be
// removed until then.
type Running struct {
	ID      string    `json:"id"`
	EndedAt time.Time `json:"ended_at,omitzero"`
}

// Expiry removes the record, since the function that runs moves may delete nothing.
func (r *Running) Expiry() time.Time { return r.EndedAt }

var RunningType = &table.Type[Running]{Name: "running_move"}

func postingPartition(postingID string) string {
	return job.Partition(hiring.CompanyOf(postingID), postingID)
}

func (m *Move) runningItem() table.Item[Running] {
	return RunningType.At(postingPartition(m.PostingID), "running#"+m.ToStage+"#"+m.ID)
}

// awaited reports whether a running move leads to a stage.
func awaited(ctx context.Context, auth access.Authorized, postingID, stage string) (bool, error) {
	for running, err := range table.In(RunningType, postingPartition(postingID)).Prefixed("running#"+stage+"#").All(ctx, auth.DB) {
		if err != nil {
			return false, err
		}
		if m, err := table.Or(Moves.Item(auth.CompanyID, running.ID).Get(ctx, auth.DB)); m.State == job.Running || err != nil {
			return true, err
		}
	}
	return false, nil
}

// RemoveStage removes a stage that nobody is in, or on their way to.
func RemoveStage(ctx context.Context, actor access.Actor, find bulk.Finder, postingID, stageID string) error {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, err := posting.Read(ctx, auth, tx, postingID)
		if err != nil {
			return err
		}
		stage, known := p.Stage(stageID)
		if !known {
			return usererr.NotFound("stage_not_found", "The posting has no such stage.")
		} else if stageID == posting.FirstStage {
			return usererr.Conflict("first_stage", "Every applicant starts in %s, so it cannot be removed.", stage.Name)
		}
		// Read the stage lock first. If anyone enters the stage after this, the commit fails and the checks run again.
		lock := posting.StageLockItem(postingID, stageID)
		if err := tx.Load(ctx, lock.Key); err != nil {
			return err
		}
		lock.RequireUnchanged(tx)
		if is, err := awaited(ctx, auth, postingID, stageID); is || err != nil {
			return cmp.Or(err, usererr.Conflict("stage_awaited", "Applicants are being moved to %s, so it cannot be removed.", stage.Name))
		}
		if in, err := find(ctx, actor, search.Filter{PostingID: postingID, Stage: stageID}); len(in.Summaries) > 0 || err != nil {
			return cmp.Or(err, usererr.Conflict("stage_not_empty",
				"Applicants in %s: %s. Move them before you remove it.", stage.Name, len(in.Summaries)))
		}
		slots, err := slot.Upcoming(ctx, auth.DB, postingID)
		if err != nil || slices.ContainsFunc(slots, func(s *slot.Slot) bool { return s.Stage == stageID && s.Holds(tx.Now()) }) {
			return cmp.Or(err, usererr.Conflict("stage_has_slots",
				"%s has interview slots that are still to come. Cancel them before you remove it.", stage.Name))
		}
		p.RemoveStage(stage)
		auth.LogChange(tx, postingID, access.Detail{Change: access.StageRemoved, Of: stage.ID})
		posting.Item(postingID).Put(tx, p)
		return nil
	})
}
