package posting

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/cache"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// The index of due effects also lists each company's postings, by when they leave the careers page. So a visitor's
// request never reads a closed posting. The index lags by a moment.

const (
	untilLayout        = "20060102T150405"
	never, untilClosed = "0", "9"
)

func indexed(companyID string) table.Range[Posting] {
	return table.In(Type, table.Partition("postings", companyID)).Through("due")
}

// Attributes puts the posting in that index. Its position ends in a hash of its content, under which it is cached.
func (p *Posting) Attributes() map[string]any {
	if p.Gone() {
		return map[string]any{"due_pk": nil, "due_sk": nil}
	}
	until := untilClosed
	if p.Status != Open || p.Restricted {
		until = never
	} else if !p.ClosesAt.IsZero() {
		until = p.ClosesAt.UTC().Format(untilLayout)
	}
	content, _ := json.Marshal(p) //nolint:errchkjson // the table has just encoded it
	return map[string]any{"due_pk": Item(p.ID).Partition, "due_sk": until + "#" + p.ID + "#" + ident.Hash(string(content))[:12]}
}

// ReadAttributes implements [table.Indexed].
func (*Posting) ReadAttributes(func(string) string) {}

// Listed returns the postings of a company's careers page, newest first. Requests share them, so none may be changed.
func Listed(ctx context.Context, env *hiring.Env, companyID string) ([]*Posting, error) {
	postings, err := candidates(ctx, env, companyID)
	postings = slices.DeleteFunc(postings, func(p *Posting) bool { return p.Gone() || p.Restricted || !p.Accepts(env.DB.Now()) })
	slices.SortFunc(postings, func(a, b *Posting) int { return strings.Compare(b.ID, a.ID) })
	return slices.CompactFunc(postings, func(a, b *Posting) bool { return a.ID == b.ID }), err
}

func candidates(ctx context.Context, env *hiring.Env, companyID string) ([]*Posting, error) {
	if env.Migrated != nil {
		if migrated, err := env.Migrated(ctx); err != nil {
			return nil, err
		} else if !migrated { // the index may not be whole yet
			return Items(companyID).Collect(ctx, env.DB)
		}
	}
	entries, err := indexed(companyID).From(env.DB.Now().Format(untilLayout)).Positions(ctx, env.DB)
	if err != nil {
		return nil, err
	}
	postings := make([]*Posting, len(entries))
	var group errgroup.Group
	group.SetLimit(16)
	for i, entry := range entries {
		group.Go(func() (err error) {
			postings[i], err = cache.Get(env.Cache, entry.Position, func() (*Posting, int, error) {
				const weight = 64 << 10
				found, err := table.GetReadable(ctx, env.DB, []table.Item[Posting]{Item(entry.Key.Sort)})
				if err != nil {
					return nil, 0, err
				}
				return found[0], weight, nil
			})
			return err
		})
	}
	return postings, group.Wait()
}
