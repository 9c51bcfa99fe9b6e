package staff

import (
	"context"
	"maps"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
)

type Company struct {
	ID              string               `json:"id"`
	Version         int                  `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Name            string               `json:"name"`
	Language        string               `json:"language" enum:"ko,en"`
	TimeZone        string               `json:"time_zone"`
	Region          string               `json:"phone_region"`
	SenderName      string               `json:"sender_name"`
	ReplyTo         string               `json:"reply_to"`
	RetentionDays   int                  `json:"retention_days"`
	PoolDays        int                  `json:"talent_pool_days" doc:"0 offers no talent pool."`
	ConsentText     string               `json:"consent_text" doc:"{{period}} and {{보유기간}} stand for each posting's retention. A board has them filled in."`
	StandardConsent string               `json:"standard_consent_text" doc:"What a new company starts with."`
	ConsentVersion  int                  `json:"consent_version"`
	Reasons         []company.Reason     `json:"reasons" nullable:"false" doc:"Why an application can end without a hire."`
	OfferApproval   bool                 `json:"offer_approval" doc:"Every offer needs an approver."`
	WorkingHours    company.WorkingHours `json:"working_hours"`
	Templates       company.Templates    `json:"templates" doc:"The company's own: receipt, notice or a stage's id, each with an optional .ko or .en."`
}

func replyCompany(all company.Settings, err error) (*api.Reply[Company], error) {
	if err != nil {
		return nil, err
	}
	c, templates := all.Company, company.Templates{}
	maps.Copy(templates, all.Templates)
	return reply(Company{
		c.ID, c.Version(), c.Name, c.Language, c.TimeZone, c.Region, c.SenderName, c.ReplyTo, c.RetentionDays, c.PoolDays,
		all.Consent.Text, company.StandardConsent(), all.Consent.Version, c.Reasons(), c.OfferApproval, c.Hours(), templates,
	}), nil
}

func getCompany(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[Company], error) {
	return replyCompany(company.GetSettings(ctx, actor))
}

type companyEdit company.Edit

func editCompany(ctx context.Context, actor access.Actor, in *struct{ Body companyEdit }) (*api.Reply[Company], error) {
	return replyCompany(company.EditSettings(ctx, actor, company.Edit(in.Body)))
}

type consentText company.Consent

type consentInput struct {
	Version int `path:"version"`
}

func getConsent(ctx context.Context, actor access.Actor, in *consentInput) (*api.Reply[*consentText], error) {
	consent, err := company.GetConsent(ctx, actor, in.Version)
	return reply((*consentText)(consent)), err
}
