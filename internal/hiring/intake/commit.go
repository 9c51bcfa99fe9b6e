// Package intake is the "yes" side of the rule: it builds the one transaction in which
// applicants, their meta and the effects that they owe commit together.
package intake

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/slot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// spare is the actions that a chunk leaves for its caller: a cursor, an effect's own
// completion and successor, lines of the access log.
const spare = 4

// Commit is an event that changes applicants of one posting, on its way into a transaction.
type Commit struct {
	Topic *outbox.Topic[applicant.Cause]
	Event outbox.Event
	applicant.Cause
	By   access.Author
	Deed access.Deed                       // under which [ChangeOne] logs it, if not as an edit
	Also func(*table.Tx, applicant.Change) // writes more for each change; may be nil
}

// Write puts as many of the changes into the transaction as fit, whole and in order, and returns
// how many. Whatever adds, moves or deletes an applicant, or corrects its details, goes through here.
func (c Commit) Write(ctx context.Context, env *hiring.Env, tx *table.Tx, changes ...applicant.Change) (int, error) {
	c.AlimTalk, c.Event.Name, c.ByApplicant = env.AlimTalk, c.Topic.Name, c.By.Applicant
	for n := min(len(changes), applicant.MaxChunk); n > 0; n-- {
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

// together is what commits together: each applicant, its meta, its history and its seats, and the effects that they owe.
func (c Commit) together(ctx context.Context, tx *table.Tx, follows outbox.Follows) error {
	for _, change := range c.Changes {
		if change.Readdressed() {
			if change.After.Seed = ident.Secret(); change.Before.Email != "" {
				applicant.FormerAddressItem(c.Event.Tenant, change.After.ID, c.Event.ID).Put(tx, &applicant.FormerAddress{Email: change.Before.Email})
			}
		}
		if change.Before != nil && change.Before.Email != change.After.Email {
			change.After.Interviews = change.After.Interviews.Resent()
		}
		if err := errors.Join(c.checkMove(change), slot.Follow(ctx, tx, follows, c.Event, change)); err != nil {
			return err
		}
		if err := Save(ctx, tx, c.Posting, change); err != nil {
			return err
		}
		history.Record(tx, c.By, change)
		if !change.After.Gone() && (change.Before == nil || change.Before.Stage != change.After.Stage) {
			posting.Enter(tx, c.Posting.ID, change.After.Stage)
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

// Save writes an applicant together with its meta. A [Commit] calls it, and so does a change that causes no effects
// of an applicant's, such as a note or a review.
func Save(ctx context.Context, tx *table.Tx, p *posting.Posting, change applicant.Change) error {
	if item := applicant.Item(hiring.CompanyOf(change.After.PostingID), change.After.ID); change.After.Gone() {
		item.Replace(tx, change.After)
	} else {
		item.Put(tx, change.After)
	}
	return catalog.Write(ctx, tx, p, change.Before, change.After)
}

// checkMove fails on a stage that was set in any other way than by [applicant.Applicant.Move].
func (c Commit) checkMove(change applicant.Change) error {
	moved := change.Before != nil && !change.After.Gone() && change.Before.Stage != change.After.Stage
	if moved && change.After.MovedBy != c.Event.ID {
		return errors.New("a stage was changed without a move")
	}
	return nil
}

// EndBatch says that the last of count applicants has been written.
func (c Commit) EndBatch(env *hiring.Env, tx *table.Tx, count int) {
	applicant.BatchEnded.Raise(tx, env.Follows, c.Event, applicant.Batch{Posting: c.Posting, Count: count})
}

// Prepare reads, in one call, all that a change to existing applicants needs, so that getting them costs no other.
func Prepare(ctx context.Context, tx *table.Tx, topic *outbox.Topic[applicant.Cause], event outbox.Event, ids ...string) (Commit, error) {
	var keys []table.Key
	for _, id := range ids {
		keys = append(keys, applicant.Item(event.Tenant, id).Key, catalog.SummaryItem(event.Scope, id).Key)
	}
	p, c, err := posting.WithCompany(ctx, tx, event.Scope, keys...)
	return Commit{Topic: topic, Event: event, Cause: applicant.Cause{Company: c, Posting: p}}, err
}

// Load is [Prepare], and returns the applicants too. They come in the order of the ids, with nil for those missing.
func Load(ctx context.Context, tx *table.Tx, topic *outbox.Topic[applicant.Cause], event outbox.Event, ids ...string) (Commit, []*applicant.Applicant, error) {
	commit, err := Prepare(ctx, tx, topic, event, ids...)
	if err != nil {
		return Commit{}, nil, err
	}
	applicants, err := table.GetAll(ctx, tx, table.Each(event.Tenant, ids, applicant.Item))
	return commit, applicants, err
}

// ChangeOne commits what a function makes of one applicant, which is nil for no change.
func ChangeOne(ctx context.Context, d access.Desk, topic *outbox.Topic[applicant.Cause], id string, change func(*table.Tx, *Commit, *applicant.Applicant) (*applicant.Applicant, error)) error {
	return d.DB.Update(ctx, func(tx *table.Tx) error {
		before, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return err
		}
		commit, _, err := Load(ctx, tx, topic, topic.Event(d.CompanyID, p.ID, tx.Now()), id)
		if err != nil {
			return err
		}
		commit.By = d.Author()
		after, err := change(tx, &commit, before)
		if err != nil || after == nil {
			return err
		} else if d.Role != access.Public {
			if err := before.Allows(after, tx.Now()); err != nil {
				return err
			}
			d.Log(tx, cmp.Or(commit.Deed, access.Edited), p.ID, id)
		}
		_, err = commit.Write(ctx, d.Env, tx, applicant.Change{Before: before, After: after})
		return err
	})
}

// Amend is [ChangeOne] inside the transaction of an effect, which has no actor. It leaves alone an applicant who is gone.
func Amend(ctx context.Context, env *hiring.Env, tx *table.Tx, topic *outbox.Topic[applicant.Cause], postingID, id string, change func(*Commit, *applicant.Applicant) (*applicant.Applicant, error)) error {
	commit, found, err := Load(ctx, tx, topic, topic.Event(hiring.CompanyOf(postingID), postingID, tx.Now()), id)
	if err != nil || found[0].Gone() || commit.Posting.Gone() {
		return err
	}
	commit.Bulk = true
	after, err := change(&commit, found[0])
	if err == nil && after != nil && !reflect.DeepEqual(after, found[0]) {
		_, err = commit.Write(ctx, env, tx, applicant.Change{Before: found[0], After: after})
	}
	return err
}
