package desk

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/effect/erase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// Posting is a posting with its counts, which follow a change a moment later.
type Posting struct {
	*posting.Posting
	Counts posting.Counts
}

func (s Staff) posting(ctx context.Context, r store.Reader, id string) (*posting.Posting, error) {
	if posting.CompanyOf(id) != s.CompanyID {
		return nil, posting.ErrNotFound
	}
	p, err := store.Posting(id).Get(ctx, r)
	if err == nil && p.Gone() {
		return nil, posting.ErrNotFound
	}
	return p, err
}

func (s Staff) counted(ctx context.Context, p *posting.Posting) (*Posting, error) {
	counts, err := store.Counts(ctx, s.DB, p.ID)
	// One applicant's move can be counted before its arrival is.
	for stage, n := range counts {
		counts[stage] = max(n, 0)
	}
	return &Posting{p, counts}, err
}

// Posting returns one posting.
func (s Staff) Posting(ctx context.Context, id string) (*Posting, error) {
	p, err := s.posting(ctx, s.DB, id)
	if err != nil {
		return nil, err
	}
	return s.counted(ctx, p)
}

// Postings lists the company's postings, newest first.
func (s Staff) Postings(ctx context.Context, paging store.Paging) (store.List[Posting], error) {
	found, err := store.Postings(s.CompanyID).List(ctx, s.DB, paging, func(p *posting.Posting) bool { return !p.Gone() })
	if err != nil {
		return store.List[Posting]{}, err
	}
	list := store.List[Posting]{Items: make([]*Posting, len(found.Items)), Next: found.Next}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, p := range found.Items {
		group.Go(func() (err error) {
			list.Items[i], err = s.counted(ctx, p)
			return err
		})
	}
	return list, group.Wait()
}

// CreatePosting makes a posting. Its stages are an effect.
func (s Staff) CreatePosting(ctx context.Context, edit posting.Edit, key string) (*Posting, error) {
	once := s.once(effect.PostingCreated, key, edit)
	c, err := s.Company(ctx)
	if err != nil {
		return nil, err
	}
	if edit.Language == nil {
		edit.Language = &c.Language
	}
	if edit.RetentionDays == nil {
		edit.RetentionDays = &c.RetentionDays
	} else if err := s.Admin(); err != nil && *edit.RetentionDays != c.RetentionDays {
		return nil, err
	}
	id, err := once.Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		p, err := posting.New(s.CompanyID, edit, tx.Now())
		if err != nil {
			return "", err
		}
		event := s.event(tx, effect.PostingCreated, p.ID)
		store.Posting(p.ID).Put(tx, p)
		store.Save(tx, effect.New(effect.Stages, event, nil))
		erase.Schedule(tx, event, p)
		return p.ID, nil
	})
	if err != nil {
		return nil, err
	}
	return s.Posting(ctx, id)
}

// EditPosting changes a posting. Only an admin changes its retention.
func (s Staff) EditPosting(ctx context.Context, id string, edit posting.Edit) (*Posting, error) {
	var next *posting.Posting
	err := s.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := s.posting(ctx, tx, id)
		if err != nil {
			return err
		}
		if next, err = p.With(edit, tx.Now()); err != nil {
			return err
		}
		if err := s.Admin(); err != nil && next.RetentionDays != p.RetentionDays {
			return err
		}
		if err := s.pruneRemoved(ctx, p, next); err != nil {
			return err
		}
		store.Posting(id).Put(tx, next)
		if !next.EraseAt().Equal(p.EraseAt()) {
			erase.Schedule(tx, s.event(tx, effect.PostingEdited, id), next)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.counted(ctx, next)
}

// ErrUnsent refuses to erase applicants who are still owed a message.
var ErrUnsent = refusal.Conflict("messages_unsent", "Messages to this posting's applicants have not been sent yet. Wait for them, or force the erasure.")

// ErasePosting hides a closed posting at once, and then deletes its applicants.
func (s Staff) ErasePosting(ctx context.Context, id string, force bool) error {
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := s.posting(ctx, tx, id)
		if err != nil {
			return err
		}
		if p.Accepts(tx.Now()) {
			return refusal.Conflict("posting_open", "Close the posting before erasing it.")
		}
		erase.Start(tx, p, s.Name)
		if force {
			return nil
		}
		return s.allSent(ctx, id)
	})
}

func (s Staff) allSent(ctx context.Context, postingID string) error {
	latest, err := store.LatestMove(postingID).Get(ctx, s.DB)
	if err != nil {
		return err
	}
	if latest != nil {
		if m, err := s.Move(ctx, latest.ID); err != nil || m.State == bulk.Running || m.Waiting > 0 {
			return cmp.Or(err, ErrUnsent)
		}
	}
	for _, unsent := range store.Unsent(postingID) {
		for row, err := range unsent.All(ctx, s.DB) {
			if err != nil || !row.Finished() {
				return cmp.Or(err, ErrUnsent)
			}
		}
	}
	return nil
}
