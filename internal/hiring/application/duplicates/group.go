// Package duplicates marks the applicants of a posting who seem to be one person. It
// merges and refuses nothing.
//
// One item per match key holds its members, so that two applicants who arrive at once
// meet there: one transaction loses, runs again, and sees the other.
package duplicates

import (
	"strings"

	"golang.org/x/text/cases"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Match is a way in which two applicants of a posting can be the same person.
type Match string

// The ways to match.
const (
	SameEmail        Match = "email"
	SameNameAndPhone Match = "name_and_phone"
)

// MaxListed is how many members a group's own item lists. Each further one has an item of their own, so that joining
// costs the same however many have.
const MaxListed = maxMatches + 1

// Group holds the applicants of a posting who share one match key. It changes whenever any of them joins or leaves.
type Group struct {
	PostingID string   `json:"posting_id"`
	Members   []string `json:"members"`
	More      int      `json:"more,omitempty"` // how many have an item of their own
}

// Member is one whom their group does not list.
type Member struct {
	ID string `json:"id"`
}

// Keys returns the hashes that the applicant shares with its duplicates.
// Blanks never match. a may be nil.
func Keys(a *application.Applicant) map[string]Match {
	keys := map[string]Match{}
	if a.Gone() {
		return keys
	}
	if a.Email != "" {
		keys[EmailKey(a.PostingID, a.Email)] = SameEmail
	}
	if a.Phone != "" {
		name := cases.Fold().String(strings.ReplaceAll(a.Name, " ", ""))
		keys[ident.Hash(a.PostingID, name, a.Phone)] = SameNameAndPhone
	}
	return keys
}

// KeysOf is [Keys] for someone who need not be an applicant.
func KeysOf(postingID, name, email, phone string) map[string]Match {
	return Keys(&application.Applicant{PostingID: postingID, Details: application.Details{Name: name, Email: email, Phone: phone}})
}

// EmailKey is the match key of an address in a posting.
func EmailKey(postingID, email string) string { return ident.Hash(postingID, email) }

// GroupType is the type of a group.
var GroupType = &table.Type[Group]{Name: "group"}

// GroupItem is the applicants who share a match key.
func GroupItem(companyID, matchKey string) table.Item[Group] {
	return GroupType.At(table.Partition("group", companyID, matchKey), matchKey)
}

// MemberType is the type of a further member.
var MemberType = &table.Type[Member]{Name: "group_member"}

const memberPrefix = "member#"

// MemberItem is an applicant's place in a group that was full.
func MemberItem(companyID, matchKey, id string) table.Item[Member] {
	return MemberType.At(GroupItem(companyID, matchKey).Partition, memberPrefix+id)
}

// Members is those whom a group does not list.
func Members(companyID, matchKey string) table.Range[Member] {
	return table.In(MemberType, GroupItem(companyID, matchKey).Partition).Prefixed(memberPrefix)
}
