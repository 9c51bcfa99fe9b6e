package own

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// maxCorrections bounds the history and the webhook calls that one link can cause.
const maxCorrections = 100

// ErrStale refuses a correction made from an application that has changed since.
var ErrStale = refusal.Conflict("stale", "This application has changed since you opened it. Look at it as it is now, and try again.")

var errOver = refusal.Conflict("application_over", "This application is over, and can no longer be changed.")

// Correction is an applicant's change. A nil field is left as it is.
type Correction struct {
	applicant.Patch
	Photo, Resume *string // an upload's id, or empty to remove the file
	Revision      string  // that they saw; empty skips the check

	Shown []posting.Question // the questions as a form showed them; nil skips the check
}

// Correct changes an application while its posting is open, and returns it. After a change of address
// it has a new token.
func Correct(ctx context.Context, actor access.Actor, link Link, c Correction) (*Application, error) {
	d, err := link.desk(actor)
	if err != nil {
		return nil, err
	}
	var next *applicant.Applicant
	var cause applicant.Cause
	taker := &files.Taker{Bucket: d.Bucket}
	err = link.change(ctx, d, applicant.WasEdited, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if cause, next = commit.Cause, a.Next(); !cause.Posting.Accepts(tx.Now()) {
			return nil, posting.ErrClosed
		} else if a.Withdrawn() || a.Retired() {
			return nil, errOver
		} else if c.Shown != nil && !cause.Posting.Asks(c.Shown, c.Answers.WithParts()) {
			return nil, posting.ErrQuestionsChanged
		}
		var problems refusal.Fields
		var err error
		next.Details, err = a.Corrected(a.With(c.Patch), applicant.Self, cause.Posting, cause.Company.Region)
		problems.Check("", err)
		attacher := intake.Attacher{Taker: taker, Tx: tx, Posting: cause.Posting, By: applicant.Self, At: tx.Now()}
		err = attacher.Attach(ctx, next, a.Answers, c.Photo, c.Resume, &problems)
		switch err = cmp.Or(err, problems.Err()); {
		case err != nil, next.SaysAs(a): // a repeat changes nothing
			return nil, err
		case c.Revision != "" && c.Revision != show(a, cause.Posting, cause.Company, tx.Now()).Revision():
			return nil, ErrStale
		case a.Corrections == maxCorrections:
			return nil, refusal.Conflict("too_many_corrections", "An application can be corrected at most %s times.", maxCorrections)
		}
		next.Corrections++
		return next, nil
	})
	if err != nil {
		return nil, err
	}
	return show(next, cause.Posting, cause.Company, d.DB.Now()), nil
}

// Withdraw erases an application, by the path of any other deletion. If it is on hold that waits, and it returns until when.
func Withdraw(ctx context.Context, actor access.Actor, link Link) (waits time.Time, err error) {
	d, err := link.desk(actor)
	if err != nil {
		return waits, err
	}
	err = link.change(ctx, d, applicant.WasKept, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if waits = (time.Time{}); a.Held(tx.Now()) {
			if waits = a.Hold.Until; a.Withdrawn() {
				return nil, nil
			}
		}
		return privacy.Leave(tx, d.Env, commit, a, a.Withdraw(tx.Now())), nil
	})
	return waits, err
}

// LeavePool takes back the consent to the talent pool. Whoever stayed only for that is erased, which it reports.
// If mayErase is false, since they were not told that it would, that is refused.
func LeavePool(ctx context.Context, actor access.Actor, link Link, mayErase bool) (erased bool, err error) {
	d, err := link.desk(actor)
	if err != nil {
		return false, err
	}
	err = link.change(ctx, d, applicant.WasKept, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if a.Pool.Until.IsZero() {
			return nil, nil
		}
		next := new(*a)
		next.Pool = applicant.Pool{}
		next = privacy.Leave(tx, d.Env, commit, a, next)
		if erased = next.Gone(); erased && !mayErase {
			return nil, ErrStale
		}
		return next, nil
	})
	return erased, err
}

// change checks the token against the applicant that the transaction will replace.
func (l Link) change(ctx context.Context, d access.Desk, topic *outbox.Topic[applicant.Cause], change func(*table.Tx, *intake.Commit, *applicant.Applicant) (*applicant.Applicant, error)) error {
	return intake.ChangeOne(ctx, d, topic, l.ID, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if !l.Token.Opens(a) {
			return nil, applicant.ErrNotFound
		}
		commit.By = access.Author{Applicant: true}
		return change(tx, commit, a)
	})
}
