package webhook

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Lanes records which Lambda invocations are calling a company's endpoints, and since when. Each uses one lane.
// A call that hangs blocks its whole invocation, so a company gets only a few lanes, and cannot starve other companies.
type Lanes map[string]time.Time

var LanesType = &table.Type[Lanes]{Name: "lanes"}

func lanesItem(companyID string) table.Item[Lanes] {
	return LanesType.At(table.Partition("lanes", companyID), "lanes")
}

const (
	laneLife = 30 * time.Second // outlasts an invocation, which may die without freeing its lane
	// patience is how long a call waits for a lane. It does not wait behind calls that have already taken longer.
	patience = 1500 * time.Millisecond
	// longestWait is the most time between two tries for a lane.
	longestWait = 20 * time.Minute
)

// Traffic gives out lanes. An invocation's calls for one company share a lane.
type Traffic struct {
	Lanes      int                          // for each company
	Invocation func(context.Context) string // names the running invocation

	mu    sync.Mutex
	users map[[2]string]*laneUsers // by company and invocation
}

type laneUsers struct {
	count int
	enter func() (bool, error) // runs only once
}

// InLane wraps a handler so that it runs only in a lane, and is postponed if none is free.
func InLane[A any](t *Traffic, work func(context.Context, *outbox.Claim, A) error) func(context.Context, *outbox.Claim, A) error {
	return func(ctx context.Context, claim *outbox.Claim, args A) error {
		lane := [2]string{claim.Event.Tenant, t.Invocation(ctx)}
		entered, err := t.join(ctx, claim.DB, lane).enter()
		defer t.part(context.WithoutCancel(ctx), claim.DB, lane, entered)
		switch now := claim.DB.Now(); {
		case err != nil:
			return outbox.Unsent(err)
		case !entered:
			// The longer a call has waited, the less often it retries, since each try costs writes. The delay is random:
			// if calls that came together retried together, the lanes would be idle in between.
			return &outcome.Result{Outcome: outcome.TooEarly, Until: now.Add(rand.N(min(max(now.Sub(claim.Since), time.Second), longestWait))),
				Reason: phrase.Coded("endpoint_slow", "It waits for earlier calls, which the endpoint is slow to answer.")}
		}
		return work(ctx, claim, args)
	}
}

func (t *Traffic) join(ctx context.Context, db *table.DB, lane [2]string) *laneUsers {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.users == nil {
		t.users = map[[2]string]*laneUsers{}
	}
	if t.users[lane] == nil {
		t.users[lane] = &laneUsers{enter: sync.OnceValues(func() (bool, error) { return t.enter(ctx, db, lane) })}
	}
	t.users[lane].count++
	return t.users[lane]
}

func (t *Traffic) enter(ctx context.Context, db *table.DB, lane [2]string) (entered bool, err error) {
	for giveUp := time.Now().Add(patience); ; time.Sleep(20*time.Millisecond + rand.N(100*time.Millisecond)) {
		var moving bool
		err = db.Update(ctx, func(tx *table.Tx) error {
			stored, err := table.Or(lanesItem(lane[0]).Get(ctx, tx))
			taken := Lanes{}
			for invocation, since := range stored {
				if age := tx.Now().Sub(since); age < laneLife && invocation != lane[1] {
					taken[invocation], moving = since, moving || age < patience
				}
			}
			if entered = len(taken) < t.Lanes; entered {
				taken[lane[1]] = tx.Now()
				lanesItem(lane[0]).Put(tx, &taken)
			}
			return err
		})
		if err != nil || entered || !moving || time.Now().After(giveUp) {
			return entered && err == nil, err
		}
	}
}

// part frees the lane after its last call. If that fails, the lane is free after laneLife.
func (t *Traffic) part(ctx context.Context, db *table.DB, lane [2]string, entered bool) {
	t.mu.Lock()
	t.users[lane].count--
	last := t.users[lane].count == 0
	maps.DeleteFunc(t.users, func(_ [2]string, users *laneUsers) bool { return users.count == 0 })
	t.mu.Unlock()
	if !last || !entered {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := db.Update(ctx, func(tx *table.Tx) error {
		taken, err := table.Or(lanesItem(lane[0]).Get(ctx, tx))
		delete(taken, lane[1])
		if len(taken) == 0 {
			lanesItem(lane[0]).Delete(tx)
		} else {
			lanesItem(lane[0]).Put(tx, &taken)
		}
		return err
	})
	if err != nil {
		telemetry.Log(ctx).Warn("a lane for webhooks was not freed", "error", err)
	}
}
