package move

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/job"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Requested is a move being asked for. Its effects carry the name of what then happens to each applicant.
var Requested = &outbox.Topic[outbox.None]{Name: applicant.WasMoved.Name}

// Part moves one part of a move, whose id is that of its event, and owes the next. Each chunk
// commits with the move's cursor, so that after a crash nobody is moved, or told, twice.
var Part = outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "move", Queue: hiring.BulkMailQueue, Awaited: true, Essential: true, Label: phrase.New("Move applicants")}}

// Mover does the effect.
type Mover struct{ *hiring.Env }

const chunksPerPart = 20

// Run moves one part.
func (mover Mover) Run(ctx context.Context, claim *outbox.Claim, none outbox.None) error {
	selection, err := table.Or(selectionItem(claim.Event.Tenant, claim.Event.ID).Get(ctx, claim.DB))
	if err != nil {
		return err
	}
	for range chunksPerPart {
		var ended bool
		err := claim.DB.Update(ctx, func(tx *table.Tx) (err error) {
			ended, err = mover.step(ctx, tx, claim.Event, selection)
			return err
		})
		if err != nil || ended {
			return err
		}
		if outbox.Short(ctx) {
			break
		}
	}
	return Part.Continue(claim, none)
}

func (mover Mover) step(ctx context.Context, tx *table.Tx, event outbox.Event, selection Selection) (ended bool, err error) {
	item := moveItem(event.Tenant, event.ID)
	m, err := item.Get(ctx, tx)
	if m == nil || m.State != job.Running {
		return true, err
	}
	ids := selection.IDs[m.Cursor:min(len(selection.IDs), m.Cursor+applicant.MaxChunk)]
	event.At = tx.Now()
	commit, applicants, err := intake.Load(ctx, tx, applicant.WasMoved, event, ids...)
	if err != nil {
		return false, err
	}
	commit.Notify, commit.Bulk = m.Notify, true

	if commit.Posting.Gone() {
		applicants = nil
	}
	// Whoever was deleted, or taken elsewhere, since the request is left alone.
	stages := make([]string, len(applicants))
	var changes []applicant.Change
	for i, a := range applicants {
		if !a.Gone() {
			stages[i] = a.Stage
		}
		if m.Takes(&selection, m.Cursor+i, stages[i]) {
			next := a.Next()
			next.Stage, next.MovedBy = m.ToStage, event.ID
			changes = append(changes, applicant.Change{Before: a, After: next})
		}
	}
	n, err := commit.Write(ctx, mover.Env, tx, changes...)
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
	if commit.Posting.Gone() {
		m.Fail(phrase.Coded("deleted", "The applicant or the posting was deleted."), tx.Now())
	} else if m.Cursor == len(selection.IDs) {
		m.Finish(tx.Now())
	}
	if m.State != job.Running {
		selection.ExpiresAt = m.Expiry()
		err = selectionItem(event.Tenant, event.ID).Rewrite(ctx, tx, &selection)
	}
	item.Put(tx, m)
	return m.State != job.Running, err
}
