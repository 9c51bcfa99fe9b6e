package access

import (
	"testing"

	"jiwon/internal/hiring"
	"jiwon/internal/platform/usererr/usererrtest"
)

func TestPostingTeamDecidesSomeonesRoleOnAPosting(t *testing.T) {
	recruiter, reviewer, me := Identity{Role: Recruiter, MemberID: "me"}, Identity{Role: Reviewer, MemberID: "me"}, []string{"me"}
	for name, c := range map[string]struct {
		who  Identity
		team PostingTeam
		want Role
	}{
		"admin, restricted":             {Identity{Role: Admin}, PostingTeam{Restricted: true}, Admin},
		"recruiter":                     {recruiter, PostingTeam{}, Recruiter},
		"recruiter, restricted":         {recruiter, PostingTeam{Restricted: true}, ""},
		"named recruiter, restricted":   {recruiter, PostingTeam{Restricted: true, Recruiters: me}, Recruiter},
		"recruiter named as a reviewer": {recruiter, PostingTeam{Restricted: true, Reviewers: me}, Reviewer},
		"recruiter's key, restricted":   {Identity{Role: Recruiter}, PostingTeam{Restricted: true, Recruiters: me}, ""},
		"reviewer":                      {reviewer, PostingTeam{}, ""},
		"named reviewer":                {reviewer, PostingTeam{Reviewers: me}, Reviewer},
		"admin who scores, blind":       {Identity{Role: Admin, Reviewing: true}, PostingTeam{Blind: true}, Reviewer},
	} {
		if got := c.who.RoleIn(c.team); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOthersPostingIsNotFoundAndOthersActionIsForbidden(t *testing.T) {
	for _, c := range []struct {
		role            Role
		action          Action
		postingID, want string
	}{
		{Reviewer, Review, "acme_1", ""},
		{Reviewer, Move, "acme_1", "recruiter_only"},
		{Reviewer, Export, "acme_1", "recruiter_only"},
		{Recruiter, Delete, "acme_1", ""},
		{Recruiter, SetRetention, "acme_1", "admin_only"},
		{Recruiter, Hold, "acme_1", "admin_only"},
		{Admin, Hold, "acme_1", ""},
		{Admin, ReadApplicants, "other_1", "posting_not_found"},
		{Public, Apply, "other_1", ""},
		{Public, ReadApplicants, "acme_1", "key_required"},
	} {
		actor := Actor{Identity{CompanyID: "acme", MemberID: "me", Role: c.role}, &hiring.Env{}}
		if got := usererrtest.Codes(actor.CheckIn(c.action, c.postingID, PostingTeam{Reviewers: []string{"me"}})); got != c.want {
			t.Errorf("%s asks for %s on %s: got %q, want %q", c.role, c.action, c.postingID, got, c.want)
		}
	}
}
