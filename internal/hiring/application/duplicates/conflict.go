package duplicates

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Why a notice is held back.
var (
	ConflictReason   = phrase.Coded("conflict", "They have applied twice, and the two applications have different results. Choose on their page which one stands.")
	SupersededReason = phrase.Coded("superseded", "Their other application stands, so this one gets no notice.")
)

// hasResult reports whether a notice of the application's stage could contradict a duplicate's.
func hasResult(s *search.Summary) bool {
	return s.Stage != posting.FirstStage && !s.Out() && s.Verdict == ""
}

// Conflicts returns the sorted ids of the applicants who have a duplicate with a different result.
func Conflicts(all []*search.Summary) (ids []string) {
	stages := map[string]map[string]bool{} // by match key
	all = slices.DeleteFunc(slices.Clone(all), func(s *search.Summary) bool { return !hasResult(s) })
	for _, s := range all {
		for _, key := range s.Shared {
			if stages[key] == nil {
				stages[key] = map[string]bool{}
			}
			stages[key][s.Stage] = true
		}
	}
	for _, s := range all {
		if slices.ContainsFunc(s.Shared, func(key string) bool { return len(stages[key]) > 1 }) {
			ids = append(ids, s.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// Conflicting returns the applicant's duplicates whose result differs from the applicant's.
func Conflicting(a *application.Applicant, likelyDuplicates []LikelyDuplicate) []LikelyDuplicate {
	own := search.Summarize(a, &posting.Posting{})
	return slices.DeleteFunc(slices.Clone(likelyDuplicates), func(t LikelyDuplicate) bool {
		return !hasResult(own) || !hasResult(t.Summary) || t.Stage == a.Stage
	})
}

// ConflictsOf reads an applicant's duplicates and applies [Conflicting].
func ConflictsOf(ctx context.Context, r table.Reader, a *application.Applicant) ([]LikelyDuplicate, error) {
	likelyDuplicates, err := Of(ctx, r, a)
	return Conflicting(a, likelyDuplicates), err
}
