package privacy

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

const day = 24 * time.Hour

// Round names the chain of daily watches that a [Watch] belongs to. Each change to a posting's retention starts
// a new chain, and only the newest continues.
type Round struct {
	Chain string `json:"chain"`
}

// Watch checks a posting's applicants once a day. It erases those who are due, and warns the admins of coming erasures.
// Each day's watch is a separate event, whose id is also the id of its erasure record.
var Watch = outbox.Kind[Round]{Spec: outbox.Spec{
	Name: "retention_watch", Queue: hiring.RecordsQueue, Essential: true,
	Label: phrase.New("Erase applicants whose retention is over"),
}}

// PlanWatch starts a chain when the retention rule, or its end date, changes.
func PlanWatch(event outbox.Event, c posting.Change) []*outbox.Row {
	p, was := c.After, c.Before
	if p.DecisionDays == 0 && p.EraseAt().IsZero() || was != nil && was.Retention == p.Retention && was.EraseAt().Equal(p.EraseAt()) {
		return nil // a chain that has people in the talent pool to watch goes on by itself
	}
	return []*outbox.Row{nextWatch(event, event.ID, event.At).At(event.At)}
}

// StartWatch starts a chain for a posting that has gained applicants with a period of their own.
func StartWatch(tx *table.Tx, postingID string) {
	event := outbox.Event{Tenant: hiring.CompanyOf(postingID), Scope: postingID}
	outbox.Save(tx, nextWatch(event, ident.New(tx.Now()), tx.Now()).At(tx.Now()))
}

func nextWatch(earlier outbox.Event, chain string, now time.Time) *outbox.Row {
	return Watch.New(outbox.NewEvent("retention.watched", earlier.Tenant, earlier.Scope, now), Round{chain})
}

// Watched is what a posting's watch remembers.
type Watched struct {
	Chain      string    `json:"chain"`
	Version    int       `json:"version"`               // of the posting, as it was last seen
	WarnedUpTo time.Time `json:"warned_up_to,omitzero"` // the admins know of every erasure until then
	NaggedAt   time.Time `json:"nagged_at,omitzero"`    // when they were last reminded of undecided applicants
}

var WatchedType = &table.Type[Watched]{Name: "watched"}

func watchedItem(postingID string) table.Item[Watched] {
	return WatchedType.At(posting.Partition(postingID), "watched")
}

func (e Eraser) Watch(ctx context.Context, claim *outbox.Claim, round Round) error {
	began := time.Now()
	s, err := e.survey(ctx, claim.Event.Scope, round)
	if err != nil {
		return err
	}
	// A part is short, so that other companies get their turn, but long enough to be worth its survey.
	until := time.Now().Add(max(2*time.Second, 3*time.Since(began)))
	for _, work := range []struct {
		ids  []string
		take taker
	}{{s.erased, eraseDue}, {s.poolOnly, keepDueForPool}} {
		for ids := work.ids; len(ids) > 0; {
			if outbox.NearDeadline(ctx) || time.Now().After(until) {
				return Watch.Continue(claim, round)
			}
			n, err := e.apply(ctx, claim.Event, ids[:min(len(ids), application.MaxChunk)], work.take)
			if err != nil {
				return err
			}
			ids = ids[n:]
		}
	}
	ctx = context.WithoutCancel(ctx)
	return claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		record, err := erasure.Item(row.Event.Tenant, row.Event.ID).Get(ctx, tx)
		if record != nil {
			erasure.End(tx, e.Env, record.ID, record.PostingID)
		}
		if err != nil || s.posting == nil {
			return err
		}
		if at := s.next(); !at.IsZero() {
			outbox.Save(tx, nextWatch(row.Event, round.Chain, tx.Now()).At(at))
		}
		return e.warn(ctx, tx, row.Event, s, round)
	})
}

// A taker returns what an applicant becomes under their erasure schedule, or nil if nothing is due, and sets up the commit for that.
type taker func(tx *table.Tx, commit *store.Commit, a *application.Applicant, schedule search.ErasureSchedule) *application.Applicant

func eraseDue(tx *table.Tx, commit *store.Commit, a *application.Applicant, schedule search.ErasureSchedule) *application.Applicant {
	if !schedule.ErasedBy(tx.Now()) {
		return nil
	}
	commit.ErasedFor = string(erasure.Retention)
	commit.Topic, commit.Also = application.WasDeleted, func(tx *table.Tx, c application.Change) {
		erasure.Join(commit.Event.ID, erasure.Retention, commit.Cause)(tx, c)
		access.Identity{CompanyID: commit.Event.Tenant, Name: access.TheRetention}.Log(tx, access.Deleted, c.Before.PostingID, c.Before.ID)
	}
	return a.Tombstone(tx.Now())
}

func keepDueForPool(tx *table.Tx, commit *store.Commit, a *application.Applicant, schedule search.ErasureSchedule) *application.Applicant {
	if !schedule.PoolOnlyBy(tx.Now()) {
		return nil
	}
	commit.Topic, commit.Also = application.WasKeptForPool, func(tx *table.Tx, c application.Change) {
		access.Identity{CompanyID: commit.Event.Tenant, Name: access.TheRetention}.Log(tx, access.Erased, c.Before.PostingID, c.Before.ID)
	}
	return a.KeepForPool(commit.Posting, tx.Now())
}

// apply judges some applicants again as they are now, and commits only if neither they nor the posting change
// meanwhile. So a decision that is changed at the last moment wins. It returns how many it has dealt with.
func (e Eraser) apply(ctx context.Context, event outbox.Event, ids []string, take taker) (dealt int, err error) {
	err = e.DB.Update(ctx, func(tx *table.Tx) error {
		dealt, event.At = len(ids), tx.Now()
		commit, _, err := store.Load(ctx, tx, application.WasDeleted, event)
		if err != nil || commit.Posting.Gone() {
			return err
		}
		applicants, err := table.GetReadable(ctx, tx, table.Each(event.Tenant, ids, application.Item))
		var changes []application.Change
		for _, a := range slices.DeleteFunc(applicants, (*application.Applicant).Gone) {
			if next := take(tx, &commit, a, search.Summarize(a, commit.Posting).ErasureSchedule(commit.Posting)); next != nil {
				changes = append(changes, application.Change{Before: a, After: next})
			}
		}
		if err != nil || len(changes) == 0 {
			return err
		}
		posting.Item(event.Scope).RequireUnchanged(tx)
		if changes[0].After.Gone() {
			if err := erasure.Ensure(ctx, tx, event.ID, commit.Posting, erasure.Retention, access.TheRetention); err != nil {
				return err
			}
		}
		commit.Bulk = true
		n, err := commit.Write(ctx, e.Env, tx, changes...)
		if n < len(changes) {
			dealt = slices.Index(ids, changes[n].Before.ID)
		}
		return err
	})
	return dealt, err
}
