package screening

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const (
	maxNotes = 200
	maxNote  = 5000 // characters
)

// Note is a note as one reader sees it. Its author has the name that they have now.
type Note struct {
	applicant.Note
	Number int
	Own    bool
}

var (
	errNoNote    = refusal.NotFound("note_not_found", "There is no such note.")
	errNoteStale = refusal.Conflict("stale", "This note has been changed in another window. Look at it as it is now, and try again.")
)

// readable hides on a blind posting the notes of whoever could see who the applicant is.
func readable(d access.Desk, p *posting.Posting, note *applicant.Note) bool {
	return note != nil && (!d.BlindIn(p.Circle) || note.Blind || note.WrittenBy(d.Identity))
}

func shown(d access.Desk, names access.Directory, number int, note *applicant.Note) Note {
	seen := Note{*note, number, note.WrittenBy(d.Identity)}
	seen.Author = cmp.Or(names[cmp.Or(note.AuthorID, access.MemberID(d.CompanyID, note.Author))], note.Author)
	return seen
}

func notesOn(ctx context.Context, d access.Desk, p *posting.Posting, id string) ([]Note, error) {
	entries, err := applicant.Notes(d.CompanyID, id).Fronts(ctx, d.DB, table.Unlimited)
	if len(entries) == 0 {
		return nil, err
	}
	names, err := access.ReadDirectory(ctx, d.DB, d.CompanyID)
	var notes []Note
	for _, entry := range entries {
		if readable(d, p, entry.Value) {
			notes = append(notes, shown(d, names, applicant.NoteNumber(entry.Key), entry.Value))
		}
	}
	return notes, err
}

func normalNote(text string) (string, error) {
	switch text, err := normal.Paragraphs(text, maxNote); {
	case err != nil:
		return "", refusal.At("text", "too_long", "Use at most %s characters.", maxNote)
	case text == "":
		return "", refusal.At("text", "required", "This is required.")
	default:
		return text, nil
	}
}

// AddNote adds a note. It makes no other editor's version stale.
func AddNote(ctx context.Context, actor access.Actor, id, text, key string) (Note, error) {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return Note{}, err
	}
	place, err := d.Once("note.added#"+id+d.MemberID, key, text).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return "", err
		}
		note := &applicant.Note{Author: d.Name, AuthorID: cmp.Or(d.MemberID, d.KeyID), At: tx.Now(), Blind: d.BlindIn(p.Circle)}
		if note.Text, err = normalNote(text); err != nil {
			return "", err
		} else if a.Notes >= maxNotes {
			return "", refusal.Conflict("too_many_notes", "An applicant may have at most %s notes.", maxNotes)
		}
		applicant.NoteItem(d.CompanyID, id, a.Notes).Put(tx, note)
		a.Notes++
		applicant.Item(d.CompanyID, id).Put(tx, a)
		return strconv.Itoa(a.Notes - 1), catalog.Write(ctx, tx, p, a, a)
	})
	if err != nil {
		return Note{}, err
	}
	n, err := strconv.Atoi(place)
	if err != nil {
		return Note{}, fmt.Errorf("read which note a request added: %w", err)
	}
	_, p, err := applicant.Read(ctx, d, d.DB, id)
	if err != nil {
		return Note{}, err // a repeat shows nothing of someone deleted since
	}
	note, err := applicant.NoteItem(d.CompanyID, id, n).Get(ctx, d.DB)
	if !readable(d, p, note) {
		return Note{}, cmp.Or(err, hiring.ErrRemovedSince)
	}
	return shown(d, access.Directory{d.MemberID: d.Called}, n, note), nil
}

// EditNote changes the text of the actor's own note. seen is its [applicant.Note.Revision] as they saw it, or empty.
func EditNote(ctx context.Context, actor access.Actor, id string, number int, text, seen string) (edited Note, err error) {
	err = changeNote(ctx, actor, id, number, func(d access.Desk, tx *table.Tx, note *applicant.Note) (string, error) {
		text, err := normalNote(text)
		if err == nil && text != note.Text && cmp.Or(seen, note.Revision()) != note.Revision() {
			err = errNoteStale
		}
		note.Text, note.EditedAt = text, tx.Now()
		applicant.NoteItem(d.CompanyID, id, number).Put(tx, note)
		edited = shown(d, access.Directory{d.MemberID: d.Called}, number, note)
		return "edited", err
	})
	return edited, err
}

// DeleteNote deletes the actor's own note. A search stops finding its words at once.
func DeleteNote(ctx context.Context, actor access.Actor, id string, number int, seen string) error {
	return changeNote(ctx, actor, id, number, func(d access.Desk, tx *table.Tx, note *applicant.Note) (string, error) {
		if cmp.Or(seen, note.Revision()) != note.Revision() {
			return "", errNoteStale
		}
		applicant.NoteItem(d.CompanyID, id, number).Delete(tx)
		return "deleted", nil
	})
}

// changeNote takes a function that returns what it did, for the history.
func changeNote(ctx context.Context, actor access.Actor, id string, number int, change func(access.Desk, *table.Tx, *applicant.Note) (string, error)) error {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return err
	}
	return d.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return err
		}
		note, err := applicant.NoteItem(d.CompanyID, id, number).Get(ctx, tx)
		if !readable(d, p, note) {
			return cmp.Or(err, errNoNote)
		} else if !note.WrittenBy(d.Identity) {
			return refusal.Forbidden("author_only", "Only its author may change or delete a note.")
		}
		note.Blind = note.Blind && d.BlindIn(p.Circle)
		did, err := change(d, tx, note)
		if err != nil {
			return err
		}
		a.NoteEdits++
		applicant.Item(d.CompanyID, id).Put(tx, a)
		history.Record(tx, d.Author(), applicant.Change{Before: a, After: a}, history.Step{Type: history.NoteEdited, To: []string{did}})
		return catalog.Write(ctx, tx, p, a, a)
	})
}
