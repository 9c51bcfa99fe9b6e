package catalog

import (
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/platform/table"
)

// A deadline brings everyone to one posting at once, so its lists are sharded.
const (
	listShards = 4
	termShards = 2
)

// The types of an applicant's meta.
var (
	SummaryType = &table.Type[Summary]{Name: "summary"}
	PointerType = &table.Type[Pointer]{Name: "pointer"}
)

func summaries(postingID string) string {
	return table.Partition("summaries", hiring.CompanyOf(postingID), postingID)
}

// SummaryItem is the part of an applicant's meta that lists show.
func SummaryItem(postingID, id string) table.Item[Summary] {
	return SummaryType.At(table.Shard(summaries(postingID), id, listShards), id)
}

// Summaries is a posting's applicants, newest first.
func Summaries(postingID string) table.Range[Summary] {
	return SummaryType.In(table.Shards(summaries(postingID), listShards)...).Reversed()
}

// listingItem is an applicant's place in the list of all of a company's applicants.
func listingItem(companyID, id string) table.Item[Pointer] {
	return PointerType.At(table.Shard(table.Partition("list", companyID), id, listShards), id)
}

// listings is a company's applicants, newest first.
func listings(companyID string) table.Range[Pointer] {
	return PointerType.In(table.Shards(table.Partition("list", companyID), listShards)...).Reversed()
}

func termPartition(companyID string, term search.Term) string {
	return table.Partition("terms", companyID, string(term.Kind), term.Head())
}

// TermItem is one thing that finds an applicant.
func TermItem(companyID string, term search.Term, id string) table.Item[Pointer] {
	return PointerType.At(table.Shard(termPartition(companyID, term), id, termShards), term.Text+" "+inverted(id))
}

// Terms is the terms that begin with a prefix, by their text and then newest first.
func Terms(companyID string, prefix search.Term) table.Range[Pointer] {
	return PointerType.In(table.Shards(termPartition(companyID, prefix), termShards)...).Prefixed(prefix.Text)
}

// inverted makes ids sort the other way.
func inverted(id string) string { return strings.Map(func(r rune) rune { return '0' + 'Z' - r }, id) }
