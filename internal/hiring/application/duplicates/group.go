// Package duplicates marks the applicants of a posting who seem to be one person. It
// merges and refuses nothing.
//
// One item per match key holds its members, so that two applicants who arrive at once
// conflict on it: one transaction loses, runs again, and sees the other.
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

const (
	SameEmail        Match = "email"
	SameNameAndPhone Match = "name_and_phone"
)

// MaxListed is how many members a group's item lists. Each further member has a separate item, so that joining costs
// the same however large the group is.
const MaxListed = maxMatches + 1

// Group holds the applicants of a posting who share one match key. It changes whenever any of them joins or leaves.
type Group struct {
	PostingID string   `json:"posting_id"`
	Members   []string `json:"members"`
	More      int      `json:"more,omitempty"`    // how many members have a separate item
	Address   string   `json:"address,omitempty"` // if they share an email address: its hash, the same in all of the company
}

// Member is an applicant beyond the first [MaxListed] of a group.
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
		keys[ident.Hash(a.PostingID, FoldName(a.Name), a.Phone)] = SameNameAndPhone
	}
	return keys
}

// FoldName is a name without its case and spaces.
func FoldName(name string) string { return cases.Fold().String(strings.ReplaceAll(name, " ", "")) }

// KeysOf is [Keys] for someone who need not be an applicant.
func KeysOf(postingID, name, email, phone string) map[string]Match {
	return Keys(&application.Applicant{PostingID: postingID, Details: application.Details{Name: name, Email: email, Phone: phone}})
}

// EmailKey is the match key of an address in a posting.
func EmailKey(postingID, email string) string { return ident.Hash(postingID, email) }

var GroupType = &table.Type[Group]{Name: "group"}

// GroupItem is the applicants who share a match key.
func GroupItem(companyID, matchKey string) table.Item[Group] {
	return GroupType.At(table.Partition("group", companyID, matchKey), matchKey)
}

var MemberType = &table.Type[Member]{Name: "group_member"}

const memberPrefix = "member#"

// MemberItem is an applicant's place in a group that was full.
func MemberItem(companyID, matchKey, id string) table.Item[Member] {
	return MemberType.At(GroupItem(companyID, matchKey).Partition, memberPrefix+id)
}

func Members(companyID, matchKey string) table.Range[Member] {
	return table.In(MemberType, GroupItem(companyID, matchKey).Partition).Prefixed(memberPrefix)
}
