package bulk

import (
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/search"
)

// Doubts is the warnings in a preview.
type Doubts struct {
	Unreviewed int      `json:"unreviewed,omitempty" doc:"In a dry run: how many are turned down without a review, where others have reviewers. A move's leaves them out, unless include_unreviewed is set."`
	Conflicts  []string `json:"conflicts,omitempty" doc:"In a dry run: ids of duplicates who would get different results, up to 1,000. Their notices are held back."`
}

const maxConflicts = 1000

// NoteConflicts records which of the ids have a duplicate with a different result, and those duplicates too.
func (d *Doubts) NoteConflicts(everyone []*search.Summary, ids []string) {
	conflicting, keys := Among(everyone, duplicates.Conflicts(everyone)), map[string]bool{}
	for _, s := range Among(conflicting, ids) {
		for _, key := range s.Shared {
			keys[key] = true
		}
	}
	for _, s := range conflicting {
		if slices.ContainsFunc(s.Shared, func(key string) bool { return keys[key] }) && len(d.Conflicts) < maxConflicts {
			d.Conflicts = append(d.Conflicts, s.ID)
		}
	}
	slices.Sort(d.Conflicts)
}

// Among returns the summaries that have one of some ids.
func Among(all []*search.Summary, ids []string) []*search.Summary {
	ids = slices.Sorted(slices.Values(ids))
	return slices.DeleteFunc(slices.Clone(all), func(s *search.Summary) bool {
		_, found := slices.BinarySearch(ids, s.ID)
		return !found
	})
}

// In adds a stage to a reason, so that a confirmation can readmit the applicants from that stage.
func (w Why) In(stage string) Why { return w + ":" + Why(stage) }

// Is reports whether w is other.In(stage) for some stage.
func (w Why) Is(other Why) bool { return strings.HasPrefix(string(w), string(other.In(""))) }

// readmit adds back the applicants who were skipped for a reason made by [Why.In].
func (s *Selection) readmit(reason Why) {
	for _, why := range slices.Sorted(maps.Keys(s.Left)) {
		if stage, is := strings.CutPrefix(string(why), string(reason.In(""))); is {
			s.IDs, s.Seen = append(s.IDs, s.Left[why]...), append(s.Seen, Run{stage, len(s.Left[why])})
			delete(s.Left, why)
		}
	}
}
