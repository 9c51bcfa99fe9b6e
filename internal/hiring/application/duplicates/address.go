package duplicates

import (
	"context"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// The index of due effects also lists the groups of each email address, across a company's postings. So finding someone's
// applications takes one query, however many postings there are. The index lags by a moment.

// maxLatest is half of the mails that an address may get in a day, since each application is mailed its link.
const maxLatest = 5

// AddressOf is the [Group.Address] of the applicant's group with that match key. a may be nil.
func AddressOf(a *application.Applicant, key string) string {
	if Keys(a)[key] != SameEmail {
		return ""
	}
	return ident.Hash(hiring.CompanyOf(a.PostingID), a.Email)
}

func addressPartition(companyID, address string) string {
	return table.Partition("address", companyID, address)
}

// Attributes puts a group in that index. Its position is its posting and its latest members, so that no item need be read.
func (g *Group) Attributes() map[string]any {
	if g.Address == "" {
		return map[string]any{"due_pk": nil, "due_sk": nil}
	}
	latest := g.Members[max(0, len(g.Members)-maxLatest):]
	return map[string]any{
		"due_pk": addressPartition(hiring.CompanyOf(g.PostingID), g.Address), "due_sk": g.PostingID + " " + strings.Join(latest, " "),
	}
}

// ReadAttributes implements [table.Indexed].
func (*Group) ReadAttributes(func(string) string) {}

// Latest maps the ids of an address's latest applications to their postings. It makes one call, whether there are any or not.
func Latest(ctx context.Context, db *table.DB, companyID, email string) (map[string]string, error) {
	partition := addressPartition(companyID, ident.Hash(companyID, email))
	entries, err := table.In(GroupType, partition).Through("due").Reversed().Positions(ctx, db)
	found := map[string]string{}
	for _, entry := range entries { // the newest posting's first
		postingID, members, _ := strings.Cut(entry.Position, " ")
		ids := strings.Fields(members)
		for i := len(ids) - 1; i >= 0 && len(found) < maxLatest; i-- {
			found[ids[i]] = postingID
		}
	}
	return found, err
}
