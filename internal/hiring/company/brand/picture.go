package brand

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Folder holds every company's pictures. The template's policies name it.
const Folder = "brand/"

// FolderOf holds all that was made of one upload.
func FolderOf(companyID, uploadID string) string { return Folder + companyID + "/" + uploadID + "/" }

// Picture is a logo or a cover.
type Picture struct {
	Shown application.File `json:"shown,omitzero"`
	Next  application.File `json:"next,omitzero"` // is being checked, or was rejected
}

func (b *Brand) Picture(kind application.FileKind) *Picture {
	if kind == application.Logo {
		return &b.Logo
	}
	return &b.Cover
}

func (p *Picture) has(uploadID string) bool {
	return slices.Contains([]string{p.Shown.UploadID, p.Next.UploadID}, uploadID)
}

func (p *Picture) set(
	ctx context.Context, tx *table.Tx, taker *files.Taker, companyID string, kind application.FileKind, uploadID *string,
) error {
	switch {
	case uploadID == nil:
	case *uploadID == "":
		*p = Picture{}
	case !p.has(*uploadID):
		upload, err := taker.Take(ctx, tx, companyID, *uploadID, kind)
		if err != nil {
			return err
		}
		p.Next = application.File{UploadID: upload.ID, Status: application.Processing, Filename: upload.Filename}
	}
	return nil
}

// Change is a brand before and after an edit.
type Change struct{ Before, After *Brand }

var Edited = &outbox.Topic[Change]{Name: "brand.edited"}

// The effects on pictures. As with an applicant's file, however Publish ends it enqueues a Tidy.
var (
	Publish = outbox.Kind[files.OfFile]{Spec: outbox.Spec{
		Name: "picture", Queue: hiring.FilesQueue, Cleanup: &Tidy.Spec, Label: phrase.New("Process a logo or a cover"),
	}}
	Tidy = outbox.Kind[files.OfFile]{Spec: outbox.Spec{
		Name: "picture_cleanup", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Remove a picture's working copies"),
	}}
)

// PlanPictures enqueues an effect for each new picture, and a clean-up for each that is no longer shown.
func PlanPictures(event outbox.Event, c Change) (rows []*outbox.Row) {
	for _, kind := range Kinds {
		before, after := c.Before.Picture(kind), c.After.Picture(kind)
		if id := after.Next.UploadID; id != "" && !before.has(id) {
			rows = append(rows, Publish.New(event, files.OfFile{Kind: kind, UploadID: id}))
		}
		if id := before.Shown.UploadID; id != "" && !after.has(id) {
			rows = append(rows, Tidy.New(event, files.OfFile{Kind: kind, UploadID: id}))
		}
	}
	return rows
}
