package team

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

func putMember(tx *table.Tx, companyID string, m *access.Member) {
	access.MemberItem(companyID, m.ID).Put(tx, m)
	access.MembershipItem(m.Email, companyID).Overwrite(tx, &access.Membership{CompanyID: companyID, MemberID: m.ID})
}

// Members lists the company's people.
func Members(ctx context.Context, actor access.Actor, paging page.Request) (page.List[access.Member], error) {
	d, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return page.List[access.Member]{}, err
	}
	return access.Members(d.CompanyID).List(ctx, d.DB, paging, nil)
}

// Invitation asks for an address to be a member.
type Invitation struct {
	Email string
	Role  access.Role
	// Expect is the role that the address was seen to have, or "" for none. If it has another,
	// nothing is changed and the error is an [*OtherRole]. nil skips the check.
	Expect *access.Role
}

// OtherRole says that an address is a member, in a role that the admin had not seen.
type OtherRole struct{ Member *access.Member }

func (e *OtherRole) Error() string { return "the address is a member in another role" }

// AddMember lets an address sign in or, if it may already, changes its role.
func AddMember(ctx context.Context, actor access.Actor, in Invitation, key string) (*access.Member, error) {
	d, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, err
	}
	id, err := d.Once("member.added", key, in).Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		member, err := access.NewMember(d.CompanyID, in.Email, in.Role, tx.Now())
		if err != nil {
			return "", err
		}
		old, err := access.MemberItem(d.CompanyID, member.ID).Get(ctx, tx)
		if old != nil {
			if in.Expect != nil && *in.Expect != old.Role {
				return "", &OtherRole{old}
			}
			if member.Epoch, member.CreatedAt = old.Epoch, old.CreatedAt; in.Role != access.Admin {
				err = keepAnAdmin(ctx, d, tx, old)
			}
		}
		putMember(tx, d.CompanyID, member)
		return member.ID, err
	})
	if err != nil {
		return nil, err
	}
	member, err := access.MemberItem(d.CompanyID, id).Get(ctx, d.DB)
	if member == nil {
		return nil, cmp.Or(err, hiring.ErrRemovedSince)
	}
	return member, nil
}

// RemoveMember ends a member's access, and returns the postings that they were taken off as a
// follower. The member goes last, so that a removal that fails midway can be done again.
func RemoveMember(ctx context.Context, actor access.Actor, id string) (unfollowed []*posting.Posting, err error) {
	d, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, err
	}
	for last := false; !last; {
		var part []*posting.Posting
		err := changeMember(ctx, d, id, func(tx *table.Tx, member *access.Member) (err error) {
			if err := keepAnAdmin(ctx, d, tx, member); err != nil {
				return err
			}
			if part, last, err = unfollow(ctx, d, tx, member.Email); last {
				access.MemberItem(d.CompanyID, id).Delete(tx)
				access.MembershipItem(member.Email, d.CompanyID).Delete(tx)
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

// unfollow takes an address off as many postings as fit, and reports whether that was all.
func unfollow(ctx context.Context, d access.Desk, tx *table.Tx, email string) (changed []*posting.Posting, all bool, err error) {
	const room = 2 // for the member's own items
	postings, err := posting.Items(d.CompanyID).Collect(ctx, d.DB)
	for _, listed := range postings {
		if !slices.Contains(listed.Followers, email) {
			continue
		}
		fits, err := tx.Fits(room, func() error {
			p, err := posting.Item(listed.ID).Get(ctx, tx)
			if p != nil && p.Unfollow(email) {
				posting.Item(p.ID).Put(tx, p)
			}
			return err
		})
		if !fits {
			return changed, false, err
		}
		if !listed.Gone() {
			changed = append(changed, listed)
		}
	}
	return changed, err == nil, err
}

// RevokeSessions signs a member out everywhere. Members may do that to themselves.
func RevokeSessions(ctx context.Context, actor access.Actor, id string) error {
	action := access.ManageTeam
	if id == actor.Who().MemberID {
		action = access.EndOwnSessions
	}
	d, err := actor.May(action, "")
	if err != nil {
		return err
	}
	return changeMember(ctx, d, id, func(tx *table.Tx, member *access.Member) error {
		member.Epoch = ident.Short()
		access.MemberItem(d.CompanyID, id).Put(tx, member)
		return nil
	})
}

func changeMember(ctx context.Context, d access.Desk, id string, change func(*table.Tx, *access.Member) error) error {
	return d.DB.Update(ctx, func(tx *table.Tx) error {
		member, err := access.MemberItem(d.CompanyID, id).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case member == nil:
			return access.ErrNoMember
		}
		return change(tx, member)
	})
}

// keepAnAdmin holds another admin, so that two cannot remove each other at once.
func keepAnAdmin(ctx context.Context, d access.Desk, tx *table.Tx, leaving *access.Member) error {
	if leaving.Role != access.Admin {
		return nil
	}
	for listed, err := range access.Members(d.CompanyID).All(ctx, d.DB) {
		if err != nil {
			return err
		}
		if listed.ID == leaving.ID || listed.Role != access.Admin {
			continue
		}
		item := access.MemberItem(d.CompanyID, listed.ID)
		if other, err := table.Or(item.Get(ctx, tx)); err != nil || other.Role == access.Admin {
			item.Hold(tx)
			return err
		}
	}
	return refusal.Conflict("last_admin", "A company needs at least one admin.")
}
