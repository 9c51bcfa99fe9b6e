package application

import (
	"cmp"
	"context"
	"crypto/subtle"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

// Token opens one applicant's portal. It is derived from a seed on the applicant, so that a mail can carry it without
// any row or message storing it. It names the company, as an API key does.
type Token string

// TokenPrefix begins every token.
const TokenPrefix = "jwa_"

// TokenOf is the token that a seed gives an applicant, or "" without a seed.
func TokenOf(companyID, id, seed string) Token {
	if seed == "" {
		return ""
	}
	return Token(TokenPrefix + companyID + "_" + ident.Hash(seed, id))
}

func (a *Applicant) Token() Token { return TokenOf(hiring.CompanyOf(a.PostingID), a.ID, a.Seed) }

// CompanyID is the company that the token claims to be of.
func (t Token) CompanyID() string {
	return hiring.CompanyOf(strings.TrimPrefix(string(t), TokenPrefix))
}

// Opens reports whether the token is the applicant's.
func (t Token) Opens(a *Applicant) bool {
	return t != "" && subtle.ConstantTimeCompare([]byte(t), []byte(a.Token())) == 1
}

// Page is the path of the applicant's portal.
func (t Token) Page(id string) string { return "/application/" + id + "/" + string(t) }

// WithToken returns the applicant with a token, saving a new seed if needed. An applicant whom staff entered has none
// until a mail needs it.
func WithToken(ctx context.Context, db *table.DB, a *Applicant) (*Applicant, error) {
	return withSecret(ctx, db, a, func(a *Applicant) *string { return &a.Seed })
}

func withSecret(ctx context.Context, db *table.DB, a *Applicant, secret func(*Applicant) *string) (*Applicant, error) {
	if *secret(a) != "" {
		return a, nil
	}
	item := Item(hiring.CompanyOf(a.PostingID), a.ID)
	err := db.Update(ctx, func(tx *table.Tx) (err error) {
		if a, err = item.Get(ctx, tx); a.Gone() {
			return cmp.Or(err, hiring.Deleted())
		}
		if *secret(a) == "" {
			*secret(a) = ident.Secret()
			item.Put(tx, a)
		}
		return nil
	})
	return a, err
}

// Readdressed reports whether a change replaces the email address of an applicant who has a portal link.
func (c Change) Readdressed() bool {
	return c.Before != nil && c.Before.Seed != "" && !c.Before.Transfer.Unannounced && !c.After.Gone() && c.Before.Email != c.After.Email
}

// FormerAddress is a replaced email address, kept so that it can be notified of the change.
type FormerAddress struct {
	Email string `json:"email"`
}

var FormerAddressType = &table.Type[FormerAddress]{Name: "former_address"}

// FormerAddressItem is the address that an event replaced.
func FormerAddressItem(companyID, id, eventID string) table.Item[FormerAddress] {
	return FormerAddressType.At(Partition(companyID, id), "former_address#"+eventID)
}

// LostLinkPage is the path of the page on which a company's applicants have their link mailed to them.
func LostLinkPage(companyID string) string { return "/application/lost/" + companyID }
