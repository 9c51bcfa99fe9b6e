// Package access says who is asking and what they may do, and logs what they did with personal data.
package access

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
)

// Gate turns an API key or a session into an actor. It is a front end's only way into hiring.
type Gate struct{ env *hiring.Env }

func NewGate(env *hiring.Env) Gate { return Gate{env} }

// Public returns the actor of a request that has no key or session.
func (g Gate) Public() Actor { return Actor{Identity{Role: Public}, g.env} }

// Kinds describes the kinds of effect, for a page that shows one.
func (g Gate) Kinds() outbox.Kinds { return g.env.Kinds }

// BucketOrigin is where every file link and upload goes, for a page's security policy.
func (g Gate) BucketOrigin(ctx context.Context) (string, error) { return g.env.Bucket.Origin(ctx) }

// Identity is who is asking: a program with a key, a member with a session, or the public.
type Identity struct {
	CompanyID    string // empty for the public
	Name         string // as the access log has it: a member's address, or [KeyPrefix] and a key's name
	Called       string // a member's name, as pages show it
	Role         Role
	MemberID     string // empty for a key that acts for nobody
	Key          string // the name of the key that was shown, if any
	KeyID        string
	Address      string // the request's source address
	Account      string // a member's [Member.SignOn]
	Reviewing    bool   // see [Actor.AsReviewer]
	Interviewing bool   // see [Actor.AsInterviewer]
}

// Actor is an identity that this package has established. Its zero value may do nothing.
type Actor struct {
	who Identity
	env *hiring.Env
}

func (a Actor) Who() Identity { return a.who }

// AsAdmin is an admin of a company, for an operator who has the stack's own credentials.
func AsAdmin(env *hiring.Env, companyID, email string) Actor {
	return Actor{Identity{CompanyID: companyID, Name: email, Called: email, Role: Admin, MemberID: MemberID(companyID, email)}, env}
}

// AsReviewer returns the actor for the scoring pages. There a blind posting hides what it hides from any reviewer, even
// if the actor's role shows it elsewhere.
func (a Actor) AsReviewer() Actor {
	a.who.Reviewing = true
	return a
}

// AsInterviewer returns the actor as no more than a reviewer of any posting, for a page that is printed for interviewers.
func (a Actor) AsInterviewer() Actor {
	a.who.Interviewing = true
	return a
}

// Now is the stack's time.
func (a Actor) Now() time.Time { return a.env.DB.Now() }

// Check refuses an action that the actor's role does not allow, or a posting of another company.
// postingID may be empty.
func (a Actor) Check(action Action, postingID string) error {
	return authorise(a, action, postingID, nil)
}

// CheckIn is [Actor.Check] for a posting that has been read, so that a page can offer only what is allowed.
func (a Actor) CheckIn(action Action, postingID string, c PostingTeam) error {
	return authorise(a, action, postingID, &c)
}

// May is [Actor.Check] for a command, and its only way to the table and the bucket.
func (a Actor) May(action Action, postingID string) (Authorized, error) {
	if err := a.Check(action, postingID); err != nil {
		return Authorized{}, err
	}
	return Authorized{a.env, a.who, action}, nil
}

// Authorized is what a command gets once its actor is allowed an action. It reaches the table and the bucket.
type Authorized struct {
	*hiring.Env
	Identity
	action Action
}

// On checks auth's action against a posting's team, once the posting has been read.
func (auth Authorized) On(postingID string, c PostingTeam) error {
	return Actor{auth.Identity, auth.Env}.CheckIn(auth.action, postingID, c)
}

// Once makes a request safe to repeat. key is its Idempotency-Key, or empty.
func (auth Authorized) Once(scope, key string, body any) once.Request {
	return once.Request{Tenant: auth.CompanyID, Scope: scope, Key: key, Body: body}
}
