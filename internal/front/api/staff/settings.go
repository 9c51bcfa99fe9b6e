package staff

import (
	"cmp"
	"context"
	"maps"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/desk"
	"jiwon/internal/front/api"
)

// Company is a company's settings.
type Company struct {
	ID             string            `json:"id"`
	Version        int               `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Name           string            `json:"name"`
	Language       string            `json:"language" enum:"ko,en"`
	TimeZone       string            `json:"time_zone"`
	Region         string            `json:"phone_region"`
	SenderName     string            `json:"sender_name"`
	ReplyTo        string            `json:"reply_to"`
	RetentionDays  int               `json:"retention_days"`
	ConsentText    string            `json:"consent_text"`
	ConsentVersion int               `json:"consent_version"`
	Templates      company.Templates `json:"templates" doc:"The company's own: receipt, notice or a stage's id, each with an optional .ko or .en."`
}

func replyCompany(all desk.Settings, err error) (*api.Reply[Company], error) {
	if err != nil {
		return nil, err
	}
	c, templates := all.Company, company.Templates{}
	maps.Copy(templates, all.Templates)
	return reply(Company{c.ID, c.Version(), c.Name, c.Language, c.TimeZone, c.Region, c.SenderName, c.ReplyTo, c.RetentionDays, all.Consent.Text, all.Consent.Version, templates}), nil
}

func getCompany(ctx context.Context, s desk.Staff, _ *none) (*api.Reply[Company], error) {
	return replyCompany(s.Settings(ctx))
}

type companyEdit company.Edit

func editCompany(ctx context.Context, s desk.Staff, in *struct{ Body companyEdit }) (*api.Reply[Company], error) {
	return replyCompany(s.EditSettings(ctx, company.Edit(in.Body)))
}

type consentText company.Consent

type consentInput struct {
	Version int `path:"version"`
}

func getConsent(ctx context.Context, s desk.Staff, in *consentInput) (*api.Reply[*consentText], error) {
	consent, err := s.ConsentText(ctx, in.Version)
	return reply((*consentText)(consent)), err
}

type accessInput struct {
	api.Paging
	ApplicantID string `query:"applicant_id"`
}

func listAccess(ctx context.Context, s desk.Staff, in *accessInput) (*api.Reply[api.List[company.Access]], error) {
	list, err := s.AccessLog(ctx, in.ApplicantID, in.Page())
	return api.ListOf(list, func(line *company.Access) company.Access { return *line }), err
}

type member struct {
	ID        string       `json:"id"`
	Email     string       `json:"email"`
	Role      company.Role `json:"role" enum:"admin,recruiter"`
	CreatedAt time.Time    `json:"created_at"`
}

func showMember(m *company.Member) member { return member{m.ID, m.Email, m.Role, m.CreatedAt} }

type newMember struct {
	Email string       `json:"email"`
	Role  company.Role `json:"role,omitempty" enum:"admin,recruiter" doc:"recruiter by default."`
}

func addMember(ctx context.Context, s desk.Staff, in *api.Creating[newMember]) (*api.Reply[member], error) {
	m, err := s.AddMember(ctx, desk.Invitation{Email: in.Body.Email, Role: cmp.Or(in.Body.Role, company.Recruiter)}, in.Key)
	if err != nil {
		return nil, err
	}
	return reply(showMember(m)), nil
}

func removeMember(ctx context.Context, s desk.Staff, in *ByID) (*none, error) {
	_, err := s.RemoveMember(ctx, in.ID)
	return &none{}, err
}

func listMembers(ctx context.Context, s desk.Staff, in *api.Paging) (*api.Reply[api.List[member]], error) {
	list, err := s.Members(ctx, in.Page())
	return api.ListOf(list, showMember), err
}

type newKey struct {
	Name string       `json:"name,omitempty"`
	Role company.Role `json:"role,omitempty" enum:"admin,recruiter" doc:"admin by default."`
}

type createdKey struct {
	company.Key
	APIKey company.Token `json:"api_key" doc:"Shown only this once. It is empty in the answer to a repeat."`
}

func createKey(ctx context.Context, s desk.Staff, in *api.Creating[*newKey]) (*api.Reply[createdKey], error) {
	asked := cmp.Or(in.Body, &newKey{})
	key, token, err := s.CreateKey(ctx, cmp.Or(asked.Name, "unnamed"), cmp.Or(asked.Role, company.Admin), in.Key)
	if err != nil {
		return nil, err
	}
	return reply(createdKey{*key, token}), nil
}

func listKeys(ctx context.Context, s desk.Staff, in *api.Paging) (*api.Reply[api.List[company.Key]], error) {
	list, err := s.Keys(ctx, in.Page())
	return api.ListOf(list, func(key *company.Key) company.Key { return *key }), err
}

type webhook struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	Secret    string    `json:"secret,omitempty" doc:"Shown only when it is created."`
	Disabled  bool      `json:"disabled" doc:"It answered 410."`
	CreatedAt time.Time `json:"created_at"`
}

type newWebhook struct {
	URL string `json:"url"`
}

func addWebhook(ctx context.Context, s desk.Staff, in *api.Creating[newWebhook]) (*api.Reply[webhook], error) {
	endpoint, err := s.AddWebhook(ctx, in.Body.URL, in.Key)
	return reply(webhook(endpoint)), err
}

func listWebhooks(ctx context.Context, s desk.Staff, in *api.Paging) (*api.Reply[api.List[webhook]], error) {
	endpoints, err := s.Webhooks(ctx)
	list := api.List[webhook]{Items: []webhook{}}
	for _, endpoint := range endpoints {
		if endpoint.ID > in.Cursor && len(list.Items) == in.Limit {
			list.NextCursor = list.Items[in.Limit-1].ID
		} else if endpoint.ID > in.Cursor {
			list.Items = append(list.Items, webhook(endpoint))
		}
	}
	return reply(list), err
}
