package company

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Settings struct {
	Company   *Company
	Consent   *Consent
	Templates Templates
}

// Get returns the actor's company.
func Get(ctx context.Context, actor access.Actor) (*Company, error) {
	auth, err := actor.May(access.ReadCompany, "")
	if err != nil {
		return nil, err
	}
	return Item(auth.CompanyID).Get(ctx, auth.DB)
}

// GetSettings returns the company with its consent text and templates.
func GetSettings(ctx context.Context, actor access.Actor) (Settings, error) {
	auth, err := actor.May(access.ReadSettings, "")
	if err != nil {
		return Settings{}, err
	}
	return ReadSettings(ctx, auth.DB, auth.CompanyID)
}

func ReadSettings(ctx context.Context, r table.Reader, companyID string) (all Settings, err error) {
	if all.Company, err = Item(companyID).Get(ctx, r); err != nil {
		return all, err
	}
	if all.Consent, err = ConsentItem(companyID, all.Company.ConsentVersion).Get(ctx, r); err != nil {
		return all, err
	}
	all.Templates, err = table.Or(TemplatesItem(companyID).Get(ctx, r))
	return all, err
}

// EditSettings changes the settings, all or none.
func EditSettings(ctx context.Context, actor access.Actor, edit Edit) (next Settings, err error) {
	auth, err := actor.May(access.EditSettings, "")
	if err != nil {
		return Settings{}, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		old, err := ReadSettings(ctx, tx, auth.CompanyID)
		if err != nil {
			return err
		}
		if edit.Version != 0 && edit.Version != old.Company.Version() {
			return ErrStale
		}
		var problems usererr.Fields
		next.Company, err = old.Company.With(edit)
		problems.Check("", err)
		next.Consent, err = old.Consent.Next(normal.Given(edit.ConsentText, old.Consent.Text), tx.Now())
		problems.Check("consent_text", err)
		next.Templates, err = old.Templates.With(edit.Templates)
		problems.Check("templates", err)

		next.Company.ConsentVersion = next.Consent.Version
		if changed := old.changedIn(next); len(changed) > 0 {
			next.Company.Edits++
			auth.LogChange(tx, "", access.Detail{Change: access.SettingsChanged, Name: strings.Join(changed, ", ")})
		}
		Item(auth.CompanyID).Put(tx, next.Company)
		ConsentItem(auth.CompanyID, next.Consent.Version).Put(tx, next.Consent)
		TemplatesItem(auth.CompanyID).Put(tx, &next.Templates)
		return problems.Err()
	})
	return next, err
}

// changedIn names the settings that differ, as an [Edit] does.
func (s Settings) changedIn(next Settings) []string {
	a, b := s.Company, next.Company
	changed := map[string]bool{
		"name": a.Name != b.Name, "language": a.Language != b.Language, "time_zone": a.TimeZone != b.TimeZone,
		"phone_region": a.Region != b.Region, "sender_name": a.SenderName != b.SenderName, "reply_to": a.ReplyTo != b.ReplyTo,
		"retention_days": a.RetentionDays != b.RetentionDays, "talent_pool_days": a.PoolDays != b.PoolDays,
		"reasons": !slices.Equal(a.OwnReasons, b.OwnReasons), "offer_approval": a.OfferApproval != b.OfferApproval,
		"consent_text": a.ConsentVersion != b.ConsentVersion, "templates": !maps.Equal(s.Templates, next.Templates),
		"working_hours": !a.Hours().equal(b.Hours()),
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(changed)), func(name string) bool { return !changed[name] })
}

// GetConsent returns the version of the consent text that an applicant agreed to.
func GetConsent(ctx context.Context, actor access.Actor, version int) (*Consent, error) {
	auth, err := actor.May(access.ReadSettings, "")
	if err != nil {
		return nil, err
	}
	consent, err := ConsentItem(auth.CompanyID, version).Get(ctx, auth.DB)
	if consent == nil && err == nil {
		return nil, usererr.NotFound("consent_not_found", "The consent text has no version %s.", strconv.Itoa(version))
	}
	return consent, err
}
