// Package audit checks the stored data against the guarantees, and repairs what can be
// derived again.
//
// A scan of a live table can see half of a transaction. So each finding carries the revisions of the items behind
// it, and becomes a violation only if a second scan has the same finding with the same revisions. That proves that
// the items were in that state at the same time.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// Violation is one broken guarantee.
type Violation struct {
	Kind      string `json:"kind"`
	CompanyID string `json:"company_id"`
	Subject   string `json:"subject"` // the id of an applicant, posting or effect, an object's key, or an unreadable item's
	Detail    string `json:"detail"`
	Repaired  bool   `json:"repaired"`

	evidence string
	doubt    doubt
	repair   func(context.Context) error // nil if nothing can derive it again
}

// Audit checks one stack.
type Audit struct {
	DB       *table.DB
	Bucket   *blob.Bucket
	Progress func() // called for each item that is read; may be nil
}

func (a Audit) Run(ctx context.Context) ([]Violation, error) {
	first, err := a.suspicions(ctx)
	if err != nil || len(first) == 0 {
		return []Violation{}, err
	}
	second, err := a.suspicions(ctx)
	seen := map[[4]string]bool{}
	for _, v := range first {
		seen[v.identity()] = true
	}
	confirmed := slices.DeleteFunc(second, func(v Violation) bool { return !seen[v.identity()] })
	slices.SortFunc(confirmed, func(x, y Violation) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Subject, y.Subject))
	})
	return append([]Violation{}, confirmed...), err
}

func (v Violation) identity() [4]string { return [4]string{v.Kind, v.Subject, v.Detail, v.evidence} }

func (a Audit) suspicions(ctx context.Context) ([]Violation, error) {
	s, err := a.scan(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.countDamaged(ctx); err != nil {
		return nil, err
	}
	for _, check := range []func(){
		s.checkMeta, s.checkStrays, s.checkEffects, s.checkCounts, s.checkDuplicates, s.checkReading, s.checkReviews,
		s.checkHistories, s.checkSeats, s.checkPostingRecords, s.checkLeftovers, s.checkGroupSizes,
	} {
		check()
	}
	if err := s.checkObjects(ctx); err != nil {
		return nil, err
	}
	s.found = slices.DeleteFunc(s.found, s.isDoubtful)
	s.people, s.groups, s.histories = nil, nil, nil // free memory for the search checks, which need none of these
	err = s.checkSearch(ctx)
	return s.found, err
}

// Repair repairs what it can, and sets Repaired. Meta goes first, since it carries the duplicate marks, and the
// search snapshot last, since it is made from both.
func Repair(ctx context.Context, violations []Violation) error {
	held, err := unrepairable(violations)
	if err != nil {
		return err
	}
	turns := map[string]int{"meta": -1, "unreadable": -1, "group": 1, "catalog": 1, "catalog_lag": 2}
	for turn := -1; turn <= 2; turn++ {
		for i, v := range violations {
			if v.repair == nil || turns[v.Kind] != turn || held[v.CompanyID] {
				continue
			}
			if err := v.repair(ctx); err != nil {
				return fmt.Errorf("repair %s of %s: %w", v.Kind, v.Subject, err)
			}
			violations[i].Repaired = true
		}
	}
	return errUnrepairable(held)
}
