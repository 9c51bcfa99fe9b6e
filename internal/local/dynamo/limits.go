package dynamo

import (
	"sync"
	"time"
)

// Limits make the table as hard as DynamoDB. The zero value has none.
type Limits struct {
	// Latency is how long a transaction holds its items, checked ones too. Any other write to one of them conflicts.
	Latency time.Duration
	// IndexLag is how long a write takes to show in the indexes.
	IndexLag time.Duration
	// Key is the rates of each partition key, of the table or of an index. Table is those of all keys together.
	Key, Table Rates
}

// Rates are capacity units a second. Zero is no limit.
type Rates struct{ Writes, Reads float64 }

// AWS's rates for a partition, and its default quota for a table.
var (
	AWSKeyRates   = Rates{Writes: 1000, Reads: 3000}
	AWSTableRates = Rates{Writes: 40_000, Reads: 40_000}
)

// SetLimits applies to the requests that follow.
func (t *Table) SetLimits(limits Limits) { t.limits.Store(&limits) }

// locks is the places of the items that transactions hold.
type locks struct {
	mu   sync.Mutex
	held map[string]bool
}

// conflicts returns the actions whose items are held. If there are none and take is set, it takes them all.
func (l *locks) conflicts(actions []action, take bool) (conflicting []int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, a := range actions {
		if l.held[string(a.place)] {
			conflicting = append(conflicting, i)
		}
	}
	if conflicting == nil && take {
		for _, a := range actions {
			l.held[string(a.place)] = true
		}
	}
	return conflicting
}

func (l *locks) release(actions []action) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range actions {
		delete(l.held, string(a.place))
	}
}
