package access

import (
	"time"

	"jiwon/internal/platform/table"
)

// How long a pass is good for.
const (
	LinkLife       = 15 * time.Minute
	InvitationLife = 7 * 24 * time.Hour
	SessionLife    = 12 * time.Hour
)

// Pass is a member's sign-in link or session.
type Pass struct {
	MemberID  string    `json:"member_id"`
	Epoch     string    `json:"epoch"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (m *Member) Pass(until time.Time) *Pass { return &Pass{m.ID, m.Epoch, until} }

func (p *Pass) Expiry() time.Time { return p.ExpiresAt }

func SignInURL(baseURL string, token Token) string {
	return baseURL + "/console/sign-in/" + string(token)
}

var (
	LinkType     = &table.Type[Pass]{Name: "link"}
	UsedLinkType = &table.Type[Pass]{Name: "used_link"}
	SessionType  = &table.Type[Pass]{Name: "session"}
)

// LinkItem is a sign-in link that has not been used.
func LinkItem(token Token) table.Item[Pass] {
	return LinkType.At(partition(token.CompanyID()), "link#"+token.Hash())
}

// usedLinkItem is what is left of a sign-in link, so that opening it again can say what happened.
func usedLinkItem(token Token) table.Item[Pass] {
	return UsedLinkType.At(partition(token.CompanyID()), "used#"+token.Hash())
}

func sessionItem(token Token) table.Item[Pass] {
	return SessionType.At(partition(token.CompanyID()), "session#"+token.Hash())
}
