package announce

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxAsks is how many files one message can ask for.
const maxAsks = 10

// Enclosing is what a message sends along, and what it asks for.
type Enclosing struct {
	Attachments []string          `json:"attachments,omitempty" doc:"Up to 5 uploads of the kind attachment, of 5 MB in all."`
	Asks        []application.Ask `json:"asks,omitempty" doc:"Up to 10 files for each applicant to hand in on their own page, by reply_by."`
}

// enclose checks what a new message encloses.
func (o order) enclose(ctx context.Context, tx *table.Tx, c *company.Company, postingID string, m *Message,
	problems *usererr.Fields) error {
	m.Attachments = o.enclosing.Attachments
	if len(o.enclosing.Asks) > maxAsks {
		problems.Add("asks", "too_many", "Give at most %s.", maxAsks)
		return nil
	}
	for i, ask := range o.enclosing.Asks {
		var err error
		at := fmt.Sprintf("asks[%d]", i)
		ask.Label, err = normal.RequiredLine(ask.Label, 60)
		problems.Check(at+".label", err)
		if ask.ID = cmp.Or(ask.ID, ident.Hash(strings.ToLower(ask.Label))[:12]); !ident.Choosable(ask.ID) {
			problems.Add(at+".id", "bad_id", "Use up to 64 letters, digits, hyphens and underscores.")
		} else if slices.ContainsFunc(m.Asks, func(other application.Ask) bool { return other.ID == ask.ID }) {
			problems.Add(at+".label", "repeated", "“%s” is given twice.", ask.Label)
		}
		m.Asks = append(m.Asks, ask)
	}
	switch {
	case o.invites:
	case len(m.Asks) > 0 && o.replyBy == "":
		problems.Add("reply_by", "required", "This is required.")
	case len(m.Asks) == 0 && o.replyBy != "":
		problems.Add("asks", "required", "Name the files to hand in by that date.")
	case len(m.Asks) > 0:
		var err error
		m.ReplyBy, err = c.Moment(o.replyBy, true)
		problems.Check("reply_by", err)
	}
	for _, w := range m.words {
		if len(m.Asks) > 0 {
			w.Translations = Translations{m.asking(w.In(phrase.Korean), c, phrase.Korean), m.asking(w.In(phrase.English), c, phrase.English)}
		}
	}
	uploads, err := o.taker.TakeAttachments(ctx, tx, postingID, m.Attachments)
	for i := 0; o.who.DryRun && i < len(uploads); i++ {
		m.Filenames = append(m.Filenames, uploads[i].Filename)
	}
	return problems.Note("attachments", err)
}

// claimAttachments keeps them with the applicant, if the message is to one alone, and else with the posting.
func (o order) claimAttachments(ctx context.Context, tx *table.Tx, m *Message) error {
	uploads, err := o.taker.TakeAttachments(ctx, tx, m.PostingID, m.Attachments)
	if err != nil || len(uploads) == 0 {
		var problems usererr.Fields
		err = problems.Note("attachments", err)
		return cmp.Or(err, problems.Err())
	} else if m.Only == "" {
		for i := 0; err == nil && i < len(uploads); i++ {
			err = files.Share(ctx, tx, o.Follows, uploads[i])
		}
		return err
	}
	return store.Amend(ctx, o.Env, tx, application.WasReplied, m.PostingID, m.Only, func(
		commit *store.Commit, a *application.Applicant,
	) (next *application.Applicant, err error) {
		next = new(*a)
		attacher := store.Attacher{Taker: o.taker, Tx: tx, Posting: commit.Posting, By: application.Staff, At: tx.Now()}
		for i := 0; err == nil && i < len(uploads); i++ {
			_, err = attacher.Enclose(ctx, next, uploads[i].ID)
		}
		return next, err
	})
}

// asking ends a text with the files that the message asks for, and the link to hand them in.
func (m *Message) asking(t Text, c *company.Company, language string) Text {
	if len(m.Asks) == 0 {
		return t
	}
	t.Body += "\n\n" + phrase.New("Please hand these in on your own page by %s:", c.When(m.ReplyBy, language)).In(language)
	for _, ask := range m.Asks {
		t.Body += "\n- " + strings.ReplaceAll(ask.Label, "{{", "{ {")
	}
	t.Body += "\n{{link}}"
	return t
}

// says reports whether a stored text was made from a given one.
func (m *Message) says(stored, given Text) bool {
	return stored.linked() == given.linked() ||
		len(m.Asks) > 0 && stored.Subject == given.Subject && strings.HasPrefix(stored.Body, given.Body+"\n\n")
}
