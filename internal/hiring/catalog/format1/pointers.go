// Package format1 names the pointers by which format 1 listed and found an applicant, so that they
// can be removed. It is frozen: any change to it would leave a person's name in the table.
package format1

import (
	"strings"

	"jiwon/internal/platform/table"
)

// Pointer led from a search term, or from the company's list, to a summary.
type Pointer struct {
	ID        string `json:"id"`
	PostingID string `json:"posting_id"`
}

// PointerType is the type of a pointer.
var PointerType = &table.Type[Pointer]{Name: "pointer"}

// Pointers returns the items that format 1 wrote for an applicant with those details.
func Pointers(companyID, id, name, email, phone string) []table.Item[Pointer] {
	const listShards, termShards = 4, 2
	items := []table.Item[Pointer]{PointerType.At(table.Shard(table.Partition("list", companyID), id, listShards), id)}
	inverted := strings.Map(func(r rune) rune { return '0' + 'Z' - r }, id)
	for _, term := range Terms(name, email, phone) {
		partition := table.Partition("terms", companyID, term.Kind, term.head())
		items = append(items, PointerType.At(table.Shard(partition, id, termShards), term.Text+" "+inverted))
	}
	return items
}
