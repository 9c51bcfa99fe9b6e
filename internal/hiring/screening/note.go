package screening

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const maxNotes = 200

// Note is a note as one reader sees it. Its author has the name that they have now.
type Note struct {
	applicant.Note
	Own bool
}

var (
	errNoNote    = refusal.NotFound("note_not_found", "There is no such note.")
	errNoteStale = refusal.Conflict("stale", "This note has been changed in another window. Look at it as it is now, and try again.")
)

func readable(d access.Desk, p *posting.Posting, note *applicant.Note) bool {
	return note != nil && (note.Viewers()&applicant.ViewerOf(d.Identity, p) != 0 || note.WrittenBy(d.Identity))
}

func shown(d access.Desk, names access.Directory, note *applicant.Note) Note {
	seen := Note{*note, note.WrittenBy(d.Identity)}
	seen.Author = cmp.Or(names[note.AuthorID], note.Author)
	return seen
}

// stored returns an applicant's notes by their numbers.
func stored(ctx context.Context, d access.Desk, id string) (map[int]*applicant.Note, error) {
	entries, err := applicant.Notes(d.CompanyID, id).Fronts(ctx, d.DB, table.Unlimited)
	notes := map[int]*applicant.Note{}
	for _, entry := range entries {
		notes[applicant.NoteNumber(entry.Key)] = entry.Value
	}
	return notes, err
}

// notesOn returns those that the actor may read, oldest first.
func notesOn(ctx context.Context, d access.Desk, p *posting.Posting, id string) (notes []Note, err error) {
	all, err := stored(ctx, d, id)
	if len(all) == 0 {
		return nil, err
	}
	names, err := access.ReadDirectory(ctx, d.DB, d.CompanyID)
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if readable(d, p, all[number]) {
			notes = append(notes, shown(d, names, all[number]))
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return a.At.Compare(b.At) })
	return notes, err
}

// find returns a note that the actor may read, with its number, or else nil.
func find(ctx context.Context, d access.Desk, p *posting.Posting, id, noteID string) (*applicant.Note, int, error) {
	all, err := stored(ctx, d, id)
	for number, note := range all {
		if readable(d, p, note) && note.ID == noteID {
			return note, number, nil
		}
	}
	return nil, 0, err
}

// place takes a number for a new note. Once all have been used, it is that of a deleted one.
func place(ctx context.Context, d access.Desk, a *applicant.Applicant) (int, error) {
	if a.Notes < maxNotes {
		a.Notes++
		return a.Notes - 1, nil
	}
	all, err := stored(ctx, d, a.ID)
	for number := 0; number < maxNotes && err == nil; number++ {
		if _, used := all[number]; !used {
			a.NoteEdits++
			return number, nil
		}
	}
	return 0, cmp.Or(err, refusal.Conflict("too_many_notes", "An applicant may have at most %s notes.", maxNotes))
}

func normalNote(text string) (string, error) {
	switch text, err := normal.Paragraphs(text, applicant.MaxNote); {
	case err != nil:
		return "", refusal.At("text", "too_long", "Use at most %s characters.", applicant.MaxNote)
	case text == "":
		return "", refusal.At("text", "required", "This is required.")
	default:
		return text, nil
	}
}

// AddNote adds a note. Without an audience, a recruiter's is for recruiters and a reviewer's for the team. It makes no
// other editor's version stale.
func AddNote(ctx context.Context, actor access.Actor, id, text string, audience posting.Audience, key string) (Note, error) {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return Note{}, err
	}
	noteID, err := d.Once("note.added#"+id+d.MemberID, key, text+string(audience)).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return "", err
		} else if a.Retired() {
			return "", applicant.ErrRetired
		}
		d.Log(tx, access.Edited, p.ID, id)
		note := &applicant.Note{ID: ident.Short(), Author: d.Name, AuthorID: cmp.Or(d.MemberID, d.KeyID), At: tx.Now(), Blind: d.BlindIn(p.Circle)}
		if note.Text, err = normalNote(text); cmp.Or(err, audience.Check()) != nil {
			return "", cmp.Or(err, audience.Check())
		}
		note.Private = audience == posting.Recruiters || audience == "" && d.RoleIn(p.Circle) != access.Reviewer
		number, err := place(ctx, d, a)
		if err != nil {
			return "", err
		}
		a.MarkNote(number, note.Private)
		applicant.NoteItem(d.CompanyID, id, number).Put(tx, note)
		return note.ID, intake.Save(ctx, tx, p, applicant.Change{Before: a, After: a})
	})
	if err != nil {
		return Note{}, err
	}
	_, p, err := applicant.Read(ctx, d, d.DB, id)
	if err != nil {
		return Note{}, err // a repeat shows nothing of someone deleted since
	}
	note, _, err := find(ctx, d, p, id, noteID)
	if note == nil {
		return Note{}, cmp.Or(err, hiring.ErrRemovedSince)
	}
	return shown(d, access.Directory{d.MemberID: d.Called}, note), nil
}

// EditNote changes the text of the actor's own note and, unless that is empty, its audience. seen is its [applicant.Note.Revision] as they saw it, or empty.
func EditNote(ctx context.Context, actor access.Actor, id, noteID, text string, audience posting.Audience, seen string) (Note, error) {
	return changeNote(ctx, actor, id, noteID, &text, audience, seen)
}

// DeleteNote deletes the actor's own note. A search stops finding its words at once.
func DeleteNote(ctx context.Context, actor access.Actor, id, noteID, seen string) error {
	_, err := changeNote(ctx, actor, id, noteID, nil, "", seen)
	return err
}

// changeNote gives a note a text or, for nil, deletes it.
func changeNote(ctx context.Context, actor access.Actor, id, noteID string, text *string, audience posting.Audience, seen string) (Note, error) {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return Note{}, err
	}
	var note *applicant.Note
	err = d.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := applicant.Read(ctx, d, tx, id) // which every change of a note writes, so that two take turns
		if err != nil {
			return err
		}
		var number int
		if note, number, err = find(ctx, d, p, id, noteID); note == nil {
			return cmp.Or(err, errNoNote)
		} else if !note.WrittenBy(d.Identity) {
			return refusal.Forbidden("author_only", "Only its author may change or delete a note.")
		}
		item, did := applicant.NoteItem(d.CompanyID, id, number), "deleted"
		private := cmp.Or(audience, posting.AudienceOf(note.Private)) == posting.Recruiters
		changed, err := normalNote(normal.Given(text, note.Text))
		switch err = cmp.Or(err, audience.Check()); {
		case err != nil, text != nil && changed == note.Text && private == note.Private:
			return err
		case cmp.Or(seen, note.Revision()) != note.Revision():
			return errNoteStale
		case a.Held(tx.Now()) && (text == nil || changed != note.Text):
			return applicant.ErrHeld
		case text == nil:
			item.Delete(tx)
		default:
			if changed != note.Text {
				note.Text, note.EditedAt, note.Blind = changed, tx.Now(), note.Blind && d.BlindIn(p.Circle)
			}
			note.Private, did = private, "edited"
			a.MarkNote(number, private)
			if err := item.Rewrite(ctx, tx, note); err != nil {
				return err
			}
		}
		a.NoteEdits++
		d.Log(tx, access.Edited, p.ID, id)
		history.Record(tx, d.Author(), applicant.Change{Before: a, After: a}, history.Step{Type: history.NoteEdited, To: []string{did}, Private: private})
		return intake.Save(ctx, tx, p, applicant.Change{Before: a, After: a})
	})
	if err != nil {
		return Note{}, err
	}
	return shown(d, access.Directory{d.MemberID: d.Called}, note), nil
}
