package overview

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// Rows walks the list rows of some postings. It may give others too.
type Rows func(ctx context.Context, postingIDs []string, each func(*search.Summary)) error

// Get returns the report on the postings that the actor manages.
func Get(ctx context.Context, actor access.Actor, find bulk.Finder, period Period) (*Report, error) {
	auth, err := actor.May(access.Report, "")
	if err != nil {
		return nil, err
	}
	return count(ctx, auth.DB, auth.Identity, period, func(ctx context.Context, _ []string, each func(*search.Summary)) error {
		everyone, err := find(ctx, actor, search.Filter{})
		for _, s := range everyone.Summaries {
			each(s)
		}
		return err
	})
}

// fromTable is [Rows] for a function that keeps no search cache.
func fromTable(db *table.DB) Rows {
	return func(ctx context.Context, postingIDs []string, each func(*search.Summary)) error {
		for _, id := range postingIDs {
			for s, err := range search.Summaries(id).All(ctx, db) {
				if err != nil {
					return err
				}
				each(s)
			}
		}
		return nil
	}
}

// count adds the tallies to the rows. An erasure meanwhile could count someone twice or not at all, so the tallies that
// may have grown are read again, and a difference means another try.
func count(ctx context.Context, db *table.DB, who access.Identity, period Period, rows Rows) (*Report, error) {
	c, err := company.Find(ctx, db, who.CompanyID)
	if err != nil {
		return nil, err
	}
	if period, err = period.Normal(c); err != nil {
		return nil, err
	}
	for range 3 {
		postings, err := managed(ctx, db, who)
		if err != nil {
			return nil, err
		}
		n, zone := newCounter(c, period, postings, db.Now()), c.Zone()
		before, err := erasure.Postings(ctx, db, c.ID, time.Time{})
		if err != nil {
			return nil, err
		}
		tallied, err := tallies(ctx, db, postings, before)
		if err != nil {
			return nil, err
		}
		if err := rows(ctx, slices.Collect(maps.Keys(postings)), func(s *search.Summary) { n.addRow(s, zone) }); err != nil {
			return nil, err
		}
		if settled, err := n.addTallies(ctx, db, tallied); settled || err != nil {
			return n.report(), err
		}
	}
	return nil, tally.ErrErasing
}

// addTallies reports false if anyone has been erased since they were read.
func (n *counter) addTallies(ctx context.Context, db *table.DB, tallied map[string][]*tally.Entry) (bool, error) {
	busy, err := erasure.Postings(ctx, db, n.company.ID, n.now.Add(-time.Minute))
	if err != nil {
		return false, err
	}
	again, err := tallies(ctx, db, n.postings, busy)
	for id, entries := range again {
		if len(entries) != len(tallied[id]) {
			return false, err
		}
	}
	for id, entries := range tallied {
		for _, e := range entries {
			n.add(id, e)
		}
	}
	return true, err
}

// managed returns the postings, present and erased, of which someone is more than a reviewer.
func managed(ctx context.Context, db *table.DB, who access.Identity) (map[string]*posting.Posting, error) {
	present, presentErr := posting.Items(who.CompanyID).Collect(ctx, db)
	erased, erasedErr := tally.Remains(who.CompanyID).Collect(ctx, db)
	postings := map[string]*posting.Posting{}
	for _, p := range slices.Concat(present, erased) {
		if !application.ViewerOf(who, p).Reviews() {
			postings[p.ID] = p
		}
	}
	return postings, errors.Join(presentErr, erasedErr)
}

// tallies reads those of some postings that are in the report.
func tallies(ctx context.Context, db *table.DB, postings map[string]*posting.Posting, ids []string) (map[string][]*tally.Entry, error) {
	ids = slices.DeleteFunc(ids, func(id string) bool { return postings[id] == nil })
	found := make([][]*tally.Entry, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, id := range ids {
		group.Go(func() (err error) {
			found[i], err = tally.Entries(id).Collect(ctx, db)
			return err
		})
	}
	err, all := group.Wait(), map[string][]*tally.Entry{}
	for i, id := range ids {
		all[id] = found[i]
	}
	return all, err
}
