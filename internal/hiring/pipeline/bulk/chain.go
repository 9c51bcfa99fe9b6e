package bulk

import (
	"context"
	"errors"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Chain is the effects that change a selection's applicants. Each does one part and enqueues the next. A chunk commits
// with the work's cursor, so that after a crash nobody is changed or notified twice.
type Chain[T any, P Record[T]] struct {
	Action[T, P]
	Part    outbox.Kind[outbox.None]
	Happens *outbox.Topic[application.Cause] // raised for the changed applicants
	// Change returns what one applicant becomes, which is nil for no change, or else why it is left alone.
	Change func(task P, commit *store.Commit, a *application.Applicant, share Share) (next *application.Applicant, refused Why)
	// ChangeWith stands in for a Change that reads and writes other records. Each transaction then takes one applicant.
	ChangeWith func(context.Context, *hiring.Env, *table.Tx, P, *store.Commit, *application.Applicant) (*application.Applicant, Why, error)
	// Enqueues returns the effects for an applicant who is not skipped, whether changed or not. It may be nil.
	Enqueues func(task P, env *hiring.Env, event outbox.Event, a *application.Applicant) []*outbox.Row
	// Cancelled reports whether the work is to stop. The flag is stored apart from the work's record, which every chunk
	// rewrites. It may be nil.
	Cancelled func(ctx context.Context, r table.Reader, task P) (bool, error)
}

const chunksPerPart = 20

func (c Chain[T, P]) Handler(env *hiring.Env) outbox.Handler {
	return c.Part.Call(func(ctx context.Context, claim *outbox.Claim, none outbox.None) error {
		selection, err := table.Or(Item(claim.Event.Tenant, claim.Event.ID).Get(ctx, claim.DB))
		if err != nil {
			return err
		}
		for done := range chunksPerPart {
			var ended bool
			err := claim.DB.Update(ctx, func(tx *table.Tx) (err error) {
				ended, err = c.step(ctx, env, tx, claim.Event, selection)
				return err
			})
			if ended && err == nil || done == 0 && err != nil {
				return err
			} else if err != nil {
				// Work that is making progress must not run out of tries. If the cause lasts, the next part fails.
				telemetry.Log(ctx).Warn("a part ends early", "error", err)
			}
			if err != nil || outbox.NearDeadline(ctx) {
				break
			}
		}
		return c.Part.Continue(claim, none)
	})
}

func (c Chain[T, P]) step(
	ctx context.Context, env *hiring.Env, tx *table.Tx, event outbox.Event, selection Selection,
) (ended bool, err error) {
	item := c.Item(event.Tenant, event.ID)
	task, err := item.Get(ctx, tx)
	if task == nil || P(task).work().State != job.Running {
		return true, err
	}
	w := P(task).work()
	if c.Cancelled != nil {
		if cancelled, err := c.Cancelled(ctx, tx, task); err != nil {
			return false, err
		} else if cancelled {
			return true, c.stop(ctx, tx, task)
		}
	}
	ids := selection.IDs[w.Cursor:min(len(selection.IDs), w.Cursor+application.MaxChunk)]
	if c.ChangeWith != nil {
		ids = ids[:min(len(ids), 1)]
	}
	event.At = tx.Now()
	commit, err := store.Prepare(ctx, tx, c.Happens, event, ids...)
	if err != nil {
		return false, err
	}
	commit.Bulk, commit.By = true, w.Author
	if commit.Posting.Gone() {
		w.Fail(phrase.Coded("deleted", "The applicant or the posting was deleted."), tx.Now())
	} else if err := c.take(ctx, env, tx, task, &selection, commit, ids); err != nil {
		return false, err
	} else if w.Cursor == len(selection.IDs) {
		w.Finish(tx.Now())
	}
	item.Put(tx, task)
	if w.State == job.Running {
		return false, nil
	}
	P(task).End(tx, env)
	selection.ExpiresAt = w.Expiry()
	return true, Item(event.Tenant, event.ID).Rewrite(ctx, tx, &selection)
}

// Unschedule ends work that is still waiting for its time. Work that has started ends when the chain finds it cancelled.
func (c Chain[T, P]) Unschedule(ctx context.Context, tx *table.Tx, task P, reason phrase.Phrase) error {
	w := task.work()
	if w.Waiting == "" {
		return nil
	}
	row, err := outbox.Item(hiring.CompanyOf(w.PostingID), w.Waiting).Get(ctx, tx)
	if !row.Drop(reason, tx.Now()) {
		return err
	}
	outbox.Save(tx, row)
	return c.stop(ctx, tx, task)
}

func (c Chain[T, P]) stop(ctx context.Context, tx *table.Tx, task P) error {
	w := task.work()
	w.State, w.EndedAt = job.Cancelled, tx.Now()
	companyID := hiring.CompanyOf(w.PostingID)
	c.Item(companyID, w.ID).Put(tx, task)
	selection, err := table.Or(Item(companyID, w.ID).Get(ctx, tx))
	selection.ExpiresAt = w.Expiry()
	Item(companyID, w.ID).Put(tx, &selection)
	return err
}

// take changes as many of the applicants at the cursor as fit, and moves the cursor past them.
func (c Chain[T, P]) take(
	ctx context.Context, env *hiring.Env, tx *table.Tx, task P, selection *Selection, commit store.Commit, ids []string,
) error {
	w := task.work()
	change := func(a *application.Applicant, share Share) (next *application.Applicant, refused Why, err error) {
		if c.ChangeWith != nil {
			return c.ChangeWith(ctx, env, tx, task, &commit, a)
		}
		next, refused = c.Change(task, &commit, a, share)
		return next, refused, nil
	}
	var changes []application.Change
	left, applicants := map[int]Why{}, make([]*application.Applicant, len(ids))
	for i, id := range ids {
		a, err := application.Item(commit.Event.Tenant, id).Get(ctx, tx)
		applicants[i] = a
		if errors.Is(err, table.ErrUnreadable) {
			left[i] = Damaged
		} else if err != nil {
			return err
		} else if a.Gone() {
			left[i] = Deleted
		} else if task.Leaves(a.Stage) || !selection.Holds(w.Cursor+i, a.Stage) {
			left[i] = Why(a.Stage)
		} else if next, refused, err := change(a, selection.share(w.Cursor+i)); err != nil {
			return err
		} else if refused != "" {
			left[i] = refused
		} else if next != nil {
			changes = append(changes, application.Change{Before: a, After: next})
		}
	}
	n, err := commit.Write(ctx, env, tx, changes...)
	for _, change := range changes[:n] {
		task.Took(change)
	}
	if n < len(changes) {
		applicants = applicants[:slices.Index(applicants, changes[n].Before)]
	}
	takenBefore := w.Taken
	for i := range applicants {
		if why, isLeft := left[i]; isLeft {
			w.Skip(w.Cursor+i, why)
		} else {
			w.Taken++
			if c.Enqueues != nil {
				outbox.Save(tx, c.Enqueues(task, env, commit.Event, applicants[i])...)
			}
		}
	}
	w.Cursor += len(applicants)
	w.Unchanged += w.Taken - takenBefore - n
	return err
}
