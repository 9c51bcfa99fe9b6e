// Package conversation is what applicants write back, by mail or on their own page, and what recruiters answer. A mail
// that reached Jiwon is on an applicant's record, once, or in a list for a person to place (G18).
package conversation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/redact"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Limits on one applicant's replies.
const (
	MaxText        = 10_000 // characters of a reply, and again of what it quotes
	MaxAttachments = 20     // of a reply
	maxADay        = 20
	maxReplies     = 100
)

// Reply is something that an applicant wrote, or that came to their address. It holds no token.
type Reply struct {
	ID         string    `json:"id"` // of a mail, a hash of its Message-ID
	At         time.Time `json:"at"`
	From       string    `json:"from,omitempty"` // as the mail claims; empty for one from their page
	Subject    string    `json:"subject,omitempty"`
	Text       string    `json:"text,omitempty"`
	Quoted     string    `json:"quoted,omitempty"`
	Automatic  bool      `json:"automatic,omitempty"`
	ByMail     bool      `json:"by_mail,omitempty"`
	Stranger   bool      `json:"stranger,omitempty"`   // From was not the applicant's address
	Unverified bool      `json:"unverified,omitempty"` // it failed DMARC

	Attachments []application.FileKind `json:"attachments,omitempty"`
	Original    application.FileKind   `json:"original,omitempty"` // the whole mail
	Thread      []string               `json:"thread,omitempty"`   // the ids that an answer refers to
	Problems    []phrase.Phrase        `json:"problems,omitempty"` // what was refused or cut
}

// Doubtful reports whether someone other than the applicant may have written it. Nothing of it is shown or sent to them.
func (r Reply) Doubtful() bool { return r.Stranger || r.Unverified }

// Redactor takes out applicants' tokens, which a reply often quotes.
var Redactor = sync.OnceValue(func() redact.Redactor { return redact.New(application.TokenPrefix) })

var ReplyType = &table.Type[Reply]{Name: "reply"}

func ReplyItem(companyID, applicantID, id string) table.Item[Reply] {
	return ReplyType.At(application.Partition(companyID, applicantID), "reply#"+id)
}

// Why an applicant's record takes no more replies.
var (
	ErrTooManyToday = usererr.Conflict("too_many_replies", "At most %s replies a day are taken.", maxADay)
	ErrFull         = usererr.Conflict("conversation_full", "An application holds at most %s replies.", maxReplies)
)

// Admits refuses a reply past the limits. One that a person has placed is past no daily limit.
func Admits(a *application.Applicant, now time.Time, placed bool) error {
	switch c := a.Conversation; {
	case c.Replies >= maxReplies:
		return ErrFull
	case !placed && c.Day == now.UTC().Format(time.DateOnly) && c.OnDay >= maxADay:
		return ErrTooManyToday
	}
	return nil
}

// Add stores a reply, and returns the applicant with it counted. Unless a program sent it, it waits for an answer.
func Add(tx *table.Tx, a *application.Applicant, r Reply) *application.Applicant {
	next := *a
	c, today := &next.Conversation, tx.Now().UTC().Format(time.DateOnly)
	if c.Day != today {
		c.Day, c.OnDay = today, 0
	}
	if c.Replies, c.OnDay = c.Replies+1, c.OnDay+1; !r.Automatic {
		c.Latest, c.LatestAt, c.Unanswered = r.ID, tx.Now(), cmp.Or(c.Unanswered, tx.Now())
	}
	r.Stranger = r.ByMail && !strings.EqualFold(r.From, a.Email)
	ReplyItem(hiring.CompanyOf(a.PostingID), a.ID, r.ID).Put(tx, &r)
	return &next
}

var (
	Tell = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "reply_news", Queue: hiring.RecordsQueue, Label: phrase.New("Tell the recruiters of a reply"),
	}}
	NewsMail = outbox.Kind[access.ForMember]{Spec: outbox.Spec{
		Name: "reply_news_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Mail about a reply"),
	}}
)

// PlanNews enqueues [Tell] when an applicant begins to wait for an answer. Further replies meanwhile wake nobody again.
func PlanNews(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		if c.Before.Conversation.Unanswered.IsZero() && !c.After.Conversation.Unanswered.IsZero() {
			rows = append(rows, Tell.New(event, outbox.None{}, c.After.ID))
		}
	}
	return rows
}

// FanOut runs [Tell]. It writes to those whom the posting names and who may read replies or, without any, to the admins.
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, _ outbox.None) error {
	const maxTold = 50
	p, err := posting.Item(row.Event.Scope).Get(ctx, tx)
	if p.Gone() {
		return cmp.Or(err, hiring.Deleted())
	}
	members, err := access.Members(row.Event.Tenant).Collect(ctx, tx.Outside())
	told := slices.DeleteFunc(slices.Clone(members), func(m *access.Member) bool {
		return !p.Names(m) || !application.ViewerOf(m.Identity(row.Event.Tenant), p).Sees("Conversation") ||
			m.Identity(row.Event.Tenant).RoleIn(p.PostingTeam) == ""
	})
	if len(told) == 0 {
		told = slices.DeleteFunc(members, func(m *access.Member) bool { return m.Role != access.Admin })
	}
	for _, m := range told[:min(len(told), maxTold)] {
		outbox.Save(tx, NewsMail.Then(row, access.ForMember{MemberID: m.ID}, tx.Now(), row.Subjects...))
	}
	return err
}
