package privacy

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Purge removes what a deleted applicant left. Their details and meta went with the deletion itself.
var Purge = outbox.Kind[outbox.None]{Spec: outbox.Spec{
	Name: "purge", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase a deleted applicant's data"),
}}

func PlanPurges(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, id := range cause.IDs(nil) {
		rows = append(rows, Purge.New(event, outbox.None{}, id))
	}
	return rows
}

// Eraser runs the effects that remove data.
type Eraser struct{ *hiring.Env }

// Purge removes everything in the applicant's partition and folder, and their uploads. It deletes records
// of every type except effects' rows, which hold no personal data and may still have to run.
//
// A worker that claims an effect from now on finds the tombstone, and writes nothing. A worker that is
// already running may still write, so until none is left the tombstone stays and the purge repeats.
func (e Eraser) Purge(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	companyID, id := claim.Event.Tenant, claim.Subject()
	item := application.Item(companyID, id)
	tombstone, err := item.Get(ctx, e.DB)
	if tombstone == nil {
		return err
	}
	// The leases are read first, so that anything a worker wrote before its lease ended is listed below.
	rows, err := outbox.History(companyID, id).Collect(ctx, e.DB)
	if err != nil {
		return err
	}
	atWork := slices.ContainsFunc(rows, func(row *outbox.Row) bool { return row.Kind != Purge.Name && row.Leased(e.DB.Now()) })
	if err := e.clear(ctx, companyID, tombstone); err != nil {
		return err
	}
	if atWork {
		return outcome.Until(e.DB.Now())
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error { return remove(tx, item.Key) })
}

// recordsOf lists an applicant's partition, except for the applicant and their effects.
func (e Eraser) recordsOf(ctx context.Context, companyID, id string) (keys []table.Key, err error) {
	records, err := e.DB.Records(ctx, application.Partition(companyID, id))
	for _, r := range records {
		if r.Type != outbox.Type.Name && r.Key != application.Item(companyID, id).Key {
			keys = append(keys, r.Key)
		}
	}
	return keys, err
}

func (e Eraser) clear(ctx context.Context, companyID string, tombstone *application.Applicant) error {
	keys, err := e.recordsOf(ctx, companyID, tombstone.ID)
	if err != nil {
		return err
	}
	for _, origin := range tombstone.Transfer.From {
		keys = append(keys, application.CopyItem(companyID, origin, tombstone.ID).Key)
	}
	for _, file := range tombstone.Files {
		if err := e.Bucket.Delete(ctx, files.Incoming(companyID, file.UploadID)); err != nil {
			return err
		}
		keys = append(keys, files.UploadItem(companyID, file.UploadID).Key)
	}
	if err := e.Bucket.Empty(ctx, files.FolderOf(companyID, tombstone.ID)); err != nil {
		return err
	}
	return e.removeAll(ctx, keys)
}

func (e Eraser) removeAll(ctx context.Context, keys []table.Key) error {
	// Ten of the largest items are as much as a transaction takes.
	for chunk := range slices.Chunk(keys, 10) {
		if err := e.DB.Update(ctx, func(tx *table.Tx) error { return remove(tx, chunk...) }); err != nil {
			return err
		}
	}
	return nil
}

func remove(tx *table.Tx, keys ...table.Key) error {
	for _, key := range keys {
		key.Delete(tx)
	}
	return nil
}
