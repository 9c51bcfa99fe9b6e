package screening

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

const (
	maxNotes = 200
	maxNote  = 5000 // characters
)

// AddNote adds a note. It makes no other editor's version stale.
func AddNote(ctx context.Context, actor access.Actor, id, text, key string) (*applicant.Note, error) {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return nil, err
	}
	place, err := d.Once("note.added#"+id, key, text).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return "", err
		}
		note := &applicant.Note{Author: d.Name, At: tx.Now()}
		switch note.Text, err = normal.Paragraphs(text, maxNote); {
		case err != nil:
			return "", refusal.At("text", "too_long", "Use at most %s characters.", maxNote)
		case note.Text == "":
			return "", refusal.At("text", "required", "This is required.")
		case a.Notes >= maxNotes:
			return "", refusal.Conflict("too_many_notes", "An applicant may have at most %s notes.", maxNotes)
		}
		applicant.NoteItem(d.CompanyID, id, a.Notes).Put(tx, note)
		a.Notes++
		applicant.Item(d.CompanyID, id).Put(tx, a)
		return strconv.Itoa(a.Notes - 1), catalog.Write(ctx, tx, p, a, a)
	})
	if err != nil {
		return nil, err
	}
	n, err := strconv.Atoi(place)
	if err != nil {
		return nil, fmt.Errorf("read which note a request added: %w", err)
	}
	if _, _, err := applicant.Read(ctx, d, d.DB, id); err != nil {
		return nil, err // a repeat shows nothing of someone deleted since
	}
	note, err := applicant.NoteItem(d.CompanyID, id, n).Get(ctx, d.DB)
	if note == nil {
		return nil, cmp.Or(err, applicant.ErrNotFound)
	}
	return note, nil
}
