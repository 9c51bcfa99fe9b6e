// Package move carries out a bulk move. Each chunk commits with the move's cursor, so
// that after a crash nobody is moved, or told, twice.
package move

import (
	"context"
	"slices"

	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/intake"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/store"
)

const chunksPerPart = 20

// Run moves one part. The move's id is that of its event.
func Run(ctx context.Context, claim *runner.Claim) error {
	selection, err := store.Or(store.Selection(claim.Event.CompanyID, claim.Event.ID).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	for range chunksPerPart {
		var ended bool
		err := claim.DB.Update(ctx, func(tx *store.Tx) (err error) {
			ended, err = step(ctx, tx, claim.Event, selection)
			return err
		})
		if err != nil || ended {
			return err
		}
		if runner.Short(ctx) {
			break
		}
	}
	return claim.Continue(nil)
}

func step(ctx context.Context, tx *store.Tx, event effect.Event, selection bulk.Selection) (ended bool, err error) {
	item := store.Move(event.CompanyID, event.ID)
	m, err := item.Get(ctx, tx)
	if m == nil || m.State != bulk.Running {
		return true, err
	}
	ids := selection.IDs[m.Cursor:min(len(selection.IDs), m.Cursor+effect.MaxChunk)]
	event.At = tx.Now()
	cause, applicants, err := intake.Load(ctx, tx, event, ids)
	if err != nil {
		return false, err
	}
	cause.Notify, cause.Bulk = m.Notify, true

	if cause.Posting.Gone() {
		applicants = nil
	}
	// Whoever was deleted, or taken elsewhere, since the request is left alone.
	stages := make([]string, len(applicants))
	var changes []effect.Change
	for i, a := range applicants {
		if !a.Gone() {
			stages[i] = a.Stage
		}
		if m.Takes(&selection, m.Cursor+i, stages[i]) {
			next := a.Next()
			next.Stage, next.MovedBy = m.ToStage, event.ID
			changes = append(changes, effect.Change{Before: a, After: next})
		}
	}
	n, err := intake.Stage(ctx, tx, cause, changes...)
	if err != nil {
		return false, err
	}
	if n < len(changes) {
		stages = stages[:slices.Index(ids, changes[n].After.ID)]
	}
	for i, stage := range stages {
		if !m.Takes(&selection, m.Cursor+i, stage) {
			m.Skip(m.Cursor+i, stage)
		}
	}
	m.Cursor, m.Moved = m.Cursor+len(stages), m.Moved+n
	if cause.Posting.Gone() {
		m.Fail(phrase.Coded("deleted", "The applicant or the posting was deleted."), tx.Now())
	} else if m.Cursor == len(selection.IDs) {
		m.Finish(tx.Now())
	}
	if m.State != bulk.Running {
		selection.ExpiresAt = m.Expiry()
		store.Selection(event.CompanyID, event.ID).Overwrite(tx, &selection)
	}
	item.Put(tx, m)
	return m.State != bulk.Running, nil
}
