package console

import (
	"errors"
	"net/url"
	"slices"

	"jiwon/internal/company"
	"jiwon/internal/desk"
	"jiwon/internal/front/web"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

func listMembers(v visit) error { return membersWith(v, nil) }

// membersWith asks whether to change the role of a member, who may be nil.
func membersWith(v visit, asking *company.Member) error {
	list, err := v.staff.Members(v.ctx, v.paging())
	if err != nil {
		return err
	}
	d := data{"Members": list.Items, "Next": list.Next, "Address": v.Absolute("/console"), "Asking": asking, "Self": v.staff.MemberID}
	if ids := v.Request.URL.Query()["unfollowed"]; len(ids) > 0 {
		postings, err := v.staff.AllPostings(v.ctx)
		if err != nil {
			return err
		}
		var titles []string
		for _, p := range postings {
			if slices.Contains(ids, p.ID) {
				titles = append(titles, p.Title)
			}
		}
		d["Unfollowed"], d["More"] = titles, v.Query("more") != ""
	}
	return v.show("members", phrase.New("Members"), d)
}

// addMember changes a role only once the admin has seen the one that it replaces.
func addMember(v visit) error {
	role := company.Role(v.Form.Get("role"))
	member, err := v.staff.AddMember(v.ctx, desk.Invitation{Email: v.Form.Get("email"), Role: role, Expect: new(company.Role(v.Form.Get("seen")))}, "")
	switch other, isMember := errors.AsType[*desk.OtherRole](err); {
	case isMember && other.Member.Role == role:
		err = refusal.At("email", "already_member", "This person is already a member, in that role.")
	case isMember:
		return membersWith(v, other.Member)
	case err == nil && member.ID == v.staff.MemberID && role != company.Admin:
		return v.done("", demoted)
	}
	return v.finish(err, listMembers, "/settings/members", saved)
}

// unfollowedShown is how many postings fit the address of the page that names them.
const unfollowedShown = 30

func removeMember(v visit) error {
	unfollowed, err := v.staff.RemoveMember(v.ctx, v.Path("member"))
	told := url.Values{}
	for i, p := range unfollowed {
		if i == unfollowedShown {
			told.Set("more", "yes")
			break
		}
		told.Add("unfollowed", p.ID)
	}
	return v.finish(err, listMembers, "/settings/members"+web.QueryString(told), removed)
}

func revokeSessions(v visit) error {
	return v.finish(v.staff.RevokeSessions(v.ctx, v.Path("member")), listMembers, "/settings/members", signedOut)
}
