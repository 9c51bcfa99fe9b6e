package privacy

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// hireWaitDays is how long to delay erasing someone who was told that they are hired, so that an admin can place a hold.
const hireWaitDays = 10

// RequestErasure returns a copy of a withdrawn applicant, marked as having asked to be erased. The delay for a hire
// depends on the stage that they were notified of, since a delay would otherwise reveal their real stage.
func RequestErasure(a *application.Applicant, p *posting.Posting, now time.Time) *application.Applicant {
	next := *a
	next.ErasureRequestedAt, next.Pool, next.SparedUntil = now, application.Pool{}, time.Time{}
	if p.OutcomeOf(cmp.Or(a.Notified.Stage, a.Notified.Elsewhere)) == posting.Hired {
		next.SparedUntil = now.AddDate(0, 0, hireWaitDays)
	}
	return &next
}

// AskToErase withdraws an applicant at their own wish, and erases them unless that must wait. It sets up the commit.
func AskToErase(tx *table.Tx, env *hiring.Env, commit *store.Commit, a *application.Applicant) *application.Applicant {
	next, now := a, tx.Now().UTC().Truncate(time.Millisecond)
	if !a.Withdrawn() && !a.PoolOnly() {
		next, commit.Topic = a.Move(commit.Posting, application.Move{Withdraws: true, At: now}), application.WasWithdrawn
		next.Reason, next.Offers = a.Reason, a.Offers.Closed(now) // so that no count of a report changes (G16)
	}
	if !a.ErasureRequested() {
		next = RequestErasure(next, commit.Posting, now)
	}
	return Leave(tx, env, commit, next)
}

// leaving says why an applicant who asked to be erased, or is pool only, is to be erased now. It is "" if they stay.
func leaving(a *application.Applicant, p *posting.Posting, now time.Time) erasure.Reason {
	switch s := search.Summarize(a, p); {
	case !a.ErasureRequested() && !a.PoolOnly() || !s.ErasureSchedule(p).ErasedBy(now):
		return ""
	case a.ErasureRequested():
		return erasure.Withdrawal
	case a.Pool.Until.IsZero():
		return erasure.LeftPool
	}
	return erasure.Retention
}

// Leave erases an applicant at their own wish, if nothing else keeps them. Otherwise it returns them as they are.
func Leave(tx *table.Tx, env *hiring.Env, commit *store.Commit, a *application.Applicant) *application.Applicant {
	reason := leaving(a, commit.Posting, tx.Now())
	if reason == "" {
		return a
	}
	access.Record(tx, commit.Event.Tenant, commit.By, access.Line{
		Actor: access.TheApplicant, Action: access.Deleted, PostingID: a.PostingID, ApplicantID: a.ID,
	})
	return erasure.One(tx, env, commit, a, reason, access.TheApplicant)
}

// HoldEnd erases someone who asked to be erased, once nothing delays that any more.
var HoldEnd = outbox.Kind[End]{Spec: outbox.Spec{
	Name: "hold_end", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase an applicant who asked for it"),
}}

// PlanHoldEnd enqueues [HoldEnd] at each change to an applicant who is kept only by a hold, or by the delay for a hire.
func PlanHoldEnd(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		a, until := c.After, c.After.WaitsUntil()
		if event.At.Before(until) && (a.ErasureRequested() || a.PoolOnly() && a.Pool.Until.IsZero()) {
			rows = append(rows, HoldEnd.New(event, End{until.Format(time.RFC3339)}, a.ID).At(until))
		}
	}
	return rows
}

// EndHold runs [HoldEnd]. It does nothing if the end time has changed since it was enqueued.
func (e Eraser) EndHold(ctx context.Context, tx *table.Tx, row *outbox.Row, end End) error {
	waits := hiring.Deleted()
	leave := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		waits = nil
		switch {
		case a.WaitsUntil().Format(time.RFC3339) != end.At:
			return nil, outcome.Skip("hold_changed", "The hold has changed.")
		case tx.Now().Before(a.WaitsUntil()):
			return nil, outcome.Until(a.WaitsUntil())
		}
		return Leave(tx, e.Env, commit, a), nil
	}
	err := store.Amend(ctx, e.Env, tx, application.WasKept, row.Event.Scope, row.Subject(), leave)
	if err != nil {
		return err
	}
	return waits
}

// Expire erases a copy that is kept no longer than the application that it was made from. One on hold goes when that ends.
func Expire(tx *table.Tx, env *hiring.Env, commit *store.Commit, a *application.Applicant) *application.Applicant {
	if a.Held(tx.Now()) {
		next := *a
		next.Transfer.KeptUntil = tx.Now()
		StartWatch(tx, a.PostingID)
		return &next
	}
	access.Identity{CompanyID: commit.Event.Tenant, Name: access.TheRetention}.Log(tx, access.Deleted, a.PostingID, a.ID)
	return erasure.One(tx, env, commit, a, erasure.Retention, access.TheRetention)
}
