package indexer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/telemetry"
)

// Sweep reports the age of the oldest pending change as a metric, and indexes every company that has pending changes.
func (idx Indexer) Sweep(ctx context.Context) error {
	var companies []string
	var lag time.Duration
	// Pending changes are sorted by company and then oldest first, so one read for each company is enough.
	for after := ""; !short(ctx); {
		entries, err := search.PendingByAge().Page(ctx, idx.DB, after, 1)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			break
		}
		companyID, _, _ := strings.Cut(entries[0].Position, "#")
		after = companyID + "$" // sorts right after every key that begins with companyID + "#"
		// A head that cannot be read fails its own run below, and delays no other company.
		if _, ready, err := snapshot.ReadHead(ctx, idx.DB, companyID); !ready && err == nil {
			continue
		}
		companies = append(companies, companyID)
		if entries[0].Value != nil {
			lag = max(lag, idx.DB.Now().Sub(entries[0].Value.ChangedAt))
		}
	}
	telemetry.CatalogLag.Emit(ctx, int(lag.Seconds()))
	return idx.IndexEach(ctx, companies)
}

// IndexEach indexes companies in random order, so that none is always last. One failure does not stop the others.
func (idx Indexer) IndexEach(ctx context.Context, companies []string) (failures error) {
	called := idx.DB.Now()
	for n, i := range rand.Perm(len(companies)) {
		if n > 0 && short(ctx) {
			break
		}
		mine, err := idx.awaitTurn(ctx, companies[i], called)
		if mine && err == nil {
			err = idx.Index(ctx, companies[i])
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("index the changes of %s: %w", companies[i], err))
		}
	}
	return failures
}
