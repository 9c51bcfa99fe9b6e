package migrate

import (
	"context"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// How many shards the older formats had.
const summaryShardsOf2, pendingShardsOf2 = 4, 8

// metaTo3 moves a summary or a pending change to its new shard. It also drops that of an applicant whom format 1, which knows no
// pending changes, deleted while format 2 was being deployed.
func metaTo3(ctx context.Context, tx *table.Tx, r *table.Record) (bool, error) {
	postingID, id := search.Whose(r.Key)
	if r.Key == search.SummaryItem(postingID, id).Key || r.Key == search.PendingChangeItem(postingID, id).Key {
		if pendingChange, err := search.PendingChangeType.Decode(r, tx.Now()); err == nil && pendingChange.Gone {
			return false, nil
		}
		if a, err := application.Item(r.Tenant(), id).Get(ctx, tx); err != nil || !a.Gone() {
			return false, err
		}
	}
	return true, restoreMeta(ctx, tx, postingID, id)
}

// restoreMeta is [search.Restore] for an applicant whose meta may still be in its former shards.
func restoreMeta(ctx context.Context, tx *table.Tx, postingID, id string) error {
	summary, pendingChange := search.SummaryItem(postingID, id), search.PendingChangeItem(postingID, id)
	if former := formerKey(summary.Key, id, summaryShardsOf2); former != summary.Key {
		found, err := table.GetReadable(ctx, tx, []table.Item[search.Summary]{search.SummaryType.At(former.Partition, former.Sort), summary})
		if err != nil {
			return err
		}
		if found[0] != nil && found[1] == nil { // it alone has the duplicate marks
			summary.Replace(tx, found[0])
		}
		former.Delete(tx)
	}
	if former := formerKey(pendingChange.Key, id, pendingShardsOf2); former != pendingChange.Key {
		former.Delete(tx)
	}
	_, err := search.Restore(ctx, tx, postingID, id)
	return err
}

func formerKey(key table.Key, id string, shards uint32) table.Key {
	key.Partition = table.Shard(strings.TrimSuffix(key.Partition, "#"+key.Owner()), id, shards)
	return key
}
