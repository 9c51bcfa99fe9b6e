package access

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Token is the secret of an API key, a session or a sign-in link. It names its
// company, and only its hash is stored.
type Token string

// NewToken makes a token that nobody can guess.
func NewToken(companyID string) Token { return Token("jw_" + companyID + "_" + ident.Secret()) }

// Hash is the id of what the token unlocks.
func (t Token) Hash() string { return ident.Hash(string(t)) }

// CompanyID is the company that the token claims to be of.
func (t Token) CompanyID() string {
	companyID, _, _ := strings.Cut(strings.TrimPrefix(string(t), "jw_"), "_")
	return companyID
}

// KeyPrefix goes before a key's name where a member's name could appear.
const KeyPrefix = "key:"

// Key lets a program call the staff routes.
type Key struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Role      Role      `json:"role" enum:"admin,recruiter"`
	CreatedAt time.Time `json:"created_at"`
}

// NewKey checks a key's details and makes its token.
func NewKey(companyID, name string, role Role, now time.Time) (*Key, Token, error) {
	var problems usererr.Fields
	name, err := normal.RequiredLine(name, 100)
	problems.Check("name", err)
	problems.Check("role", role.among(Admin, Recruiter))
	token := NewToken(companyID)
	return &Key{ID: token.Hash(), Name: name, Role: role, CreatedAt: now}, token, problems.Err()
}

// KeyItem is a key, by the hash of its token.
func KeyItem(companyID, id string) table.Item[Key] {
	return KeyType.At(partition(companyID), "key#"+id)
}

func Keys(companyID string) table.Range[Key] {
	return table.In(KeyType, partition(companyID)).Prefixed("key#")
}

var errNoKey = usererr.Unauthorized("key_required", "A valid API key is required.")

// ByKey returns the actor that an API key stands for.
func (g Gate) ByKey(ctx context.Context, token Token) (Actor, error) {
	if !ident.Valid(string(token)) {
		return Actor{}, errNoKey
	}
	key, err := KeyItem(token.CompanyID(), token.Hash()).Get(ctx, g.env.DB)
	switch {
	case err != nil:
		return Actor{}, err
	case key == nil:
		return Actor{}, errNoKey
	}
	return Actor{Identity{
		CompanyID: token.CompanyID(), Name: KeyPrefix + key.Name, Role: key.Role,
		Key: key.Name, KeyID: key.ID, Address: requestOf(ctx).address,
	}, g.env}, nil
}

// OnBehalfOf returns an actor with a member's rights alone, for an admin's key.
func (a Actor) OnBehalfOf(ctx context.Context, memberID string) (Actor, error) {
	auth, err := a.May(ManageTeam, "")
	if err != nil {
		return Actor{}, err
	}
	member, err := MemberItem(auth.CompanyID, memberID).Get(ctx, auth.DB)
	if member == nil {
		return Actor{}, cmp.Or(err, usererr.Unauthorized("unknown_member", "The header On-Behalf-Of names no member."))
	}
	who := member.Identity(auth.CompanyID)
	who.Key, who.KeyID, who.Address = auth.Key, auth.KeyID, auth.Address
	return Actor{who, a.env}, nil
}
