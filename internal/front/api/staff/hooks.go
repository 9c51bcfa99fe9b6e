package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/posting"
)

type Webhook struct {
	ID         string    `json:"id"`
	URL        string    `json:"url"`
	Secret     string    `json:"secret,omitempty" doc:"Shown only when it is created."`
	Disabled   bool      `json:"disabled" doc:"It answered 410, and gets no calls until it is enabled."`
	DisabledAt time.Time `json:"disabled_at,omitzero"`
	CreatedAt  time.Time `json:"created_at"`
	Events     []string  `json:"events,omitempty" doc:"The optional events that it gets."`
}

type newWebhook struct {
	URL    string   `json:"url"`
	Events []string `json:"events,omitempty" doc:"More to get: applicant.stage_changed, review.submitted, message.sent, booking.created, booking.changed, booking.cancelled."`
}

func addWebhook(ctx context.Context, actor access.Actor, in *api.Creating[newWebhook]) (*api.Reply[Webhook], error) {
	added, _, err := webhook.Add(ctx, actor, in.Body.URL, in.Body.Events, in.Key)
	return reply(Webhook(added)), err
}

func listWebhooks(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[Webhook]], error) {
	endpoints, err := webhook.List(ctx, actor)
	list := api.List[Webhook]{Items: []Webhook{}}
	for _, e := range endpoints {
		if e.ID > in.Cursor && len(list.Items) == in.Limit {
			list.NextCursor = list.Items[in.Limit-1].ID
		} else if e.ID > in.Cursor {
			list.Items = append(list.Items, Webhook(e))
		}
	}
	return reply(list), err
}

type subscription struct {
	Events []string `json:"events" doc:"All the optional events that it is to get."`
}

type subscribeInput struct {
	ByID
	Body subscription
}

func subscribe(ctx context.Context, actor access.Actor, in *subscribeInput) (*api.Reply[Webhook], error) {
	changed, err := webhook.Subscribe(ctx, actor, in.ID, in.Body.Events, nil)
	return reply(Webhook(changed)), err
}

func enableWebhook(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Webhook], error) {
	enabled, err := webhook.Enable(ctx, actor, in.ID)
	return reply(Webhook(enabled)), err
}

type slackEdit struct {
	URL   string `json:"url,omitempty" doc:"An incoming webhook's. It is never shown again. Left out, it stays as it is."`
	Names bool   `json:"names,omitempty" doc:"Name applicants, unless the posting is blind or restricted."`
}

type slackInput struct {
	ByID
	Body slackEdit
}

func setSlack(ctx context.Context, actor access.Actor, in *slackInput) (*none, error) {
	return &none{}, digest.SetSlack(ctx, actor, in.ID, in.Body.URL, posting.Slack{Names: in.Body.Names})
}
