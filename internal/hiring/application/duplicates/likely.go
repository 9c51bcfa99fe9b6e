package duplicates

import (
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// maxMatches is how many duplicates an applicant shows for each match key.
const maxMatches = 100

type LikelyDuplicate struct {
	*search.Summary
	On []Match
}

// Of returns the other applicants who seem to be the same person as a.
func Of(ctx context.Context, r table.Reader, a *application.Applicant) ([]LikelyDuplicate, error) {
	keys := Keys(a)
	groups, err := table.GetReadable(ctx, r, table.Each(hiring.CompanyOf(a.PostingID), slices.Sorted(maps.Keys(keys)), GroupItem))
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, group := range groups {
		if group != nil {
			ids = append(ids, group.Members[:min(len(group.Members), maxMatches+1)]...)
		}
	}
	slices.Sort(ids)
	others, err := table.GetReadable(ctx, r, table.Each(a.PostingID, slices.Compact(ids), search.SummaryItem))
	var matches []LikelyDuplicate
	for _, other := range others {
		if other == nil || other.ID == a.ID {
			continue
		}
		// Groups are updated shortly after an edit, so the match is checked again.
		match := LikelyDuplicate{Summary: other}
		for key := range KeysOf(a.PostingID, other.Name, other.Email, other.Phone) {
			if on, shared := keys[key]; shared {
				match.On = append(match.On, on)
			}
		}
		slices.Sort(match.On)
		if len(match.On) > 0 {
			matches = append(matches, match)
		}
	}
	return matches, err
}
