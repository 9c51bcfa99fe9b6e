package exporting

import (
	"context"
	"errors"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/review"
	"jiwon/internal/platform/table"
)

// person is what an export reads of one applicant.
type person struct {
	ID        string                 `json:"id"`
	Applicant *application.Applicant `json:"applicant,omitempty"`
	Reviews   []*review.Review       `json:"reviews,omitempty"`
	Notes     []*application.Note    `json:"notes,omitempty"`   // oldest first
	Damaged   bool                   `json:"damaged,omitempty"` // their record, or one of their reviews or notes
}

// readPeople returns a person for each id. If a record is damaged, it reads them one by one to find which.
func readPeople(ctx context.Context, db *table.DB, companyID string, ids []string) ([]person, error) {
	var reviews map[string][]*review.Review
	applicants, err := table.GetAll(ctx, db, table.Each(companyID, ids, application.Item))
	if err == nil {
		reviews, err = reviewsOf(ctx, db, companyID, applicants)
	}
	var notes map[string][]*application.Note
	if err == nil {
		notes, err = notesOn(ctx, db, applicants)
	}
	var people []person
	switch {
	case err == nil:
		for i, a := range applicants {
			people = append(people, person{ID: ids[i], Applicant: a, Reviews: reviews[ids[i]], Notes: notes[ids[i]]})
		}
	case !errors.Is(err, table.ErrDamaged):
		return nil, err
	case len(ids) == 1:
		people = []person{{ID: ids[0], Damaged: true}}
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

// notesOn reads the notes on some applicants, by id.
func notesOn(ctx context.Context, db *table.DB, applicants []*application.Applicant) (map[string][]*application.Note, error) {
	var items []table.Item[application.Note]
	for _, a := range applicants {
		if !a.Gone() {
			items = append(items, a.NoteItems()...)
		}
	}
	found, err := table.GetAll(ctx, db, items)
	notes := map[string][]*application.Note{}
	for i, note := range found {
		if note != nil {
			notes[items[i].Owner()] = append(notes[items[i].Owner()], note)
		}
	}
	for _, ofOne := range notes {
		slices.SortStableFunc(ofOne, func(a, b *application.Note) int { return a.At.Compare(b.At) })
	}
	return notes, err
}
