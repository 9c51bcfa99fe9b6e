package access

import (
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Role says what a member or a key may do.
type Role string

// The roles. rules.go says what each may do.
const (
	Admin     Role = "admin"
	Recruiter Role = "recruiter"
	Public    Role = "public" // no member or key has it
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

// The types of a company's people and keys.
var (
	MemberType     = &table.Type[Member]{Name: "member"}
	MembershipType = &table.Type[Membership]{Name: "membership"}
	KeyType        = &table.Type[Key]{Name: "key"}
)

func partition(companyID string) string { return table.Partition("staff", companyID) }

// MemberItem is one of a company's people.
func MemberItem(companyID, id string) table.Item[Member] {
	return MemberType.At(partition(companyID), "member#"+id)
}

// Members is a company's people.
func Members(companyID string) table.Range[Member] {
	return MemberType.In(partition(companyID)).Prefixed("member#")
}

// MembershipItem says that an address may sign in to a company. It is the one key that holds no
// company in its partition.
func MembershipItem(email, companyID string) table.Item[Membership] {
	return MembershipType.At(table.Partition("address", ident.Hash(email)), companyID)
}

// ErrNoMember refuses an id that is no member's.
var ErrNoMember = refusal.NotFound("member_not_found", "There is no such member.")
