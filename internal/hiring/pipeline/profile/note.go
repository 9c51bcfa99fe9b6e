package profile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Note is a note as one reader sees it. Its author has the name that they have now.
type Note struct {
	application.Note
	Own bool
}

var (
	errNoNote    = usererr.NotFound("note_not_found", "There is no such note.")
	errNoteStale = usererr.Conflict("stale", "This note has been changed in another window. Look at it as it is now, and try again.")
)

func readable(auth access.Authorized, v application.Viewer, note *application.Note) bool {
	return note != nil && (note.Viewers()&v != 0 || note.WrittenBy(auth.Identity))
}

func shown(auth access.Authorized, names access.Directory, note *application.Note) Note {
	seen := Note{*note, note.WrittenBy(auth.Identity)}
	seen.Author = cmp.Or(names[note.AuthorID], note.Author)
	if !seen.Own {
		seen.Mentions = nil
	}
	return seen
}

// stored returns an applicant's notes by their numbers.
func stored(ctx context.Context, auth access.Authorized, id string) (map[int]*application.Note, error) {
	entries, err := application.Notes(auth.CompanyID, id).Fronts(ctx, auth.DB, table.Unlimited)
	notes := map[int]*application.Note{}
	for _, entry := range entries {
		notes[application.NoteNumber(entry.Key)] = entry.Value
	}
	return notes, err
}

// notesOn returns the notes that the actor may read, oldest first.
func notesOn(ctx context.Context, auth access.Authorized, v application.Viewer, id string) (notes []Note, err error) {
	all, err := stored(ctx, auth, id)
	if len(all) == 0 {
		return nil, err
	}
	names, err := access.ReadDirectory(ctx, auth.DB, auth.CompanyID)
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if readable(auth, v, all[number]) {
			notes = append(notes, shown(auth, names, all[number]))
		}
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return a.At.Compare(b.At) })
	return notes, err
}

// find returns a note that the actor may read, with its number, or else nil.
func find(ctx context.Context, auth access.Authorized, v application.Viewer, id, noteID string) (*application.Note, int, error) {
	all, err := stored(ctx, auth, id)
	for number, note := range all {
		if readable(auth, v, note) && note.ID == noteID {
			return note, number, nil
		}
	}
	return nil, 0, err
}

// place takes a number for a new note. Once all numbers are used, it reuses that of a deleted note.
func place(ctx context.Context, auth access.Authorized, a *application.Applicant) (int, error) {
	if a.Notes < application.MaxNotes {
		a.Notes++
		return a.Notes - 1, nil
	}
	all, err := stored(ctx, auth, a.ID)
	for number := 0; number < application.MaxNotes && err == nil; number++ {
		if _, used := all[number]; !used {
			a.NoteEdits++
			return number, nil
		}
	}
	return 0, cmp.Or(err, usererr.Conflict("too_many_notes", "An applicant may have at most %s notes.", application.MaxNotes))
}

func normalNote(text string) (string, error) {
	switch text, err := normal.Paragraphs(text, application.MaxNote); {
	case err != nil:
		return "", usererr.At("text", "too_long", "Use at most %s characters.", application.MaxNote)
	case text == "":
		return "", usererr.At("text", "required", "This is required.")
	default:
		return text, nil
	}
}

// AddNote adds a note. Without an audience, a recruiter's is for recruiters and a reviewer's for the team. It makes no
// other editor's version stale.
func AddNote(ctx context.Context, actor access.Actor, id, text string, audience posting.Audience, key string) (Note, error) {
	auth, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return Note{}, err
	}
	request := auth.Once("note.added#"+id+auth.MemberID, key, text+string(audience))
	noteID, err := request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		a, p, err := application.Read(ctx, auth, tx, id)
		if err != nil {
			return "", err
		} else if a.PoolOnly() {
			return "", application.ErrPoolOnly
		}
		auth.Log(tx, access.Edited, p.ID, id)
		note := &application.Note{
			ID: ident.Short(), Author: auth.Name, AuthorID: cmp.Or(auth.MemberID, auth.KeyID), At: tx.Now(),
			Blind: a.HiddenFrom(auth.Identity, p),
		}
		if note.Text, err = normalNote(text); cmp.Or(err, audience.Check()) != nil {
			return "", cmp.Or(err, audience.Check())
		}
		note.Private = audience == posting.Recruiters || audience == "" && auth.RoleIn(p.PostingTeam) != access.Reviewer
		number, err := place(ctx, auth, a)
		if err != nil {
			return "", err
		}
		if err := mention(ctx, auth, tx, a, p, note, number); err != nil {
			return "", err
		}
		a.MarkNote(number, note.Private)
		application.NoteItem(auth.CompanyID, id, number).Put(tx, note)
		return note.ID, store.Save(ctx, tx, p, application.Change{Before: a, After: a})
	})
	if err != nil {
		return Note{}, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return Note{}, err // a repeat shows nothing of someone deleted since
	}
	note, _, err := find(ctx, auth, a.Viewer(auth.Identity, p), id, noteID)
	if note == nil {
		return Note{}, cmp.Or(err, hiring.ErrRemovedSince)
	}
	return shown(auth, access.Directory{auth.MemberID: auth.Called}, note), nil
}

// EditNote changes the text of the actor's own note, and its audience if one is given. seen is the
// [application.Note.Revision] that they saw, or empty.
func EditNote(ctx context.Context, actor access.Actor, id, noteID, text string, audience posting.Audience, seen string) (Note, error) {
	return changeNote(ctx, actor, id, noteID, &text, audience, seen)
}

// DeleteNote deletes the actor's own note. A search stops finding its words at once.
func DeleteNote(ctx context.Context, actor access.Actor, id, noteID, seen string) error {
	_, err := changeNote(ctx, actor, id, noteID, nil, "", seen)
	return err
}

// changeNote gives a note a text or, for nil, deletes it.
func changeNote(
	ctx context.Context, actor access.Actor, id, noteID string, text *string, audience posting.Audience, seen string,
) (Note, error) {
	auth, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return Note{}, err
	}
	var note *application.Note
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := application.Read(ctx, auth, tx, id) // every note change writes the applicant, so two changes cannot overlap
		if err != nil {
			return err
		}
		var number int
		if note, number, err = find(ctx, auth, a.Viewer(auth.Identity, p), id, noteID); note == nil {
			return cmp.Or(err, errNoNote)
		} else if !note.WrittenBy(auth.Identity) {
			return usererr.Forbidden("author_only", "Only its author may change or delete a note.")
		}
		item, did := application.NoteItem(auth.CompanyID, id, number), "deleted"
		private := cmp.Or(audience, posting.AudienceOf(note.Private)) == posting.Recruiters
		changed, err := normalNote(normal.Given(text, note.Text))
		switch err = cmp.Or(err, audience.Check()); {
		case err != nil, text != nil && changed == note.Text && private == note.Private:
			return err
		case cmp.Or(seen, note.Revision()) != note.Revision():
			return errNoteStale
		case a.Held(tx.Now()) && (text == nil || changed != note.Text):
			return application.ErrHeld
		case text == nil:
			item.Delete(tx)
		default:
			if changed != note.Text {
				note.Text, note.EditedAt, note.Blind = changed, tx.Now(), note.Blind && a.HiddenFrom(auth.Identity, p)
			}
			note.Private, did = private, "edited"
			a.MarkNote(number, private)
			if err := mention(ctx, auth, tx, a, p, note, number); err != nil {
				return err
			}
			if err := item.Rewrite(ctx, tx, note); err != nil {
				return err
			}
		}
		a.NoteEdits++
		auth.Log(tx, access.Edited, p.ID, id)
		step := history.Step{Type: history.NoteEdited, To: []string{did}, Private: private}
		history.Record(tx, auth.Author(), application.Change{Before: a, After: a}, step)
		return store.Save(ctx, tx, p, application.Change{Before: a, After: a})
	})
	if err != nil {
		return Note{}, err
	}
	return shown(auth, access.Directory{auth.MemberID: auth.Called}, note), nil
}
