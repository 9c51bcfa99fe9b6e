package console

import (
	"errors"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type membersPage struct {
	Members    []*access.Member
	Next       string
	Address    string // where members sign in
	Self       string // the viewer's id
	Asking     *access.Member
	Unfollowed []string // titles
	More       bool
}

func listMembers(v visit) error { return membersWith(v, nil) }

// membersWith lists the members and, unless asking is nil, asks whether to change that member's role.
func membersWith(v visit, asking *access.Member) error {
	list, err := team.Members(v.ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	d := membersPage{Members: list.Items, Next: list.Next, Address: v.Absolute("/console"), Asking: asking, Self: v.me()}
	if ids := v.Request.URL.Query()["unfollowed"]; len(ids) > 0 {
		postings, err := posting.All(v.ctx, v.actor)
		if err != nil {
			return err
		}
		var titles []string
		for _, p := range postings {
			if slices.Contains(ids, p.ID) {
				titles = append(titles, p.Title)
			}
		}
		d.Unfollowed, d.More = titles, v.Query("more") != ""
	}
	return v.show("members", phrase.New("Members"), d)
}

type memberForm struct {
	Email    string      `form:"email"`
	Name     string      `form:"name"`
	SeenName string      `form:"seen_name"`
	Role     access.Role `form:"role"`
	Seen     access.Role `form:"seen"`
}

// addMember changes a role only once the admin has seen the present role.
func addMember(v visit, form memberForm) error {
	member, err := team.AddMember(v.ctx, v.actor, team.Invitation{Email: form.Email, Name: form.Name, Role: form.Role, Expect: &form.Seen}, "")
	switch other, isMember := errors.AsType[*team.OtherRole](err); {
	case isMember && other.Member.Role == form.Role:
		err = usererr.At("email", "already_member", "This person is already a member, in that role.")
	case isMember:
		return membersWith(v, other.Member)
	case err == nil && member.ID == v.me() && form.Role != access.Admin:
		return v.done("", demoted)
	case err == nil && form.Seen == "":
		return v.done("/settings/members", invited)
	}
	return v.finish(err, listMembers, "/settings/members", saved)
}

// editMember sends only the changed fields, so that another admin's change to the rest stays.
func editMember(v visit, form memberForm) error {
	edit := team.Edit{ExpectName: &form.SeenName, ExpectRole: &form.Seen}
	if form.Name != form.SeenName {
		edit.Name = &form.Name
	}
	if form.Role != form.Seen {
		edit.Role = &form.Role
	}
	member, err := team.EditMember(v.ctx, v.actor, v.Path("member"), edit)
	if err == nil && member.ID == v.me() && member.Role != access.Admin {
		return v.done("", demoted)
	}
	// The page's fields are those of a new member, so an error is shown above them.
	v.Form = url.Values{}
	if refused := usererr.As(err); refused != nil && len(refused.Fields) > 0 {
		refused.Fields[0].Location = "member"
	}
	return v.finish(err, listMembers, "/settings/members", saved)
}

// unfollowedShown is how many postings fit the address of the page that names them.
const unfollowedShown = 30

func removeMember(v visit) error {
	unfollowed, err := team.RemoveMember(v.ctx, v.actor, v.Path("member"))
	query := url.Values{}
	for i, p := range unfollowed {
		if i == unfollowedShown {
			query.Set("more", "yes")
			break
		}
		query.Add("unfollowed", p.ID)
	}
	return v.finish(err, listMembers, "/settings/members"+web.QueryString(query), removed)
}

func revokeSessions(v visit) error {
	return v.finish(team.RevokeSessions(v.ctx, v.actor, v.Path("member")), listMembers, "/settings/members", signedOut)
}
