package desk

import (
	"context"
	"maps"
	"strconv"

	"jiwon/internal/company"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// Founded is a new company, with the secrets that are shown only once.
type Founded struct {
	Company   *company.Company
	Key, Link company.Token
}

// Found makes a company with its first admin, API key and sign-in link.
func Found(ctx context.Context, db *store.DB, name, adminEmail string) (Founded, error) {
	now := db.Now()
	c, err := company.New(company.Edit{Name: &name}, now)
	if err != nil {
		return Founded{}, err
	}
	admin, err := company.NewMember(c.ID, adminEmail, company.Admin, now)
	if err != nil {
		return Founded{}, err
	}
	key, token, err := company.NewKey(c.ID, "first", company.Admin, now)
	if err != nil {
		return Founded{}, err
	}
	founded := Founded{c, token, company.NewToken(c.ID)}
	return founded, db.Update(ctx, func(tx *store.Tx) error {
		store.Company(c.ID).Put(tx, c)
		store.Consent(c.ID, c.ConsentVersion).Put(tx, company.FirstConsent(now))
		store.APIKey(c.ID, key.ID).Put(tx, key)
		store.Link(founded.Link).Put(tx, admin.Pass(now.Add(company.LinkLife)))
		putMember(tx, c.ID, admin)
		return nil
	})
}

// Settings is all of a company's settings.
type Settings struct {
	Company   *company.Company
	Consent   *company.Consent
	Templates company.Templates
}

// Company returns the actor's company.
func (s Staff) Company(ctx context.Context) (*company.Company, error) {
	return store.Company(s.CompanyID).Get(ctx, s.DB)
}

// Settings returns the company with its consent text and templates.
func (s Staff) Settings(ctx context.Context) (Settings, error) { return s.settings(ctx, s.DB) }

func (s Staff) settings(ctx context.Context, r store.Reader) (all Settings, err error) {
	if all.Company, err = store.Company(s.CompanyID).Get(ctx, r); err != nil {
		return all, err
	}
	if all.Consent, err = store.Consent(s.CompanyID, all.Company.ConsentVersion).Get(ctx, r); err != nil {
		return all, err
	}
	all.Templates, err = store.Or(store.Templates(s.CompanyID).Get(ctx, r))
	return all, err
}

// EditSettings changes the settings, all or none.
func (s Staff) EditSettings(ctx context.Context, edit company.Edit) (next Settings, err error) {
	if err := s.Admin(); err != nil {
		return next, err
	}
	err = s.DB.Update(ctx, func(tx *store.Tx) error {
		old, err := s.settings(ctx, tx)
		if err != nil {
			return err
		}
		if edit.Version != 0 && edit.Version != old.Company.Version() {
			return company.ErrStale
		}
		var problems refusal.Fields
		next.Company, err = old.Company.With(edit)
		problems.Check("", err)
		next.Consent, err = old.Consent.Next(normal.Given(edit.ConsentText, old.Consent.Text), tx.Now())
		problems.Check("consent_text", err)
		next.Templates, err = old.Templates.With(edit.Templates)
		problems.Check("templates", err)

		next.Company.ConsentVersion = next.Consent.Version
		if *next.Company != *old.Company || !maps.Equal(next.Templates, old.Templates) {
			next.Company.Edits++
		}
		store.Company(s.CompanyID).Put(tx, next.Company)
		store.Consent(s.CompanyID, next.Consent.Version).Put(tx, next.Consent)
		store.Templates(s.CompanyID).Put(tx, &next.Templates)
		return problems.Err()
	})
	return next, err
}

// ConsentText returns the version of the consent text that an applicant agreed to.
func (s Staff) ConsentText(ctx context.Context, version int) (*company.Consent, error) {
	consent, err := store.Consent(s.CompanyID, version).Get(ctx, s.DB)
	if consent == nil && err == nil {
		return nil, refusal.NotFound("consent_not_found", "The consent text has no version %s.", strconv.Itoa(version))
	}
	return consent, err
}

// AccessLog returns who did what to whose data, newest first. applicantID may be empty.
func (s Staff) AccessLog(ctx context.Context, applicantID string, paging store.Paging) (store.List[company.Access], error) {
	if err := s.Admin(); err != nil {
		return store.List[company.Access]{}, err
	}
	return store.AccessLog(s.CompanyID).List(ctx, s.DB, paging, func(line *company.Access) bool {
		return applicantID == "" || line.ApplicantID == applicantID
	})
}
