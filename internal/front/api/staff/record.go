package staff

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/page"
)

type Note struct {
	ID       string                `json:"id"`
	Author   string                `json:"author" doc:"A member's name or address, or key: and a key's name."`
	Text     string                `json:"text"`
	At       time.Time             `json:"at"`
	EditedAt time.Time             `json:"edited_at,omitzero"`
	Revision string                `json:"revision" doc:"Send it with an edit, to get 409 if the note has changed since."`
	Audience posting.Audience      `json:"audience" enum:"team,recruiters"`
	Mentions []application.Mention `json:"mentions,omitempty" doc:"For its author: the members whom it names with an @."`
}

func showNote(n profile.Note) Note {
	return Note{n.ID, n.Author, n.Text, n.At, n.EditedAt, n.Revision(), posting.AudienceOf(n.Private), n.Mentions}
}

type newNote struct {
	Text     string           `json:"text"`
	Audience posting.Audience `json:"audience,omitempty" enum:"team,recruiters" doc:"By default the team for a reviewer's note, and the recruiters for any other."`
}

type addNoteInput struct {
	ByID
	api.Idempotent
	Body newNote
}

func addNote(ctx context.Context, actor access.Actor, in *addNoteInput) (*api.Reply[Note], error) {
	note, err := profile.AddNote(ctx, actor, in.ID, in.Body.Text, in.Body.Audience, in.Key)
	return reply(showNote(note)), err
}

type ByNote struct {
	ByID
	NoteID string `path:"note"`
}

type noteEdit struct {
	Text     string           `json:"text"`
	Audience posting.Audience `json:"audience,omitempty" enum:"team,recruiters" doc:"Left out, it stays as it is."`
	Revision string           `json:"revision,omitempty"`
}

type editNoteInput struct {
	ByNote
	Body noteEdit
}

func editNote(ctx context.Context, actor access.Actor, in *editNoteInput) (*api.Reply[Note], error) {
	note, err := profile.EditNote(ctx, actor, in.ID, in.NoteID, in.Body.Text, in.Body.Audience, in.Body.Revision)
	return reply(showNote(note)), err
}

func deleteNote(ctx context.Context, actor access.Actor, in *ByNote) (*none, error) {
	return &none{}, profile.DeleteNote(ctx, actor, in.ID, in.NoteID, "")
}

type newFile struct {
	Upload   string           `json:"upload" doc:"An upload's id. A photo or a résumé replaces the old one once it is accepted, and an attachment is added."`
	Version  int              `json:"version,omitempty" doc:"The applicant's as you read it, to get 409 if someone else has made a change since."`
	Audience posting.Audience `json:"audience,omitempty" enum:"team,recruiters" doc:"Of an attachment. The recruiters by default."`
}

type addFileInput struct {
	ByID
	api.Idempotent
	Body newFile
}

func addFile(ctx context.Context, actor access.Actor, in *addFileInput) (*api.Reply[api.Created], error) {
	b := in.Body
	slot, err := profile.AddFile(ctx, actor, in.ID, profile.NewFile{Upload: b.Upload, Audience: b.Audience, Version: b.Version}, in.Key)
	return reply(api.Created{ID: string(slot)}), err
}

type ByFile struct {
	ByID
	Slot application.FileKind `path:"file" doc:"photo, resume, or an attachment's id."`
}

type fileEdit struct {
	Audience posting.Audience `json:"audience" enum:"team,recruiters"`
}

type editFileInput struct {
	ByFile
	Body fileEdit
}

func editFile(ctx context.Context, actor access.Actor, in *editFileInput) (*none, error) {
	return &none{}, profile.ShareFile(ctx, actor, in.ID, in.Slot, in.Body.Audience)
}

func removeFile(ctx context.Context, actor access.Actor, in *ByFile) (*none, error) {
	return &none{}, profile.RemoveFile(ctx, actor, in.ID, in.Slot, "")
}

// Change is one line of an applicant's history.
type Change struct {
	At          time.Time     `json:"at"`
	By          string        `json:"by" doc:"A member's name, or key: and a key's. Empty if it was the applicant, or is not known."`
	ByID        string        `json:"by_id,omitempty" doc:"The member's."`
	ByApplicant bool          `json:"by_applicant,omitempty" doc:"The applicant did it, as with a correction or the answer to an offer."`
	Via         string        `json:"via,omitempty" doc:"The key that acted on the member's behalf."`
	Type        history.Type  `json:"type" doc:"applied, stage, edit, tags, file, assignment, review, note, message, interview, told, hold, pool, withdrawal, duplicate, position, offer, reason or transfer. More may come."`
	From        string        `json:"from" doc:"The stage left; the tags, kind of file or reviewers' ids removed; a review's earlier state. Several are joined by commas."`
	To          string        `json:"to" doc:"The same of what came."`
	Stage       string        `json:"stage,omitempty" doc:"Of an assignment, a review or an interview."`
	Fields      []string      `json:"fields,omitempty" doc:"Those that an edit changed."`
	Changes     []valueChange `json:"changes,omitempty" doc:"The values that an edit or a review replaced, but for an email address. Only for recruiters."`
	Subject     string        `json:"subject,omitempty" doc:"Of a message."`
	Body        string        `json:"body,omitempty" doc:"The same, with a stand-in for the applicant's link."`
}

type valueChange struct {
	Field string `json:"field"`
	From  string `json:"from" doc:"Several values are on lines of their own."`
	To    string `json:"to"`
}

func showChange(c history.Change) valueChange {
	return valueChange{c.Field, strings.Join(c.From, "\n"), strings.Join(c.To, "\n")}
}

type historyInput struct {
	ByID
	Cursor int `query:"cursor" minimum:"0" doc:"The next_cursor of the page before. A history has pages only if it would pass 5 MB."`
}

func getHistory(ctx context.Context, actor access.Actor, in *historyInput) (*api.Reply[api.List[Change]], error) {
	lines, _, err := history.Of(ctx, actor, in.ID)
	shown := api.List[Change]{Items: api.Map(lines[min(in.Cursor, len(lines)):], func(l history.Line) Change {
		text := cmp.Or(l.Text, &history.Letter{})
		return Change{
			l.At, l.ByName, l.By.Member, l.By.Applicant, l.By.Via(), l.Type, strings.Join(l.From, ", "), strings.Join(l.To, ", "), l.Stage,
			l.Fields, api.Map(l.Changes, showChange), text.Subject, text.Body,
		}
	})}
	if fit := page.Fit(shown.Items); fit < len(shown.Items) {
		shown.Items, shown.NextCursor = shown.Items[:fit], strconv.Itoa(in.Cursor+fit)
	}
	return reply(shown), err
}
