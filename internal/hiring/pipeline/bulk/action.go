package bulk

import (
	"cmp"
	"context"
	"errors"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Record is a pointer to a task's record.
type Record[T any] interface {
	*T
	Task
}

// Action is one sort of work on a selection, whose record is a T.
type Action[T any, P Record[T]] struct {
	Needs        access.Action
	LoggedAction access.LoggedAction // under which a request is logged; empty if the work logs each applicant
	Type         *table.Type[T]
	Requested    *outbox.Topic[outbox.None] // the work's id is that of this event
	NotFound     error
	EvenNobody   bool // run even for an empty selection
}

func (a Action[T, P]) Item(companyID, id string) table.Item[T] {
	return a.Type.At(job.Partition(companyID, id), a.Type.Name)
}

// Order is a request for an action.
type Order[T any] struct {
	Request
	Find Finder
	Key  string // the Idempotency-Key, or empty
	Body any    // all that was sent, to which the key is tied
	// Confirmation is what may be added to a preview. A second confirmation must say the same.
	Confirmation any
	// Repeated may refuse a second confirmation, given the work that the first began. It may be nil.
	Repeated func(begun *T) error
	// Survey is given all of the posting's applicants, before any is refused. It may be nil, and is not called for a
	// confirmation.
	Survey func(task *T, everyone []*search.Summary)
	// Readmits makes a confirmation also take the applicants whom the preview left out for this reason. It may be empty.
	Readmits Why
	// Prepare checks what is to be done, and makes the record. shown is the preview's, if one is being confirmed.
	Prepare func(tx *table.Tx, p *posting.Posting, shown *T) (*T, error)
	// Divide returns a [Share] for each selected applicant, which a preview then shows. It may be nil.
	Divide func(task *T, taken []*search.Summary) []Share
	// Keep writes anything else that the work needs, once its id and selection are known. It runs for a dry run too, and
	// may be nil.
	Keep func(tx *table.Tx, task *T, selection *Selection) error
}

// ErrDiffers refuses a confirmation that asks for something other than its preview showed.
var ErrDiffers = usererr.At("preview", "differs_from_preview", "A preview already says who is taken, and what is done.")

// Start saves the selection, enqueues the work, and returns its id.
func (a Action[T, P]) Start(ctx context.Context, actor access.Actor, o Order[T]) (string, error) {
	auth, err := actor.May(a.Needs, o.PostingID)
	if err != nil {
		return "", err
	}
	request, prepare := auth.Once(a.Requested.Name, o.Key, o.Body), a.fresh
	if o.Preview != "" {
		if len(o.IDs)+len(o.Except) > 0 || o.Filter != nil || o.ExpectStage != "" {
			return "", ErrDiffers
		}
		request, prepare = a.confirmation(auth, o.Preview, o.Confirmation), a.previewed
	}
	if o.DryRun {
		request.Key = "" // so that the real request may follow with the same key
	}
	var made string
	id, err := request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		task, selection, err := prepare(ctx, actor, auth, tx, o)
		if err != nil {
			return "", err
		}
		w := task.work()
		w.Author = auth.Author()
		event := a.Requested.Event(auth.CompanyID, w.PostingID, tx.Now())
		w.ID, w.State = event.ID, job.Running
		w.Total, w.DryRun = len(selection.IDs), o.DryRun
		if w.DryRun || w.Total == 0 && !a.EvenNobody {
			w.Finish(tx.Now())
		} else {
			parts := a.Requested.Raise(tx, auth.Follows, event, outbox.None{})
			if !w.StartsAt.IsZero() {
				w.Waiting = parts[0].ID
				outbox.Save(tx, parts[0].At(w.StartsAt))
			}
			task.Begin(tx, auth)
		}
		if w.DryRun {
			auth.Log(tx, access.Listed, w.PostingID, application.Only(selection.IDs))
		} else if a.LoggedAction != "" {
			auth.Log(tx, a.LoggedAction, w.PostingID, application.Only(selection.IDs))
		}
		if o.Keep != nil {
			if err := o.Keep(tx, task, selection); err != nil {
				return "", err
			}
		}
		selection.ExpiresAt = w.Expiry()
		a.Item(auth.CompanyID, w.ID).Put(tx, task)
		Item(auth.CompanyID, w.ID).Put(tx, selection)
		made = w.ID
		return w.ID, nil
	})
	if err != nil || id == made || o.Preview == "" || o.Repeated == nil {
		return id, err
	}
	begun, err := a.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return "", err
	}
	return id, o.Repeated(begun)
}

// confirmation uses the preview's id as an idempotency key, so that a preview is confirmed only once.
func (a Action[T, P]) confirmation(auth access.Authorized, preview string, added any) once.Request {
	return auth.Once(a.Type.Name+".confirmed", preview, added)
}

// fresh selects the applicants of a request that has no preview.
func (a Action[T, P]) fresh(
	ctx context.Context, actor access.Actor, auth access.Authorized, tx *table.Tx, o Order[T],
) (P, *Selection, error) {
	p, err := posting.Read(ctx, auth, tx, o.PostingID)
	if err != nil {
		return nil, nil, err
	}
	task, err := o.Prepare(tx, p, nil)
	if err != nil && !usererr.Is(err, usererr.KindInvalid) {
		return nil, nil, err
	}
	var problems usererr.Fields
	problems.Check("", err)
	o.check(p, &problems)
	if len(problems) > 0 {
		return nil, nil, problems.Err()
	}
	w := P(task).work()
	var found map[string]*search.Summary
	w.PostingID = p.ID
	if o.Filter != nil {
		found, err = o.matching(ctx, actor, o.surveying(task), w)
	} else if err = o.survey(ctx, actor, task, p.ID); err == nil {
		found, err = o.named(ctx, auth.DB)
	}
	if err != nil {
		return nil, nil, err
	}
	selection := o.divide(found, P(task))
	if o.Divide != nil {
		taken := make([]*search.Summary, len(selection.IDs))
		for i, id := range selection.IDs {
			taken[i] = found[id]
		}
		selection.Shares = o.Divide(task, taken)
	}
	return task, selection, nil
}

// surveying returns a finder that also passes what it reads to Survey.
func (o Order[T]) surveying(task *T) Finder {
	return func(ctx context.Context, actor access.Actor, f search.Filter) (search.Matches, error) {
		found, err := o.Find(ctx, actor, f)
		if o.Survey != nil {
			o.Survey(task, found.All)
		}
		return found, err
	}
}

func (o Order[T]) survey(ctx context.Context, actor access.Actor, task *T, postingID string) (err error) {
	if o.Survey != nil {
		_, err = o.surveying(task)(ctx, actor, search.Filter{PostingID: postingID})
	}
	return err
}

// previewed selects the applicants whom a dry run counted, so that nobody is changed who was not previewed.
func (a Action[T, P]) previewed(
	ctx context.Context, actor access.Actor, auth access.Authorized, tx *table.Tx, o Order[T],
) (P, *Selection, error) {
	shown, err := a.Read(ctx, auth, tx, o.Preview)
	if err != nil {
		return nil, nil, err
	}
	was := shown.work()
	switch {
	case !was.DryRun:
		return nil, nil, a.NotFound
	case cmp.Or(o.PostingID, was.PostingID) != was.PostingID:
		return nil, nil, ErrDiffers
	}
	p, err := posting.Read(ctx, auth, tx, was.PostingID)
	if err != nil {
		return nil, nil, err
	}
	task, err := o.Prepare(tx, p, shown)
	if err == nil && o.DryRun {
		err = o.survey(ctx, actor, task, p.ID)
	}
	if err != nil {
		return nil, nil, err
	}
	*P(task).work() = Work{
		Progress: job.Progress{PostingID: p.ID}, Unindexed: was.Unindexed, Tie: was.Tie, Swapped: was.Swapped,
		StartsAt: P(task).work().StartsAt,
	}
	selection, err := table.Or(Item(auth.CompanyID, was.ID).Get(ctx, tx))
	if o.Readmits != "" {
		selection.readmit(o.Readmits)
	}
	return task, &selection, err
}

// Read returns the work's record, if auth's action is allowed on its posting.
func (a Action[T, P]) Read(ctx context.Context, auth access.Authorized, r table.Reader, id string) (P, error) {
	task, err := a.Item(auth.CompanyID, id).Get(ctx, r)
	if task == nil {
		return nil, cmp.Or(err, a.NotFound)
	}
	if err := posting.Admits(ctx, auth, r, P(task).work().PostingID); errors.Is(err, posting.ErrNotFound) {
		return nil, a.NotFound
	} else if err != nil {
		return nil, err
	}
	return task, nil
}
