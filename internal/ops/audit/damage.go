package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// doubt says which other findings an unreadable item makes unreliable, since the item looks absent and its
// dependants look stray. An applicant's item affects findings about that applicant; any other affects its whole
// company.
type doubt struct {
	everything bool // the item is newer than this release, or of no company
	company    bool
}

func (s *inventory) addUnreadable(r *table.Record, err error) {
	v := Violation{Kind: "unreadable", CompanyID: r.Tenant(), Subject: r.Partition + " " + r.Sort, Detail: err.Error(), evidence: r.Revision}
	owner := who{shared(r.Tenant()), alone(r.Owner())}
	switch {
	case !errors.Is(err, table.ErrDamaged) || r.Tenant() == "":
		v.doubt.everything = true
	case r.Type == search.SummaryType.Name:
		postingID, id := search.Whose(r.Key)
		v.repair = s.restore(entry{postingID, id})
	case r.Partition == application.Partition(owner.companyID, owner.id) && r.Type != outbox.Type.Name:
		s.damaged[owner] = s.damaged[owner] || r.Type == application.Type.Name
	default:
		v.doubt.company = true
	}
	s.found = append(s.found, v)
}

// countDamaged counts each damaged applicant from their summary, so that counts and duplicate marks can still be checked.
func (s *inventory) countDamaged(ctx context.Context) error {
	if len(s.damaged) == 0 {
		return nil
	}
	for e := range s.summaries {
		if !s.damaged[e.who()] {
			continue
		}
		summary, err := search.SummaryItem(e.postingID, e.id).Get(ctx, s.DB)
		if err != nil {
			return err
		} else if summary != nil {
			keys := duplicates.KeysOf(e.postingID, summary.Name, summary.Email, summary.Phone)
			s.people[e.who()] = &person{postingID: e.postingID, stage: summary.Stage, matchKeys: slices.Sorted(maps.Keys(keys))}
		}
	}
	return nil
}

func (s *inventory) hasDamage(w who) bool {
	_, has := s.damaged[w]
	return has
}

// isDoubtful reports whether a finding may be only a side effect of an applicant's damaged item.
func (s *inventory) isDoubtful(v Violation) bool {
	if v.Kind == "orphan_object" {
		v.Subject = append(strings.Split(v.Subject, "/"), "", "")[2]
	}
	if s.hasDamage(who{v.CompanyID, v.Subject}) {
		return true
	}
	if v.Kind != "count" && v.Kind != "duplicates" {
		return false
	}
	for w, isApplicant := range s.damaged {
		if isApplicant && w.companyID == v.CompanyID && s.people[w] == nil { // no summary gives their posting and stage
			return true
		}
	}
	return false
}

// unrepairable returns the companies in which nothing may be repaired, or an error if nothing may be repaired anywhere.
func unrepairable(violations []Violation) (companies map[string]bool, err error) {
	companies = map[string]bool{}
	for _, v := range violations {
		if v.doubt.everything {
			return nil, errors.New("nothing was repaired, since some items are unreadable: is this jiwon as new as the stack?")
		} else if v.doubt.company {
			companies[v.CompanyID] = true
		}
	}
	return companies, nil
}

func errUnrepairable(companies map[string]bool) error {
	if len(companies) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was repaired in %s, since the findings there may be due to a damaged item: restore that first",
		strings.Join(slices.Sorted(maps.Keys(companies)), ", "))
}
