package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Attacher puts uploads on applicants, in one run of a transaction.
type Attacher struct {
	Taker   *files.Taker
	Tx      *table.Tx
	Posting *posting.Posting
	By      application.Giver
	At      time.Time // zero for files that come with a new applicant
	taken   []string
}

// Taken is how many uploads have been attached.
func (at *Attacher) Taken() int { return len(at.taken) }

// Attach gives an applicant a photo, a résumé, and the uploads named by answers that differ from before. A nil upload
// leaves the file as it is, and an empty one removes it. User errors are added to problems.
func (at *Attacher) Attach(
	ctx context.Context, a *application.Applicant, before application.Answers, photo, resume *string, problems *usererr.Fields,
) error {
	if err := problems.Note("photo", at.field(ctx, a, application.Photo, at.Posting.Fields.Photo, photo)); err != nil {
		return err
	}
	if err := problems.Note("resume", at.field(ctx, a, application.Resume, at.Posting.Fields.Resume, resume)); err != nil {
		return err
	}
	for _, q := range at.Posting.Questions {
		if q.Type == posting.File && !slices.Equal(a.Answers[q.ID], before[q.ID]) {
			if err := problems.Note("answers."+q.ID, at.answer(ctx, a, q.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (at *Attacher) field(
	ctx context.Context, a *application.Applicant, kind application.FileKind, need posting.Need, upload *string,
) error {
	if upload == nil {
		return nil
	}
	if err := need.Check(*upload != ""); err != nil && at.By == application.Self {
		return err
	}
	if *upload != "" {
		_, err := at.Add(ctx, a, *upload, "", kind)
		return err
	}
	for slot, file := range maps.Clone(a.Files) {
		if slot.Kind() == kind && a.Sent(file) && !file.Replaced() {
			a.Supersede(slot, at.At)
		}
	}
	return nil
}

func (at *Attacher) answer(ctx context.Context, a *application.Applicant, questionID string) error {
	if len(a.Answers[questionID]) == 0 {
		for _, slot := range a.Answering(questionID) {
			if at.By == application.Staff || a.Sent(a.Files[slot]) {
				a.Supersede(slot, at.At)
			}
		}
		if left := a.Answering(questionID); len(left) > 0 {
			a.Answers = a.Answers.With(questionID, a.Files[left[0]].Filename)
		}
		return nil
	}
	slot, err := at.Add(ctx, a, a.Answers[questionID][0], questionID, application.Attachment)
	if err != nil {
		return err
	}
	if a.Files[slot].Question != questionID {
		return files.ErrUnusable
	}
	a.Answers[questionID] = []string{a.Files[a.Answering(questionID)[0]].Filename}
	return nil
}

// Enclose puts an upload on an applicant as a file to send them, and returns its slot. One that they have is used again.
func (at *Attacher) Enclose(ctx context.Context, a *application.Applicant, uploadID string) (application.FileKind, error) {
	slot := application.Enclosure.Slot(uploadID)
	if _, has := a.Files[slot]; has {
		return slot, nil
	}
	return at.AddPrivate(ctx, a, application.Enclosure, uploadID)
}

// AddPrivate puts an attachment's upload in a slot of some kind, for recruiters only.
func (at *Attacher) AddPrivate(ctx context.Context, a *application.Applicant, kind application.FileKind,
	uploadID string) (application.FileKind, error) {
	if _, taken := a.SlotOf(uploadID); taken {
		return "", files.ErrUnusable
	} else if len(a.Files) >= application.MaxFiles {
		return "", usererr.Conflict("too_many_files", "An application can hold at most %s files.", application.MaxFiles)
	}
	upload, err := at.Taker.Take(ctx, at.Tx, a.PostingID, uploadID, application.Attachment)
	if err != nil {
		return "", err
	}
	slot := kind.Slot(uploadID)
	a.Put(slot, application.File{UploadID: uploadID, Status: application.Processing, Filename: upload.Filename, AddedAt: at.At, Private: true})
	return slot, nil
}

// Add puts one upload on an applicant, and returns its slot. An accepted file is replaced only once the new file is
// accepted too. An unaccepted file from the same side (applicant or staff) is dropped at once. A repeat changes
// nothing.
func (at *Attacher) Add(
	ctx context.Context, a *application.Applicant, uploadID, questionID string, kinds ...application.FileKind,
) (application.FileKind, error) {
	if slices.Contains(at.taken, uploadID) {
		return "", files.ErrUnusable
	}
	if slot, repeated := a.SlotOf(uploadID); repeated && a.Files[slot].Replaced() {
		return "", files.ErrUnusable
	} else if repeated && slices.Contains(kinds, slot.Kind()) {
		return slot, nil
	}
	upload, err := at.Taker.Take(ctx, at.Tx, a.PostingID, uploadID, kinds...)
	if err != nil {
		return "", err
	}
	slot, byApplicant := upload.Kind, at.By == application.Self
	if slot == application.Attachment || !at.At.IsZero() {
		slot = slot.Slot(uploadID)
	}
	file := application.File{
		UploadID: uploadID, Status: application.Processing, Filename: upload.Filename,
		AddedAt: at.At, Own: byApplicant && !at.At.IsZero(), Question: questionID,
	}
	for _, rival := range a.Rivals(slot, file) {
		if old := a.Files[rival]; old.Status != application.Ready && a.Sent(old) == byApplicant && (byApplicant || rival != rival.Kind()) {
			delete(a.Files, rival)
		}
	}
	if a.Files == nil {
		a.Files = map[application.FileKind]application.File{}
	}
	a.Files[slot], at.taken = file, append(at.taken, uploadID)
	return slot, nil
}
