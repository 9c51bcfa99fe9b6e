package desk

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"jiwon/internal/applicant"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

const (
	maxNotes = 200
	maxNote  = 5000 // characters
)

// AddNote adds a note. It makes no other editor's version stale.
func (s Staff) AddNote(ctx context.Context, id, text, key string) (*applicant.Note, error) {
	place, err := s.once("note.added#"+id, key, text).Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		a, _, err := s.applicant(ctx, tx, id)
		if err != nil {
			return "", err
		}
		note := &applicant.Note{Author: s.Name, At: tx.Now()}
		switch note.Text, err = normal.Paragraphs(text, maxNote); {
		case err != nil:
			return "", refusal.At("text", "too_long", "Use at most %s characters.", maxNote)
		case note.Text == "":
			return "", refusal.At("text", "required", "This is required.")
		case a.Notes >= maxNotes:
			return "", refusal.Conflict("too_many_notes", "An applicant may have at most %s notes.", maxNotes)
		}
		store.Note(s.CompanyID, id, a.Notes).Put(tx, note)
		a.Notes++
		store.Applicant(s.CompanyID, id).Put(tx, a)
		return strconv.Itoa(a.Notes - 1), nil
	})
	if err != nil {
		return nil, err
	}
	n, err := strconv.Atoi(place)
	if err != nil {
		return nil, fmt.Errorf("read which note a request added: %w", err)
	}
	if _, _, err := s.applicant(ctx, s.DB, id); err != nil {
		return nil, err // a repeat shows nothing of someone deleted since
	}
	note, err := store.Note(s.CompanyID, id, n).Get(ctx, s.DB)
	if note == nil {
		return nil, cmp.Or(err, errNoApplicant)
	}
	return note, nil
}
