package staff

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/sso"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/posting"
)

type member struct {
	ID          string      `json:"id"`
	Email       string      `json:"email"`
	Name        string      `json:"name"`
	Role        access.Role `json:"role" enum:"admin,recruiter,reviewer"`
	CreatedAt   time.Time   `json:"created_at"`
	Warnings    []warning   `json:"warnings,omitempty" doc:"When they are invited to review a blind posting, and can see names elsewhere."`
	HasCalendar bool        `json:"has_calendar,omitempty"`
}

func showMember(m *access.Member) member {
	return member{ID: m.ID, Email: m.Email, Name: m.Name, Role: m.Role, CreatedAt: m.CreatedAt, HasCalendar: m.Calendar != ""}
}

func replyMember(m *access.Member, err error) (*api.Reply[member], error) {
	if err != nil {
		return nil, err
	}
	return reply(showMember(m)), nil
}

type newMember struct {
	Email string      `json:"email"`
	Name  string      `json:"name,omitempty"`
	Role  access.Role `json:"role,omitempty" enum:"admin,recruiter,reviewer" doc:"recruiter by default."`
}

func addMember(ctx context.Context, actor access.Actor, in *api.Creating[newMember]) (*api.Reply[member], error) {
	invitation := team.Invitation{Email: in.Body.Email, Name: in.Body.Name, Role: cmp.Or(in.Body.Role, access.Recruiter)}
	return replyMember(team.AddMember(ctx, actor, invitation, in.Key))
}

type memberEdit struct {
	Name api.Clearable[string] `json:"name,omitzero"`
	Role *access.Role          `json:"role,omitempty" enum:"admin,recruiter,reviewer"`
}

type editMemberInput struct {
	ByID
	Body memberEdit
}

func editMember(ctx context.Context, actor access.Actor, in *editMemberInput) (*api.Reply[member], error) {
	return replyMember(team.EditMember(ctx, actor, in.ID, team.Edit{Name: in.Body.Name.Value, Role: in.Body.Role}))
}

func removeMember(ctx context.Context, actor access.Actor, in *ByID) (*none, error) {
	_, err := team.RemoveMember(ctx, actor, in.ID)
	return &none{}, err
}

func listMembers(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[member]], error) {
	list, err := team.Members(ctx, actor, in.Page())
	return api.ListOf(list, showMember), err
}

func listColleagues(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[api.List[member]], error) {
	members, err := team.Colleagues(ctx, actor)
	return reply(api.List[member]{Items: api.Map(members, showMember)}), err
}

type newReviewer struct {
	Position string `json:"position,omitempty" doc:"To review only its applicants."`
	Email    string `json:"email"`
	Name     string `json:"name,omitempty" doc:"For someone who is no member yet."`
}

type inviteReviewerInput struct {
	ByID
	api.Idempotent
	Body newReviewer
}

func inviteReviewer(ctx context.Context, actor access.Actor, in *inviteReviewerInput) (*api.Reply[member], error) {
	m, err := team.InviteReviewer(ctx, actor, in.ID, team.Reviewer{Email: in.Body.Email, Name: in.Body.Name, Position: in.Body.Position},
		in.Key)
	if err != nil {
		return nil, err
	}
	p, err := posting.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	shown := showMember(m)
	if m.SeesThrough(p.PostingTeam) {
		shown.Warnings = warnings("body.email", m.SeesThroughWarning())
	}
	return reply(shown), nil
}

// SignOn is a company's single sign-on.
type SignOn struct {
	sso.Setup
	SignInURL   string `json:"sign_in_url" doc:"Where members begin."`
	RedirectURI string `json:"redirect_uri" doc:"Register it with the issuer."`
}

func replySignOn(ctx context.Context, actor access.Actor, setup sso.Setup, err error) (*api.Reply[SignOn], error) {
	begin, callback := sso.Addresses(gateway.Base(ctx).String(), actor.Who().CompanyID)
	return reply(SignOn{setup, begin, callback}), err
}

func getSignOn(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[SignOn], error) {
	setup, err := sso.Get(ctx, actor)
	return replySignOn(ctx, actor, setup, err)
}

type signOnEdit struct {
	sso.Setup
	ClientSecret string `json:"client_secret,omitempty" doc:"It is never shown again. Leave it out to keep it, while the issuer and the client stay."`
}

func setSignOn(ctx context.Context, actor access.Actor, in *struct{ Body signOnEdit }) (*api.Reply[SignOn], error) {
	setup, err := sso.Set(ctx, actor, in.Body.Setup, in.Body.ClientSecret)
	return replySignOn(ctx, actor, setup, err)
}

func removeSignOn(ctx context.Context, actor access.Actor, _ *none) (*none, error) {
	return &none{}, sso.Remove(ctx, actor)
}

type newKey struct {
	Name string      `json:"name,omitempty"`
	Role access.Role `json:"role,omitempty" enum:"admin,recruiter" doc:"admin by default."`
}

type createdKey struct {
	access.Key
	APIKey access.Token `json:"api_key" doc:"Shown only this once. It is empty in the answer to a repeat."`
}

func createKey(ctx context.Context, actor access.Actor, in *api.Creating[*newKey]) (*api.Reply[createdKey], error) {
	asked := cmp.Or(in.Body, &newKey{})
	key, token, err := team.CreateKey(ctx, actor, cmp.Or(asked.Name, "unnamed"), cmp.Or(asked.Role, access.Admin), in.Key)
	if err != nil {
		return nil, err
	}
	return reply(createdKey{*key, token}), nil
}

func listKeys(ctx context.Context, actor access.Actor, in *api.Paging) (*api.Reply[api.List[access.Key]], error) {
	list, err := team.Keys(ctx, actor, in.Page())
	return api.ListOf(list, func(key *access.Key) access.Key { return *key }), err
}
