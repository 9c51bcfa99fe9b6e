package search

import (
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// Many people apply to one posting just before its deadline, so its items are sharded.
const (
	summaryShards = 16
	pendingShards = 16
	byAgeShards   = 8
)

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

// PendingChangeItem is an applicant's latest change, until it is indexed.
func PendingChangeItem(postingID, id string) table.Item[PendingChange] {
	return PendingChangeType.At(table.Shard(table.Partition("markers", hiring.CompanyOf(postingID)), id, pendingShards), postingID+"#"+id)
}

// PendingPartitions names the partitions of a company's pending changes, each sorted by posting and applicant id.
func PendingPartitions(companyID string) []string {
	return table.Shards(table.Partition("markers", companyID), pendingShards)
}

// PendingChanges is the changes that wait to be indexed: a posting's or, if postingID is empty, the whole company's.
func PendingChanges(companyID, postingID string) table.Range[PendingChange] {
	pendingChanges := table.In(PendingChangeType, PendingPartitions(companyID)...)
	if postingID != "" {
		return pendingChanges.Prefixed(postingID + "#")
	}
	return pendingChanges
}

// PendingByAge is all pending changes, by company and then oldest first. It uses the table's index of
// due effects, in separate partitions.
func PendingByAge() table.Range[PendingChange] {
	return table.In(PendingChangeType, table.Shards("unfolded", byAgeShards)...).Through("due")
}

// Whose returns the ids in the key of a summary or a pending change, so that even a damaged item names its applicant.
func Whose(key table.Key) (postingID, id string) {
	if postingID, id, isPending := strings.Cut(key.Sort, "#"); isPending {
		return postingID, id
	}
	return strings.Split(key.Partition, "#")[2], key.Sort
}
