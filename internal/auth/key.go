// Package auth says who is asking: a program with an API key, or a member with a session.
package auth

import (
	"context"

	"jiwon/internal/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// Actor is someone who acts for a company. Everything they touch is keyed by its id.
type Actor struct {
	CompanyID string
	Name      string // as notes and the access log show it
	Role      company.Role
	MemberID  string // empty for a key
}

// Admin refuses an actor who is not an admin.
func (a Actor) Admin() error {
	if a.Role != company.Admin {
		return refusal.Forbidden("admin_only", "Only an admin may do this.")
	}
	return nil
}

var errNoKey = refusal.Unauthorized("key_required", "A valid API key is required.")

// ByKey returns the actor that an API key stands for.
func ByKey(ctx context.Context, db *store.DB, token company.Token) (Actor, error) {
	if !ident.Valid(string(token)) {
		return Actor{}, errNoKey
	}
	key, err := store.APIKey(token.CompanyID(), token.Hash()).Get(ctx, db)
	switch {
	case err != nil:
		return Actor{}, err
	case key == nil:
		return Actor{}, errNoKey
	}
	return Actor{CompanyID: token.CompanyID(), Name: "key:" + key.Name, Role: key.Role}, nil
}
