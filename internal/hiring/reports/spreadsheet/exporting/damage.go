package exporting

import (
	"context"
	"errors"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/review"
	"jiwon/internal/platform/table"
)

// person is what an export reads of one applicant.
type person struct {
	*application.Applicant
	reviews []*review.Review
	damaged bool // their record, or one of their reviews
}

// readPeople returns a person for each id. If a record is damaged, it reads them one by one to find which.
func readPeople(ctx context.Context, db *table.DB, companyID string, ids []string) ([]person, error) {
	var reviews map[string][]*review.Review
	applicants, err := table.GetAll(ctx, db, table.Each(companyID, ids, application.Item))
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
