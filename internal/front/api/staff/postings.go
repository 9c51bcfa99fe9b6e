package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
)

// Posting is a posting as staff see it.
type Posting struct {
	ID             string             `json:"id"`
	Version        int                `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Title          string             `json:"title"`
	Description    string             `json:"description"`
	Location       string             `json:"location"`
	Language       string             `json:"language" enum:"ko,en"`
	Questions      []posting.Question `json:"questions"`
	Removed        []posting.Question `json:"removed_questions" doc:"No longer asked. Their answers stay."`
	Followers      []string           `json:"followers"`
	Status         posting.Status     `json:"status" enum:"open,closed"`
	Accepting      bool               `json:"accepting" doc:"It takes applications now: it is open, and its deadline has not passed."`
	ClosesAt       time.Time          `json:"closes_at,omitzero"`
	RetentionDays  int                `json:"retention_days,omitempty"`
	EraseAt        time.Time          `json:"erase_at,omitzero" doc:"When retention ends."`
	CreatedAt      time.Time          `json:"created_at"`
	Stages         []countedStage     `json:"stages"`
	ApplicantCount int                `json:"applicant_count"`
}

type countedStage struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	Template       string `json:"template,omitempty" doc:"The name of its notice's template, if that is not its id."`
	ApplicantCount int    `json:"applicant_count"`
}

func showPosting(p *posting.Counted) Posting {
	return Posting{
		ID: p.ID, Version: p.Version(), Title: p.Title, Description: p.Description, Location: p.Location, Language: p.Language,
		Questions: append([]posting.Question{}, p.Questions...), Removed: append([]posting.Question{}, p.Removed...), Followers: append([]string{}, p.Followers...),
		Status: p.Status, Accepting: p.Accepting, ClosesAt: p.ClosesAt, RetentionDays: p.RetentionDays, EraseAt: p.EraseAt(), CreatedAt: p.CreatedAt,
		Stages:         api.Map(p.Pipeline(), func(s posting.Stage) countedStage { return countedStage{s.ID, s.Name, s.Template, p.Counts[s.ID]} }),
		ApplicantCount: p.Counts.Total(),
	}
}

func replyPosting(p *posting.Counted, err error) (*api.Reply[Posting], error) {
	if err != nil {
		return nil, err
	}
	return reply(showPosting(p)), nil
}

type postingEdit struct {
	Version       int                      `json:"version,omitempty"`
	Title         *string                  `json:"title,omitempty" doc:"A new posting must have one."`
	Description   *string                  `json:"description,omitempty"`
	Location      *string                  `json:"location,omitempty"`
	Language      *string                  `json:"language,omitempty" enum:"ko,en"`
	Questions     *[]posting.Question      `json:"questions,omitempty"`
	Followers     *[]string                `json:"followers,omitempty" doc:"Emails."`
	Stages        *[]stageEdit             `json:"stages,omitempty" doc:"All of them, in order: renamed, added or reordered."`
	ClosesAt      api.Clearable[time.Time] `json:"closes_at,omitzero"`
	Status        *posting.Status          `json:"status,omitempty" enum:"open,closed"`
	RetentionDays api.Clearable[int]       `json:"retention_days,omitzero" doc:"Erase the posting this long after it closes. 0 is off."`
}

type stageEdit struct {
	posting.Stage
	ApplicantCount int `json:"applicant_count,omitempty" doc:"Ignored, so that stages can be sent back as they came."`
}

func (e postingEdit) domain() posting.Edit {
	edit := posting.Edit{
		Version: e.Version, Title: e.Title, Description: e.Description, Location: e.Location, Language: e.Language, Questions: e.Questions,
		Followers: e.Followers, ClosesAt: e.ClosesAt.Value, Status: e.Status, RetentionDays: e.RetentionDays.Value,
	}
	if e.Stages != nil {
		edit.Stages = new(api.Map(*e.Stages, func(s stageEdit) posting.Stage { return s.Stage }))
	}
	return edit
}

func createPosting(ctx context.Context, actor access.Actor, in *api.Creating[postingEdit]) (*api.Reply[Posting], error) {
	return replyPosting(posting.Create(ctx, actor, in.Body.domain(), in.Key))
}

func listPostings(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[Posting]], error) {
	list, err := posting.List(ctx, actor, in.Page())
	if err != nil {
		return nil, err
	}
	return api.ListOf(list, showPosting), nil
}

func getPosting(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Posting], error) {
	return replyPosting(posting.Get(ctx, actor, in.ID))
}

type editPostingInput struct {
	ByID
	Body postingEdit
}

func editPosting(ctx context.Context, actor access.Actor, in *editPostingInput) (*api.Reply[Posting], error) {
	return replyPosting(posting.Update(ctx, actor, in.ID, in.Body.domain()))
}

type erasePostingInput struct {
	ByID
	Force bool `query:"force" doc:"Erase it even though messages to its applicants are unsent."`
}

func erasePosting(ctx context.Context, actor access.Actor, in *erasePostingInput) (*none, error) {
	return &none{}, privacy.ErasePosting(ctx, actor, in.ID, in.Force)
}
