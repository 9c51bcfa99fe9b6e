// Package access says who is asking and what they may do, and logs what they did with personal data.
package access

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/once"
)

// Gate is all that a front end holds. It turns a key or a session into an actor.
type Gate struct{ env *hiring.Env }

// NewGate returns the gate of a stack.
func NewGate(env *hiring.Env) Gate { return Gate{env} }

// Public is whoever has shown no key or session.
func (g Gate) Public() Actor { return Actor{Identity{Role: Public}, g.env} }

// Kinds describes the kinds of effect, for a page that shows one.
func (g Gate) Kinds() outbox.Kinds { return g.env.Kinds }

// BucketOrigin is where every file link and upload goes, for a page's security policy.
func (g Gate) BucketOrigin(ctx context.Context) (string, error) { return g.env.Bucket.Origin(ctx) }

// Identity is who is asking: a program with a key, a member with a session, or the public.
type Identity struct {
	CompanyID string // empty for the public
	Name      string // as notes and the access log show it
	Role      Role
	MemberID  string // empty for a key
}

// Actor is an identity that this package has established. Its zero value may do nothing.
type Actor struct {
	who Identity
	env *hiring.Env
}

// Who is the actor's identity.
func (a Actor) Who() Identity { return a.who }

// AsAdmin is an admin of a company, for whoever holds the stack's own credentials.
func AsAdmin(env *hiring.Env, companyID, name string) Actor {
	return Actor{Identity{CompanyID: companyID, Name: name, Role: Admin}, env}
}

// Now is the stack's time.
func (a Actor) Now() time.Time { return a.env.DB.Now() }

// Check refuses an action that the actor may not take, on a posting or, for "", in general.
func (a Actor) Check(action Action, postingID string) error { return authorise(a, action, postingID) }

// May is [Actor.Check] for a command, and its only way to the table and the bucket.
func (a Actor) May(action Action, postingID string) (Desk, error) {
	if err := authorise(a, action, postingID); err != nil {
		return Desk{}, err
	}
	return Desk{a.env, a.who, action}, nil
}

// Desk is the stack, for an actor who has been allowed an action.
type Desk struct {
	*hiring.Env
	Identity
	action Action
}

// On refuses the desk's action on a posting. A command that starts from an applicant or a job
// learns the posting only once it has read that.
func (d Desk) On(postingID string) error {
	return authorise(Actor{d.Identity, d.Env}, d.action, postingID)
}

// Once makes a request safe to repeat. key is its Idempotency-Key, or empty.
func (d Desk) Once(scope, key string, body any) once.Request {
	return once.Request{Tenant: d.CompanyID, Scope: scope, Key: key, Body: body}
}
