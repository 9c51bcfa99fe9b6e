package files

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Limits on the attachments of one mail. A function holds ten mails in memory at once, several times over.
const (
	MaxAttached      = 5
	MaxAttachedBytes = 5 << 20
)

// SharedType is a file that a message sends to several applicants. It is erased with their posting.
var SharedType = &table.Type[application.File]{Name: "shared_file"}

func SharedItem(postingID, uploadID string) table.Item[application.File] {
	return SharedType.At(posting.Partition(postingID), "file#"+uploadID)
}

var (
	ProcessShared = outbox.Kind[OfFile]{Spec: outbox.Spec{
		Name: "shared_file", Queue: hiring.FilesQueue, Cleanup: &CleanupShared.Spec, Label: phrase.New("Process a message's attachment"),
	}}
	CleanupShared = outbox.Kind[OfFile]{Spec: outbox.Spec{
		Name: "shared_file_cleanup", Queue: hiring.FilesQueue, Essential: true, Label: phrase.New("Remove a file's working copies"),
	}}
)

// Shared is raised for each attachment of a message to several applicants.
var Shared = &outbox.Topic[OfFile]{Name: "file.shared"}

// Share claims an upload as a posting's shared file.
func Share(ctx context.Context, tx *table.Tx, follows outbox.Follows, u *Upload) error {
	SharedItem(u.PostingID, u.ID).Put(tx, &application.File{UploadID: u.ID, Status: application.Processing, Filename: u.Filename})
	event := Shared.Event(hiring.CompanyOf(u.PostingID), u.PostingID, tx.Now())
	return ClaimFor(ctx, tx, ProcessShared, Shared.Raise(tx, follows, event, OfFile{Kind: application.Enclosure.Slot(u.ID), UploadID: u.ID}))
}

// Attached returns a letter's attachments, which are the applicant's own enclosures or shared files. A missing one is blank.
func Attached(ctx context.Context, r table.Reader, a *application.Applicant, uploadIDs []string) (all []application.File, err error) {
	for _, id := range uploadIDs {
		file, own := a.Files[application.Enclosure.Slot(id)]
		if !own {
			if file, err = table.Or(SharedItem(a.PostingID, id).Get(ctx, r)); err != nil {
				return nil, err
			}
		}
		all = append(all, file)
	}
	return all, nil
}

// TakeAttachments is [Taker.Take] for a mail. It checks each file's type at once, since nobody is there to choose another
// when the mail leaves.
func (t *Taker) TakeAttachments(ctx context.Context, r table.Reader, postingID string, ids []string) (all []*Upload, err error) {
	if len(ids) > MaxAttached {
		return nil, usererr.Invalid("too_many", "Give at most %s.", MaxAttached)
	}
	var size int64
	for i, id := range ids {
		upload, err := t.Take(ctx, r, postingID, id, application.Attachment)
		if err != nil || slices.Contains(ids[:i], id) {
			return nil, cmp.Or(err, ErrUnusable)
		}
		if size += upload.Size; size > MaxAttachedBytes {
			return nil, usererr.Invalid("attachments_too_large", "A mail's attachments may have %s MB in all. Link to a larger file.",
				MaxAttachedBytes>>20)
		}
		data, err := t.Bucket.Get(ctx, Incoming(hiring.CompanyOf(postingID), id))
		if err == nil {
			_, err = t.FileType(bytes.NewReader(data), int64(len(data)), upload.Filename)
		}
		if all = append(all, upload); err != nil {
			return nil, err
		}
	}
	return all, nil
}
