package list

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// maxTags is how many tags are suggested.
const maxTags = 200

type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Tags returns the tags most used in a posting or, for "", the company.
func Tags(ctx context.Context, actor access.Actor, postingID string) ([]Tag, error) {
	m, err := match(ctx, actor, Query{Filter: search.Filter{PostingID: postingID}})
	if err != nil {
		return nil, err
	}
	return tagsOf(m.everyone), nil
}

// tagsOf counts tags, ignoring case. Each is named by its most used spelling.
func tagsOf(rows []*snapshot.Row) []Tag {
	counts := map[string]int{}
	for _, row := range rows {
		for _, tag := range row.Tags {
			counts[tag]++
		}
	}
	mostUsed := func(a, b Tag) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) }
	var spellings []Tag
	for name, count := range counts {
		spellings = append(spellings, Tag{name, count})
	}
	slices.SortFunc(spellings, mostUsed)
	tags, places := []Tag{}, map[string]int{}
	for _, tag := range spellings {
		if at, known := places[strings.ToLower(tag.Name)]; known {
			tags[at].Count += tag.Count
		} else {
			places[strings.ToLower(tag.Name)], tags = len(tags), append(tags, tag)
		}
	}
	slices.SortFunc(tags, mostUsed)
	return tags[:min(len(tags), maxTags)]
}
