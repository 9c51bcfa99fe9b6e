package application

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Note is what staff wrote about an applicant.
type Note struct {
	ID     string    `json:"id,omitempty"` // random, so that it tells a reviewer nothing of other notes
	Author string    `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
	// AuthorID is a member's id, or a key's.
	AuthorID string    `json:"author_id,omitempty"`
	Blind    bool      `json:"blind,omitempty"`   // its author could not see who the applicant is
	Private  bool      `json:"private,omitempty"` // only recruiters read it
	EditedAt time.Time `json:"edited_at,omitzero"`
	Mentions []Mention `json:"mentions,omitempty"`
}

// Mention is a member whom a note names.
type Mention struct {
	MemberID string `json:"member_id"`
	Mailed   bool   `json:"mailed" doc:"False if they may not read the note."`
}

// ReadBy reports whether a member, other than its author, may read the note.
func (n *Note) ReadBy(who access.Identity, a *Applicant, p *posting.Posting) bool {
	return who.RoleIn(p.PostingTeam) != "" && a.VisibleTo(who, p) && n.Viewers()&a.Viewer(who, p) != 0
}

// Limits on an applicant's notes.
const (
	MaxNote  = 5000 // characters
	MaxNotes = 200
)

func (n *Note) WrittenBy(who access.Identity) bool {
	return n.AuthorID == cmp.Or(who.MemberID, who.KeyID)
}

// MarkNote records whether the note with a number is private, so that a search need not read it to know.
func (a *Applicant) MarkNote(number int, private bool) {
	a.PrivateNotes = slices.DeleteFunc(slices.Clone(a.PrivateNotes), func(n int) bool { return n == number })
	if private {
		a.PrivateNotes = append(a.PrivateNotes, number)
	}
}

var NoteType = &table.Type[Note]{Name: "note"}

// NoteItem is the nth note on an applicant, from 0.
func NoteItem(companyID, applicantID string, n int) table.Item[Note] {
	return NoteType.At(Partition(companyID, applicantID), fmt.Sprintf("note#%04d", n))
}

// Notes is the notes on an applicant, oldest first.
func Notes(companyID, applicantID string) table.Range[Note] {
	return table.In(NoteType, Partition(companyID, applicantID)).Prefixed("note#")
}

// NoteItems is the places of an applicant's notes. That of a deleted note is empty.
func (a *Applicant) NoteItems() (items []table.Item[Note]) {
	for n := range a.Notes {
		items = append(items, NoteItem(hiring.CompanyOf(a.PostingID), a.ID, n))
	}
	return items
}

// NoteNumber reads a note's number from its key.
func NoteNumber(key table.Key) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(key.Sort, "note#")) // NoteItem wrote it
	return n
}

// Revision changes with the note's text and its audience.
func (n Note) Revision() string { return ident.Hash(n.Text, strconv.FormatBool(n.Private))[:12] }
