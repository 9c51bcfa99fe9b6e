package exporting

import (
	"context"
	"errors"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/platform/table"
)

// person is what an export reads of one applicant.
type person struct {
	*applicant.Applicant
	reviews []*review.Review
	damaged bool // their record, or one of their reviews
}

// readPeople returns one for each id. If any is damaged, it reads them one by one to find which.
func readPeople(ctx context.Context, db *table.DB, companyID string, ids []string) ([]person, error) {
	var reviews map[string][]*review.Review
	applicants, err := table.GetAll(ctx, db, table.Each(companyID, ids, applicant.Item))
	if err == nil {
		reviews, err = reviewsOf(ctx, db, companyID, applicants)
	}
	var people []person
	switch {
	case err == nil:
		for i, a := range applicants {
			people = append(people, person{Applicant: a, reviews: reviews[ids[i]]})
		}
	case !errors.Is(err, table.ErrDamaged):
		return nil, err
	case len(ids) == 1:
		people = []person{{damaged: true}}
	default:
		for _, id := range ids {
			one, err := readPeople(ctx, db, companyID, []string{id})
			if err != nil {
				return nil, err
			}
			people = append(people, one...)
		}
	}
	return people, nil
}

// NamesOf returns, by id, the names that the list has for some who were left out of an export. A damaged record gives none.
func NamesOf(ctx context.Context, actor access.Actor, postingID string, left []selection.Remark) (map[string]string, error) {
	d, err := actor.May(access.Export, postingID)
	if err != nil {
		return nil, err
	}
	if err := posting.Admits(ctx, d, d.DB, postingID); err != nil {
		return nil, err
	}
	var items []table.Item[catalog.Summary]
	for _, remark := range left {
		items = append(items, catalog.SummaryItem(postingID, remark.ApplicantID))
	}
	summaries, err := table.GetReadable(ctx, d.DB, items)
	names := map[string]string{}
	for _, s := range summaries {
		if s != nil {
			names[s.ID] = s.Name
		}
	}
	if err != nil || len(names) == 0 {
		return nil, err
	}
	return names, d.LogReading(ctx, access.Listed, postingID, "")
}
