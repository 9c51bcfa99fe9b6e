package privacy

import (
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// holdsStageLock names the stage lock that is written when a hold is placed. No real stage can have this name.
const holdsStageLock = "!holds"

// watchHolds makes a transaction commit only if nobody is put on hold from now on.
func watchHolds(ctx context.Context, tx *table.Tx, postingID string) error {
	lock := posting.StageLockItem(postingID, holdsStageLock)
	err := tx.Load(ctx, lock.Key)
	lock.RequireUnchanged(tx)
	return err
}

const (
	maxHoldReason = 500
	maxHoldYears  = 10
)

// HoldRequest asks for a hold, in place of any earlier hold.
type HoldRequest struct {
	Reason string  `json:"reason" doc:"Only admins read it."`
	Until  string  `json:"until" doc:"An RFC 3339 time, or a date, which means its end in the company's time zone."`
	Seen   *string `json:"revision,omitempty" doc:"Of the hold as you read it, or empty if there was none, to get 409 if it has changed since."`
}

var errHoldStale = usererr.Conflict("stale", "This applicant's hold has changed since you opened it. Look at it as it is now, and try again.")

// PlaceHold keeps an applicant from being erased until a time. A repeat changes nothing.
func PlaceHold(ctx context.Context, actor access.Actor, id string, r HoldRequest) error {
	auth, err := actor.May(access.Hold, "")
	if err != nil {
		return err
	}
	place := func(tx *table.Tx, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		var problems usererr.Fields
		reason, err := normal.RequiredLine(r.Reason, maxHoldReason)
		problems.Check("reason", err)
		until, err := commit.Company.Moment(r.Until, true)
		problems.Check("until", err)
		if err == nil && (!until.After(tx.Now()) || until.After(tx.Now().AddDate(maxHoldYears, 0, 0))) {
			problems.Add("until", "not_in_future", "Choose a day that is still to come, within %s years.", maxHoldYears)
		}
		switch {
		case len(problems) > 0, a.Hold.Reason == reason && a.Hold.Until.Equal(until):
			return nil, problems.Err()
		case normal.Given(r.Seen, a.HoldRevision(tx.Now())) != a.HoldRevision(tx.Now()):
			return nil, errHoldStale
		}
		posting.LockStage(tx, a.PostingID, holdsStageLock)
		next := *a
		next.Hold, commit.LoggedAction = application.Hold{Reason: reason, Until: until, By: auth.Author(), At: tx.Now()}, access.Held
		return &next, nil
	}
	return store.ChangeOne(ctx, auth, application.WasKept, id, place)
}

// EndHold ends a hold, if there is one. An applicant whom only the hold kept is erased at once, which it reports.
// seen is the [application.Applicant.HoldRevision] that the admin saw, or empty.
func EndHold(ctx context.Context, actor access.Actor, id, seen string) (erased bool, err error) {
	auth, err := actor.May(access.Hold, "")
	if err != nil {
		return false, err
	}
	release := func(tx *table.Tx, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if !a.Held(tx.Now()) {
			return nil, nil
		} else if seen != "" && seen != a.HoldRevision(tx.Now()) {
			return nil, errHoldStale
		}
		next := *a
		next.Hold, commit.LoggedAction = application.Hold{}, access.Released
		reason := leaving(&next, commit.Posting, tx.Now())
		if erased = reason != ""; erased {
			auth.Log(tx, access.Released, a.PostingID, id)
			return erasure.One(tx, auth.Env, commit, a, reason, auth.Name), nil
		}
		return &next, nil
	}
	err = store.ChangeOne(ctx, auth, application.WasKept, id, release)
	return erased, err
}
