package auth

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// linkRequestTime is the least that asking for a link takes, member or not.
const linkRequestTime = 300 * time.Millisecond

// usedLinkMemory is how long a link is known as used. After that it is merely old.
const usedLinkMemory = 7 * 24 * time.Hour

// Why a pass does not let its holder in.
var (
	ErrSessionEnded = refusal.Unauthorized("session_ended", "Your session has ended. Sign in again.")
	errLinkUsed     = refusal.Unauthorized("link_used", "This link was already used. Ask for a new one.")
	errLinkExpired  = refusal.Unauthorized("link_expired", "This link has expired. Ask for a new one.")
)

// RequestLink owes a sign-in mail from each company that the address is a member of.
// Neither its result nor its duration says whether there is one.
func RequestLink(ctx context.Context, db *store.DB, address string) error {
	email, err := normal.RequiredEmail(address)
	if err != nil {
		return err
	}
	padding := time.After(linkRequestTime)
	defer func() { <-padding }()
	memberships, err := store.Memberships(email).Page(ctx, db, "", 20)
	if err != nil {
		return err
	}
	return db.Update(ctx, func(tx *store.Tx) error {
		for _, m := range memberships {
			event := effect.NewEvent(effect.SignInRequested, m.Value.CompanyID, "", tx.Now())
			store.Save(tx, effect.New(effect.SignIn, event, effect.Args{"member": m.Value.MemberID}))
		}
		return nil
	})
}

// NewLink makes a sign-in link's token for whoever already has the stack's credentials.
func NewLink(ctx context.Context, db *store.DB, companyID, email string) (company.Token, error) {
	token := company.NewToken(companyID)
	return token, db.Update(ctx, func(tx *store.Tx) error {
		member, err := store.Member(companyID, company.MemberID(companyID, email)).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case member == nil:
			return refusal.NotFound("member_not_found", "There is no such member.")
		}
		store.Link(token).Put(tx, member.Pass(tx.Now().Add(company.LinkLife)))
		return nil
	})
}

// CheckLink says why a link would not sign anyone in, without using it up.
func CheckLink(ctx context.Context, db *store.DB, link company.Token) error {
	_, err := linkHolder(ctx, db, link)
	return err
}

func linkHolder(ctx context.Context, r store.Reader, link company.Token) (*company.Member, error) {
	member, err := holder(ctx, r, store.Link(link))
	if member != nil || err != nil {
		return member, err
	}
	if used, err := store.UsedLink(link).Get(ctx, r); used != nil || err != nil {
		return nil, cmp.Or(err, errLinkUsed)
	}
	return nil, errLinkExpired
}

// SignIn uses a link up, and returns a new session's token.
func SignIn(ctx context.Context, db *store.DB, link company.Token) (company.Token, error) {
	session := company.NewToken(link.CompanyID())
	return session, db.Update(ctx, func(tx *store.Tx) error {
		member, err := linkHolder(ctx, tx, link)
		if err != nil {
			return err
		}
		store.Link(link).Delete(tx)
		store.UsedLink(link).Put(tx, member.Pass(tx.Now().Add(usedLinkMemory)))
		store.Session(session).Put(tx, member.Pass(tx.Now().Add(company.SessionLife)))
		return nil
	})
}

// BySession returns the member that a session stands for, in their present role.
func BySession(ctx context.Context, db *store.DB, session company.Token) (Actor, error) {
	member, err := holder(ctx, db, store.Session(session))
	if member == nil {
		return Actor{}, cmp.Or(err, ErrSessionEnded)
	}
	return Actor{CompanyID: session.CompanyID(), Name: member.Email, Role: member.Role, MemberID: member.ID}, nil
}

// SignOut ends one session.
func SignOut(ctx context.Context, db *store.DB, session company.Token) error {
	if !ident.Valid(string(session)) {
		return ErrSessionEnded
	}
	return db.Update(ctx, func(tx *store.Tx) error {
		store.Session(session).Delete(tx)
		return nil
	})
}

// holder returns nil for a pass that is unknown, expired or revoked.
func holder(ctx context.Context, r store.Reader, item store.Item[company.Pass]) (*company.Member, error) {
	pass, err := item.Get(ctx, r)
	if pass == nil {
		return nil, err
	}
	member, err := store.Member(item.CompanyID(), pass.MemberID).Get(ctx, r)
	if member == nil || member.Epoch != pass.Epoch {
		return nil, err
	}
	return member, nil
}
