package access

import (
	"testing"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/usererr"
)

func mustRefuse(t *testing.T, actor Actor, action Action) {
	t.Helper()
	auth, err := actor.May(action, "")
	if auth.Env != nil {
		t.Errorf("the role %q reaches the stack for %q", actor.Who().Role, action)
	}
	for _, err := range []error{err, actor.Check(action, "")} {
		if !usererr.Is(err, usererr.KindUnauthorized) && !usererr.Is(err, usererr.KindForbidden) {
			t.Errorf("the role %q asks for %q: got %v, want a user error", actor.Who().Role, action, err)
		}
	}
}

func TestUnknownActionIsRefusedToEveryRole(t *testing.T) {
	for _, role := range []Role{Public, Reviewer, Recruiter, Admin} {
		actor := Actor{who: Identity{Role: role}, env: &hiring.Env{}}
		if err := actor.Check(Apply, ""); err != nil {
			t.Fatalf("the role %q may not even apply: %v", role, err)
		}
		mustRefuse(t, actor, "unheard_of")
		mustRefuse(t, actor, "")
	}
}

func TestUnknownRoleIsRefusedEveryAction(t *testing.T) {
	for _, role := range []Role{"owner", "Admin"} {
		for _, action := range adminActions {
			mustRefuse(t, Actor{who: Identity{Role: role}, env: &hiring.Env{}}, action)
		}
	}
}

func TestActorThatNoGateMadeIsRefusedEveryAction(t *testing.T) {
	for _, action := range adminActions {
		mustRefuse(t, Actor{}, action)
		mustRefuse(t, Actor{who: Identity{Role: Admin}}, action)
	}
}
