package desk

import (
	"context"
	"time"

	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// ConfirmMove starts the move that a dry run showed, and returns its id. It takes exactly those
// who were counted, and are still where they were, so nobody gets a notice unseen. A dry run is
// confirmed once, however often this is called.
func (s Staff) ConfirmMove(ctx context.Context, dryRunID string, notify bool) (id string, err error) {
	once := s.once("move.confirmed", dryRunID, nil)
	err = s.DB.Update(ctx, func(tx *store.Tx) error {
		shown, err := store.Move(s.CompanyID, dryRunID).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case shown == nil || !shown.DryRun:
			return refusal.NotFound("move_not_found", "There is no such move.")
		}
		record, err := once.Record(ctx, tx)
		if err != nil {
			return err
		}
		if len(record.IDs) == 0 {
			event := s.event(tx, effect.ApplicantMoved, shown.PostingID)
			if err := s.stageShown(ctx, tx, event, shown, notify); err != nil {
				return err
			}
			record.IDs = []string{event.ID}
			once.Save(tx, record)
		}
		id = record.IDs[0]
		return nil
	})
	return id, err
}

func (s Staff) stageShown(ctx context.Context, tx *store.Tx, event effect.Event, shown *bulk.Move, notify bool) error {
	selection, err := store.Or(store.Selection(s.CompanyID, shown.ID).Get(ctx, tx))
	if err != nil {
		return err
	}
	store.Move(s.CompanyID, event.ID).Put(tx, &bulk.Move{
		Progress:  bulk.Progress{ID: event.ID, PostingID: shown.PostingID, State: bulk.Running, Total: len(selection.IDs)},
		FromStage: shown.FromStage, ToStage: shown.ToStage, Notify: notify,
	})
	selection.ExpiresAt = time.Time{}
	store.Selection(s.CompanyID, event.ID).Put(tx, &selection)
	store.Save(tx, effect.New(effect.Move, event, nil))
	if notify {
		store.LatestMove(shown.PostingID).Overwrite(tx, &bulk.LatestMove{ID: event.ID, At: tx.Now()})
	}
	return nil
}
