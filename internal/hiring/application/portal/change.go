package portal

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxCorrections bounds the history and the webhook calls that one link can cause.
const maxCorrections = 100

// maxUploads bounds the earlier files that one link can leave. It applies even when none are kept, so that it does not
// reveal whether staff have acted.
const maxUploads = 40

const maxComment = 2000 // characters

// ErrLocked refuses to change what staff have based a decision on.
var ErrLocked = usererr.Conflict("application_locked", "Your application has gone on to a later stage, so only your email address and phone number can still be changed.")

// ErrStale refuses a correction made from an application that has changed since.
var ErrStale = usererr.Conflict("stale", "This application has changed since you opened it. Look at it as it is now, and try again.")

var errOver = usererr.Conflict("application_over", "This application is over, and can no longer be changed.")

// Correction is an applicant's change. A nil field is left as it is.
type Correction struct {
	application.Patch
	Photo, Resume    *string // an upload's id, or empty to remove the file
	SensitiveConsent bool
	Revision         string // as the applicant saw it; empty skips the check

	Shown []posting.Question // the questions as a form showed them; nil skips the check
}

// Correct changes an application while its posting is open, and returns it. After a change of address
// it has a new token.
func Correct(ctx context.Context, actor access.Actor, link Link, c Correction) (*Application, error) {
	auth, err := link.authorize(actor)
	if err != nil {
		return nil, err
	}
	var next *application.Applicant
	var cause application.Cause
	taker := &files.Taker{Bucket: auth.Bucket}
	err = link.change(ctx, auth, application.WasEdited, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		cause, next = commit.Cause, a.Next()
		switch {
		case !cause.Posting.Accepts(tx.Now()):
			return nil, posting.ErrClosed
		case a.Withdrawn(), a.PoolOnly():
			return nil, errOver
		case c.Shown != nil && !cause.Posting.Asks(c.Shown, c.Answers.WithParts()):
			return nil, posting.ErrQuestionsChanged
		}
		var problems usererr.Fields
		var err error
		next.Details, err = a.Corrected(a.With(c.Patch), application.Self, cause.Posting, cause.Company.Region)
		problems.Check("", err)
		if err == nil {
			problems.Check("", next.AgreeToSensitive(a.Answers, c.SensitiveConsent, cause.Posting, tx.Now()))
		}
		attacher := store.Attacher{Taker: taker, Tx: tx, Posting: cause.Posting, By: application.Self, At: tx.Now()}
		err = attacher.Attach(ctx, next, a.Answers, c.Photo, c.Resume, &problems)
		switch err = cmp.Or(err, problems.Err()); {
		case err != nil, next.SaysAs(a): // a repeat changes nothing
			return nil, err
		case a.NotifiedOfLaterStage() && !onlyContactsDiffer(a, next):
			return nil, ErrLocked
		case a.Uploads+attacher.Taken() > maxUploads:
			return nil, usererr.Conflict("too_many_files", "At most %s files can be sent with corrections.", maxUploads)
		case c.Revision != "" && c.Revision != show(a, cause.Posting, cause.Company, tx.Now()).Revision():
			return nil, ErrStale
		case a.Corrections == maxCorrections:
			return nil, usererr.Conflict("too_many_corrections", "An application can be corrected at most %s times.", maxCorrections)
		}
		next.Corrections++
		next.Uploads += attacher.Taken()
		return next, nil
	})
	if err != nil {
		return nil, err
	}
	return show(next, cause.Posting, cause.Company, auth.DB.Now()), nil
}

func onlyContactsDiffer(a, next *application.Applicant) bool {
	same := *next
	same.Email, same.Phone = a.Email, a.Phone
	return same.SaysAs(a)
}

// Withdraw ends an application, and erases nothing. A repeat changes nothing.
func Withdraw(ctx context.Context, actor access.Actor, link Link, comment string) error {
	auth, err := link.authorize(actor)
	if err != nil {
		return err
	}
	return link.change(ctx, auth, application.WasWithdrawn, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		var problems usererr.Fields
		comment, err := normal.Paragraphs(comment, maxComment)
		problems.Check("comment", err)
		switch {
		case err != nil, a.Withdrawn() && cmp.Or(comment, a.Comment) == a.Comment:
			return nil, problems.Err()
		case a.Withdrawn():
			return nil, usererr.Conflict("withdrawn", "You have withdrawn already, so this comment was not sent.")
		case a.PoolOnly():
			return nil, errOver
		}
		next := a.Move(commit.Posting, application.Move{Withdraws: true, At: tx.Now()})
		next.Comment = comment
		return next, nil
	})
}

// Erase withdraws an application and erases it like any other deletion. If the erasure must wait, it returns until
// when.
func Erase(ctx context.Context, actor access.Actor, link Link) (waits time.Time, err error) {
	auth, err := link.authorize(actor)
	if err != nil {
		return waits, err
	}
	err = link.change(ctx, auth, application.WasKept, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		next := privacy.AskToErase(tx, auth.Env, commit, a)
		waits = next.WaitsUntil()
		if next == a {
			return nil, nil
		}
		return next, nil
	})
	return waits, err
}

// LeavePool withdraws the consent to the talent pool. An applicant who was kept only for the pool is then erased. If
// they were not warned of that, mayErase is false and the request is refused.
func LeavePool(ctx context.Context, actor access.Actor, link Link, mayErase bool) (erased bool, err error) {
	auth, err := link.authorize(actor)
	if err != nil {
		return false, err
	}
	err = link.change(ctx, auth, application.WasKept, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		if a.Pool.Until.IsZero() {
			return nil, nil
		}
		next := new(*a)
		next.Pool = application.Pool{}
		next = privacy.Leave(tx, auth.Env, commit, next)
		if erased = next.Gone(); erased && !mayErase {
			return nil, ErrStale
		}
		return next, nil
	})
	return erased, err
}

// change checks the token against the applicant that the transaction will replace.
func (l Link) change(
	ctx context.Context, auth access.Authorized, topic *outbox.Topic[application.Cause],
	change func(*table.Tx, *store.Commit, *application.Applicant) (*application.Applicant, error),
) error {
	return store.ChangeOne(ctx, auth, topic, l.ID, func(
		tx *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		if !l.Token.Opens(a) {
			return nil, application.ErrNotFound
		}
		commit.By = access.Author{Applicant: true}
		return change(tx, commit, a)
	})
}
