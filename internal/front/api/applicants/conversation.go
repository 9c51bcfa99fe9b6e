package applicants

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/portal"
)

// OwnConversation is the letters that an applicant was sent, and their own replies.
type OwnConversation struct {
	api.List[api.Entry]
	Asks []api.Asked `json:"asks" nullable:"false"`
}

type conversationInput struct {
	ByID
	api.Continued
}

func getConversation(ctx context.Context, in *conversationInput) (*api.Reply[OwnConversation], error) {
	c, err := portal.GetConversation(ctx, api.Actor(ctx), in.link(ctx))
	asks := api.Map(c.Asks, func(a portal.Ask) api.Asked { return api.AskedOf(a.Asked, a.File) })
	return &api.Reply[OwnConversation]{Body: OwnConversation{api.EntriesFrom(api.Map(c.Entries, api.EntryOf), in.Continued), asks}}, err
}

type ownReply portal.Reply

type replyInput struct {
	ByID
	api.Idempotent
	Body ownReply
}

type sentReply struct {
	ID string `json:"id"`
}

func sendReply(ctx context.Context, in *replyInput) (*api.Reply[sentReply], error) {
	id, err := portal.SendReply(ctx, api.Actor(ctx), in.link(ctx), portal.Reply(in.Body), in.Key)
	return &api.Reply[sentReply]{Body: sentReply{id}}, err
}

type replyFile struct {
	Filename string `json:"filename"`
	Size     int64  `json:"size" doc:"Exactly, in bytes."`
}

type uploadInput struct {
	ByID
	api.Idempotent
	Body replyFile
}

func requestUpload(ctx context.Context, in *uploadInput) (*api.Reply[public.Ticket], error) {
	request := files.UploadRequest{Kind: application.Attachment, Filename: in.Body.Filename, Size: in.Body.Size}
	t, err := portal.RequestUpload(ctx, api.Actor(ctx), in.link(ctx), request, in.Key)
	return &api.Reply[public.Ticket]{Body: public.Ticket{ID: t.ID, URL: t.URL, Fields: t.Fields}}, err
}
