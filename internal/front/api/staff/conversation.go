package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/phrase"
)

// Conversation is the letters that an applicant was sent, and their replies.
type Conversation struct {
	api.List[api.Entry]
	SetAside int `json:"set_aside,omitempty" doc:"How many mails to their address were not filed, and are among the unmatched mail."`
}

type conversationInput struct {
	ByID
	api.Continued
}

func getConversation(ctx context.Context, actor access.Actor, in *conversationInput) (*api.Reply[Conversation], error) {
	c, err := conversation.Of(ctx, actor, in.ID, access.Downloaded)
	entries := api.Map(c.Entries, func(e *conversation.Entry) api.Entry {
		shown := api.EntryOf(e)
		if e.Direction == conversation.Out {
			shown.From = c.Names.Of(e.By)
		}
		return shown
	})
	return reply(Conversation{api.EntriesFrom(entries, in.Continued), c.SetAside}), err
}

type answerRequest conversation.Answer

type answerInput struct {
	ByID
	api.Idempotent
	Body answerRequest
}

type sentAnswer struct {
	ID string `json:"id" doc:"Of its effect, and of its entry once it has left."`
}

func sendAnswer(ctx context.Context, actor access.Actor, in *answerInput) (*api.Reply[sentAnswer], error) {
	id, err := conversation.Send(ctx, actor, in.ID, conversation.Answer(in.Body), in.Key)
	return reply(sentAnswer{id}), err
}

type answeredInput struct {
	ByID
	Seen string `query:"seen" doc:"The id of the last reply that you read, to get 409 if another has come."`
}

func markAnswered(ctx context.Context, actor access.Actor, in *answeredInput) (*none, error) {
	return &none{}, conversation.MarkAnswered(ctx, actor, in.ID, in.Seen)
}

type byAsk struct {
	ByID
	Ask string `path:"ask"`
}

func dropAsk(ctx context.Context, actor access.Actor, in *byAsk) (*none, error) {
	return &none{}, conversation.DropAsk(ctx, actor, in.ID, in.Ask)
}

// UnmatchedMail is a mail that waits for a person to place it.
type UnmatchedMail struct {
	ID          string           `json:"id"`
	At          time.Time        `json:"at"`
	Why         conversation.Why `json:"why" enum:"no_match,spam,virus,too_many"`
	From        string           `json:"from"`
	Subject     string           `json:"subject"`
	Text        string           `json:"text"`
	Automatic   bool             `json:"automatic"`
	Unverified  bool             `json:"unverified,omitempty" doc:"It failed DMARC, so its sender may be forged."`
	Filenames   []string         `json:"filenames,omitempty"`
	Problems    []string         `json:"problems,omitempty" doc:"What was refused or cut."`
	ApplicantID string           `json:"applicant_id,omitempty" doc:"Whom its address names."`
	ExpiresAt   time.Time        `json:"expires_at"`
}

func listUnmatched(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[UnmatchedMail]], error) {
	list, err := conversation.ListUnmatched(ctx, actor, in.Page())
	return api.ListOf(list, func(u *conversation.Unmatched) UnmatchedMail {
		r := u.Reply
		return UnmatchedMail{
			u.ID, r.At, u.Why, r.From, r.Subject, r.Text, r.Automatic, r.Unverified, u.Filenames, api.Map(r.Problems, phrase.Phrase.String),
			u.ApplicantID, u.ExpiresAt(),
		}
	}), err
}

func getUnmatchedFile(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Download], error) {
	link, err := conversation.Original(ctx, actor, in.ID)
	return reply(Download{link}), err
}

type placement struct {
	ApplicantID string `json:"applicant_id"`
}

type placeInput struct {
	ByID
	Body placement
}

func placeMail(ctx context.Context, actor access.Actor, in *placeInput) (*none, error) {
	return &none{}, conversation.Place(ctx, actor, in.ID, in.Body.ApplicantID)
}

func discardMail(ctx context.Context, actor access.Actor, in *ByID) (*none, error) {
	return &none{}, conversation.Discard(ctx, actor, in.ID)
}
