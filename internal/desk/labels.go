package desk

import (
	"context"
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/platform/ident"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// AllPostings returns every posting without its counts, newest first.
func (s Staff) AllPostings(ctx context.Context) ([]*posting.Posting, error) {
	all, err := store.Postings(s.CompanyID).Collect(ctx, s.DB)
	return slices.DeleteFunc(all, (*posting.Posting).Gone), err
}

// Label is what a list that holds only ids shows of an applicant.
type Label struct {
	Name  string
	Stage posting.Stage
}

// Labels returns applicants' labels by id. Whoever is unknown or deleted is left out.
func (s Staff) Labels(ctx context.Context, ids []string) (map[string]Label, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return !ident.Valid(id) })
	applicants, err := store.GetAll(ctx, s.DB, store.Each(s.CompanyID, ids, store.Applicant))
	if err != nil {
		return nil, err
	}
	applicants = slices.DeleteFunc(applicants, (*applicant.Applicant).Gone)
	items := make([]store.Item[posting.Posting], len(applicants))
	for i, a := range applicants {
		items[i] = store.Posting(a.PostingID)
	}
	postings, err := store.GetAll(ctx, s.DB, items)
	labels := map[string]Label{}
	for i, p := range postings {
		if a := applicants[i]; !p.Gone() {
			stage, _ := p.Stage(a.Stage)
			labels[a.ID] = Label{a.Name, stage}
		}
	}
	return labels, err
}
