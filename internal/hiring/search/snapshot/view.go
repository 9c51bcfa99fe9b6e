package snapshot

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/names"
	"jiwon/internal/platform/cache"
	"jiwon/internal/platform/table"
)

// Row is an applicant in a list. Requests share rows, so a row must never be changed.
type Row struct {
	search.Summary
	Indexing
	Person names.Person
}

// NewRow makes a row from a summary, with no text indexed.
func NewRow(s *search.Summary) *Row {
	return &Row{Summary: *s, Person: names.NewPerson(s.Name, s.Email, s.Phone)}
}

// Scope says what to read of the snapshot.
type Scope struct {
	CompanyID string
	PostingID string // empty for all of the company's
	Text      bool   // the text index too
	// Skips says which blocks to leave unread, by their outline, which may be empty. It may be nil.
	Skips func(postingID string, outline []search.Summary) bool
}

func (s Scope) has(postingID string) bool { return s.PostingID == "" || s.PostingID == postingID }

// View is everyone in a scope, with every change that was acknowledged before it was read.
type View struct {
	Rows     []*Row
	Segments [][]byte
	// FromMetas says that the snapshot was unusable, so the summaries were read from the table, without a text index.
	FromMetas bool
	Broken    error // why it was unusable; nil if it is only being rebuilt
}

// Read returns the snapshot's rows with the pending changes applied.
func Read(ctx context.Context, env *hiring.Env, scope Scope) (View, error) {
	pendingChanges, err := search.PendingChanges(scope.CompanyID, scope.PostingID).Fronts(ctx, env.DB, table.Unlimited)
	if err != nil {
		return View{}, err
	}
	var view View
	var blocks [][]*Row
	broken := onHead(ctx, env, scope.CompanyID, func(head Head, ready bool) (err error) {
		view.FromMetas = !ready
		blocks, view.Segments, err = load(ctx, env, scope, head)
		return err
	})
	if broken != nil || view.FromMetas {
		view = View{FromMetas: true, Broken: broken}
		if view.Rows, err = fromMetas(ctx, env.DB, scope); err != nil {
			return View{}, errors.Join(broken, err)
		}
		return view, nil
	}
	changed, err := changedBy(ctx, env.DB, pendingChanges)
	view.Rows = overlay(blocks, changed)
	return view, err
}

// changedBy returns the row of each pending change, by applicant id. The row is nil for a deletion.
func changedBy(ctx context.Context, db *table.DB, pendingChanges []table.Entry[search.PendingChange]) (changed map[string]*Row, err error) {
	changed = make(map[string]*Row, len(pendingChanges))
	for _, entry := range pendingChanges {
		_, id := search.Whose(entry.Key)
		switch pendingChange := entry.Value; {
		case entry.Unreadable:
			changed[id], err = derived(ctx, db, entry.Key)
		case pendingChange.Gone:
			changed[id] = nil
		default:
			changed[id] = NewRow(&pendingChange.Summary)
		}
		if err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// overlay returns the blocks' rows with the changed rows in their place. A nil changed row is a deletion.
func overlay(blocks [][]*Row, changed map[string]*Row) []*Row {
	if len(changed) == 0 {
		return slices.Concat(blocks...)
	}
	rows := slices.DeleteFunc(slices.Concat(blocks...), func(old *Row) bool {
		row, isChanged := changed[old.ID]
		if row != nil {
			row.Indexing = old.Indexing
		}
		return isChanged
	})
	for _, row := range changed {
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func load(ctx context.Context, env *hiring.Env, scope Scope, head Head) ([][]*Row, [][]byte, error) {
	manifest, err := ReadManifest(ctx, env, head)
	if err != nil {
		return nil, nil, err
	}
	var wanted Parts
	for postingID, parts := range manifest {
		if scope.has(postingID) {
			for _, block := range parts.Blocks {
				if scope.Skips == nil || !scope.Skips(postingID, block.Outline) {
					wanted.Blocks = append(wanted.Blocks, block)
				}
			}
			if scope.Text {
				wanted.Segments = append(wanted.Segments, parts.Segments...)
			}
		}
	}
	blocks, segments := make([][]*Row, len(wanted.Blocks)), make([][]byte, len(wanted.Segments))
	// One failure cancels no other read, so that a retry finds the other objects in the cache.
	var group errgroup.Group
	group.SetLimit(16)
	for i, block := range wanted.Blocks {
		group.Go(func() (err error) {
			blocks[i], err = readRows(ctx, env, block.Key)
			return err
		})
	}
	for i, segment := range wanted.Segments {
		group.Go(func() (err error) {
			segments[i], err = cache.Get(env.Cache, segment.Key, func() ([]byte, int, error) {
				data, err := env.Bucket.Get(ctx, segment.Key)
				return data, cap(data), err
			})
			return err
		})
	}
	return blocks, segments, group.Wait()
}

func fromMetas(ctx context.Context, db *table.DB, scope Scope) (rows []*Row, err error) {
	postingIDs := []string{scope.PostingID}
	if scope.PostingID == "" {
		if postingIDs, err = posting.IDs(ctx, db, scope.CompanyID); err != nil {
			return nil, err
		}
	}
	for _, postingID := range postingIDs {
		entries, err := search.Summaries(postingID).Fronts(ctx, db, table.Unlimited)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.Unreadable {
				rows = append(rows, NewRow(entry.Value))
			} else if row, err := derived(ctx, db, entry.Key); err != nil {
				return nil, err
			} else if row != nil {
				rows = append(rows, row)
			}
		}
	}
	return rows, nil
}

func derived(ctx context.Context, db *table.DB, key table.Key) (*Row, error) {
	summary, err := search.Derive(ctx, db, key)
	if summary == nil {
		return nil, err
	}
	return NewRow(summary), nil
}

// IndexingOf returns one applicant's [Indexing]. It reads one block.
func IndexingOf(ctx context.Context, env *hiring.Env, postingID, id string) (indexing Indexing, err error) {
	err = onHead(ctx, env, hiring.CompanyOf(postingID), func(head Head, _ bool) error {
		manifest, err := ReadManifest(ctx, env, head)
		blocks := manifest[postingID].Blocks
		if len(blocks) == 0 {
			return err
		}
		rows, err := readRows(ctx, env, blocks[Place(blocks, id)].Key)
		if i := slices.IndexFunc(rows, func(row *Row) bool { return row.ID == id }); i >= 0 {
			indexing = rows[i].Indexing
		}
		return err
	})
	return indexing, err
}
