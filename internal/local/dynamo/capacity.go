package dynamo

import (
	"maps"
	"sync"
	"time"
)

const writeUnitBytes, readUnitBytes = 1 << 10, 4 << 10

// partition is a partition key of the table, or of an index. The zero value stands for the whole table.
type partition struct{ index, key string }

// units is the capacity units that a request takes from each partition.
type units map[partition]float64

func unitsOf(bytes, unitBytes int) float64 { return float64(max(1, (bytes+unitBytes-1)/unitBytes)) }

// addWrite prices a write by the larger of the item's two states, and each index entry that it puts, changes or removes.
func (u units) addWrite(options Options, a action, old Item, transactional bool) {
	next, factor := a.item, 1.0
	if a.verb == check {
		next = old
	}
	if transactional {
		factor = 2
	}
	u[partition{key: *a.key[options.Key.Partition].S}] += factor * unitsOf(max(old.size(), next.size()), writeUnitBytes)
	for name, index := range options.Indexes {
		from, to := index.entry(options.Key, old), index.entry(options.Key, next)
		if to != nil && !maps.EqualFunc(from, to, Value.equal) {
			u[partition{name, *to[index.Partition].S}] += unitsOf(to.size(), writeUnitBytes)
		}
		if from != nil && !maps.EqualFunc(from.only(index.names()...), to.only(index.names()...), Value.equal) {
			u[partition{name, *from[index.Partition].S}] += unitsOf(from.size(), writeUnitBytes)
		}
	}
}

// capacity holds partitions to their rates. Each may use a second's units at once. As on DynamoDB, a request that
// finds any units left is served whole, and those after it wait for the debt.
type capacity struct {
	mu   sync.Mutex
	paid map[partition]time.Time // when what each has used will be paid off
}

func (c *capacity) take(wanted units, keyRate, tableRate float64, now time.Time) error {
	if keyRate == 0 && tableRate == 0 {
		return nil
	}
	seconds := map[partition]float64{}
	for p, n := range wanted {
		if keyRate > 0 {
			seconds[p] = n / keyRate
		}
		if tableRate > 0 {
			seconds[partition{}] += n / tableRate
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for p := range seconds {
		if c.paid[p].Sub(now) >= time.Second {
			return errThrottled
		}
	}
	for p, s := range seconds {
		c.paid[p] = now.Add(max(0, c.paid[p].Sub(now)) + time.Duration(s*float64(time.Second)))
	}
	return nil
}

var errThrottled = &apiError{
	Code: "ProvisionedThroughputExceededException", Message: "Throughput exceeds the current capacity of your table or index.",
}

// payForRead takes the units of a read of some bytes. An eventually consistent one costs half.
func (t *Table) payForRead(from partition, bytes int, consistent bool) error {
	n, limits := unitsOf(bytes, readUnitBytes), t.limits.Load()
	if !consistent {
		n /= 2
	}
	return t.reads.take(units{from: n}, limits.Key.Reads, limits.Table.Reads, t.options.Clock())
}

// payForWrites takes the units of some actions, whether or not their conditions hold.
func (t *Table) payForWrites(actions []action, olds []Item, transactional bool) error {
	limits := t.limits.Load()
	if limits.Key.Writes == 0 && limits.Table.Writes == 0 {
		return nil
	}
	wanted := units{}
	for i, a := range actions {
		wanted.addWrite(t.options, a, olds[i], transactional)
	}
	return t.writes.take(wanted, limits.Key.Writes, limits.Table.Writes, t.options.Clock())
}
