package profile

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

const (
	maxAttachments = 20
	maxEarlier     = 40
)

var errTooManyEarlier = usererr.Conflict("too_many_files",
	"This applicant has %s earlier files. Remove one before you replace another.", maxEarlier)

var errAlwaysShared = usererr.At("audience", "not_an_attachment", "Only a file that staff have attached can be kept from reviewers.")

// NewFile is an upload to put on an applicant, with what its sender knew of them.
type NewFile struct {
	Upload   string
	Audience posting.Audience // of an attachment; by default the recruiters
	Version  int              // of the applicant; 0 skips the check
	Seen     *[]string        // the [application.File.Revision] of each of their files; nil skips the check
}

// replacesUnseen reports whether a file in a slot would take the place of one that its sender has not seen.
func (f NewFile) replacesUnseen(a *application.Applicant, slot application.FileKind) bool {
	return f.Seen != nil && slices.ContainsFunc(a.Rivals(slot, application.File{}), func(rival application.FileKind) bool {
		return !slices.Contains(*f.Seen, a.Files[rival].Revision())
	})
}

// AddFile puts an upload on an applicant, and returns its slot. A photo or a résumé takes the place of
// the old one only once it has been accepted. A repeat changes nothing. key is the Idempotency-Key, or empty.
func AddFile(ctx context.Context, actor access.Actor, id string, f NewFile, key string) (slot application.FileKind, err error) {
	auth, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return "", err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	add := func(tx *table.Tx, commit *store.Commit, a *application.Applicant) (next *application.Applicant, err error) {
		var problems usererr.Fields
		next = a.Next()
		attacher := store.Attacher{Taker: taker, Tx: tx, Posting: commit.Posting, At: tx.Now()}
		slot, err = attacher.Add(ctx, next, f.Upload, "", application.Photo, application.Resume, application.Attachment)
		if err := cmp.Or(problems.Note("upload", err), problems.Err()); err != nil || next.SaysAs(a) {
			return nil, err
		}
		if err := f.Audience.Check(); err != nil {
			return nil, err
		} else if file := next.Files[slot]; slot.Kind() == application.Attachment {
			file.Private = f.Audience != posting.Team
			next.Files[slot] = file
		} else if f.Audience == posting.Recruiters {
			return nil, errAlwaysShared
		} else if len(a.EarlierSlots()) >= maxEarlier {
			return nil, errTooManyEarlier
		}
		if cmp.Or(f.Version, a.Version) != a.Version {
			return nil, application.ErrStale
		} else if f.replacesUnseen(a, slot.Kind().Slot(f.Upload)) {
			return nil, application.ErrFileReplaced
		}
		notAttachment := func(other application.FileKind) bool { return other.Kind() != application.Attachment }
		if len(slices.DeleteFunc(next.Answering(""), notAttachment)) > maxAttachments {
			return nil, usererr.Conflict("too_many_files", "An applicant may have at most %s attachments.", maxAttachments)
		}
		return next, nil
	}
	added, err := auth.Once("file.added#"+id, key, f).Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		err := store.Change(ctx, auth, tx, application.WasEdited, id, add)
		return string(slot), err
	})
	return application.FileKind(added), err
}

// ShareFile says who reads a file that staff have attached. A repeat changes nothing.
func ShareFile(ctx context.Context, actor access.Actor, id string, slot application.FileKind, audience posting.Audience) error {
	auth, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return store.ChangeOne(ctx, auth, application.WasEdited, id, func(
		_ *table.Tx, _ *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		file, has := a.Files[slot]
		switch err := audience.Check(); {
		case !has:
			return nil, files.ErrNoFile
		case err != nil, audience == "", audience == posting.AudienceOf(file.Private):
			return nil, err
		case slot.Kind() != application.Attachment || file.Question != "":
			return nil, errAlwaysShared
		}
		next := a.Next()
		file.Private = audience == posting.Recruiters
		next.Files[slot] = file
		return next, nil
	})
}

// RemoveFile takes a file off an applicant. An effect deletes its objects. seen is the file's
// [application.File.Revision] as the actor saw it, or empty.
func RemoveFile(ctx context.Context, actor access.Actor, id string, slot application.FileKind, seen string) error {
	auth, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return store.ChangeOne(ctx, auth, application.WasEdited, id, func(
		_ *table.Tx, _ *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		if file, has := a.Files[slot]; !has || slot.OfMail() {
			return nil, files.ErrNoFile
		} else if cmp.Or(seen, file.Revision()) != file.Revision() {
			return nil, application.ErrStale
		}
		next := a.Next()
		next.Drop(slot)
		return next, nil
	})
}
