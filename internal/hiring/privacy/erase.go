package privacy

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// ErrUnsent refuses to erase applicants whose messages are still to be sent.
var ErrUnsent = usererr.Conflict("messages_unsent", "Messages to this posting's applicants have not been sent yet. Wait for them, or force the erasure.")

// Regardless says which safeguards an erasure skips.
type Regardless struct {
	Force    bool `query:"force" doc:"Erase it even though messages to its applicants are unsent, or interviews booked."`
	Override bool `query:"override_holds" doc:"Erase those on hold and in the talent pool too. Only an admin may."`
}

// ErasePosting hides a closed posting at once, and then deletes its applicants.
func ErasePosting(ctx context.Context, actor access.Actor, find bulk.Finder, id string, regardless Regardless) error {
	auth, err := actor.May(access.ErasePostings, id)
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, err := posting.Read(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		if err := actor.Check(access.Hold, id); err != nil && regardless.Override {
			return err
		}
		if p.Accepts(tx.Now()) || p.Status == posting.Open && !p.Published(tx.Now()) {
			return usererr.Conflict("posting_open", "Close the posting before erasing it.")
		}
		if err := watchHolds(ctx, tx, id); err != nil {
			return err
		}
		held, pooled, err := Spared(ctx, actor, find, id)
		switch {
		case err != nil:
			return err
		case held+pooled == 0:
			hide(auth.Env, tx, p, auth.Identity, erasure.Posting)
		case regardless.Override:
			hide(auth.Env, tx, p, auth.Identity, erasure.Override)
		default:
			return usererr.Conflict("applicants_kept", "On hold: %s. In the talent pool: %s. The posting stays until they go, unless an admin overrides that.", held, pooled)
		}
		if regardless.Force {
			return nil
		}
		return allSent(ctx, auth, id)
	})
}

// Spared counts a posting's applicants who are on hold, and those in the talent pool.
func Spared(ctx context.Context, actor access.Actor, find bulk.Finder, postingID string) (held, pooled int, err error) {
	everyone, err := find(ctx, actor, search.Filter{PostingID: postingID})
	now := actor.Now()
	for _, s := range everyone.Summaries {
		if s.Held(now) {
			held++
		}
		if s.Pooled(now) {
			pooled++
		}
	}
	return held, pooled, err
}

func allSent(ctx context.Context, auth access.Authorized, postingID string) error {
	slots, err := slot.Upcoming(ctx, auth.DB, postingID)
	if err != nil || slices.ContainsFunc(slots, func(s *slot.Slot) bool { return len(s.Holders) > 0 }) {
		return cmp.Or(err, usererr.Conflict("interviews_booked", "Interviews are booked that are still to come, and erasing would not tell their interviewers. Cancel their slots first, or force the erasure."))
	}
	for _, sending := range []func(context.Context, access.Authorized, string) (bool, error){move.Sending, announce.Sending} {
		if is, err := sending(ctx, auth, postingID); is || err != nil {
			return cmp.Or(err, ErrUnsent)
		}
	}
	for _, unsent := range outbox.Unfinished(auth.CompanyID, postingID) {
		for row, err := range unsent.All(ctx, auth.DB) {
			if err != nil || !row.Finished() {
				return cmp.Or(err, ErrUnsent)
			}
		}
	}
	return nil
}

// hide hides the posting, which the transaction has read, and enqueues its erasure.
func hide(env *hiring.Env, tx *table.Tx, p *posting.Posting, who access.Identity, reason erasure.Reason) {
	event := posting.Deleted.Event(hiring.CompanyOf(p.ID), p.ID, tx.Now())
	p.ErasingSince = tx.Now()
	posting.Item(p.ID).Put(tx, p)
	posting.Deleted.Raise(tx, env.Follows, event, outbox.None{})
	erasure.Begin(tx, event.ID, p, reason, who.Name)
	who.Log(tx, access.Erased, p.ID, "")
}
