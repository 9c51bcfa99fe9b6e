// Package erase removes a posting: first its applicants, each by the path of any other
// deletion, and then the posting itself. It starts when staff ask, or retention ends.
package erase

import (
	"context"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/effect/runner"
	"jiwon/internal/intake"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/posting"
	"jiwon/internal/search"
	"jiwon/internal/store"
)

const (
	partSize = 200
	// grace outlasts any request or chunk that read the posting before it was hidden.
	grace = 2 * time.Minute
)

// Start hides the posting, which the transaction has read, and owes its erasure.
func Start(tx *store.Tx, p *posting.Posting, actor string) {
	event := effect.NewEvent(effect.PostingDeleted, posting.CompanyOf(p.ID), p.ID, tx.Now())
	p.ErasingSince = tx.Now()
	store.Posting(p.ID).Put(tx, p)
	store.Save(tx, effect.New(effect.Erase, event, nil))
	store.Log(tx, event.CompanyID, company.Access{Actor: actor, Action: company.Erased, PostingID: p.ID})
}

// Retention starts the erasure if it is due. Each change to the date owes a new check,
// so one made for another date has nothing to do.
func Retention(ctx context.Context, tx *store.Tx, row *effect.Row) error {
	p, err := store.Posting(row.Event.PostingID).Get(ctx, tx)
	switch {
	case err != nil:
		return err
	case p.Gone():
		return effect.Deleted()
	case p.EraseAt().Format(time.RFC3339) != row.Args["at"]:
		return outcome.Skip("retention_changed", "The posting's retention has changed.")
	case tx.Now().Before(p.EraseAt()):
		return outcome.Until(p.EraseAt())
	}
	Start(tx, p, "retention")
	return nil
}

// Schedule owes a check of the posting's retention, if it has an end.
func Schedule(tx *store.Tx, event effect.Event, p *posting.Posting) {
	if at := p.EraseAt(); !at.IsZero() {
		store.Save(tx, effect.New(effect.Retention, event, effect.Args{"at": at.Format(time.RFC3339)}).At(at))
	}
}

// Run deletes one part of the applicants or, when none is left, the posting.
func Run(ctx context.Context, claim *runner.Claim) error {
	postingID, started := claim.Event.PostingID, claim.DB.Now()
	entries, err := store.Summaries(postingID).Page(ctx, claim.DB, "", partSize)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		for len(entries) > 0 && !runner.Short(ctx) {
			n, err := deleteChunk(ctx, claim, entries[:min(len(entries), effect.MaxChunk)])
			if err != nil {
				return err
			}
			entries = entries[n:]
		}
		return claim.Continue(nil)
	}
	if safe := claim.Event.At.Add(grace); started.Before(safe) {
		return outcome.Until(safe)
	}
	return claim.Finish(func(tx *store.Tx, _ *effect.Row) error {
		store.Posting(postingID).Delete(tx)
		for n := range store.CounterShards {
			store.Counter(postingID, n).Delete(tx)
		}
		return nil
	})
}

// deleteChunk returns how many of the entries it has dealt with.
func deleteChunk(ctx context.Context, claim *runner.Claim, entries []store.Entry[search.Summary]) (n int, err error) {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Value.ID
	}
	err = claim.DB.Update(ctx, func(tx *store.Tx) error {
		event := effect.NewEvent(effect.ApplicantDeleted, claim.Event.CompanyID, claim.Event.PostingID, tx.Now())
		cause, applicants, err := intake.Load(ctx, tx, event, ids)
		if err != nil {
			return err
		}
		if applicants[0].Gone() {
			n = 1
			entries[0].Key.Delete(tx) // a summary that outlived its applicant must not stall this
			return nil
		}
		var changes []effect.Change
		for _, a := range applicants {
			if a.Gone() {
				break
			}
			changes = append(changes, effect.Change{Before: a, After: a.Tombstone(tx.Now())})
		}
		n, err = intake.Stage(ctx, tx, cause, changes...)
		return err
	})
	return n, err
}
