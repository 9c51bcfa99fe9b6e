// Package privacy removes personal data: one applicant, or a posting with all of them, when staff
// ask or retention ends. Hiding is on the "yes" side of the rule, and clearing away is an effect.
package privacy

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// DeleteApplicant removes an applicant's details and meta at once. The purge of its notes
// and files is an effect. seenIn is the stage that it must still be in, or empty.
func DeleteApplicant(ctx context.Context, actor access.Actor, id, seenIn string) error {
	d, err := actor.May(access.Delete, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasDeleted, id, func(tx *table.Tx, _ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if seenIn != "" && seenIn != a.Stage {
			return nil, applicant.ErrStale
		}
		d.Log(tx, access.Deleted, a.PostingID, id)
		return a.Tombstone(tx.Now()), nil
	})
}

// Deletion deletes a selection of applicants.
type Deletion struct {
	selection.Work
	By string `json:"by"` // as the access log names them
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
		commit.Also = deletion.log
		return a.Tombstone(commit.Event.At), ""
	},
}

func (d *Deletion) log(tx *table.Tx, c applicant.Change) {
	access.Record(tx, hiring.CompanyOf(d.PostingID), d.Author, access.Line{Actor: d.By, Action: access.Deleted, PostingID: d.PostingID, ApplicantID: c.After.ID})
}

// StartDeletion fixes who is deleted, and returns the deletion's id. key is the Idempotency-Key, or empty.
func StartDeletion(ctx context.Context, actor access.Actor, find selection.Finder, r selection.Request, key string) (string, error) {
	return Deletions.Start(ctx, actor, selection.Order[Deletion]{Request: r, Find: find, Key: key, Body: r,
		Prepare: func(*table.Tx, *posting.Posting, *Deletion) (*Deletion, error) {
			return &Deletion{By: actor.Who().Name}, nil
		},
	})
}
