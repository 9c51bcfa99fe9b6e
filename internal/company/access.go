package company

import (
	"strings"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
)

// Role says what a member or a key may do.
type Role string

// The roles. Only an admin changes settings, members, keys and webhooks.
const (
	Admin     Role = "admin"
	Recruiter Role = "recruiter"
)

func (r Role) check() error {
	if r != Admin && r != Recruiter {
		return refusal.Invalid("unknown_value", "Choose one of: %s.", "admin, recruiter")
	}
	return nil
}

// Member is a person who may sign in to the console.
type Member struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	Epoch     string    `json:"epoch"` // changing it ends every session and sign-in link
	CreatedAt time.Time `json:"created_at"`
}

// MemberID is the id that an address in its normal form has in a company.
func MemberID(companyID, email string) string { return ident.Hash(companyID, email) }

// NewMember checks a member's details.
func NewMember(companyID, email string, role Role, now time.Time) (*Member, error) {
	var problems refusal.Fields
	email, err := normal.RequiredEmail(email)
	problems.Check("email", err)
	problems.Check("role", role.check())
	return &Member{ID: MemberID(companyID, email), Email: email, Role: role, Epoch: ident.Short(), CreatedAt: now}, problems.Err()
}

// Membership leads from an address to a company that it may sign in to.
type Membership struct {
	CompanyID string `json:"company_id"`
	MemberID  string `json:"member_id"`
}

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

// Key lets a program call the staff routes.
type Key struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Role      Role      `json:"role" enum:"admin,recruiter"`
	CreatedAt time.Time `json:"created_at"`
}

// NewKey checks a key's details and makes its token.
func NewKey(companyID, name string, role Role, now time.Time) (*Key, Token, error) {
	var problems refusal.Fields
	name, err := normal.RequiredLine(name, 100)
	problems.Check("name", err)
	problems.Check("role", role.check())
	token := NewToken(companyID)
	return &Key{ID: token.Hash(), Name: name, Role: role, CreatedAt: now}, token, problems.Err()
}

// How long a pass is good for.
const (
	LinkLife    = 15 * time.Minute
	SessionLife = 12 * time.Hour
)

// Pass is a member's sign-in link or session.
type Pass struct {
	MemberID  string    `json:"member_id"`
	Epoch     string    `json:"epoch"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Pass makes a pass that is good until then.
func (m *Member) Pass(until time.Time) *Pass { return &Pass{m.ID, m.Epoch, until} }

// Expiry is when the pass stops working.
func (p *Pass) Expiry() time.Time { return p.ExpiresAt }

// SignInURL is the address of a sign-in link.
func SignInURL(baseURL string, token Token) string {
	return baseURL + "/console/sign-in/" + string(token)
}

// Action is something done to personal data that the access log records.
type Action string

// The actions in the access log.
const (
	Viewed     Action = "view"
	Downloaded Action = "download"
	Exported   Action = "export"
	Deleted    Action = "delete"
	Erased     Action = "erase"
)

// Access is one line of the log of who did what to whose data. It names applicants
// by id alone, so it may outlive them.
type Access struct {
	ID          string    `json:"id"`
	At          time.Time `json:"at"`
	Actor       string    `json:"actor"`
	Action      Action    `json:"action" enum:"view,download,export,delete,erase"`
	PostingID   string    `json:"posting_id"`
	ApplicantID string    `json:"applicant_id,omitempty"`
}

// Expiry is when the line leaves the log.
func (a *Access) Expiry() time.Time { return a.At.AddDate(2, 0, 0) }
