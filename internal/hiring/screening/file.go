package screening

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const (
	maxAttachments = 20
	maxEarlier     = 40
)

var errTooManyEarlier = refusal.Conflict("too_many_files", "This applicant has %s earlier files. Remove one before you replace another.", maxEarlier)

var errAlwaysShared = refusal.At("audience", "not_an_attachment", "Only a file that staff have attached can be kept from reviewers.")

// NewFile is an upload to put on an applicant, with what its sender knew of them.
type NewFile struct {
	Upload   string
	Audience posting.Audience // of an attachment; by default the recruiters
	Version  int              // of the applicant; 0 skips the check
	Seen     *[]string        // the [applicant.File.Revision] of each of their files; nil skips the check
}

// replacesUnseen reports whether a file in a slot would take the place of one that its sender has not seen.
func (f NewFile) replacesUnseen(a *applicant.Applicant, slot applicant.FileKind) bool {
	return f.Seen != nil && slices.ContainsFunc(a.Rivals(slot, applicant.File{}), func(rival applicant.FileKind) bool {
		return !slices.Contains(*f.Seen, a.Files[rival].Revision())
	})
}

// AddFile puts an upload on an applicant, and returns its slot. A photo or a résumé takes the place of
// the old one only once it has been accepted. A repeat changes nothing.
func AddFile(ctx context.Context, actor access.Actor, id string, f NewFile) (slot applicant.FileKind, err error) {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return "", err
	}
	taker := &files.Taker{Bucket: d.Bucket}
	err = intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(tx *table.Tx, commit *intake.Commit, a *applicant.Applicant) (next *applicant.Applicant, err error) {
		var problems refusal.Fields
		next = a.Next()
		attacher := intake.Attacher{Taker: taker, Tx: tx, Posting: commit.Posting, At: tx.Now()}
		slot, err = attacher.Add(ctx, next, f.Upload, "", applicant.Photo, applicant.Resume, applicant.Attachment)
		if err := cmp.Or(problems.Note("upload", err), problems.Err()); err != nil || next.SaysAs(a) {
			return nil, err
		}
		if err := f.Audience.Check(); err != nil {
			return nil, err
		} else if file := next.Files[slot]; slot.Kind() == applicant.Attachment {
			file.Private = f.Audience != posting.Team
			next.Files[slot] = file
		} else if f.Audience == posting.Recruiters {
			return nil, errAlwaysShared
		} else if len(a.EarlierSlots()) >= maxEarlier {
			return nil, errTooManyEarlier
		}
		if cmp.Or(f.Version, a.Version) != a.Version {
			return nil, applicant.ErrStale
		} else if f.replacesUnseen(a, slot.Kind().Slot(f.Upload)) {
			return nil, applicant.ErrFileReplaced
		}
		if len(slices.DeleteFunc(next.Answering(""), func(other applicant.FileKind) bool { return other.Kind() != applicant.Attachment })) > maxAttachments {
			return nil, refusal.Conflict("too_many_files", "An applicant may have at most %s attachments.", maxAttachments)
		}
		return next, nil
	})
	return slot, err
}

// ShareFile says who reads a file that staff have attached. A repeat changes nothing.
func ShareFile(ctx context.Context, actor access.Actor, id string, slot applicant.FileKind, audience posting.Audience) error {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(_ *table.Tx, _ *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		file, has := a.Files[slot]
		switch err := audience.Check(); {
		case !has:
			return nil, files.ErrNoFile
		case err != nil, audience == "", audience == posting.AudienceOf(file.Private):
			return nil, err
		case slot.Kind() != applicant.Attachment || file.Question != "":
			return nil, errAlwaysShared
		}
		next := a.Next()
		file.Private = audience == posting.Recruiters
		next.Files[slot] = file
		return next, nil
	})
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
		next.Drop(slot)
		return next, nil
	})
}
