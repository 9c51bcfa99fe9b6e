// Package filing runs the effects on mail that has come in. It is apart from package conversation so that only its user
// links the parser.
package filing

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

type Filer struct{ *hiring.Env }

// attempt is one try at filing a mail for one address.
type attempt struct {
	Filer
	*letter
	claim   *outbox.Claim
	arrival conversation.Arrival
	listing conversation.Listing // under which it would be set aside
	written bool                 // its files may be in the applicant's folder
}

// File puts a mail on its applicant's record, or else in the list of unmatched mail. Every attempt writes the same
// objects, so the one that finishes knows all that any may have left.
func (f Filer) File(ctx context.Context, claim *outbox.Claim, arrival conversation.Arrival) error {
	to := arrival.To[0]
	listing := conversation.Listing{ID: claim.Event.ID, Target: to}
	raw, err := f.Bucket.Get(ctx, arrival.Object)
	if errors.Is(err, blob.ErrMissing) { // it went with an applicant, perhaps after an earlier attempt had copied it
		return cmp.Or(f.Bucket.Delete(ctx, copies(listing, claim.ID)...), hiring.Deleted())
	} else if err != nil {
		return outbox.Unsent(err)
	}
	t := &attempt{f, read(raw, arrival, claim.ID), claim, arrival, listing, claim.Attempt > 1}
	var a *application.Applicant
	if to.ApplicantID != "" {
		if a, err = application.Item(to.CompanyID, to.ApplicantID).Get(ctx, f.DB); err != nil {
			return outbox.Unsent(err)
		} else if a.Gone() { // since it arrived, so it goes with them
			return t.finish(func(*table.Tx) (filed, listed bool, err error) { return false, false, nil })
		}
	}
	switch {
	case arrival.Virus:
		return t.setAside(ctx, conversation.Virus)
	case arrival.Spam:
		return t.setAside(ctx, conversation.Spam)
	case !to.Matched:
		return t.setAside(ctx, conversation.NoMatch)
	}
	if err = t.file(ctx, a); errors.Is(err, conversation.ErrFull) || errors.Is(err, conversation.ErrTooManyToday) {
		return t.setAside(ctx, conversation.TooMany)
	}
	return err
}

// copies is every object that an attempt may write.
func copies(l conversation.Listing, effectID string) []string {
	keys := []string{l.ObjectKey()}
	for n := 0; l.ApplicantID != "" && n <= conversation.MaxAttachments; n++ {
		keys = append(keys, part{id: partID(effectID, n)}.key(l.Target))
	}
	return keys
}

// admits reports false for a mail that is on the record already, which spends no limit.
func (t *attempt) admits(ctx context.Context, r table.Reader, a *application.Applicant) (bool, error) {
	if filed, err := conversation.ReplyItem(t.listing.CompanyID, a.ID, t.reply.ID).Get(ctx, r); filed != nil || err != nil {
		return false, err
	}
	err := conversation.Admits(a, r.Now(), t.arrival.Placed)
	return err == nil, err
}

func (t *attempt) file(ctx context.Context, a *application.Applicant) error {
	isNew, err := t.admits(ctx, t.DB, a)
	for i := 0; isNew && err == nil && i < len(t.parts); i++ {
		t.written, err = true, t.Bucket.Put(ctx, t.parts[i].key(t.listing.Target), "application/octet-stream", bytes.NewReader(t.parts[i].data))
	}
	if err != nil {
		return err
	}
	return t.finish(func(tx *table.Tx) (filed, _ bool, err error) {
		add := func(commit *store.Commit, a *application.Applicant) (_ *application.Applicant, err error) {
			if filed, err = t.admits(ctx, tx, a); !filed || !isNew {
				filed = false
				return nil, err
			}
			commit.Bulk, commit.By = false, access.Author{Applicant: true}
			return t.addTo(tx, a), nil
		}
		err = store.Amend(ctx, t.Env, tx, application.WasReplied, a.PostingID, a.ID, add)
		return filed, false, err
	})
}

func (t *attempt) addTo(tx *table.Tx, a *application.Applicant) *application.Applicant {
	next, reply := new(*a), t.reply
	for i, p := range t.parts {
		file := application.File{UploadID: p.id, Filename: p.name, AddedAt: tx.Now(), Private: true}
		switch {
		case i == 0:
			file.Status, file.Object, file.ContentType, reply.Original = application.Ready, p.key(t.listing.Target), "message/rfc822", p.slot()
		case len(next.Files) >= application.MaxFiles:
			reply.Problems = append(slices.Clone(t.reply.Problems), onlyInOriginal)
			outbox.Save(tx, t.cleanup(p, tx.Now()))
			continue
		default:
			file.Status, file.CopyOf, reply.Attachments = application.Processing, p.key(t.listing.Target), append(reply.Attachments, p.slot())
		}
		next.Put(p.slot(), file)
	}
	return conversation.Add(tx, next, reply)
}

func (t *attempt) cleanup(p part, now time.Time) *outbox.Row {
	return files.Cleanup.Then(t.claim.Row, files.OfFile{Kind: p.slot(), UploadID: p.id}, now, t.listing.ApplicantID)
}

func (t *attempt) setAside(ctx context.Context, why conversation.Why) error {
	u := &conversation.Unmatched{Listing: t.listing, Reply: t.reply, Why: why}
	u.Reply.Quoted = "" // placing it reads the mail again
	for _, p := range t.parts[1:] {
		u.Filenames = append(u.Filenames, p.name)
	}
	if why == conversation.Spam || why == conversation.Virus {
		u.Reply.Quoted = t.reply.Quoted
		u.Reply.Problems = append(u.Reply.Problems, phrase.New("The mail provider flagged this mail, so only its text was kept."))
	} else {
		u.Object = u.ObjectKey()
		if err := t.Bucket.Put(ctx, u.Object, "application/octet-stream", bytes.NewReader(t.parts[0].data)); err != nil {
			return err
		}
	}
	return t.finish(func(tx *table.Tx) (_, listed bool, err error) {
		if u.ApplicantID != "" {
			item := application.Item(u.CompanyID, u.ApplicantID)
			if a, err := item.Get(ctx, tx); a.Gone() {
				return false, false, err
			}
			item.RequireUnchanged(tx)
		}
		u.Put(tx)
		return false, true, nil
	})
}

// finish commits where the mail has gone, with the removal of whatever else was written, and the filing for the next address.
func (t *attempt) finish(commit func(*table.Tx) (filed, listed bool, err error)) error {
	return t.claim.Finish(func(tx *table.Tx, row *outbox.Row) error {
		filed, listed, err := commit(tx)
		for i := 0; !filed && t.written && t.listing.ApplicantID != "" && i < len(t.parts); i++ {
			outbox.Save(tx, t.cleanup(t.parts[i], tx.Now()))
		}
		var left conversation.Removal
		if !listed {
			left.Objects = []string{t.listing.ObjectKey()}
		}
		if rest := t.arrival; len(rest.To) > 1 {
			rest.To = rest.To[1:]
			outbox.Save(tx, rest.Filing(tx.Now()))
		} else {
			left.Objects = append(left.Objects, rest.Object)
		}
		outbox.Save(tx, conversation.Remove.Then(row, left, tx.Now(), row.Subjects...))
		return err
	})
}

// Remove deletes a mail's objects. An expiry first takes the mail off the list, and leaves alone one that has been placed.
// It waits while its applicant is on hold.
func (f Filer) Remove(ctx context.Context, claim *outbox.Claim, r conversation.Removal) error {
	if r.UnmatchedID == "" {
		return f.Bucket.Delete(ctx, r.Objects...)
	}
	return claim.Finish(func(tx *table.Tx, _ *outbox.Row) error {
		l, err := conversation.ListingItem(claim.Event.Tenant, r.UnmatchedID).Get(ctx, tx)
		if l == nil {
			return err
		}
		if held, err := l.Held(ctx, tx); held || err != nil {
			return cmp.Or(err, outcome.Until(tx.Now().AddDate(0, 0, 1)))
		}
		l.Delete(tx)
		outbox.Save(tx, l.Removal(tx.Now(), false))
		return nil
	})
}
