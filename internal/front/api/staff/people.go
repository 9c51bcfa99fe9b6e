package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
)

// OtherApplication is another application that seems to be the same person's.
type OtherApplication struct {
	ID        string           `json:"id"`
	PostingID string           `json:"posting_id"`
	Title     string           `json:"title" doc:"The posting's."`
	Stage     string           `json:"stage"`
	Outcome   posting.Outcome  `json:"outcome" enum:"in_process,hired,not_hired"`
	Reason    string           `json:"reason,omitempty" doc:"Only for recruiters."`
	AppliedAt time.Time        `json:"applied_at"`
	MatchedBy duplicates.Match `json:"matched_by" doc:"transfer, email or name_and_phone."`
}

type otherApplications struct {
	Items     []OtherApplication `json:"items" nullable:"false" doc:"Up to 50, newest first."`
	Dismissed []OtherApplication `json:"dismissed,omitempty" doc:"Those that staff have said are someone else's."`
}

func listOthers(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[otherApplications], error) {
	others, err := list.OthersOf(ctx, actor, in.ID)
	shown := otherApplications{Items: []OtherApplication{}}
	for _, o := range others {
		one := OtherApplication{o.ID, o.PostingID, o.Posting.Title, o.Stage, o.Outcome(o.Posting), o.Reason, o.AppliedAt, o.MatchedBy}
		if o.Dismissed {
			shown.Dismissed = append(shown.Dismissed, one)
		} else {
			shown.Items = append(shown.Items, one)
		}
	}
	return reply(shown), err
}

type byOther struct {
	ByID
	Other string `path:"other"`
}

func dismiss(undo bool) func(context.Context, access.Actor, *byOther) (*none, error) {
	return func(ctx context.Context, actor access.Actor, in *byOther) (*none, error) {
		return &none{}, profile.Dismiss(ctx, actor, in.ID, in.Other, undo)
	}
}

type Transfer struct {
	Work
	transfer.Terms
	Transferred int                 `json:"transferred"`
	Unplaced    []transfer.Unplaced `json:"unplaced" nullable:"false" doc:"The questions whose answers do not simply carry over."`
	Reveals     bool                `json:"reveals,omitempty" doc:"The first posting is restricted or blind, and the other posting's team will see the copies."`
}

type transferRequest transfer.Request

func startTransfer(ctx context.Context, actor access.Actor, in *api.Creating[transferRequest]) (*api.Reply[Transfer], error) {
	id, err := transfer.Start(ctx, actor, list.Everyone, transfer.Request(in.Body), in.Key)
	if err != nil {
		return nil, err
	}
	return getTransfer(ctx, actor, &ByID{id})
}

func getTransfer(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Transfer], error) {
	r, err := transfer.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Transfer{showWork(r.Report), r.Terms, r.Taken, r.Unplaced, r.Reveals}), nil
}
