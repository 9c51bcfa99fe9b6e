package posting

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/table"
)

// Counts is how many applicants are in each stage, or a change to that.
type Counts map[string]int

// Add adds other to c. A stage whose count is 0 is left out.
func (c Counts) Add(other Counts) {
	for stage, n := range other {
		if c[stage] += n; c[stage] == 0 {
			delete(c, stage)
		}
	}
}

func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// CounterShards is how many items share a posting's counts. Changes add up in any order, so each
// goes to one picked at random, and none is hot.
const CounterShards = 16

var CounterType = &table.Type[Counts]{Name: "counter"}

// CounterItem is the nth share of a posting's counts.
func CounterItem(postingID string, n int) table.Item[Counts] {
	return CounterType.At(table.Partition("counts", hiring.CompanyOf(postingID), strconv.Itoa(n)), postingID)
}

// readCounts adds up a posting's counters.
func readCounts(ctx context.Context, r table.Reader, postingID string) (Counts, error) {
	items := make([]table.Item[Counts], CounterShards)
	for n := range items {
		items[n] = CounterItem(postingID, n)
	}
	shares, err := table.GetReadable(ctx, r, items)
	sum := Counts{}
	for _, share := range shares {
		if share != nil {
			sum.Add(*share)
		}
	}
	return sum, err
}

// readAllCounts is [readCounts] for several postings, by id. It takes one query of each shard, however many they are.
func readAllCounts(ctx context.Context, db *table.DB, companyID string, postings []*Posting) (map[string]Counts, error) {
	sums := map[string]Counts{}
	for _, p := range postings {
		sums[p.ID] = Counts{}
	}
	ids := slices.Sorted(maps.Keys(sums))
	if len(ids) == 0 {
		return sums, nil
	}
	shards := table.In(CounterType, table.Shards(table.Partition("counts", companyID), CounterShards)...)
	shares, err := shards.From(ids[0]).UpTo(ids[len(ids)-1]).Fronts(ctx, db, table.Unlimited)
	for _, share := range shares {
		if sum := sums[share.Position]; sum != nil && share.Value != nil {
			sum.Add(*share.Value)
		}
	}
	return sums, err
}

// AddCounts writes a change to a posting's counts, unless the posting is gone.
func AddCounts(ctx context.Context, tx *table.Tx, postingID string, deltas Counts) error {
	item := CounterItem(postingID, rand.IntN(CounterShards))
	if err := tx.Load(ctx, Item(postingID).Key, item.Key); err != nil {
		return err
	}
	p, err := Item(postingID).Get(ctx, tx)
	if err != nil || p.Gone() {
		return err
	}
	share, err := table.Or(item.Get(ctx, tx))
	sum := Counts{}
	sum.Add(share)
	sum.Add(deltas)
	item.Put(tx, &sum)
	return err
}
