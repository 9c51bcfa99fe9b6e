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

// hireWaitDays is how long the erasure of someone who was told that they are hired waits for an admin to place a hold.
const hireWaitDays = 10

// RequestErasure returns an applicant who has withdrawn as one who has asked to be erased too. It goes by what they were
// told, since a wait would tell them more.
func RequestErasure(a *application.Applicant, p *posting.Posting, now time.Time) *application.Applicant {
	next := *a
	next.ErasureRequestedAt, next.Pool, next.SparedUntil = now, application.Pool{}, time.Time{}
	if p.OutcomeOf(cmp.Or(a.Notified.Stage, a.Notified.Elsewhere)) == posting.Hired {
		next.SparedUntil = now.AddDate(0, 0, hireWaitDays)
	}
	return &next
}

// leaving says why an applicant who is only being kept is to be erased now, or "".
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
	access.Record(tx, commit.Event.Tenant, commit.By, access.Line{Actor: access.TheApplicant, Action: access.Deleted, PostingID: a.PostingID, ApplicantID: a.ID})
	return erasure.One(tx, env, commit, a, reason, access.TheApplicant)
}

// HoldEnd erases someone who has asked for that, once nothing makes it wait.
var HoldEnd = outbox.Kind[End]{Spec: outbox.Spec{Name: "hold_end", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase an applicant who asked for it")}}

// PlanHoldEnd owes it for whoever stays only for a hold or a hire's wait, at each change to that.
func PlanHoldEnd(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		a, until := c.After, c.After.WaitsUntil()
		if event.At.Before(until) && (a.ErasureRequested() || a.PoolOnly() && a.Pool.Until.IsZero()) {
			rows = append(rows, HoldEnd.New(event, End{until.Format(time.RFC3339)}, a.ID).At(until))
		}
	}
	return rows
}

// EndHold does the effect. One that was owed for another end has nothing to do.
func (e Eraser) EndHold(ctx context.Context, tx *table.Tx, row *outbox.Row, end End) error {
	waits := hiring.Deleted()
	err := store.Amend(ctx, e.Env, tx, application.WasKept, row.Event.Scope, row.Subject(), func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		switch waits = nil; {
		case a.WaitsUntil().Format(time.RFC3339) != end.At:
			return nil, outcome.Skip("hold_changed", "The hold has changed.")
		case tx.Now().Before(a.WaitsUntil()):
			return nil, outcome.Until(a.WaitsUntil())
		}
		return Leave(tx, e.Env, commit, a), nil
	})
	if err != nil {
		return err
	}
	return waits
}
