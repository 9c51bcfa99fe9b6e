package sso

import (
	"cmp"
	"context"
	"crypto/subtle"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// AttemptLife is how long a browser has to come back from the issuer.
const AttemptLife = 15 * time.Minute

// Attempt is one sign-on under way. Only the browser that began it keeps it, and its state, nonce and PKCE
// verifier all come from its secret. So nothing is stored for a stranger, and no other browser can finish it.
type Attempt struct {
	CompanyID, Secret string
	MemberID          string // who is connecting their account; empty for a sign-in
}

func (a Attempt) state() string { return ident.Hash("state", a.CompanyID, a.MemberID, a.Secret) }
func (a Attempt) nonce() string { return ident.Hash("nonce", a.Secret) }
func (a Attempt) verifier() string {
	return ident.Hash("verifier", a.Secret) + ident.Hash("more", a.Secret)
}

// Spent marks an attempt that has signed someone in, so that it cannot be used again.
type Spent struct {
	At time.Time `json:"at"`
}

// Expiry is long after the issuer's code has expired.
func (s *Spent) Expiry() time.Time { return s.At.Add(24 * time.Hour) }

var SpentType = &table.Type[Spent]{Name: "spent_sign_on"}

// Addresses returns where a company's sign-on begins, and where its issuer sends the browser back. Each
// company has its own, so that an issuer cannot be handed another company's code.
func Addresses(baseURL, companyID string) (begin, callback string) {
	begin = baseURL + "/console/sign-on/" + companyID
	return begin, begin + "/callback"
}

// Begin returns an attempt, and the issuer's page to send its browser to. If the actor is a member of the
// company, the attempt connects their account.
func Begin(ctx context.Context, actor access.Actor, baseURL, companyID string) (Attempt, string, error) {
	auth, issuer, err := issuerOf(ctx, actor, companyID)
	if err != nil {
		return Attempt{}, "", err
	}
	provider, err := issuer.discover(ctx, auth.Guard)
	if err != nil {
		return Attempt{}, "", unreachable(ctx, err)
	}
	a := Attempt{CompanyID: companyID, Secret: ident.Secret()}
	if auth.CompanyID == companyID {
		a.MemberID = auth.MemberID
	}
	_, callback := Addresses(baseURL, companyID)
	return a, issuer.client(provider, callback).AuthCodeURL(a.state(), oidc.Nonce(a.nonce()), oauth2.S256ChallengeOption(a.verifier())), nil
}

func issuerOf(ctx context.Context, actor access.Actor, companyID string) (access.Authorized, *Issuer, error) {
	auth, err := actor.May(access.SignOn, "")
	if err != nil {
		return auth, nil, err
	}
	issuer, err := item(companyID).Get(ctx, auth.DB)
	if issuer == nil {
		return auth, nil, cmp.Or(err, errNotSetUp)
	}
	return auth, issuer, nil
}

// Answer is what the issuer sends the browser back with.
type Answer struct{ CompanyID, State, Code string }

var errStale = usererr.Unauthorized("sign_on_expired",
	"This sign-on has expired, was already used, or began in another browser. Start again.")

// Finish returns a session of the member who has come back. To connect an account, the actor must be that member.
func Finish(ctx context.Context, actor access.Actor, baseURL string, a Attempt, answer Answer) (session access.Token, err error) {
	auth, issuer, err := issuerOf(ctx, actor, answer.CompanyID)
	switch {
	case err != nil:
		return "", err
	case a.Secret == "" || a.CompanyID != answer.CompanyID ||
		subtle.ConstantTimeCompare([]byte(a.state()), []byte(answer.State)) == 0,
		a.MemberID != "" && (a.MemberID != auth.MemberID || a.CompanyID != auth.CompanyID):
		return "", errStale
	case answer.Code == "":
		return "", usererr.Unauthorized("sign_on_cancelled", "The sign-on was cancelled or refused. Try again, or sign in by mail.")
	}
	spent := SpentType.At(table.Partition("sign_on", a.CompanyID, a.state()), "spent")
	if used, err := spent.Get(ctx, auth.DB); used != nil || err != nil {
		return "", cmp.Or(err, errStale)
	}
	_, callback := Addresses(baseURL, a.CompanyID)
	found, err := issuer.identify(ctx, auth.Guard, a, answer.Code, callback)
	if err != nil {
		return "", err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		used, spentErr := spent.Get(ctx, tx)
		now, err := table.Or(item(a.CompanyID).Get(ctx, tx))
		if used != nil || now.Epoch != issuer.Epoch || err != nil || spentErr != nil {
			return cmp.Or(err, spentErr, errStale)
		}
		member, err := memberFor(ctx, auth.DB, tx, a, issuer, found)
		if err != nil {
			return err
		}
		member.SignOn = issuer.Epoch + found.identity
		access.MemberItem(a.CompanyID, member.ID).Put(tx, member)
		item(a.CompanyID).RequireUnchanged(tx)
		spent.Put(tx, &Spent{tx.Now()})
		session = access.OpenSession(ctx, tx, a.CompanyID, member)
		return nil
	})
	return session, err
}

// Neither error reveals whether an address is a member's, unless the issuer has verified that the person owns it.
var (
	errUnlinked = usererr.Unauthorized("sign_on_unlinked", "This account is not connected to a member. If you are one, sign in by mail once, and connect it in the account menu.")
	errStranger = usererr.Unauthorized("not_a_member", "This account's address is not a member's. Ask an admin to add you.")
)

// memberFor returns the member whose identity it is. A first link needs a verified address, or the member's own session.
func memberFor(ctx context.Context, db *table.DB, tx *table.Tx, a Attempt, issuer *Issuer, found person) (*access.Member, error) {
	members, err := access.Members(a.CompanyID).Collect(ctx, db)
	if err != nil {
		return nil, err
	}
	id := a.MemberID
	if i := slices.IndexFunc(members, func(m *access.Member) bool { return m.SignOn == issuer.Epoch+found.identity }); i >= 0 {
		if id = members[i].ID; cmp.Or(a.MemberID, id) != id {
			return nil, usererr.Conflict("sign_on_taken", "This account is connected to another member.")
		}
	} else if id == "" && found.email == "" {
		return nil, cmp.Or(found.unasked, errUnlinked)
	}
	member, err := access.MemberItem(a.CompanyID, cmp.Or(id, access.MemberID(a.CompanyID, found.email))).Get(ctx, tx)
	switch {
	case member == nil:
		return nil, cmp.Or(err, errStranger)
	case a.MemberID == "" && member.SignOn != issuer.Epoch+found.identity && (id != "" || strings.HasPrefix(member.SignOn, issuer.Epoch)):
		return nil, errUnlinked // the address has passed to someone else
	}
	return member, nil
}
