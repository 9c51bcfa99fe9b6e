package posting

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
)

var Type = &table.Type[Posting]{Name: "posting", Hot: true}

// Item is a posting. Its id names its company.
func Item(id string) table.Item[Posting] {
	return Type.At(table.Partition("postings", hiring.CompanyOf(id)), id)
}

// Partition returns a posting's partition. Everything in it is erased with the posting.
func Partition(id string) string { return table.Partition("of_posting", hiring.CompanyOf(id), id) }

// Items is a company's postings, newest first.
func Items(companyID string) table.Range[Posting] {
	return table.In(Type, table.Partition("postings", companyID)).Reversed()
}

// Read returns a posting on which auth's action is allowed.
func Read(ctx context.Context, auth access.Authorized, r table.Reader, id string) (*Posting, error) {
	p, err := Item(id).Get(ctx, r)
	if p.Gone() {
		return nil, cmp.Or(err, ErrNotFound)
	}
	if err := auth.On(id, p.PostingTeam); err != nil {
		return nil, err
	}
	return p, nil
}

// OpenTo reports whether the posting exists, and auth's action is allowed on it. p may be nil.
func (p *Posting) OpenTo(auth access.Authorized) bool {
	return !p.Gone() && auth.On(p.ID, p.PostingTeam) == nil
}

// WithCompany reads a posting, its company and any other items in one call. The
// posting is nil if there is none.
func WithCompany(ctx context.Context, tx *table.Tx, postingID string, others ...table.Key) (*Posting, *company.Company, error) {
	postingItem, companyItem := Item(postingID), company.Item(hiring.CompanyOf(postingID))
	if err := tx.Load(ctx, append(others, postingItem.Key, companyItem.Key)...); err != nil {
		return nil, nil, err
	}
	p, err := postingItem.Get(ctx, tx)
	if err != nil {
		return nil, nil, err
	}
	c, err := companyItem.Get(ctx, tx)
	return p, c, err
}

// IDs returns every posting of a company, even one that is being erased or cannot be read.
func IDs(ctx context.Context, db *table.DB, companyID string) (ids []string, err error) {
	entries, err := Items(companyID).Fronts(ctx, db, table.Unlimited)
	for _, entry := range entries {
		ids = append(ids, entry.Key.Sort)
	}
	return ids, err
}

// Shared is the id that some postings all have, or "". Any may be nil.
func Shared(postings []*Posting) string {
	if len(postings) == 0 || slices.ContainsFunc(postings, func(p *Posting) bool { return p == nil || p.ID != postings[0].ID }) {
		return ""
	}
	return postings[0].ID
}
