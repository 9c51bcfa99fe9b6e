package selection

import (
	"cmp"
	"context"
	"errors"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Record is a pointer to a task's record.
type Record[T any] interface {
	*T
	Task
}

// Action is one sort of work on a selection, whose record is a T.
type Action[T any, P Record[T]] struct {
	Needs      access.Action
	Deed       access.Deed // under which a request is logged; empty if the work logs each applicant
	Type       *table.Type[T]
	Requested  *outbox.Topic[outbox.None] // the work's id is that of this event
	NotFound   error
	EvenNobody bool // it has something to do for an empty selection too
}

// Item is the record of some work.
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
	// Survey is shown all of the posting's applicants, before any is refused. It may be nil. A confirmation has none.
	Survey func(task *T, everyone []*catalog.Summary)
	// Readmits is a reason for which the preview left some out, whom this confirmation takes too. It may be empty.
	Readmits Why
	// Prepare checks what is to be done, and makes the record. shown is the preview's, if one is being confirmed.
	Prepare func(tx *table.Tx, p *posting.Posting, shown *T) (*T, error)
	// Divide decides something for each who is taken, as a preview then shows it. It may be nil.
	Divide func(task *T, taken []*catalog.Summary) []Share
	// Keep writes whatever else the work needs, a dry run too, once it has its id and its people. It may be nil.
	Keep func(tx *table.Tx, task *T, selection *Selection) error
}

// ErrDiffers refuses a confirmation that asks for something else than its preview showed.
var ErrDiffers = refusal.At("preview", "differs_from_preview", "A preview already says who is taken, and what is done.")

// Start fixes who is taken, and returns the work's id. The rest is an effect.
func (a Action[T, P]) Start(ctx context.Context, actor access.Actor, o Order[T]) (string, error) {
	d, err := actor.May(a.Needs, o.PostingID)
	if err != nil {
		return "", err
	}
	request, prepare := d.Once(a.Requested.Name, o.Key, o.Body), a.fresh
	if o.Preview != "" {
		if len(o.IDs)+len(o.Except) > 0 || o.Filter != nil || o.ExpectStage != "" {
			return "", ErrDiffers
		}
		request, prepare = a.confirmation(d, o.Preview, o.Confirmation), a.previewed
	}
	if o.DryRun {
		request.Key = "" // so that the real request may follow with the same key
	}
	var made string
	id, err := request.Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		task, selection, err := prepare(ctx, actor, d, tx, o)
		if err != nil {
			return "", err
		}
		w := task.work()
		w.Author = d.Author()
		event := a.Requested.Event(d.CompanyID, w.PostingID, tx.Now())
		if w.ID, w.State, w.Total, w.DryRun = event.ID, job.Running, len(selection.IDs), o.DryRun; w.DryRun || w.Total == 0 && !a.EvenNobody {
			w.Finish(tx.Now())
		} else {
			if parts := a.Requested.Raise(tx, d.Follows, event, outbox.None{}); !w.StartsAt.IsZero() {
				w.Waiting = parts[0].ID
				outbox.Save(tx, parts[0].At(w.StartsAt))
			}
			task.Begin(tx, d)
		}
		if w.DryRun {
			d.Log(tx, access.Listed, w.PostingID, applicant.Only(selection.IDs))
		} else if a.Deed != "" {
			d.Log(tx, a.Deed, w.PostingID, applicant.Only(selection.IDs))
		}
		if o.Keep != nil {
			if err := o.Keep(tx, task, selection); err != nil {
				return "", err
			}
		}
		selection.ExpiresAt = w.Expiry()
		a.Item(d.CompanyID, w.ID).Put(tx, task)
		Item(d.CompanyID, w.ID).Put(tx, selection)
		made = w.ID
		return w.ID, nil
	})
	if err != nil || id == made || o.Preview == "" || o.Repeated == nil {
		return id, err
	}
	begun, err := a.Read(ctx, d, d.DB, id)
	if err != nil {
		return "", err
	}
	return id, o.Repeated(begun)
}

// confirmation makes a preview count once.
func (a Action[T, P]) confirmation(d access.Desk, preview string, added any) once.Request {
	return d.Once(a.Type.Name+".confirmed", preview, added)
}

// fresh finds whom the request takes.
func (a Action[T, P]) fresh(ctx context.Context, actor access.Actor, d access.Desk, tx *table.Tx, o Order[T]) (P, *Selection, error) {
	p, err := posting.Read(ctx, d, tx, o.PostingID)
	if err != nil {
		return nil, nil, err
	}
	task, err := o.Prepare(tx, p, nil)
	if err != nil && !refusal.Is(err, refusal.KindInvalid) {
		return nil, nil, err
	}
	var problems refusal.Fields
	problems.Check("", err)
	if o.check(p, &problems); len(problems) > 0 {
		return nil, nil, problems.Err()
	}
	w := P(task).work()
	var found map[string]*catalog.Summary
	if w.PostingID = p.ID; o.Filter != nil {
		found, err = o.matching(ctx, actor, o.surveying(task), w)
	} else if err = o.survey(ctx, actor, task, p.ID); err == nil {
		found, err = o.named(ctx, d.DB)
	}
	if err != nil {
		return nil, nil, err
	}
	selection := o.fix(found, P(task))
	if o.Divide != nil {
		taken := make([]*catalog.Summary, len(selection.IDs))
		for i, id := range selection.IDs {
			taken[i] = found[id]
		}
		selection.Shares = o.Divide(task, taken)
	}
	return task, selection, nil
}

// surveying returns a finder whose one reading also serves the survey.
func (o Order[T]) surveying(task *T) Finder {
	return func(ctx context.Context, actor access.Actor, f catalog.Filter) (catalog.Matches, error) {
		found, err := o.Find(ctx, actor, f)
		if o.Survey != nil {
			o.Survey(task, found.All)
		}
		return found, err
	}
}

func (o Order[T]) survey(ctx context.Context, actor access.Actor, task *T, postingID string) (err error) {
	if o.Survey != nil {
		_, err = o.surveying(task)(ctx, actor, catalog.Filter{PostingID: postingID})
	}
	return err
}

// previewed takes those whom a dry run counted, so that nothing is done to anyone unseen.
func (a Action[T, P]) previewed(ctx context.Context, actor access.Actor, d access.Desk, tx *table.Tx, o Order[T]) (P, *Selection, error) {
	shown, err := a.Read(ctx, d, tx, o.Preview)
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
	p, err := posting.Read(ctx, d, tx, was.PostingID)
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
	*P(task).work() = Work{Progress: job.Progress{PostingID: p.ID}, Unindexed: was.Unindexed, Tie: was.Tie, StartsAt: P(task).work().StartsAt}
	selection, err := table.Or(Item(d.CompanyID, was.ID).Get(ctx, tx))
	if o.Readmits != "" {
		selection.readmit(o.Readmits)
	}
	return task, &selection, err
}

// Read returns the record of work on which the desk's action is allowed.
func (a Action[T, P]) Read(ctx context.Context, d access.Desk, r table.Reader, id string) (P, error) {
	task, err := a.Item(d.CompanyID, id).Get(ctx, r)
	if task == nil {
		return nil, cmp.Or(err, a.NotFound)
	}
	if err := posting.Admits(ctx, d, r, P(task).work().PostingID); errors.Is(err, posting.ErrNotFound) {
		return nil, a.NotFound
	} else if err != nil {
		return nil, err
	}
	return task, nil
}
