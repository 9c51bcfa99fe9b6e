// Package privacy removes personal data: one applicant, or a posting with all of them, when staff ask or
// retention ends, unless a legal hold or the talent pool keeps them. The data is hidden in the request's own
// transaction, and effects then delete it.
package privacy

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Why says why staff delete someone.
type Why struct {
	AtTheirRequest bool `json:"at_their_request,omitempty" query:"at_their_request" doc:"They asked for it, so reports still count them. Otherwise it was a mistake or spam, and they do not."`
}

func (w Why) reason() erasure.Reason {
	if w.AtTheirRequest {
		return erasure.Request
	}
	return erasure.Deletion
}

// DeleteApplicant removes an applicant's details and meta at once, and enqueues the purge of their notes
// and files. seenIn is the stage that they must still be in, or empty.
func DeleteApplicant(ctx context.Context, actor access.Actor, id, seenIn string, why Why) error {
	auth, err := actor.May(access.Delete, "")
	if err != nil {
		return err
	}
	erase := func(tx *table.Tx, commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if seenIn != "" && seenIn != a.Stage {
			return nil, application.ErrStale
		} else if a.Held(tx.Now()) {
			return nil, application.ErrHeld
		}
		return erasure.One(tx, auth.Env, commit, a, why.reason(), auth.Name), nil
	}
	return store.ChangeOne(ctx, auth, application.WasDeleted, id, erase)
}

// Deletion deletes a selection of applicants.
type Deletion struct {
	bulk.Work
	Why
	By      string `json:"by"` // as the access log names them
	Address string `json:"address,omitempty"`

	posting *posting.Posting // until it has begun
	now     time.Time
}

var Deletions = bulk.Chain[Deletion, *Deletion]{
	Action: bulk.Action[Deletion, *Deletion]{
		Needs: access.Delete, Type: &table.Type[Deletion]{Name: "deletion"}, Requested: &outbox.Topic[outbox.None]{Name: "deletion.requested"},
		NotFound: usererr.NotFound("deletion_not_found", "There is no such deletion."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "deletion", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Delete applicants"),
	}},
	Happens: application.WasDeleted,
	Change: func(deletion *Deletion, commit *store.Commit, a *application.Applicant, _ bulk.Share) (*application.Applicant, bulk.Why) {
		if a.Held(commit.Event.At) {
			return nil, onHold
		}
		commit.ErasedFor = string(deletion.reason())
		commit.Also = func(tx *table.Tx, c application.Change) {
			erasure.Join(deletion.ID, deletion.reason(), commit.Cause)(tx, c)
			deletion.log(tx, c)
		}
		return a.Tombstone(commit.Event.At), ""
	},
}

const onHold bulk.Why = "!on_hold"

// Refuses implements [bulk.Task].
func (d *Deletion) Refuses(s *search.Summary) bulk.Why {
	if s.Held(d.now) {
		return onHold
	}
	return ""
}

// Explain implements [bulk.Task].
func (*Deletion) Explain(why bulk.Why, _ *posting.Posting) (phrase.Phrase, bool) {
	return phrase.Coded("on_hold", "They are on hold."), why == onHold
}

// Begin implements [bulk.Task].
func (d *Deletion) Begin(tx *table.Tx, _ access.Authorized) {
	erasure.Begin(tx, d.ID, d.posting, d.reason(), d.By)
}

// End implements [bulk.Task].
func (d *Deletion) End(tx *table.Tx, env *hiring.Env) { erasure.End(tx, env, d.ID, d.PostingID) }

func (d *Deletion) log(tx *table.Tx, c application.Change) {
	access.Record(tx, hiring.CompanyOf(d.PostingID), d.Author, access.Line{
		Actor: d.By, Address: d.Address, Action: access.Deleted, PostingID: d.PostingID, ApplicantID: c.After.ID,
	})
}

// Request asks for a deletion. Why may also come with a preview.
type Request struct {
	bulk.Request
	Why
}

// StartDeletion decides who is deleted, and returns the deletion's id. key is the Idempotency-Key, or empty.
func StartDeletion(ctx context.Context, actor access.Actor, find bulk.Finder, r Request, key string) (string, error) {
	return Deletions.Start(ctx, actor, bulk.Order[Deletion]{Request: r.Request, Find: find, Key: key, Body: r,
		Prepare: func(tx *table.Tx, p *posting.Posting, shown *Deletion) (*Deletion, error) {
			why := Why{r.AtTheirRequest || shown != nil && shown.AtTheirRequest}
			return &Deletion{Why: why, By: actor.Who().Name, Address: actor.Who().Address, posting: p, now: tx.Now()}, nil
		},
	})
}
