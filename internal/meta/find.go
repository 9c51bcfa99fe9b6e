package meta

import (
	"context"
	"slices"

	"jiwon/internal/posting"
	"jiwon/internal/search"
	"jiwon/internal/store"
)

// Finder lists one company's applicants that pass a filter: newest first or, with a
// query, by the term that matched.
type Finder struct {
	DB        *store.DB
	CompanyID string
	Filter    search.Filter
	backwards bool
}

// Page returns one page, strongly consistent. Pages never repeat or skip an applicant
// that stays as it is meanwhile.
func (f Finder) Page(ctx context.Context, paging store.Paging) (store.List[search.Summary], error) {
	switch postingID := f.Filter.PostingID; {
	case postingID != "" && posting.CompanyOf(postingID) != f.CompanyID:
		return store.List[search.Summary]{}, nil
	case postingID != "" && len(f.Filter.Query) == 0:
		summaries := store.Summaries(postingID)
		if f.backwards {
			summaries = summaries.Reversed()
		}
		return summaries.List(ctx, f.DB, paging, f.Filter.Admits)
	}
	return store.Sift(ctx, f.DB, f.ranges(), paging, f.follow)
}

// ranges are those of the query's first word. The other words only filter.
func (f Finder) ranges() []store.Range[search.Pointer] {
	ranges := []store.Range[search.Pointer]{store.Listings(f.CompanyID)}
	if len(f.Filter.Query) > 0 {
		ranges = nil
		for _, prefix := range f.Filter.Query[0] {
			ranges = append(ranges, store.Terms(f.CompanyID, prefix))
		}
	}
	if f.backwards {
		slices.Reverse(ranges)
		for i, r := range ranges {
			ranges[i] = r.Reversed()
		}
	}
	return ranges
}

// follow reads the summaries behind pointers, and keeps each at its one place.
func (f Finder) follow(ctx context.Context, entries []store.Entry[search.Pointer]) ([]*search.Summary, error) {
	wanted, err := f.postingsOf(ctx, entries)
	if err != nil {
		return nil, err
	}
	items := make([]store.Item[search.Summary], len(entries))
	for i, entry := range entries {
		if wanted[entry.Value.PostingID] {
			items[i] = store.Summary(entry.Value.PostingID, entry.Value.ID)
		}
	}
	summaries, err := store.GetAll(ctx, f.DB, items)
	if err != nil {
		return nil, err
	}
	for i, s := range summaries {
		if s == nil {
			continue
		}
		if _, key := f.place(s); key != entries[i].Key || !f.Filter.Admits(s) {
			summaries[i] = nil
		}
	}
	return summaries, nil
}

// postingsOf returns which of the pointers' postings the list shows. One that is being erased
// still has applicants, whom nobody may see.
func (f Finder) postingsOf(ctx context.Context, entries []store.Entry[search.Pointer]) (map[string]bool, error) {
	if f.Filter.PostingID != "" {
		return map[string]bool{f.Filter.PostingID: true}, nil
	}
	var items []store.Item[posting.Posting]
	for _, entry := range entries {
		if item := store.Posting(entry.Value.PostingID); !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	postings, err := store.GetAll(ctx, f.DB, items)
	wanted := map[string]bool{}
	for _, p := range postings {
		if !p.Gone() {
			wanted[p.ID] = true
		}
	}
	return wanted, err
}

// place returns the range in which the list shows an applicant, and its pointer there.
func (f Finder) place(s *search.Summary) (int, store.Key) {
	if len(f.Filter.Query) == 0 {
		return 0, store.Listing(f.CompanyID, s.ID).Key
	}
	word := f.Filter.Query[0]
	term, found := word.First(s.Terms())
	if !found {
		return -1, store.Key{}
	}
	n := slices.IndexFunc(word, func(prefix search.Term) bool { return prefix.Kind == term.Kind })
	if f.backwards {
		n = len(word) - 1 - n
	}
	return n, store.Term(f.CompanyID, term, s.ID).Key
}

// Neighbours returns the ids before and after an applicant in the list, even one that
// has just left it for another stage. An id is empty if there is none nearby.
func (f Finder) Neighbours(ctx context.Context, s *search.Summary) (previous, next string, err error) {
	if next, err = f.after(ctx, s); err != nil {
		return "", "", err
	}
	f.backwards = true
	previous, err = f.after(ctx, s)
	return previous, next, err
}

func (f Finder) after(ctx context.Context, s *search.Summary) (string, error) {
	n, key := f.place(s)
	if n < 0 {
		return "", nil
	}
	list, err := f.Page(ctx, store.Paging{Cursor: store.Cursor(n, key.Sort), Limit: 1})
	if err != nil || len(list.Items) == 0 {
		return "", err
	}
	return list.Items[0].ID, nil
}
