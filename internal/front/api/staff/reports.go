package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/hiring/search/list"
)

type funnelInput struct {
	ByID
	Position string `query:"position"`
}

func getFunnel(ctx context.Context, actor access.Actor, in *funnelInput) (*api.Reply[*reports.Funnel], error) {
	funnel, err := reports.Get(ctx, actor, in.ID, in.Position)
	return reply(funnel), err
}

func exportFunnel(ctx context.Context, actor access.Actor, in *funnelInput) (*api.Reply[Download], error) {
	link, err := reports.Workbook(ctx, actor, in.ID, in.Position, "")
	return reply(Download{link}), err
}

func listTodo(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[api.List[reports.Task]], error) {
	tasks, err := reports.Todo(ctx, actor)
	return reply(api.List[reports.Task]{Items: tasks}), err
}

type erasedPosting struct {
	ID       string    `json:"id" doc:"Its funnel can still be read."`
	Title    string    `json:"title"`
	ErasedAt time.Time `json:"erased_at"`
}

func listErased(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[api.List[erasedPosting]], error) {
	all, err := reports.Erased(ctx, actor)
	show := func(p *posting.Posting) erasedPosting { return erasedPosting{p.ID, p.Title, p.ErasingSince} }
	return reply(api.List[erasedPosting]{Items: api.Map(all, show)}), err
}

func getReport(ctx context.Context, actor access.Actor, in *overview.Period) (*api.Reply[*overview.Report], error) {
	r, err := overview.Get(ctx, actor, list.Everyone, *in)
	return reply(r), err
}

func exportReport(ctx context.Context, actor access.Actor, in *overview.Period) (*api.Reply[Download], error) {
	link, err := reports.CompanyWorkbook(ctx, actor, *in, "")
	return reply(Download{link}), err
}

type reportSubscription struct {
	Weekly bool `json:"weekly"`
}

func getSubscription(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[reportSubscription], error) {
	on, err := overview.IsSubscribed(ctx, actor)
	return reply(reportSubscription{on}), err
}

func setSubscription(
	ctx context.Context, actor access.Actor, in *struct{ Body reportSubscription },
) (*api.Reply[reportSubscription], error) {
	return reply(in.Body), overview.Subscribe(ctx, actor, in.Body.Weekly)
}
