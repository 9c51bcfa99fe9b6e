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

// Sweep tells the operator the age of the oldest change that waits, and folds every company that has one.
func (idx Indexer) Sweep(ctx context.Context) error {
	var companies []string
	var lag time.Duration
	// The index has a company's markers together and oldest first, so one read of each is enough.
	for after := ""; !short(ctx); {
		entries, err := search.PendingByAge().Page(ctx, idx.DB, after, 1)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			break
		}
		companyID, _, _ := strings.Cut(entries[0].Position, "#")
		after = companyID + "$" // sorts right after all that go on with #
		// A head that cannot be read fails its fold below, and holds up no other company.
		if _, ready, err := snapshot.ReadHead(ctx, idx.DB, companyID); !ready && err == nil {
			continue
		}
		if companies = append(companies, companyID); entries[0].Value != nil {
			lag = max(lag, idx.DB.Now().Sub(entries[0].Value.ChangedAt))
		}
	}
	telemetry.CatalogLag.Emit(ctx, int(lag.Seconds()))
	return idx.IndexEach(ctx, companies)
}

// IndexEach folds some companies, in an order that starves none. One that fails stops no other.
func (idx Indexer) IndexEach(ctx context.Context, companies []string) (failures error) {
	for n, i := range rand.Perm(len(companies)) {
		if n > 0 && short(ctx) {
			break
		}
		if err := idx.Index(ctx, companies[i]); err != nil {
			failures = errors.Join(failures, fmt.Errorf("fold the catalog of %s: %w", companies[i], err))
		}
	}
	return failures
}
