package applicants

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application/portal"
)

// OwnOffer is an offer as its applicant sees it.
type OwnOffer portal.JobOffer

func getOffer(ctx context.Context, in *ByID) (*api.Reply[*OwnOffer], error) {
	o, err := portal.GetOffer(ctx, api.Actor(ctx), in.link(ctx))
	return &api.Reply[*OwnOffer]{Body: (*OwnOffer)(o)}, err
}

type offerAnswer portal.Answer

type answerInput struct {
	ByID
	Body offerAnswer
}

func answerOffer(ctx context.Context, in *answerInput) (*api.Reply[*OwnOffer], error) {
	if err := portal.AnswerOffer(ctx, api.Actor(ctx), in.link(ctx), portal.Answer(in.Body)); err != nil {
		return nil, err
	}
	return getOffer(ctx, &in.ByID)
}
