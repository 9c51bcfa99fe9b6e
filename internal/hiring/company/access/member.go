package access

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Role says what a member or a key may do.
type Role string

// See rules.go for what each role may do.
const (
	Admin     Role = "admin"
	Recruiter Role = "recruiter"
	Reviewer  Role = "reviewer" // no key has it
	Public    Role = "public"   // no member or key has it
)

func (r Role) among(roles ...Role) error {
	if slices.Contains(roles, r) {
		return nil
	}
	var names []string
	for _, role := range roles {
		names = append(names, string(role))
	}
	return usererr.Invalid("unknown_value", "Choose one of: %s.", strings.Join(names, ", "))
}

// Member is a person who may sign in to the console.
type Member struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Name      string    `json:"name,omitempty"`
	Role      Role      `json:"role"`
	Epoch     string    `json:"epoch"`              // changing it ends every session and sign-in link
	SignOn    string    `json:"sign_on,omitempty"`  // a hash of their identity at the company's issuer
	Calendar  string    `json:"calendar,omitempty"` // its secret address, which is never shown
	CreatedAt time.Time `json:"created_at"`
}

// Called is the member's name or, without one, their address.
func (m *Member) Called() string { return cmp.Or(m.Name, m.Email) }

// Identity is who the member is when they ask for something.
func (m *Member) Identity(companyID string) Identity {
	return Identity{CompanyID: companyID, Name: m.Email, Called: m.Called(), Role: m.Role, MemberID: m.ID, Account: m.SignOn}
}

// With returns a copy with a new name and role, or a user error.
func (m *Member) With(name string, role Role) (*Member, error) {
	var problems usererr.Fields
	var err error
	next := *m
	if next.Name, err = normal.Line(name, 100); strings.HasPrefix(next.Name, KeyPrefix) {
		err = usererr.Invalid("not_a_name", "A name cannot start with “%s”.", KeyPrefix)
	}
	problems.Check("name", err)
	next.Role = role
	problems.Check("role", role.among(Admin, Recruiter, Reviewer))
	return &next, problems.Err()
}

// MemberID is the id that an address in its normal form has in a company.
func MemberID(companyID, email string) string { return ident.Hash(companyID, email) }

// NewMember checks a member's details.
func NewMember(companyID, email, name string, role Role, now time.Time) (*Member, error) {
	var problems usererr.Fields
	email, err := normal.RequiredEmail(email)
	problems.Check("email", err)
	member, err := (&Member{ID: MemberID(companyID, email), Email: email, Epoch: ident.Short(), CreatedAt: now}).With(name, role)
	problems.Check("", err)
	return member, problems.Err()
}

// Membership leads from an address to a company that it may sign in to.
type Membership struct {
	CompanyID string `json:"company_id"`
	MemberID  string `json:"member_id"`
}

var (
	MemberType     = &table.Type[Member]{Name: "member"}
	MembershipType = &table.Type[Membership]{Name: "membership"}
	KeyType        = &table.Type[Key]{Name: "key"}
)

func partition(companyID string) string { return table.Partition("staff", companyID) }

func MemberItem(companyID, id string) table.Item[Member] {
	return MemberType.At(partition(companyID), "member#"+id)
}

func Members(companyID string) table.Range[Member] {
	return table.In(MemberType, partition(companyID)).Prefixed("member#")
}

// MembershipItem says that an address may sign in to a company. It is the one key that holds no
// company in its partition.
func MembershipItem(email, companyID string) table.Item[Membership] {
	return MembershipType.At(table.Partition("address", ident.Hash(email)), companyID)
}

var ErrNoMember = usererr.NotFound("member_not_found", "There is no such member.")

// ErrMemberRequired refuses to a key what only a person can do.
var ErrMemberRequired = usererr.Forbidden("member_required",
	"This needs a member. With an admin's key, name one in the header On-Behalf-Of.")
