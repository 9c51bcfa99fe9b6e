package catalog

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
)

// finder lists one company's applicants that pass a filter: newest first or, with a
// query, by the term that matched.
type finder struct {
	access.Desk
	Filter    criteria
	backwards bool
}

// Page returns one page, strongly consistent. Pages never repeat or skip an applicant
// that stays as it is meanwhile.
func (f finder) Page(ctx context.Context, paging page.Request) (page.List[Summary], error) {
	if postingID := f.Filter.PostingID; postingID != "" && len(f.Filter.Query) == 0 {
		summaries := Summaries(postingID)
		if f.backwards {
			summaries = summaries.Reversed()
		}
		return summaries.List(ctx, f.DB, paging, f.Filter.admits)
	}
	return table.Sift(ctx, f.DB, f.ranges(), paging, f.follow)
}

// ranges are those of the query's first word. The other words only filter.
func (f finder) ranges() []table.Range[Pointer] {
	ranges := []table.Range[Pointer]{listings(f.CompanyID)}
	if len(f.Filter.Query) > 0 {
		ranges = nil
		for _, prefix := range f.Filter.Query[0] {
			ranges = append(ranges, Terms(f.CompanyID, prefix))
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
func (f finder) follow(ctx context.Context, entries []table.Entry[Pointer]) ([]*Summary, error) {
	wanted, err := f.postingsOf(ctx, entries)
	if err != nil {
		return nil, err
	}
	items := make([]table.Item[Summary], len(entries))
	for i, entry := range entries {
		if entry.Value != nil && wanted[entry.Value.PostingID] {
			items[i] = SummaryItem(entry.Value.PostingID, entry.Value.ID)
		}
	}
	summaries, err := table.GetReadable(ctx, f.DB, items)
	if err != nil {
		return nil, err
	}
	for i, s := range summaries {
		if s == nil {
			continue
		}
		if _, key := f.place(s); key != entries[i].Key || !f.Filter.admits(s) {
			summaries[i] = nil
		}
	}
	return summaries, nil
}

// postingsOf returns which of the pointers' postings the list shows. One that is being erased
// still has applicants, whom nobody may see.
func (f finder) postingsOf(ctx context.Context, entries []table.Entry[Pointer]) (map[string]bool, error) {
	if f.Filter.PostingID != "" {
		return map[string]bool{f.Filter.PostingID: true}, nil
	}
	var items []table.Item[posting.Posting]
	for _, entry := range entries {
		if entry.Value != nil && !slices.Contains(items, posting.Item(entry.Value.PostingID)) {
			items = append(items, posting.Item(entry.Value.PostingID))
		}
	}
	postings, err := table.GetReadable(ctx, f.DB, items)
	wanted := map[string]bool{}
	for _, p := range postings {
		if !p.Gone() && f.On(p.ID) == nil {
			wanted[p.ID] = true
		}
	}
	return wanted, err
}

// place returns the range in which the list shows an applicant, and its pointer there.
func (f finder) place(s *Summary) (int, table.Key) {
	if len(f.Filter.Query) == 0 {
		return 0, listingItem(f.CompanyID, s.ID).Key
	}
	word := f.Filter.Query[0]
	term, found := word.First(s.Terms())
	if !found {
		return -1, table.Key{}
	}
	n := slices.IndexFunc(word, func(prefix search.Term) bool { return prefix.Kind == term.Kind })
	if f.backwards {
		n = len(word) - 1 - n
	}
	return n, TermItem(f.CompanyID, term, s.ID).Key
}

// Neighbours returns the ids before and after an applicant in the list, even one that
// has just left it for another stage. An id is empty if there is none nearby.
func (f finder) Neighbours(ctx context.Context, s *Summary) (previous, next string, err error) {
	if next, err = f.after(ctx, s); err != nil {
		return "", "", err
	}
	f.backwards = true
	previous, err = f.after(ctx, s)
	return previous, next, err
}

func (f finder) after(ctx context.Context, s *Summary) (string, error) {
	n, key := f.place(s)
	if n < 0 {
		return "", nil
	}
	list, err := f.Page(ctx, page.Request{Cursor: table.Cursor(n, key.Sort), Limit: 1})
	if err != nil || len(list.Items) == 0 {
		return "", err
	}
	return list.Items[0].ID, nil
}
