package console

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

func (v visit) companyFields(settings company.Settings) ([]web.Tracked, url.Values) {
	c := settings.Company
	fields := []web.Tracked{
		v.Track("name", phrase.New("Company name")), v.Track("language", phrase.New("Language")),
		v.Track("time_zone", phrase.New("Time zone")), v.Track("phone_region", phrase.New("Country of phone numbers")),
		v.Track("sender_name", phrase.New("Sender name")), v.Track("reply_to", phrase.New("Reply-to address")),
		v.Track("consent_text", phrase.New("Consent text")), v.Track("retention_days", phrase.New("Retention in days")),
		v.Track("talent_pool_days", phrase.New("Talent pool, in days")),
	}
	on := map[string]string{"yes": v.Say(phrase.New("On"))}
	fields = append(fields, worded(on, v.Track("offer_approval", phrase.New("Every offer needs an approver")))...)
	hours, days := c.Hours(), map[string]string{}
	for _, day := range v.weekdays() {
		days[day.Value] = day.Label
	}
	fields = append(fields, v.Track("working_hours.from", phrase.New("Work begins")), v.Track("working_hours.to", phrase.New("Work ends")))
	fields = append(fields, worded(days, v.Track("working_hours.days", phrase.New("Working days")))...)
	return fields, url.Values{
		"working_hours.from": {hours.From}, "working_hours.to": {hours.To},
		"working_hours.days": strings.Fields(strings.Trim(fmt.Sprint(hours.Days), "[]")),
		"name":               {c.Name}, "language": {c.Language}, "time_zone": {c.TimeZone}, "phone_region": {c.Region},
		"sender_name": {c.SenderName},
		"reply_to":    {c.ReplyTo}, "consent_text": {settings.Consent.Text}, "offer_approval": {map[bool]string{true: "yes"}[c.OfferApproval]},
		"retention_days": {strconv.Itoa(posting.UsualRetention(c).DecisionDays)}, "talent_pool_days": {emptyIfZero(c.PoolDays)},
	}
}

func (v visit) weekdays() (options []web.Option) {
	for day, name := range []phrase.Phrase{
		phrase.New("Sun"), phrase.New("Mon"), phrase.New("Tue"), phrase.New("Wed"), phrase.New("Thu"), phrase.New("Fri"), phrase.New("Sat"),
	} {
		options = append(options, web.Option{Value: strconv.Itoa(day), Label: v.Say(name)})
	}
	return options
}

func onSettings(serve func(visit, company.Settings) error) func(visit) error {
	return func(v visit) error {
		settings, err := company.GetSettings(v.ctx, v.actor)
		if err != nil {
			return err
		}
		return serve(v, settings)
	}
}

type companyPage struct {
	Consent             *company.Consent
	Countries, Weekdays []web.Option
	Standard            bool // the consent text is the standard one
}

func companyForm(v visit, settings company.Settings) error {
	v.Open(v.companyFields(settings))
	if v.Query("consent") == "standard" && !v.Posted() {
		v.Form.Set("consent_text", company.StandardConsent())
	}
	return v.show("company", phrase.New("Company"), companyPage{
		Consent: settings.Consent, Standard: settings.Consent.Text == company.StandardConsent(), Countries: countries(v.Language),
		Weekdays: v.weekdays(),
	})
}

type companyFields struct {
	Name          string `form:"name"`
	Language      string `form:"language"`
	TimeZone      string `form:"time_zone"`
	Region        string `form:"phone_region"`
	SenderName    string `form:"sender_name"`
	ReplyTo       string `form:"reply_to"`
	RetentionDays string `form:"retention_days"`
	PoolDays      string `form:"talent_pool_days"`
	ConsentText   string `form:"consent_text"`
	Hours         struct {
		From string `form:"from"`
		To   string `form:"to"`
		Days []int  `form:"days"`
	} `form:"working_hours"`
}

func saveCompany(v visit, settings company.Settings) error {
	form, err := web.Bind[companyFields](v.Form)
	if err == nil {
		err = v.Merge(v.companyFields(settings))
	}
	days := whole(form.RetentionDays)
	if err == nil {
		var problems usererr.Fields
		problems.Check("retention_days", checkRetention(*days))
		err = problems.Err()
	}
	if *days == posting.UsualRetention(settings.Company).DecisionDays {
		days = nil // a company that has set none goes on following the default
	}
	if err == nil {
		_, err = company.EditSettings(v.ctx, v.actor, company.Edit{
			Version: settings.Company.Version(), Name: &form.Name, Language: &form.Language, TimeZone: &form.TimeZone, Region: &form.Region,
			SenderName: &form.SenderName, ReplyTo: &form.ReplyTo, RetentionDays: days,
			PoolDays: whole(form.PoolDays), ConsentText: &form.ConsentText, OfferApproval: new(v.Checked("offer_approval")),
			WorkingHours: new(company.WorkingHours(form.Hours)),
		})
	}
	return v.finish(err, with(companyForm, settings), "/settings", saved)
}
