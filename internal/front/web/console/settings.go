package console

import (
	"net/url"
	"strconv"

	"jiwon/internal/company"
	"jiwon/internal/desk"
	"jiwon/internal/platform/phrase"
)

func (v visit) companyFields(settings desk.Settings) ([]field, url.Values) {
	c := settings.Company
	fields := []field{
		v.field("name", phrase.New("Company name")), v.field("language", phrase.New("Language")), v.field("time_zone", phrase.New("Time zone")),
		v.field("phone_region", phrase.New("Country of phone numbers")), v.field("sender_name", phrase.New("Sender name")), v.field("reply_to", phrase.New("Reply-to address")),
		v.field("consent_text", phrase.New("Consent text")), v.field("retention_days", phrase.New("Retention in days")),
	}
	return fields, url.Values{
		"name": {c.Name}, "language": {c.Language}, "time_zone": {c.TimeZone}, "phone_region": {c.Region}, "sender_name": {c.SenderName},
		"reply_to": {c.ReplyTo}, "retention_days": {strconv.Itoa(c.RetentionDays)}, "consent_text": {settings.Consent.Text},
	}
}

func onSettings(serve func(visit, desk.Settings) error) func(visit) error {
	return func(v visit) error {
		settings, err := v.staff.Settings(v.ctx)
		if err != nil {
			return err
		}
		return serve(v, settings)
	}
}

func companyForm(v visit, settings desk.Settings) error {
	v.open(v.companyFields(settings))
	return v.show("company", phrase.New("Company"), data{"Consent": settings.Consent, "Countries": countries(v.Language)})
}

func saveCompany(v visit, settings desk.Settings) error {
	err := v.merge(v.companyFields(settings))
	if err == nil {
		field := func(name string) *string { return new(v.Form.Get(name)) }
		_, err = v.staff.EditSettings(v.ctx, company.Edit{
			Version: settings.Company.Version(), Name: field("name"), Language: field("language"), TimeZone: field("time_zone"), Region: field("phone_region"),
			SenderName: field("sender_name"), ReplyTo: field("reply_to"), RetentionDays: days(v.Form.Get("retention_days")), ConsentText: field("consent_text"),
		})
	}
	return v.finish(err, with(companyForm, settings), "/settings", saved)
}

func showLog(v visit) error {
	list, err := v.staff.AccessLog(v.ctx, v.Query("applicant_id"), v.paging())
	if err != nil {
		return err
	}
	var ids []string
	for _, line := range list.Items {
		ids = append(ids, line.ApplicantID)
	}
	names, err := v.staff.Labels(v.ctx, ids)
	if err != nil {
		return err
	}
	postings, err := v.staff.AllPostings(v.ctx)
	if err != nil {
		return err
	}
	titles := map[string]string{}
	for _, p := range postings {
		titles[p.ID] = p.Title
	}
	actions := map[company.Action]phrase.Phrase{
		company.Viewed: phrase.New("Viewed"), company.Downloaded: phrase.New("Downloaded"), company.Exported: phrase.New("Exported"),
		company.Deleted: phrase.New("Deleted"), company.Erased: phrase.New("Erased"),
	}
	return v.show("log", phrase.New("Access log"), data{"Lines": list.Items, "Next": list.Next, "Names": names, "Titles": titles, "Actions": actions})
}
