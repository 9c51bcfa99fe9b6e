package privacy

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
)

// Sooner lists the applicants whom a change to a posting erases earlier, or who were not to be erased before it.
type Sooner struct {
	IDs         []string // the earliest first
	First, Last time.Time
}

// SoonerAfter computes [Sooner] for a change that has been made, or is about to be.
func SoonerAfter(ctx context.Context, actor access.Actor, find bulk.Finder, before, after *posting.Posting) (s Sooner, err error) {
	if after.Retention == before.Retention && after.EraseAt().Equal(before.EraseAt()) &&
		maps.Equal(after.OutcomesSince, before.OutcomesSince) {
		return s, nil
	}
	everyone, err := find(ctx, actor, search.Filter{PostingID: after.ID})
	due := map[string]time.Time{}
	for _, a := range everyone.Summaries {
		if was, is := a.ErasureSchedule(before).Next(), a.ErasureSchedule(after).Next(); !is.IsZero() && (was.IsZero() || is.Before(was)) {
			due[a.ID] = is
		}
	}
	s.IDs = slices.SortedFunc(maps.Keys(due), func(x, y string) int { return cmp.Or(due[x].Compare(due[y]), strings.Compare(x, y)) })
	if len(s.IDs) > 0 {
		s.First, s.Last = due[s.IDs[0]], due[s.IDs[len(s.IDs)-1]]
	}
	return s, err
}

// Warning is the message for staff. date formats each date in it.
func (s Sooner) Warning(date func(time.Time) string) phrase.Phrase {
	return phrase.Coded("will_erase", "Applicants who will now be erased sooner, or who were not to be erased before: %s. The first on %s, the last on %s.",
		len(s.IDs), date(s.First), date(s.Last))
}
