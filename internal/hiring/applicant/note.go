package applicant

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Note is what a recruiter wrote about an applicant.
type Note struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
}

const (
	maxNotes = 200
	maxNote  = 5000 // characters
)

// NoteType is the type of a note.
var NoteType = &table.Type[Note]{Name: "note"}

// NoteItem is the nth note on an applicant, from 0.
func NoteItem(companyID, applicantID string, n int) table.Item[Note] {
	return NoteType.At(Partition(companyID, applicantID), fmt.Sprintf("note#%04d", n))
}

// Notes is the notes on an applicant, oldest first.
func Notes(companyID, applicantID string) table.Range[Note] {
	return NoteType.In(Partition(companyID, applicantID)).Prefixed("note#")
}

// AddNote adds a note. It makes no other editor's version stale.
func AddNote(ctx context.Context, actor access.Actor, id, text, key string) (*Note, error) {
	d, err := actor.May(access.WriteNotes, "")
	if err != nil {
		return nil, err
	}
	place, err := d.Once("note.added#"+id, key, text).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		a, _, err := Read(ctx, d, tx, id)
		if err != nil {
			return "", err
		}
		note := &Note{Author: d.Name, At: tx.Now()}
		switch note.Text, err = normal.Paragraphs(text, maxNote); {
		case err != nil:
			return "", refusal.At("text", "too_long", "Use at most %s characters.", maxNote)
		case note.Text == "":
			return "", refusal.At("text", "required", "This is required.")
		case a.Notes >= maxNotes:
			return "", refusal.Conflict("too_many_notes", "An applicant may have at most %s notes.", maxNotes)
		}
		NoteItem(d.CompanyID, id, a.Notes).Put(tx, note)
		a.Notes++
		Item(d.CompanyID, id).Put(tx, a)
		return strconv.Itoa(a.Notes - 1), nil
	})
	if err != nil {
		return nil, err
	}
	n, err := strconv.Atoi(place)
	if err != nil {
		return nil, fmt.Errorf("read which note a request added: %w", err)
	}
	if _, _, err := Read(ctx, d, d.DB, id); err != nil {
		return nil, err // a repeat shows nothing of someone deleted since
	}
	note, err := NoteItem(d.CompanyID, id, n).Get(ctx, d.DB)
	if note == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return note, nil
}
