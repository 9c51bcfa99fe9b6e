package privacy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Erase removes a hidden posting: first its applicants, in the same way as any other deletion, and
// then the posting itself.
var Erase = outbox.Kind[outbox.None]{Spec: outbox.Spec{
	Name: "erase", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase a posting"),
}}

const (
	partSize = 200
	// grace outlasts any request or chunk that read the posting before it was hidden.
	grace = 2 * time.Minute
)

// Erase deletes up to partSize applicants or, when none is left, the posting.
func (e Eraser) Erase(ctx context.Context, claim *outbox.Claim, none outbox.None) error {
	postingID, started := claim.Event.Scope, claim.DB.Now()
	entries, err := search.Summaries(postingID).Page(ctx, claim.DB, "", partSize)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		for len(entries) > 0 && !outbox.NearDeadline(ctx) {
			n, err := e.deleteChunk(ctx, claim, entries[:min(len(entries), application.MaxChunk)])
			if err != nil {
				return err
			}
			entries = entries[n:]
		}
		return Erase.Continue(claim, none)
	}
	if safe := claim.Event.At.Add(grace); started.Before(safe) {
		return outcome.Until(safe)
	}
	if err := e.clearUploads(ctx, claim.Event.Tenant, postingID); err != nil {
		return err
	}
	if cleared, err := e.clearPosting(ctx, postingID); err != nil {
		return err
	} else if !cleared {
		return Erase.Continue(claim, none)
	}
	counted, err := tally.Entries(postingID).Page(ctx, claim.DB, "", 1)
	if err != nil {
		return err
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		found, err := table.GetReadable(ctx, tx, []table.Item[posting.Posting]{posting.Item(postingID)})
		if err != nil {
			return err
		} else if found[0] != nil && len(counted) > 0 {
			tally.Leave(tx, found[0])
		}
		posting.Item(postingID).Delete(tx)
		erasure.End(tx, e.Env, claim.Event.ID, postingID)
		for n := range posting.CounterShards {
			posting.CounterItem(postingID, n).Delete(tx)
		}
		return nil
	})
}

// clearUploads removes the files that were sent to a hidden posting, and that nobody can claim any more.
func (e Eraser) clearUploads(ctx context.Context, companyID, postingID string) error {
	folder := files.Incoming(companyID, "")
	ids, err := e.Bucket.List(ctx, folder)
	if err != nil {
		return err
	}
	for i, key := range ids {
		ids[i] = strings.TrimPrefix(key, folder)
	}
	items := table.Each(companyID, ids, files.UploadItem)
	uploads, err := table.GetReadable(ctx, e.DB, items)
	if err != nil {
		return err
	}
	for i, upload := range uploads {
		if outbox.NearDeadline(ctx) {
			break // the rest expire, and the certificate waits for that
		}
		if upload == nil || upload.PostingID != postingID || upload.ClaimedBy != "" {
			continue
		}
		if err := e.Bucket.Delete(ctx, folder+ids[i]); err != nil {
			return err
		}
		if err := e.removeAll(ctx, []table.Key{items[i].Key}); err != nil {
			return err
		}
	}
	return nil
}

// clearPosting removes everything in the posting's own partition and folder, and reports whether it finished in time.
func (e Eraser) clearPosting(ctx context.Context, postingID string) (cleared bool, err error) {
	records, err := e.DB.Records(ctx, posting.Partition(postingID))
	for chunk := range slices.Chunk(records, 50) {
		if err != nil || outbox.NearDeadline(ctx) {
			return false, err
		}
		err = e.DB.Update(ctx, func(tx *table.Tx) error {
			for _, r := range chunk {
				r.Key.Delete(tx)
			}
			return nil
		})
	}
	if err == nil { // after the records, since a file without one removes itself
		err = e.Bucket.Empty(ctx, files.FolderOf(hiring.CompanyOf(postingID), postingID))
	}
	return err == nil, err
}

// deleteChunk returns how many of the entries it has dealt with.
func (e Eraser) deleteChunk(ctx context.Context, claim *outbox.Claim, entries []table.Entry[search.Summary]) (n int, err error) {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Key.Sort // even a summary that cannot be read names its applicant
	}
	err = claim.DB.Update(ctx, func(tx *table.Tx) error {
		event := application.WasDeleted.Event(claim.Event.Tenant, claim.Event.Scope, tx.Now())
		commit, applicants, err := store.Load(ctx, tx, application.WasDeleted, event, ids...)
		if errors.Is(err, table.ErrDamaged) {
			commit, applicants, err = loadFirst(ctx, tx, event, entries[0])
		}
		if err != nil {
			return err
		}
		if applicants[0].Gone() {
			n = 1
			search.Forget(tx, event.Scope, ids[0]) // a summary that outlived its applicant must not stall this
			return nil
		}
		var changes []application.Change
		for _, a := range applicants {
			if a.Gone() {
				break
			}
			changes = append(changes, application.Change{Before: a, After: a.Tombstone(tx.Now())})
		}
		if end := commit.Posting.EraseAt(); !end.IsZero() && !end.After(tx.Now()) {
			commit.ErasedFor = string(erasure.Retention)
		}
		commit.Also = erasure.Join(claim.Event.ID, erasure.Posting, commit.Cause)
		n, err = commit.Write(ctx, e.Env, tx, changes...)
		return err
	})
	return n, err
}

// loadFirst is [store.Load] for the first applicant of a chunk in which some are damaged. A damaged applicant
// is replaced by a stand-in made from their summary, which is enough to find the rest of their meta.
func loadFirst(
	ctx context.Context, tx *table.Tx, event outbox.Event, entry table.Entry[search.Summary],
) (store.Commit, []*application.Applicant, error) {
	commit, applicants, err := store.Load(ctx, tx, application.WasDeleted, event, entry.Key.Sort)
	if !errors.Is(err, table.ErrDamaged) {
		return commit, applicants, err
	}
	s := cmp.Or(entry.Value, &search.Summary{})
	commit, _, err = store.Load(ctx, tx, application.WasDeleted, event)
	standIn := &application.Applicant{
		ID: entry.Key.Sort, PostingID: event.Scope, Stage: s.Stage, AppliedAt: cmp.Or(s.AppliedAt, ident.Time(entry.Key.Sort)),
		Details: application.Details{Name: s.Name, Email: s.Email, Phone: s.Phone},
	}
	return commit, []*application.Applicant{standIn}, err
}
