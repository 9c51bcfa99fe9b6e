package privacy

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Stripped is the files that an applicant has lost. They may be more than one transaction can enqueue clean-ups for.
type Stripped struct {
	Files []files.OfFile `json:"files,omitempty"`
}

// Strip removes what staff wrote about someone who stays only for the talent pool.
var Strip = outbox.Kind[Stripped]{Spec: outbox.Spec{
	Name: "strip", Queue: hiring.RecordsQueue, Essential: true,
	Label: phrase.New("Erase the notes and reviews of someone in the talent pool"),
}}

func PlanStrips(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		rows = append(rows, Strip.New(event, Stripped{files.Dropped(c.Before, c.After)}, c.After.ID))
	}
	return rows
}

// Strip runs the effect. Like a purge, it deletes records of every type, known or not.
func (e Eraser) Strip(ctx context.Context, claim *outbox.Claim, stripped Stripped) error {
	for chunk := range slices.Chunk(stripped.Files, 50) {
		err := e.DB.Update(ctx, func(tx *table.Tx) error {
			for _, file := range chunk {
				outbox.Save(tx, files.Cleanup.Then(claim.Row, file, tx.Now(), claim.Subject()))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	keys, err := e.recordsOf(ctx, claim.Event.Tenant, claim.Subject())
	if err != nil {
		return err
	}
	for _, key := range keys {
		if object, is := conversation.UnmatchedObject(key); is {
			if err := e.Bucket.Delete(ctx, object); err != nil {
				return err
			}
		}
	}
	return e.removeAll(ctx, keys)
}
