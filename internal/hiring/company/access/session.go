package access

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// linkRequestTime is the least time that asking for a link takes, so that timing does not reveal who is a member.
const linkRequestTime = 300 * time.Millisecond

// usedLinkMemory is how long a link is known as used. After that it is merely old.
const usedLinkMemory = 7 * 24 * time.Hour

// Why a pass does not let its holder in.
var (
	ErrSessionEnded = usererr.Unauthorized("session_ended", "Your session has ended. Sign in again.")
	errLinkUsed     = usererr.Unauthorized("link_used", "This link was already used. Ask for a new one.")
	errLinkExpired  = usererr.Unauthorized("link_expired", "This link has expired. Ask for a new one.")
)

type ForMember struct {
	MemberID string `json:"member"`
}

// LinkRequest is a member asking for a sign-in link.
type LinkRequest struct {
	ForMember
	Language string `json:"language,omitempty"` // of the page on which they asked; empty for the company's
}

// What leads to a mail with a sign-in link.
var (
	LinkRequested = &outbox.Topic[LinkRequest]{Name: "sign_in.requested"}
	MemberAdded   = &outbox.Topic[ForMember]{Name: "member.added"}
)

// RequestLink enqueues a sign-in mail from each company that the address is a member of.
// Neither its result nor its duration says whether there is one.
func (g Gate) RequestLink(ctx context.Context, address, language string) error {
	email, err := normal.RequiredEmail(address)
	if err != nil {
		return err
	}
	padding := time.After(linkRequestTime)
	defer func() { <-padding }()
	memberships, err := table.In(MembershipType, MembershipItem(email, "").Partition).Page(ctx, g.env.DB, "", 20)
	if err != nil {
		return err
	}
	return g.env.DB.Update(ctx, func(tx *table.Tx) error {
		for _, m := range memberships {
			if m.Value != nil {
				event := LinkRequested.Event(m.Value.CompanyID, "", tx.Now())
				LinkRequested.Raise(tx, g.env.Follows, event, LinkRequest{ForMember{m.Value.MemberID}, language})
			}
		}
		return nil
	})
}

// NewLink makes a sign-in link's token for an operator who already has the stack's credentials.
func NewLink(ctx context.Context, db *table.DB, companyID, email string) (Token, error) {
	token := NewToken(companyID)
	return token, db.Update(ctx, func(tx *table.Tx) error {
		member, err := MemberItem(companyID, MemberID(companyID, email)).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case member == nil:
			return ErrNoMember
		}
		LinkItem(token).Put(tx, member.Pass(tx.Now().Add(LinkLife)))
		return nil
	})
}

// CheckLink says why a link would not sign anyone in, without using it up.
func (g Gate) CheckLink(ctx context.Context, link Token) error {
	_, err := linkHolder(ctx, g.env.DB, link)
	return err
}

func linkHolder(ctx context.Context, r table.Reader, link Token) (*Member, error) {
	member, err := holder(ctx, r, LinkItem(link))
	if member != nil || err != nil {
		return member, err
	}
	if used, err := usedLinkItem(link).Get(ctx, r); used != nil || err != nil {
		return nil, cmp.Or(err, errLinkUsed)
	}
	return nil, errLinkExpired
}

// SignIn uses a link up, and returns a new session's token.
func (g Gate) SignIn(ctx context.Context, link Token) (session Token, err error) {
	err = g.env.DB.Update(ctx, func(tx *table.Tx) error {
		member, err := linkHolder(ctx, tx, link)
		if err != nil {
			return err
		}
		LinkItem(link).Delete(tx)
		usedLinkItem(link).Put(tx, member.Pass(tx.Now().Add(usedLinkMemory)))
		session = OpenSession(ctx, tx, link.CompanyID(), member)
		return nil
	})
	return session, err
}

// OpenSession writes a session for a member who has proved who they are, and returns its token.
func OpenSession(ctx context.Context, tx *table.Tx, companyID string, member *Member) Token {
	session := NewToken(companyID)
	sessionItem(session).Put(tx, member.Pass(tx.Now().Add(SessionLife)))
	member.asking(ctx, companyID).Log(tx, SignedIn, "", "")
	return session
}

// BySession returns the member that a session stands for, in their present role.
func (g Gate) BySession(ctx context.Context, session Token) (Actor, error) {
	member, err := holder(ctx, g.env.DB, sessionItem(session))
	if member == nil {
		return Actor{}, cmp.Or(err, ErrSessionEnded)
	}
	return Actor{member.asking(ctx, session.CompanyID()), g.env}, nil
}

func (m *Member) asking(ctx context.Context, companyID string) Identity {
	who := m.Identity(companyID)
	who.Address = requestOf(ctx).address
	return who
}

// SignOut ends one session.
func (g Gate) SignOut(ctx context.Context, session Token) error {
	if !ident.Valid(string(session)) {
		return ErrSessionEnded
	}
	return g.env.DB.Update(ctx, func(tx *table.Tx) error {
		member, err := holder(ctx, tx, sessionItem(session))
		if member != nil {
			member.asking(ctx, session.CompanyID()).Log(tx, SignedOff, "", "")
		}
		sessionItem(session).Delete(tx)
		return err
	})
}

// holder returns a pass's member, or nil if the pass is unknown, expired or revoked.
func holder(ctx context.Context, r table.Reader, item table.Item[Pass]) (*Member, error) {
	pass, err := item.Get(ctx, r)
	if pass == nil {
		return nil, err
	}
	member, err := MemberItem(item.Tenant(), pass.MemberID).Get(ctx, r)
	if member == nil || member.Epoch != pass.Epoch {
		return nil, err
	}
	return member, nil
}
