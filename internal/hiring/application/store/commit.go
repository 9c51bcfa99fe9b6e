// Package store saves applicants, their meta and their effects in one transaction. Every change to an applicant that
// raises an event goes through a [Commit].
package store

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// spare is how many of a transaction's actions a chunk leaves for its caller: for a cursor, an effect's completion and
// successor, and the access log.
const spare = 4

// Commit is an event that changes applicants of one posting, on its way into a transaction.
type Commit struct {
	Topic *outbox.Topic[application.Cause]
	Event outbox.Event
	application.Cause
	By           access.Author
	LoggedAction access.LoggedAction                 // under which [ChangeOne] logs it, if not as an edit
	Also         func(*table.Tx, application.Change) // writes more for each change; may be nil
	// StageKept says that the stage which they enter cannot be removed meanwhile. The commit then takes no stage lock, on
	// which it would conflict with every other move and with each edit of the posting.
	StageKept bool
}

// Write puts as many of the changes into the transaction as fit, whole and in order, and returns
// how many. Whatever adds, moves or deletes an applicant, or corrects its details, goes through here.
func (c Commit) Write(ctx context.Context, env *hiring.Env, tx *table.Tx, changes ...application.Change) (int, error) {
	c.AlimTalk, c.Event.Name, c.ByApplicant, c.Member = env.AlimTalk, c.Topic.Name, c.By.Applicant, c.By.Member
	for n := min(len(changes), application.MaxChunk); n > 0; n-- {
		c.Changes = changes[:n]
		fits, err := tx.Fits(spare, func() error { return c.together(ctx, tx, env.Follows) })
		if fits || err != nil {
			return n, err
		}
	}
	if len(changes) > 0 {
		return 0, errors.New("one applicant does not fit a transaction")
	}
	return 0, nil
}

// together writes all that commits together: each applicant, its meta, history and interview seats, and the effects.
func (c Commit) together(ctx context.Context, tx *table.Tx, follows outbox.Follows) error {
	for _, change := range c.Changes {
		if change.Readdressed() {
			change.After.Seed = ident.Secret()
			if change.Before.Email != "" {
				former := &application.FormerAddress{Email: change.Before.Email}
				application.FormerAddressItem(c.Event.Tenant, change.After.ID, c.Event.ID).Put(tx, former)
			}
		}
		if change.Before != nil && change.Before.Email != change.After.Email {
			change.After.Interviews, change.After.ReplyKey = change.After.Interviews.Resent(), ""
		}
		change.FollowPosition(c.Posting)
		change.FollowContact()
		if err := errors.Join(c.checkMove(change), slot.Follow(ctx, tx, follows, c.Event, c.Posting, change)); err != nil {
			return err
		}
		if err := Save(ctx, tx, c.Posting, change); err != nil {
			return err
		}
		history.Record(tx, c.By, change)
		if !c.StageKept && !change.After.Gone() && (change.Before == nil || change.Before.Stage != change.After.Stage) {
			posting.LockStage(tx, c.Posting.ID, change.After.Stage)
		}
		for _, cancellation := range change.Cancellations(c.Event, c.Posting) {
			cancellation.Put(tx, c.Event.Tenant)
		}
		if c.Also != nil {
			c.Also(tx, change)
		}
	}
	return files.ClaimFor(ctx, tx, files.Process, c.Topic.Raise(tx, follows, c.Event, c.Cause))
}

// Save writes an applicant with its meta. Call it directly only for a change that raises no applicant event, such as a
// note or a review.
func Save(ctx context.Context, tx *table.Tx, p *posting.Posting, change application.Change) error {
	if item := application.Item(hiring.CompanyOf(change.After.PostingID), change.After.ID); change.After.Gone() {
		item.Replace(tx, change.After)
	} else {
		item.Put(tx, change.After)
	}
	return search.Write(ctx, tx, p, change.Before, change.After)
}

// checkMove fails on a stage that was set in any other way than by [application.Applicant.Move], and on a rejection
// of someone who has an open offer.
func (c Commit) checkMove(change application.Change) error {
	moved := change.Before != nil && !change.After.Gone() && change.Before.Stage != change.After.Stage
	if moved && change.After.MovedBy != c.Event.ID {
		return errors.New("a stage was changed without a move")
	} else if moved && change.After.Offers.Last().Open(c.Event.At) && c.Posting.OutcomeOf(change.After.Stage) == posting.NotHired {
		return application.ErrOpenOffer
	}
	return nil
}

// EndBatch says that the last of count applicants has been written.
func (c Commit) EndBatch(env *hiring.Env, tx *table.Tx, count int) {
	application.BatchEnded.Raise(tx, env.Follows, c.Event, application.Batch{Posting: c.Posting, Count: count})
}

// Prepare starts a commit on existing applicants. It loads all that the commit needs in one call, so later reads are
// free.
func Prepare(ctx context.Context, tx *table.Tx, topic *outbox.Topic[application.Cause], event outbox.Event, ids ...string) (Commit, error) {
	var keys []table.Key
	for _, id := range ids {
		keys = append(keys, application.Item(event.Tenant, id).Key, search.SummaryItem(event.Scope, id).Key)
	}
	p, c, err := posting.WithCompany(ctx, tx, event.Scope, keys...)
	return Commit{Topic: topic, Event: event, Cause: application.Cause{Company: c, Posting: p}}, err
}

// Load is [Prepare], and returns the applicants too. They come in the order of the ids, with nil for those missing.
func Load(
	ctx context.Context, tx *table.Tx, topic *outbox.Topic[application.Cause], event outbox.Event, ids ...string,
) (Commit, []*application.Applicant, error) {
	commit, err := Prepare(ctx, tx, topic, event, ids...)
	if err != nil {
		return Commit{}, nil, err
	}
	applicants, err := table.GetAll(ctx, tx, table.Each(event.Tenant, ids, application.Item))
	return commit, applicants, err
}

// ChangeOne commits a change to one applicant. The function returns the changed applicant, or nil for no change.
func ChangeOne(
	ctx context.Context, auth access.Authorized, topic *outbox.Topic[application.Cause], id string,
	change func(*table.Tx, *Commit, *application.Applicant) (*application.Applicant, error),
) error {
	return auth.DB.Update(ctx, func(tx *table.Tx) error { return Change(ctx, auth, tx, topic, id, change) })
}

// Change is [ChangeOne] inside the caller's transaction.
func Change(
	ctx context.Context, auth access.Authorized, tx *table.Tx, topic *outbox.Topic[application.Cause], id string,
	change func(*table.Tx, *Commit, *application.Applicant) (*application.Applicant, error),
) error {
	before, p, err := application.Read(ctx, auth, tx, id)
	if err != nil {
		return err
	}
	commit, _, err := Load(ctx, tx, topic, topic.Event(auth.CompanyID, p.ID, tx.Now()), id)
	if err != nil {
		return err
	}
	commit.By = auth.Author()
	after, err := change(tx, &commit, before)
	if err != nil || after == nil {
		return err
	} else if auth.Role != access.Public {
		if err := before.Allows(after, tx.Now()); err != nil {
			return err
		}
		auth.Log(tx, cmp.Or(commit.LoggedAction, access.Edited), p.ID, id)
	}
	_, err = commit.Write(ctx, auth.Env, tx, application.Change{Before: before, After: after})
	return err
}

// Amend is [ChangeOne] inside the transaction of an effect, which has no actor. It leaves alone an applicant who is gone.
func Amend(
	ctx context.Context, env *hiring.Env, tx *table.Tx, topic *outbox.Topic[application.Cause], postingID, id string,
	change func(*Commit, *application.Applicant) (*application.Applicant, error),
) error {
	commit, found, err := Load(ctx, tx, topic, topic.Event(hiring.CompanyOf(postingID), postingID, tx.Now()), id)
	if err != nil || found[0].Gone() || commit.Posting.Gone() {
		return err
	}
	commit.Bulk = true
	after, err := change(&commit, found[0])
	if err == nil && after != nil && !reflect.DeepEqual(after, found[0]) {
		_, err = commit.Write(ctx, env, tx, application.Change{Before: found[0], After: after})
	}
	return err
}
