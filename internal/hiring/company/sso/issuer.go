// Package sso lets a company's members sign in with its own accounts, by OpenID Connect. It adds
// nobody: an identity is linked to a member, or is refused.
package sso

import (
	"cmp"
	"context"
	"strings"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Issuer is a company's provider of identities.
type Issuer struct {
	URL          string `json:"url"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	// Epoch is in the hash of every linked identity, so that a new epoch unlinks them all.
	Epoch string `json:"epoch"`
}

var Type = &table.Type[Issuer]{Name: "issuer"}

func item(companyID string) table.Item[Issuer] {
	return Type.At(company.SettingsPartition(companyID), "issuer")
}

// Setup is what an admin is shown of an issuer, which is never its secret.
type Setup struct {
	Issuer   string `json:"issuer" example:"https://accounts.google.com"`
	ClientID string `json:"client_id"`
}

var errNotSetUp = usererr.NotFound("sign_on_not_found", "Single sign-on is not set up for this company.")

// Get returns the company's setup.
func Get(ctx context.Context, actor access.Actor) (Setup, error) {
	auth, err := actor.May(access.EditSettings, "")
	if err != nil {
		return Setup{}, err
	}
	issuer, err := item(auth.CompanyID).Get(ctx, auth.DB)
	if issuer == nil {
		return Setup{}, cmp.Or(err, errNotSetUp)
	}
	return Setup{issuer.URL, issuer.ClientID}, nil
}

// Set checks the issuer by OpenID discovery, and saves it. secret may be empty if the issuer and the client are
// unchanged. Changing either unlinks all identities, since some issuers name a person differently to each client.
func Set(ctx context.Context, actor access.Actor, setup Setup, secret string) (Setup, error) {
	auth, err := actor.May(access.EditSettings, "")
	if err != nil {
		return Setup{}, err
	}
	var problems usererr.Fields
	next := Issuer{URL: strings.TrimSuffix(strings.TrimSpace(setup.Issuer), "/.well-known/openid-configuration")}
	next.ClientID, err = normal.RequiredLine(setup.ClientID, 500)
	problems.Check("client_id", err)
	if secret = strings.TrimSpace(secret); len(secret) > 2000 {
		problems.Add("client_secret", "too_long", "Use at most %s characters.", 2000)
	}
	if _, err := next.discover(ctx, auth.Guard); err != nil {
		problems.Check("issuer", explainDiscovery(ctx, err))
	}
	if err := problems.Err(); err != nil {
		return Setup{}, err
	}
	return Setup{next.URL, next.ClientID}, auth.DB.Update(ctx, func(tx *table.Tx) error {
		old, err := table.Or(item(auth.CompanyID).Get(ctx, tx))
		if old.URL != next.URL || old.ClientID != next.ClientID {
			old = Issuer{Epoch: ident.Short()} // also drops the secret, which must not go to another issuer
		}
		next.ClientSecret, next.Epoch = cmp.Or(secret, old.ClientSecret), old.Epoch
		if err == nil && next.ClientSecret == "" {
			return usererr.At("client_secret", "required", "This is required.")
		}
		item(auth.CompanyID).Put(tx, &next)
		auth.LogRights(tx, "", access.Detail{Change: access.SignOnChanged})
		return err
	})
}

// Remove ends single sign-on, and drops the linked identities.
func Remove(ctx context.Context, actor access.Actor) error {
	auth, err := actor.May(access.EditSettings, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		item(auth.CompanyID).Delete(tx)
		auth.LogRights(tx, "", access.Detail{Change: access.SignOnChanged})
		return nil
	})
}

// Offer says whether a company has single sign-on. That is no secret: its address shows it.
type Offer struct {
	Active bool
	epoch  string
}

// Connects reports whether a member's [access.Member.SignOn] is an account at the present issuer.
func (o Offer) Connects(account string) bool { return o.Active && strings.HasPrefix(account, o.epoch) }

func Offered(ctx context.Context, actor access.Actor, companyID string) (Offer, error) {
	auth, err := actor.May(access.SignOn, "")
	if err != nil {
		return Offer{}, err
	}
	issuer, err := item(companyID).Get(ctx, auth.DB)
	if issuer == nil {
		return Offer{}, err
	}
	return Offer{true, issuer.Epoch}, nil
}
