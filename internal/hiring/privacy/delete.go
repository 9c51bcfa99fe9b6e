// Package privacy removes personal data: one applicant, or a posting with all of them, when staff
// ask or retention ends, unless a hold or the talent pool keeps them. Hiding is on the "yes" side of the rule, and clearing away is an effect.
package privacy

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/erasure"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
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

// DeleteApplicant removes an applicant's details and meta at once. The purge of its notes
// and files is an effect. seenIn is the stage that it must still be in, or empty.
func DeleteApplicant(ctx context.Context, actor access.Actor, id, seenIn string, why Why) error {
	d, err := actor.May(access.Delete, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasDeleted, id, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if seenIn != "" && seenIn != a.Stage {
			return nil, applicant.ErrStale
		} else if a.Held(tx.Now()) {
			return nil, applicant.ErrHeld
		}
		return erasure.One(tx, d.Env, commit, a, why.reason(), d.Name), nil
	})
}

// Deletion deletes a selection of applicants.
type Deletion struct {
	selection.Work
	Why
	By      string `json:"by"` // as the access log names them
	Address string `json:"address,omitempty"`

	posting *posting.Posting // until it has begun
	now     time.Time
}

// Deletions is the action.
var Deletions = selection.Chain[Deletion, *Deletion]{
	Action: selection.Action[Deletion, *Deletion]{
		Needs: access.Delete, Type: &table.Type[Deletion]{Name: "deletion"}, Requested: &outbox.Topic[outbox.None]{Name: "deletion.requested"},
		NotFound: refusal.NotFound("deletion_not_found", "There is no such deletion."),
	},
	Part:    outbox.Kind[outbox.None]{Spec: outbox.Spec{Name: "deletion", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Delete applicants")}},
	Happens: applicant.WasDeleted,
	Change: func(deletion *Deletion, commit *intake.Commit, a *applicant.Applicant, _ selection.Share) (*applicant.Applicant, selection.Why) {
		if a.Held(commit.Event.At) {
			return nil, onHold
		}
		commit.Also = func(tx *table.Tx, c applicant.Change) {
			erasure.Join(deletion.ID, deletion.reason(), commit.Cause)(tx, c)
			deletion.log(tx, c)
		}
		return a.Tombstone(commit.Event.At), ""
	},
}

const onHold selection.Why = "!on_hold"

// Refuses implements [selection.Task].
func (d *Deletion) Refuses(s *catalog.Summary) selection.Why {
	if s.Held(d.now) {
		return onHold
	}
	return ""
}

// Explain implements [selection.Task].
func (*Deletion) Explain(why selection.Why, _ *posting.Posting) (phrase.Phrase, bool) {
	return phrase.Coded("on_hold", "They are on hold."), why == onHold
}

// Begin implements [selection.Task].
func (d *Deletion) Begin(tx *table.Tx, _ access.Desk) {
	erasure.Begin(tx, d.ID, d.posting, d.reason(), d.By)
}

// End implements [selection.Task].
func (d *Deletion) End(tx *table.Tx, env *hiring.Env) { erasure.End(tx, env, d.ID, d.PostingID) }

func (d *Deletion) log(tx *table.Tx, c applicant.Change) {
	access.Record(tx, hiring.CompanyOf(d.PostingID), d.Author, access.Line{Actor: d.By, Address: d.Address, Action: access.Deleted, PostingID: d.PostingID, ApplicantID: c.After.ID})
}

// Request asks for a deletion. Why may also come with a preview.
type Request struct {
	selection.Request
	Why
}

// StartDeletion fixes who is deleted, and returns the deletion's id. key is the Idempotency-Key, or empty.
func StartDeletion(ctx context.Context, actor access.Actor, find selection.Finder, r Request, key string) (string, error) {
	return Deletions.Start(ctx, actor, selection.Order[Deletion]{Request: r.Request, Find: find, Key: key, Body: r,
		Prepare: func(tx *table.Tx, p *posting.Posting, shown *Deletion) (*Deletion, error) {
			why := Why{r.AtTheirRequest || shown != nil && shown.AtTheirRequest}
			return &Deletion{Why: why, By: actor.Who().Name, Address: actor.Who().Address, posting: p, now: tx.Now()}, nil
		},
	})
}
