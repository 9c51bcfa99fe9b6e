package portal

import (
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Conversation is what an applicant sees of what was written.
type Conversation struct {
	Entries []*conversation.Entry // oldest first
	Asks    []Ask
}

// Ask is a file that they were asked for, with what they have handed in.
type Ask struct {
	application.Asked
	File application.File // blank without one
}

// Owed reports whether a file is still needed.
func (a Ask) Owed() bool { return a.File.Status == "" || a.File.Status == application.Rejected }

// GetConversation returns the letters that the applicant was sent, and their own replies. A mail from another address
// may not be theirs, so it is left out.
func GetConversation(ctx context.Context, actor access.Actor, link Link) (c Conversation, err error) {
	auth, a, p, err := link.open(ctx, actor)
	if err != nil {
		return c, err
	}
	c.Entries, err = conversation.Read(ctx, auth, a, false)
	c.Entries = slices.DeleteFunc(c.Entries, func(e *conversation.Entry) bool { return e.Doubtful() || e.Automatic })
	for _, e := range c.Entries {
		if e.Quoted, e.Problems = "", nil; e.Direction == conversation.Out {
			e.Text = Unlinked(e.Text, a.LanguageIn(p))
		}
	}
	for _, asked := range a.Asks {
		if !a.Withdrawn() {
			c.Asks = append(c.Asks, Ask{asked, a.HandedIn(asked)})
		}
	}
	return c, err
}

// Reply is what an applicant writes on their own page.
type Reply struct {
	Text        string            `json:"text,omitempty" doc:"Up to 10,000 characters. It may be left out if there are files."`
	Attachments []string          `json:"attachments,omitempty" doc:"Uploads of the kind attachment, from this application's route for uploads."`
	Files       map[string]string `json:"files,omitempty" doc:"An upload for each file that you hand in, by the id of what was asked for."`
}

// SendReply puts a reply on the applicant's record, and returns its id. key is the Idempotency-Key, or empty.
func SendReply(ctx context.Context, actor access.Actor, link Link, r Reply, key string) (string, error) {
	auth, _, _, err := link.open(ctx, actor)
	if err != nil {
		return "", err
	}
	taker := &files.Taker{Bucket: auth.Bucket}
	request := once.Request{Tenant: auth.CompanyID, Scope: application.WasReplied.Name + link.ID, Key: key, Body: r}
	return request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		reply := conversation.Reply{ID: ident.New(tx.Now()), At: tx.Now()}
		return reply.ID, store.Change(ctx, auth, tx, application.WasReplied, link.ID, func(
			tx *table.Tx, commit *store.Commit, a *application.Applicant,
		) (*application.Applicant, error) {
			if !link.Token.Opens(a) {
				return nil, application.ErrNotFound
			} else if err := conversation.Admits(a, tx.Now(), false); err != nil {
				return nil, err
			}
			commit.By = access.Author{Applicant: true}
			next := new(*a)
			if err := r.fill(ctx, &store.Attacher{Taker: taker, Tx: tx, Posting: commit.Posting, At: tx.Now()}, next, &reply); err != nil {
				return nil, err
			}
			return conversation.Add(tx, next, reply), nil
		})
	})
}

// fill checks the reply, and puts its files on the applicant. One that is handed in becomes an attachment, which a
// recruiter can share with the team. Any earlier one stays.
func (r Reply) fill(ctx context.Context, attacher *store.Attacher, a *application.Applicant, reply *conversation.Reply) (err error) {
	var problems usererr.Fields
	reply.Text, err = normal.Paragraphs(r.Text, conversation.MaxText)
	reply.Text = conversation.Redactor().Text(reply.Text)
	if count := len(r.Attachments) + len(r.Files); count > conversation.MaxAttachments {
		return usererr.At("attachments", "too_many", "Give at most %s.", conversation.MaxAttachments)
	} else if problems.Check("text", err); err == nil && reply.Text == "" && count == 0 {
		problems.Add("text", "required", "Write something, or attach a file.")
	}
	add := func(location string, kind application.FileKind, upload string) error {
		slot, err := attacher.AddPrivate(ctx, a, kind, upload)
		reply.Attachments = append(reply.Attachments, slot)
		return problems.Note(location, err)
	}
	a.Asks = slices.Clone(a.Asks)
	for _, id := range slices.Sorted(maps.Keys(r.Files)) {
		i := slices.IndexFunc(a.Asks, func(ask application.Asked) bool { return ask.ID == id })
		if i < 0 {
			problems.Add("files."+id, "not_asked", "This file is no longer asked for. Attach it to your message instead.")
			continue
		}
		a.Asks[i].UploadID = r.Files[id]
		if err := add("files."+id, application.Attachment, r.Files[id]); err != nil {
			return err
		}
	}
	for _, upload := range r.Attachments {
		if err := add("attachments", application.Received, upload); err != nil {
			return err
		}
	}
	return problems.Err()
}

// RequestUpload allows a file for a correction or a reply. A reply's is taken even after the posting has closed.
func RequestUpload(ctx context.Context, actor access.Actor, link Link, r files.UploadRequest, key string) (files.Ticket, error) {
	_, a, _, err := link.open(ctx, actor)
	if err != nil {
		return files.Ticket{}, err
	}
	r.PostingID, r.ForReply = a.PostingID, true
	return files.RequestUpload(ctx, actor, r, key)
}
