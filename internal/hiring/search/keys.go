package search

import (
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// A deadline brings everyone to one posting at once, so its items are sharded.
const (
	summaryShards = 4
	pendingShards = 8
)

// The types of an applicant's meta.
var (
	SummaryType       = &table.Type[Summary]{Name: "summary"}
	PendingChangeType = &table.Type[PendingChange]{Name: "marker"}
)

func summaries(postingID string) string {
	return table.Partition("summaries", hiring.CompanyOf(postingID), postingID)
}

// SummaryItem is the part of an applicant's meta that lists show.
func SummaryItem(postingID, id string) table.Item[Summary] {
	return SummaryType.At(table.Shard(summaries(postingID), id, summaryShards), id)
}

// Summaries is a posting's applicants, newest first.
func Summaries(postingID string) table.Range[Summary] {
	return table.In(SummaryType, table.Shards(summaries(postingID), summaryShards)...).Reversed()
}

// PendingChangeItem is an applicant's latest change, until it is folded.
func PendingChangeItem(postingID, id string) table.Item[PendingChange] {
	return PendingChangeType.At(table.Shard(table.Partition("markers", hiring.CompanyOf(postingID)), id, pendingShards), postingID+"#"+id)
}

// PendingPartitions holds a company's markers, in the order of their postings and ids.
func PendingPartitions(companyID string) []string {
	return table.Shards(table.Partition("markers", companyID), pendingShards)
}

// PendingChanges is the changes that wait to be folded: a posting's or, for "", all of a company's.
func PendingChanges(companyID, postingID string) table.Range[PendingChange] {
	pendingChanges := table.In(PendingChangeType, PendingPartitions(companyID)...)
	if postingID != "" {
		return pendingChanges.Prefixed(postingID + "#")
	}
	return pendingChanges
}

// PendingByAge is every company's markers, by company and then oldest first. It shares the index of
// the effects that are due, in partitions of its own.
func PendingByAge() table.Range[PendingChange] {
	return table.In(PendingChangeType, table.Shards("unfolded", pendingShards)...).Through("due")
}

// Whose reads the key of a summary or a marker, so that even a damaged one names its applicant.
func Whose(key table.Key) (postingID, id string) {
	if postingID, id, isPending := strings.Cut(key.Sort, "#"); isPending {
		return postingID, id
	}
	return strings.Split(key.Partition, "#")[2], key.Sort
}
