package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search/views"
)

type newView struct {
	Name  string `json:"name"`
	Query string `json:"query" doc:"The parameters of GET /v1/applicants, such as stage=applied&sort=-score. Not q or people."`
}

type addViewInput struct {
	ByID
	api.Idempotent
	Body newView
}

func addView(ctx context.Context, actor access.Actor, in *addViewInput) (*api.Reply[views.View], error) {
	view, err := views.Add(ctx, actor, in.ID, in.Body.Name, in.Body.Query, in.Key)
	return reply(view), err
}

func listViews(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[api.List[views.View]], error) {
	all, err := views.Of(ctx, actor, in.ID)
	return reply(api.List[views.View]{Items: append([]views.View{}, all...)}), err
}

type removeViewInput struct {
	ByID
	ViewID string `path:"view"`
}

func removeView(ctx context.Context, actor access.Actor, in *removeViewInput) (*none, error) {
	return &none{}, views.Remove(ctx, actor, in.ID, in.ViewID)
}
