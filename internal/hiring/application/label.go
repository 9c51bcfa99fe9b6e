package application

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Label is what a list that holds only ids shows of an applicant.
type Label struct {
	Name    string
	Contact string // their email or phone, which tells apart two of one name
	Number  string
	Stage   posting.Stage
	Held    bool
}

// Labels returns applicants' labels by id. Unknown and deleted applicants are left out.
func Labels(ctx context.Context, actor access.Actor, ids []string) (map[string]Label, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return !ident.Valid(id) })
	applicants, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, Item))
	if err != nil {
		return nil, err
	}
	applicants = slices.DeleteFunc(applicants, (*Applicant).Gone)
	items := make([]table.Item[posting.Posting], len(applicants))
	for i, a := range applicants {
		items[i] = posting.Item(a.PostingID)
	}
	postings, err := table.GetReadable(ctx, auth.DB, items)
	labels := map[string]Label{}
	for i, p := range postings {
		if a := applicants[i]; p.OpenTo(auth) && a.VisibleTo(auth.Identity, p) {
			stage, _ := p.Stage(a.Stage)
			a = a.SeenBy(auth.Identity, p)
			labels[a.ID] = Label{a.Name, cmp.Or(a.Email, a.Phone), a.Number, stage, a.Held(auth.DB.Now())}
		}
	}
	if err != nil || len(labels) == 0 {
		return labels, err
	}
	return labels, auth.LogReading(ctx, access.Listed, posting.Shared(postings), "")
}
