// Package erasure keeps the record of what was destroyed. A record is started, and each person is added to it, in the
// transaction that hides them. An effect then checks that each person is gone, and closes the record.
package erasure

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Reason string

const (
	Retention  Reason = "retention"
	Deletion   Reason = "deletion"   // staff deleted them
	Request    Reason = "request"    // staff deleted them at their request
	Posting    Reason = "posting"    // staff erased their posting
	Override   Reason = "override"   // an admin erased the posting, including people on hold or in the talent pool
	Withdrawal Reason = "withdrawal" // their own request
	LeftPool   Reason = "left_pool"  // they took back the consent that alone kept them
	Unrecorded Reason = "unrecorded" // its beginning is not on record, so it may have erased more people than are counted
)

// Record is one erasure. It holds nothing of any applicant, and is kept for good.
type Record struct {
	ID        string    `json:"id"`
	PostingID string    `json:"posting_id"`
	Title     string    `json:"title" doc:"The posting's, as it was."`
	State     job.State `json:"state" enum:"running,done"`
	Reason    Reason    `json:"reason" doc:"retention, deletion, request, posting, override, withdrawal, left_pool, or unrecorded if its beginning is not on record."`
	By        string    `json:"by" doc:"As the access log names them."`
	People    int       `json:"people" doc:"Of whom the table and the bucket hold nothing. It is final once the state is done."`
	Files     int       `json:"files" doc:"That they had."`
	BeganAt   time.Time `json:"began_at"`
	EndedAt   time.Time `json:"ended_at,omitzero" doc:"When nothing was left."`
}

// Pending is a person who has been hidden, and is not yet confirmed to be gone.
type Pending struct {
	Files  int      `json:"files,omitempty"`
	Groups []string `json:"groups,omitempty"` // of duplicates, which they must leave
}

var (
	Type        = &table.Type[Record]{Name: "erasure"}
	PendingType = &table.Type[Pending]{Name: "erasure_pending"}
)

func Item(companyID, id string) table.Item[Record] {
	return Type.At(table.Partition("erasures", companyID), id)
}

// Begin writes the record of an erasure in a posting.
func Begin(tx *table.Tx, id string, p *posting.Posting, reason Reason, by string) {
	Item(hiring.CompanyOf(p.ID), id).Put(tx, &Record{
		ID: id, PostingID: p.ID, Title: p.Title, State: job.Running, Reason: reason, By: by, BeganAt: tx.Now(),
	})
}

// Ensure is [Begin] for an erasure that may have begun.
func Ensure(ctx context.Context, tx *table.Tx, id string, p *posting.Posting, reason Reason, by string) error {
	record, err := Item(hiring.CompanyOf(p.ID), id).Get(ctx, tx)
	if record == nil {
		Begin(tx, id, p, reason, by)
	}
	return err
}

// Join returns the [store.Commit.Also] that adds each deleted applicant to an erasure, and to their posting's tally.
// An applicant whom staff delete unasked was a mistake or spam, and is left out of the tally.
func Join(id string, reason Reason, cause application.Cause) func(*table.Tx, application.Change) {
	return func(tx *table.Tx, c application.Change) {
		if (reason != Deletion || c.Before.ErasureRequested()) && cause.Posting != nil && cause.Company != nil {
			tally.Add(tx, cause.Company, cause.Posting, c.Before)
		}
		pending := &Pending{Groups: slices.Sorted(maps.Keys(duplicates.Keys(c.Before)))}
		for _, file := range c.Before.Files {
			if file.Status != application.Rejected {
				pending.Files++
			}
		}
		PendingType.At(job.Partition(hiring.CompanyOf(c.Before.PostingID), id), pendingPrefix+c.Before.ID).Put(tx, pending)
	}
}

const pendingPrefix = "pending#"

// Hidden is raised once the last person has been added to an erasure.
var Hidden = &outbox.Topic[Progress]{Name: "erasure.hidden"}

// End says that nobody else will be added to the erasure.
func End(tx *table.Tx, env *hiring.Env, id, postingID string) {
	Hidden.Raise(tx, env.Follows, Hidden.Event(hiring.CompanyOf(postingID), postingID, tx.Now()), Progress{ID: id})
}

// One sets up a commit as the whole erasure of one applicant, and returns their tombstone. a is their final state.
func One(tx *table.Tx, env *hiring.Env, commit *store.Commit, a *application.Applicant, reason Reason, by string) *application.Applicant {
	join := Join(commit.Event.ID, reason, commit.Cause)
	commit.Topic, commit.LoggedAction, commit.ErasedFor = application.WasDeleted, access.Deleted, string(reason)
	commit.Also = func(tx *table.Tx, _ application.Change) { join(tx, application.Change{Before: a}) }
	Begin(tx, commit.Event.ID, commit.Posting, reason, by)
	End(tx, env, commit.Event.ID, a.PostingID)
	return a.Tombstone(tx.Now())
}

// List returns the company's erasures, newest first. postingID may be empty.
func List(ctx context.Context, actor access.Actor, postingID string, paging page.Request) (page.List[Record], error) {
	auth, err := actor.May(access.ReadLog, "")
	if err != nil {
		return page.List[Record]{}, err
	}
	inPosting := func(r *Record) bool { return cmp.Or(postingID, r.PostingID) == r.PostingID }
	return table.In(Type, Item(auth.CompanyID, "").Partition).Reversed().List(ctx, auth.DB, paging, inPosting)
}

// Count is how many of a posting's applicants are recorded as erased.
func Count(ctx context.Context, db *table.DB, p *posting.Posting) (people int, err error) {
	for r, err := range table.In(Type, Item(hiring.CompanyOf(p.ID), "").Partition).From(ident.Moment(p.CreatedAt)).All(ctx, db) {
		if err != nil {
			return 0, err
		} else if r.PostingID == p.ID {
			people += r.People
		}
	}
	return people, nil
}

// Postings returns the ids of the postings with an erasure that is running, or has ended since a time.
func Postings(ctx context.Context, db *table.DB, companyID string, since time.Time) ([]string, error) {
	ids := map[string]bool{}
	for r, err := range table.In(Type, Item(companyID, "").Partition).All(ctx, db) {
		if err != nil {
			return nil, err
		} else if r.State == job.Running || !r.EndedAt.Before(since) {
			ids[r.PostingID] = true
		}
	}
	return slices.Collect(maps.Keys(ids)), nil
}

func Get(ctx context.Context, actor access.Actor, id string) (*Record, error) {
	auth, err := actor.May(access.ReadLog, "")
	if err != nil {
		return nil, err
	}
	record, err := Item(auth.CompanyID, id).Get(ctx, auth.DB)
	if record == nil {
		return nil, cmp.Or(err, usererr.NotFound("erasure_not_found", "There is no such erasure."))
	}
	return record, nil
}
