package access

import (
	"context"
	"maps"
	"strings"

	"jiwon/internal/platform/table"
)

// Author is who did something, as a record keeps it. The zero value is unknown.
type Author struct {
	Member    string `json:"member,omitempty"`    // an id
	Key       string `json:"key,omitempty"`       // a name; with a member, the key that acted for them
	Applicant bool   `json:"applicant,omitempty"` // it was the applicant themselves
}

func (who Identity) Author() Author { return Author{Member: who.MemberID, Key: who.Key} }

// Via names the key that acted for a member, if one did.
func (a Author) Via() string {
	if a.Member == "" || a.Key == "" {
		return ""
	}
	return KeyPrefix + a.Key
}

// Former is what is kept of a removed member, so that their work stays under their name.
type Former struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

var FormerType = &table.Type[Former]{Name: "former_member"}

// FormerItem is a removed member's name.
func FormerItem(companyID, id string) table.Item[Former] {
	return FormerType.At(partition(companyID), "former#"+id)
}

// Directory maps the id of each present or former member to their name.
type Directory map[string]string

func ReadDirectory(ctx context.Context, db *table.DB, companyID string) (Directory, error) {
	formers, err := table.In(FormerType, partition(companyID)).Prefixed("former#").Collect(ctx, db)
	if err != nil {
		return nil, err
	}
	members, err := Members(companyID).Collect(ctx, db)
	names := Directory{}
	for _, former := range formers {
		names[former.ID] = former.Name
	}
	maps.Copy(names, NamesOf(members))
	return names, err
}

// NamesOf is the directory of some members. Those who share a name are told apart by their addresses.
func NamesOf(members []*Member) Directory {
	folded := func(m *Member) string { return strings.ToLower(strings.ReplaceAll(m.Called(), " ", "")) }
	uses := map[string]int{}
	for _, m := range members {
		uses[folded(m)]++
	}
	names := Directory{}
	for _, m := range members {
		names[m.ID] = m.Called()
		if uses[folded(m)] > 1 && m.Name != "" {
			names[m.ID] += " (" + m.Email + ")"
		}
	}
	return names
}

// Names returns the directory of the actor's company.
func Names(ctx context.Context, actor Actor) (Directory, error) {
	auth, err := actor.May(ReadCompany, "")
	if err != nil {
		return nil, err
	}
	return ReadDirectory(ctx, auth.DB, auth.CompanyID)
}

// Of is an author's name: a member's, or "key:" and a key's.
func (names Directory) Of(a Author) string {
	if a.Member == "" && a.Key != "" {
		return KeyPrefix + a.Key
	}
	return names[a.Member]
}
