package screening

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const maxAttachments = 20

// AddFile puts an upload on an applicant, and returns its slot. A photo or a résumé takes the place of
// the old one only once it has been accepted. A repeat changes nothing.
func AddFile(ctx context.Context, actor access.Actor, id, uploadID string) (slot applicant.FileKind, err error) {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return "", err
	}
	err = intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(tx *table.Tx, _ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		var repeated bool
		if slot, repeated = a.SlotOf(uploadID); repeated {
			return nil, nil
		}
		upload, err := arrived(ctx, d, tx, a.PostingID, uploadID)
		if err != nil {
			return nil, err
		}
		next, alike := a.Next(), slices.DeleteFunc(a.OtherSlots(), func(other applicant.FileKind) bool { return other.Kind() != upload.Kind })
		if upload.Kind != applicant.Attachment {
			for _, overtaken := range alike {
				delete(next.Files, overtaken)
			}
		} else if len(alike) >= maxAttachments {
			return nil, refusal.Conflict("too_many_files", "An applicant may have at most %s attachments.", maxAttachments)
		}
		if slot = upload.Kind.Slot(uploadID); next.Files == nil {
			next.Files = map[applicant.FileKind]applicant.File{}
		}
		next.Files[slot] = applicant.File{UploadID: uploadID, Status: applicant.Processing, Filename: upload.Filename, AddedAt: tx.Now()}
		return next, nil
	})
	return slot, err
}

func arrived(ctx context.Context, d access.Desk, tx *table.Tx, postingID, uploadID string) (*files.Upload, error) {
	upload, err := files.Usable(ctx, tx, postingID, uploadID, applicant.Photo, applicant.Resume, applicant.Attachment)
	if err == nil {
		err = files.Arrived(ctx, d.Bucket, upload)
	}
	if refusal.As(err) != nil {
		var problems refusal.Fields
		problems.Check("upload", err)
		err = problems.Err()
	}
	return upload, err
}

// RemoveFile takes a file off an applicant. Its objects go as an effect. seen is the file's
// [applicant.File.Revision] as the actor saw it, or empty.
func RemoveFile(ctx context.Context, actor access.Actor, id string, slot applicant.FileKind, seen string) error {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(_ *table.Tx, _ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if file, has := a.Files[slot]; !has {
			return nil, files.ErrNoFile
		} else if cmp.Or(seen, file.Revision()) != file.Revision() {
			return nil, applicant.ErrStale
		}
		next := a.Next()
		delete(next.Files, slot)
		return next, nil
	})
}
