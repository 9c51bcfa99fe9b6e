package files

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

type OfUpload struct {
	UploadID string `json:"upload"`
}

// OfFile names an applicant's file: the slot in which it arrived, and the upload that it came as.
type OfFile struct {
	Kind     application.FileKind `json:"file"`
	UploadID string               `json:"upload"`
	CopyOf   string               `json:"copy_of,omitempty"` // another application's object, in place of the upload
}

// Requested is raised when someone is allowed to send a file.
var Requested = &outbox.Topic[OfUpload]{Name: "upload.requested"}

var (
	Process = outbox.Kind[OfFile]{Spec: outbox.Spec{
		Name: "file", Queue: hiring.FilesQueue, Cleanup: &Cleanup.Spec, Label: phrase.New("Process a file"),
	}}
	Cleanup = outbox.Kind[OfFile]{Spec: outbox.Spec{
		Name: "file_cleanup", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Remove a file's working copies"),
	}}
	ReadText = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "file_text", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Read the résumé for search"),
	}}
	Expiry = outbox.Kind[OfUpload]{Spec: outbox.Spec{
		Name: "upload_expiry", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Remove an unclaimed upload"),
	}}
)

// PlanExpiry enqueues the upload's removal, a day later.
func PlanExpiry(event outbox.Event, upload OfUpload) []*outbox.Row {
	return []*outbox.Row{Expiry.New(event, upload).At(event.At.Add(UploadLife))}
}

// PlanProcessing enqueues processing for each file that an applicant has gained, and a clean-up for each file that was
// removed or replaced.
func PlanProcessing(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		before := cmp.Or(c.Before, &application.Applicant{})
		for slot, file := range c.After.Files {
			if _, had := before.SlotOf(file.UploadID); !had && file.Status == application.Processing {
				rows = append(rows, Process.New(event, OfFile{slot, file.UploadID, file.CopyOf}, c.After.ID))
			}
		}
		for _, file := range Dropped(before, c.After) {
			rows = append(rows, Cleanup.New(event, file, c.After.ID))
		}
	}
	return rows
}

// Dropped returns the files that a change has removed or replaced.
func Dropped(before, after *application.Applicant) (dropped []OfFile) {
	for slot, file := range before.Files {
		if now, has := after.SlotOf(file.UploadID); !has || after.Files[now].Replaced() != file.Replaced() {
			dropped = append(dropped, OfFile{Kind: file.FirstSlot(slot), UploadID: file.UploadID})
		}
	}
	return dropped
}

// EnqueueReading enqueues text extraction for a résumé that is published and still unread.
func EnqueueReading(tx *table.Tx, a *application.Applicant) {
	if resume := a.Files[application.Resume]; resume.Status == application.Ready && resume.Unread() {
		event := outbox.NewEvent("resume.unread", hiring.CompanyOf(a.PostingID), a.PostingID, tx.Now())
		outbox.Save(tx, ReadText.New(event, outbox.None{}, a.ID))
	}
}

// ClaimFor calls [Claim] for each of the rows that is of the given kind.
func ClaimFor(ctx context.Context, tx *table.Tx, kind outbox.Kind[OfFile], rows []*outbox.Row) error {
	for _, row := range rows {
		if row.Kind != kind.Name {
			continue
		}
		file, err := kind.Args(row)
		if err != nil {
			return err
		}
		if file.CopyOf != "" {
			continue
		}
		if err := Claim(ctx, tx, file.UploadID, row); err != nil {
			return err
		}
	}
	return nil
}
