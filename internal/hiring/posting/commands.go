package posting

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Counted is a posting with its counts, which follow a change a moment later.
type Counted struct {
	*Posting
	Counts    Counts
	Accepting bool           // it takes applications now
	Waiting   bool           // it is open, but its time has not come
	Doubts    refusal.Fields // after an edit: see [Posting.RenamedFinals] and [Posting.Revealed]
	Before    *Posting       // after an edit: as it was
}

func counted(ctx context.Context, d access.Desk, p *Posting) (*Counted, error) {
	counts, err := readCounts(ctx, d.DB, p.ID)
	// One applicant's move can be counted before its arrival is.
	for stage, n := range counts {
		counts[stage] = max(n, 0)
	}
	return &Counted{Posting: p, Counts: counts, Accepting: p.Accepts(d.DB.Now()), Waiting: p.Status == Open && !p.Published(d.DB.Now())}, err
}

// Get returns one posting.
func Get(ctx context.Context, actor access.Actor, id string) (*Counted, error) {
	d, err := actor.May(access.ReadPostings, id)
	if err != nil {
		return nil, err
	}
	p, err := Read(ctx, d, d.DB, id)
	if err != nil {
		return nil, err
	}
	return counted(ctx, d, p)
}

// List lists the company's postings, newest first.
func List(ctx context.Context, actor access.Actor, paging page.Request) (page.List[Counted], error) {
	d, err := actor.May(access.ReadPostings, "")
	if err != nil {
		return page.List[Counted]{}, err
	}
	// The page is filled, since a short one's cursor could name a posting that is not the actor's.
	var found page.List[Posting]
	for more := true; more; more = found.Next != "" && len(found.Items) < paging.Limit {
		rest := page.Request{Cursor: cmp.Or(found.Next, paging.Cursor), Limit: paging.Limit - len(found.Items)}
		part, err := Items(d.CompanyID).List(ctx, d.DB, rest, func(p *Posting) bool { return p.OpenTo(d) })
		if err != nil {
			return page.List[Counted]{}, err
		}
		found.Items, found.Next = append(found.Items, part.Items...), part.Next
		if fit := page.Fit(found.Items); fit < len(found.Items) {
			found.Items, found.Next = found.Items[:fit], table.CursorAfter(found.Items[fit-1].ID)
			break
		}
	}
	list := page.List[Counted]{Items: make([]*Counted, len(found.Items)), Next: found.Next}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, p := range found.Items {
		group.Go(func() (err error) {
			list.Items[i], err = counted(ctx, d, p)
			return err
		})
	}
	return list, group.Wait()
}

// All returns every posting without its counts, newest first.
func All(ctx context.Context, actor access.Actor) ([]*Posting, error) {
	d, err := actor.May(access.ReadPostings, "")
	if err != nil {
		return nil, err
	}
	all, err := Items(d.CompanyID).Collect(ctx, d.DB)
	return slices.DeleteFunc(all, func(p *Posting) bool { return !p.OpenTo(d) }), err
}

// Create makes a posting. Its stages are an effect.
func Create(ctx context.Context, actor access.Actor, edit Edit, key string) (*Counted, error) {
	d, err := actor.May(access.EditPostings, "")
	if err != nil {
		return nil, err
	}
	request := d.Once(Created.Name, key, edit)
	c, err := company.Item(d.CompanyID).Get(ctx, d.DB)
	if err != nil {
		return nil, err
	}
	if edit.Language == nil {
		edit.Language = &c.Language
	}
	if edit.RetentionDays == nil && edit.DecisionDays == nil {
		edit.DecisionDays = new(UsualRetention(c).DecisionDays)
	}
	edit.Digest = cmp.Or(edit.Digest, new(UsualDigest))
	rule := company.Retention{RetentionDays: normal.Given(edit.RetentionDays, 0), DecisionDays: normal.Given(edit.DecisionDays, 0)}
	isCompanys := rule == UsualRetention(c) || c.RetentionDays > 0 && rule == company.Retention{RetentionDays: c.RetentionDays}
	if err := actor.Check(access.SetRetention, ""); err != nil && !isCompanys {
		return nil, err
	}
	id, err := request.Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		p, err := New(d.CompanyID, edit, tx.Now())
		if err != nil {
			return "", err
		}
		return p.ID, create(ctx, d, tx, p)
	})
	if err != nil {
		return nil, err
	}
	made, err := Get(ctx, actor, id)
	if err == nil {
		made.Doubts = made.Revealed(&Posting{})
	}
	return made, err
}

func create(ctx context.Context, d access.Desk, tx *table.Tx, p *Posting) error {
	Item(p.ID).Put(tx, p)
	d.LogChange(tx, p.ID, access.Detail{Change: access.PostingCreated})
	Created.Raise(tx, d.Follows, Created.Event(d.CompanyID, p.ID, tx.Now()), Change{After: p})
	return checkCircle(ctx, d, tx, p.ID, access.Circle{}, p.Circle)
}

// Update changes a posting. Only an admin changes its retention.
func Update(ctx context.Context, actor access.Actor, id string, edit Edit) (*Counted, error) {
	d, err := actor.May(access.EditPostings, id)
	if err != nil {
		return nil, err
	}
	var p, next *Posting
	err = d.DB.Update(ctx, func(tx *table.Tx) (err error) {
		if p, err = Read(ctx, d, tx, id); err != nil {
			return err
		}
		if next, err = p.With(edit, tx.Now()); err != nil {
			return err
		}
		if err := actor.Check(access.SetRetention, ""); err != nil && next.Retention != p.Retention {
			return err
		}
		if err := checkCircle(ctx, d, tx, id, p.Circle, next.Circle); err != nil {
			return err
		}
		Item(id).Put(tx, next)
		logEdit(d, tx, p, next)
		Edited.Raise(tx, d.Follows, Edited.Event(d.CompanyID, id, tx.Now()), Change{p, next})
		return nil
	})
	if err != nil {
		return nil, err
	}
	result, err := counted(ctx, d, next)
	result.Before, result.Doubts = p, append(next.RenamedFinals(p), next.Revealed(p)...)
	return result, err
}

// logEdit gives a change of retention a line of its own, since it can erase people.
func logEdit(d access.Desk, tx *table.Tx, before, after *Posting) {
	if after.Edits != before.Edits {
		d.LogChange(tx, after.ID, access.Detail{Change: access.PostingEdited})
	}
	if after.Retention != before.Retention {
		rule := fmt.Sprintf("retention_days=%d, decision_retention_days=%d", after.RetentionDays, after.DecisionDays)
		d.LogChange(tx, after.ID, access.Detail{Change: access.RetentionChanged, Name: rule})
	}
}
