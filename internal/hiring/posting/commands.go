package posting

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Counted is a posting with its counts, which follow a change a moment later.
type Counted struct {
	*Posting
	Counts    Counts
	Accepting bool           // it takes applications now
	Waiting   bool           // it is open, but its time has not come
	Doubts    usererr.Fields // after an edit: see [Posting.RenamedFinals], [Posting.Revealed] and [Posting.Repositioned]
	Before    *Posting       // after an edit: as it was
}

func counted(ctx context.Context, auth access.Authorized, p *Posting) (*Counted, error) {
	counts, err := readCounts(ctx, auth.DB, p.ID)
	return p.countedAs(auth, counts), err
}

func (p *Posting) countedAs(auth access.Authorized, counts Counts) *Counted {
	// One applicant's move can be counted before its arrival is.
	for stage, n := range counts {
		counts[stage] = max(n, 0)
	}
	return &Counted{
		Posting: p.SeenBy(auth.Identity), Counts: counts,
		Accepting: p.Accepts(auth.DB.Now()), Waiting: p.Status == Open && !p.Published(auth.DB.Now()),
	}
}

func Get(ctx context.Context, actor access.Actor, id string) (*Counted, error) {
	auth, err := actor.May(access.ReadPostings, id)
	if err != nil {
		return nil, err
	}
	p, err := Read(ctx, auth, auth.DB, id)
	if err != nil {
		return nil, err
	}
	return counted(ctx, auth, p)
}

// List lists the company's postings, newest first.
func List(ctx context.Context, actor access.Actor, paging page.Request) (page.List[Counted], error) {
	auth, err := actor.May(access.ReadPostings, "")
	if err != nil {
		return page.List[Counted]{}, err
	}
	// Keep reading until the page is full, since a short page's cursor could name a posting that the actor may not see.
	var found page.List[Posting]
	for more := true; more; more = found.Next != "" && len(found.Items) < paging.Limit {
		rest := page.Request{Cursor: cmp.Or(found.Next, paging.Cursor), Limit: paging.Limit - len(found.Items)}
		part, err := Items(auth.CompanyID).List(ctx, auth.DB, rest, func(p *Posting) bool { return p.OpenTo(auth) })
		if err != nil {
			return page.List[Counted]{}, err
		}
		found.Items, found.Next = append(found.Items, part.Items...), part.Next
		if fit := page.Fit(found.Items); fit < len(found.Items) {
			found.Items, found.Next = found.Items[:fit], table.CursorAfter(found.Items[fit-1].ID)
			break
		}
	}
	items, err := WithCounts(ctx, actor, found.Items)
	return page.List[Counted]{Items: items, Next: found.Next}, err
}

// WithCounts adds the counts to some postings that the actor has read.
func WithCounts(ctx context.Context, actor access.Actor, postings []*Posting) ([]*Counted, error) {
	auth, err := actor.May(access.ReadPostings, "")
	if err != nil {
		return nil, err
	}
	counts, err := readAllCounts(ctx, auth.DB, auth.CompanyID, postings)
	all := make([]*Counted, len(postings))
	for i, p := range postings {
		all[i] = p.countedAs(auth, counts[p.ID])
	}
	return all, err
}

// All returns every posting without its counts, newest first.
func All(ctx context.Context, actor access.Actor) ([]*Posting, error) {
	auth, err := actor.May(access.ReadPostings, "")
	if err != nil {
		return nil, err
	}
	all, err := Items(auth.CompanyID).Collect(ctx, auth.DB)
	return slices.DeleteFunc(all, func(p *Posting) bool { return !p.OpenTo(auth) }), err
}

// Create makes a posting. An effect then creates its default stages.
func Create(ctx context.Context, actor access.Actor, edit Edit, key string) (*Counted, error) {
	auth, err := actor.May(access.EditPostings, "")
	if err != nil {
		return nil, err
	}
	request := auth.Once(Created.Name, key, edit)
	c, err := company.Item(auth.CompanyID).Get(ctx, auth.DB)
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
	id, err := request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		p, err := New(auth.CompanyID, edit, tx.Now())
		if err != nil {
			return "", err
		}
		return p.ID, create(ctx, auth, tx, p)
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

func create(ctx context.Context, auth access.Authorized, tx *table.Tx, p *Posting) error {
	Item(p.ID).Put(tx, p)
	auth.LogChange(tx, p.ID, access.Detail{Change: access.PostingCreated})
	Created.Raise(tx, auth.Follows, Created.Event(auth.CompanyID, p.ID, tx.Now()), Change{After: p})
	return checkTeam(ctx, auth, tx, p.ID, access.PostingTeam{}, p.PostingTeam)
}

// Update changes a posting. Only an admin changes its retention.
func Update(ctx context.Context, actor access.Actor, id string, edit Edit) (*Counted, error) {
	auth, err := actor.May(access.EditPostings, id)
	if err != nil {
		return nil, err
	}
	var p, next *Posting
	err = auth.DB.Update(ctx, func(tx *table.Tx) (err error) {
		if p, err = Read(ctx, auth, tx, id); err != nil {
			return err
		}
		if next, err = p.With(edit, tx.Now()); err != nil {
			return err
		}
		if err := actor.Check(access.SetRetention, ""); err != nil && next.Retention != p.Retention {
			return err
		}
		if err := checkTeam(ctx, auth, tx, id, p.PostingTeam, next.PostingTeam); err != nil {
			return err
		}
		Item(id).Put(tx, next)
		logEdit(auth, tx, p, next)
		Edited.Raise(tx, auth.Follows, Edited.Event(auth.CompanyID, id, tx.Now()), Change{p, next})
		return nil
	})
	if err != nil {
		return nil, err
	}
	result, err := counted(ctx, auth, next)
	result.Before, result.Doubts = p, slices.Concat(next.RenamedFinals(p), next.Revealed(p), next.Repositioned(p))
	return result, err
}

// logEdit gives a change of retention a line of its own, since it can erase people.
func logEdit(auth access.Authorized, tx *table.Tx, before, after *Posting) {
	if after.Edits != before.Edits {
		auth.LogChange(tx, after.ID, access.Detail{Change: access.PostingEdited})
	}
	if after.Retention != before.Retention {
		rule := fmt.Sprintf("retention_days=%d, decision_retention_days=%d", after.RetentionDays, after.DecisionDays)
		auth.LogChange(tx, after.ID, access.Detail{Change: access.RetentionChanged, Name: rule})
	}
}
