package console

import (
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// exchange is an applicant's conversation, on their page.
type exchange struct {
	conversation.Conversation
	Waiting []*conversation.Entry // the replies since the last letter, while they are unanswered
	Subject string                // the usual one of an answer
	Asks    []asked
}

type asked struct {
	application.Asked
	File application.File
	Slot application.FileKind
}

func (v visit) exchange(a *profile.Profile) (x exchange, err error) {
	x.Conversation, err = conversation.Of(v.ctx, v.actor, a.ID, access.Viewed)
	subject := application.Subject{Company: v.Company, Posting: a.Posting, Applicant: a.Applicant}
	x.Subject = conversation.SubjectAfter(conversation.Reply{}, subject)
	for _, e := range x.Entries {
		if e.Direction == conversation.Out {
			continue
		} else if e.ID == a.Conversation.Latest {
			x.Subject = conversation.SubjectAfter(e.Reply, subject)
		}
		// A reply bears the time at which it came, which is before it was filed.
		if since := a.Conversation.Unanswered; !since.IsZero() && !e.Automatic &&
			(e.ID == a.Conversation.Latest || since.Sub(e.At) < time.Minute) {
			x.Waiting = append(x.Waiting, e)
		}
	}
	const shown = 5 // the timeline has all
	x.Waiting = x.Waiting[max(0, len(x.Waiting)-shown):]
	for _, ask := range a.Asks {
		x.Asks = append(x.Asks, asked{ask, a.HandedIn(ask), application.Attachment.Slot(ask.UploadID)})
	}
	return x, err
}

// withConversation merges replies and notes into a timeline, which is newest first, and gives its letters their files.
func withConversation(entries []entry, a *profile.Profile, x exchange) []entry {
	add := func(e entry) {
		place := slices.IndexFunc(entries, func(other entry) bool { return other.At.Before(e.At) })
		if place < 0 {
			place = len(entries)
		}
		entries = slices.Insert(entries, place, e)
	}
	for _, e := range x.Entries {
		if e.Direction == conversation.In {
			label := map[bool]phrase.Phrase{true: phrase.New("Replied by mail"), false: phrase.New("Wrote on their own page")}[e.ByMail]
			add(entry{At: e.At, Label: label, Reply: e})
		} else if i := slices.IndexFunc(entries, func(shown entry) bool { return shown.LetterID == e.ID }); i >= 0 {
			entries[i].Files = e.Files
		}
	}
	for _, note := range a.Notes {
		add(entry{At: note.At, By: note.Author, Label: phrase.New("Added a note"), Note: note.ID})
	}
	return entries
}

// uploads returns those that a form has in its fields upload1 to upload3.
func (v visit) uploads() []string {
	return slices.DeleteFunc(slices.Concat(v.Form["upload1"], v.Form["upload2"], v.Form["upload3"]), func(id string) bool { return id == "" })
}

// converse answers an applicant, marks them as answered, or stops waiting for a file.
func converse(v visit) (err error) {
	id, seen, said := v.Path("applicant"), v.Form.Get("seen_reply"), saved
	switch {
	case v.Form.Has("drop"):
		err = conversation.DropAsk(v.ctx, v.actor, id, v.Form.Get("drop"))
	case v.Checked("answered"):
		err = conversation.MarkAnswered(v.ctx, v.actor, id, seen)
	default:
		answer := conversation.Answer{Subject: v.Form.Get("subject"), Body: v.Form.Get("body"), Attachments: v.uploads(), Seen: &seen}
		said = answered
		_, err = conversation.Send(v.ctx, v.actor, id, answer, v.Form.Get("key"))
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), said)
}

func openMailFile(v visit) error {
	c, err := conversation.Of(v.ctx, v.actor, v.Path("applicant"), access.Downloaded)
	if err != nil {
		return err
	}
	link, err := conversation.LinkAmong(c.Entries, v.Path("upload"))
	if err != nil {
		return err
	}
	return v.Leave(link)
}

type unmatchedPage struct {
	Mails []unmatchedMail
	Next  string
}

type unmatchedMail struct {
	*conversation.Unmatched
	Candidates []web.Option
}

// listUnmatched offers, for each mail, the applicants with its sender's address, or those whom a search finds.
func listUnmatched(v visit) error {
	const perPage = 10
	found, err := conversation.ListUnmatched(v.ctx, v.actor, page.Request{Cursor: v.Query("cursor"), Limit: perPage})
	if err != nil {
		return err
	}
	postings, err := posting.All(v.ctx, v.actor)
	d := unmatchedPage{Next: found.Next}
	for i := 0; err == nil && i < len(found.Items); i++ {
		m := unmatchedMail{Unmatched: found.Items[i]}
		m.Candidates, err = v.candidates(m.Unmatched, postings)
		d.Mails = append(d.Mails, m)
	}
	if err != nil {
		return err
	}
	return v.show("unmatched", phrase.New("Mail to place"), d)
}

func (v visit) candidates(u *conversation.Unmatched, postings []*posting.Posting) (options []web.Option, err error) {
	words := u.Reply.From
	if v.Query("mail") == u.ID {
		words = v.Query("who")
	} else if u.ApplicantID != "" {
		a, err := profile.View(v.ctx, v.actor, u.ApplicantID)
		if err != nil {
			return nil, err
		}
		return []web.Option{{Value: a.ID, Label: a.Name + " · " + a.Posting.Title + " · " + a.Email}}, nil
	}
	if strings.TrimSpace(words) == "" {
		return nil, nil
	}
	found, err := list.Find(v.ctx, v.actor, list.Query{Filter: search.Filter{Search: words}}, page.Request{Limit: 10})
	if usererr.As(err) != nil { // a sender is any text, and may be no search
		return nil, nil
	}
	for i := 0; err == nil && i < len(found.Items); i++ {
		item := found.Items[i]
		if at := slices.IndexFunc(postings, func(p *posting.Posting) bool { return p.ID == item.PostingID }); at >= 0 && v.manages(postings[at]) {
			options = append(options, web.Option{Value: item.ID, Label: item.Name + " · " + postings[at].Title + " · " + item.Email})
		}
	}
	return options, err
}

func placeMail(v visit) error {
	if v.Checked("discard") {
		return v.finish(conversation.Discard(v.ctx, v.actor, v.Path("mail")), listUnmatched, "/unmatched", discarded)
	}
	return v.finish(conversation.Place(v.ctx, v.actor, v.Path("mail"), v.Form.Get("applicant_id")), listUnmatched, "/unmatched", placed)
}

func openUnmatched(v visit) error {
	link, err := conversation.Original(v.ctx, v.actor, v.Path("mail"))
	if err != nil {
		return err
	}
	return v.Leave(link)
}
