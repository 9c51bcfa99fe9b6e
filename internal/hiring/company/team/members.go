package team

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

func putMember(tx *table.Tx, companyID string, m *access.Member) {
	access.MemberItem(companyID, m.ID).Put(tx, m)
	access.MembershipItem(m.Email, companyID).Overwrite(tx, &access.Membership{CompanyID: companyID, MemberID: m.ID})
}

func Members(ctx context.Context, actor access.Actor, paging page.Request) (page.List[access.Member], error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return page.List[access.Member]{}, err
	}
	return access.Members(auth.CompanyID).List(ctx, auth.DB, paging, nil)
}

// Colleagues returns all members sorted by name, for choosing a posting's reviewers.
func Colleagues(ctx context.Context, actor access.Actor) ([]*access.Member, error) {
	auth, err := actor.May(access.EditPostings, "")
	if err != nil {
		return nil, err
	}
	members, err := access.Members(auth.CompanyID).Collect(ctx, auth.DB)
	slices.SortFunc(members, func(a, b *access.Member) int {
		return strings.Compare(strings.ToLower(a.Called()), strings.ToLower(b.Called()))
	})
	return members, err
}

// Edit is a change to a member. A nil field is left as it is.
type Edit struct {
	Name *string
	Role *access.Role
	// What the admin saw. If a field that changes is now something else, nothing is changed. nil skips the check.
	ExpectName *string
	ExpectRole *access.Role
}

var errStale = usererr.Conflict("stale", "Someone else has changed this member. Look at them as they are now, and try again.")

// EditMember renames a member, or changes their role.
func EditMember(ctx context.Context, actor access.Actor, id string, edit Edit) (next *access.Member, err error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, err
	}
	err = changeMember(ctx, auth, id, func(tx *table.Tx, old *access.Member) (err error) {
		if edit.Name != nil && normal.Given(edit.ExpectName, old.Name) != old.Name ||
			edit.Role != nil && normal.Given(edit.ExpectRole, old.Role) != old.Role {
			return errStale
		}
		next, err = rewrite(ctx, auth, tx, old, normal.Given(edit.Name, old.Name), normal.Given(edit.Role, old.Role))
		return err
	})
	return next, err
}

func rewrite(
	ctx context.Context, auth access.Authorized, tx *table.Tx, old *access.Member, name string, role access.Role,
) (*access.Member, error) {
	next, err := old.With(name, role)
	if err == nil && role != access.Admin {
		err = keepAnAdmin(ctx, auth, tx, old)
	}
	putMember(tx, auth.CompanyID, next)
	if role != old.Role {
		auth.LogRights(tx, "", access.Detail{Change: access.RoleChanged, Of: old.ID, Role: role})
	}
	if next.Name != old.Name {
		auth.LogChange(tx, "", access.Detail{Change: access.MemberRenamed, Of: old.ID})
	}
	return next, err
}

// RemoveMember ends a member's access, and returns the postings that they were taken off as a
// follower. The member goes last, so that a removal that fails midway can be done again.
func RemoveMember(ctx context.Context, actor access.Actor, id string) (unfollowed []*posting.Posting, err error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, err
	}
	var leaving *access.Member
	err = changeMember(ctx, auth, id, func(tx *table.Tx, member *access.Member) error {
		leaving = member
		return keepAnAdmin(ctx, auth, tx, member)
	})
	if err == nil {
		err = interview.DropInterviewer(ctx, auth, leaving)
	}
	if err != nil {
		return nil, err
	}
	for last := false; !last; {
		var part []*posting.Posting
		err := changeMember(ctx, auth, id, func(tx *table.Tx, member *access.Member) (err error) {
			if err := keepAnAdmin(ctx, auth, tx, member); err != nil {
				return err
			}
			if part, last, err = takeOff(ctx, auth, tx, member); last {
				access.MemberItem(auth.CompanyID, id).Delete(tx)
				access.MembershipItem(member.Email, auth.CompanyID).Delete(tx)
				access.FormerItem(auth.CompanyID, id).Overwrite(tx, &access.Former{ID: id, Name: member.Called()})
				auth.LogRights(tx, "", access.Detail{Change: access.Removed, Of: id})
			}
			return err
		})
		if err != nil {
			return unfollowed, err
		}
		unfollowed = append(unfollowed, part...)
	}
	return unfollowed, nil
}

// takeOff removes a member from as many postings as fit the transaction, so that adding the address again restores no
// rights. It returns the postings that they followed, and whether it has finished.
func takeOff(
	ctx context.Context, auth access.Authorized, tx *table.Tx, member *access.Member,
) (followed []*posting.Posting, all bool, err error) {
	const room = 4 // for the member's own items, and the log
	postings, err := posting.Items(auth.CompanyID).Collect(ctx, auth.DB)
	for _, listed := range postings {
		if !listed.Names(member) {
			continue
		}
		fits, err := tx.Fits(room, func() error {
			p, err := posting.Item(listed.ID).Get(ctx, tx)
			if p != nil && p.Names(member) {
				p.Drop(member)
				posting.Item(p.ID).Put(tx, p)
			}
			return err
		})
		if !fits {
			return followed, false, err
		}
		if !listed.Gone() && slices.Contains(listed.Followers, member.Email) {
			followed = append(followed, listed)
		}
	}
	return followed, err == nil, err
}

// RevokeSessions signs a member out everywhere. It also disconnects their single sign-on account, which someone with a
// stolen session could have connected. Members may do this to themselves.
func RevokeSessions(ctx context.Context, actor access.Actor, id string) error {
	action := access.ManageTeam
	if id == actor.Who().MemberID {
		action = access.EndOwnSessions
	}
	auth, err := actor.May(action, "")
	if err != nil {
		return err
	}
	return changeMember(ctx, auth, id, func(tx *table.Tx, member *access.Member) error {
		member.Epoch, member.SignOn = ident.Short(), ""
		access.MemberItem(auth.CompanyID, id).Put(tx, member)
		auth.LogRights(tx, "", access.Detail{Change: access.SignedOut, Of: id})
		return nil
	})
}

func changeMember(ctx context.Context, auth access.Authorized, id string, change func(*table.Tx, *access.Member) error) error {
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		member, err := access.MemberItem(auth.CompanyID, id).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case member == nil:
			return access.ErrNoMember
		}
		return change(tx, member)
	})
}

// keepAnAdmin requires another admin to exist and stay unchanged, so that two admins cannot remove each other at once.
func keepAnAdmin(ctx context.Context, auth access.Authorized, tx *table.Tx, leaving *access.Member) error {
	if leaving.Role != access.Admin {
		return nil
	}
	for listed, err := range access.Members(auth.CompanyID).All(ctx, auth.DB) {
		if err != nil {
			return err
		}
		if listed.ID == leaving.ID || listed.Role != access.Admin {
			continue
		}
		item := access.MemberItem(auth.CompanyID, listed.ID)
		if other, err := table.Or(item.Get(ctx, tx)); err != nil || other.Role == access.Admin {
			item.RequireUnchanged(tx)
			return err
		}
	}
	return usererr.Conflict("last_admin", "A company needs at least one admin.")
}
