package migrate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// numberOf is the number that an applicant was given: the end of their id.
func numberOf(id string) string { return id[max(0, len(id)-application.CodeLength):] }

// applicantTo3 stores what the older formats left implicit, so that nobody sees less, and nobody is erased later, than
// before. Only format 3 stores a number, so that tells whether the applicant is done.
func (m Migration) applicantTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	item := application.Type.At(r.Partition, r.Sort)
	a, err := item.Get(ctx, tx)
	if a.Gone() {
		return false, err
	} else if a.Number != "" {
		return false, indexAgain(ctx, tx, a)
	}
	a.Number, a.BlindCode = numberOf(a.ID), application.NewCode()
	a.ErasureRequestedAt = a.WithdrawnAt // to withdraw was to ask for erasure

	// Format 1 kept only the id of the last move, which holds its time.
	a.StageSince = cmp.Or(a.StageSince, ident.Time(a.MovedBy))
	if a.TimeInStage == "" && !a.StageSince.IsZero() {
		a.TimeInStage = a.TimeInStage.With(posting.FirstStage, a.StageSince.Sub(a.AppliedAt))
	}
	noPositions := &posting.Posting{} // the older formats had none
	err = errors.Join(recallNotice(ctx, tx, r, a), m.addMissingMoves(ctx, tx, a), slot.AssignInterviewers(ctx, tx, noPositions, a, a.Stage),
		slot.EnterBookings(ctx, tx, a))
	if err != nil {
		return false, err
	}
	item.Put(tx, a)
	files.EnqueueReading(tx, a) // format 1 read no résumés
	return true, restoreMeta(ctx, tx, a.PostingID, a.ID)
}

// indexAgain is for someone who applied during the deploy, whose words the earlier release may have indexed in its way.
func indexAgain(ctx context.Context, tx *table.Tx, a *application.Applicant) error {
	repeat, err := isRepeat(ctx, tx)
	if err == nil && !repeat {
		err = restoreMeta(ctx, tx, a.PostingID, a.ID)
	}
	return err
}

// lastRecordedMove reads the field by which format 2 told its own moves from those of format 1.
var lastRecordedMove = &table.Type[struct{ Told struct{ Move string } }]{Name: application.Type.Name}

// recallNotice stores whether someone whom format 1 moved was notified of the move. Only the notice's effect knows that, and
// only until it expires.
func recallNotice(ctx context.Context, tx *table.Tx, r *table.Record, a *application.Applicant) error {
	recorded, err := lastRecordedMove.At(r.Partition, r.Sort).Get(ctx, tx)
	if err != nil || recorded.Told.Move == a.MovedBy {
		return err
	}
	notices, err := table.GetReadable(ctx, tx, []table.Item[outbox.Row]{outbox.Item(r.Tenant(), messages.NoticeID(a.ID, a.MovedBy))})
	if err != nil {
		return err
	}
	a.Notified.Unknown = notices[0] == nil
	if messages.Reached(notices[0]) {
		a.Notified = a.Notified.Reached(a.Stage, notices[0].ID)
	}
	return nil
}

// entryOf2 is an entry of a history. In format 2 a move also says when the one before it was.
type entryOf2 struct {
	At      time.Time
	Version int
	Steps   []struct {
		history.Step
		Since time.Time
	}
}

// addMissingMoves puts into the history the moves of format 1, which kept none, as far as they can be known: where
// each led, and when. Who made them, and from where, is lost.
func (m Migration) addMissingMoves(ctx context.Context, tx *table.Tx, a *application.Applicant) error {
	if a.PoolOnly() { // their history has been erased
		return nil
	}
	partition, stage := application.Partition(hiring.CompanyOf(a.PostingID), a.ID), posting.FirstStage
	entries, err := table.In(&table.Type[entryOf2]{Name: history.EntryType.Name}, partition).
		Prefixed("history#").Fronts(ctx, m.DB, table.Unlimited)
	entries = slices.DeleteFunc(entries, func(e table.Entry[entryOf2]) bool { return e.Value == nil })
	sinceLastMove := 0 // the first of the entries that a missing move may come before
	add := func(to string, at time.Time, before int) {
		if to == stage || at.IsZero() {
			return
		}
		for before > sinceLastMove && entries[before-1].Value.At.After(at) {
			before--
		}
		move, sort := &history.Entry{At: at, Steps: []history.Step{{Type: history.Moved, To: []string{to}}}}, "history#"
		if before > 0 {
			move.Version, sort = entries[before-1].Value.Version, entries[before-1].Key.Sort
		}
		history.EntryType.At(partition, sort+"#").Overwrite(tx, move)
	}
	for i, entry := range entries {
		for _, step := range entry.Value.Steps {
			if step.Type == history.Moved {
				add(cmp.Or(step.From...), step.Since, i)
				stage, sinceLastMove = step.To[0], i+1
			}
		}
	}
	add(a.Stage, a.StageSince, len(entries))
	return err
}
