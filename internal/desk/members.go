package desk

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

var errNoMember = refusal.NotFound("member_not_found", "There is no such member.")

func putMember(tx *store.Tx, companyID string, m *company.Member) {
	store.Member(companyID, m.ID).Put(tx, m)
	store.Membership(m.Email, companyID).Overwrite(tx, &company.Membership{CompanyID: companyID, MemberID: m.ID})
}

// Members lists the company's people.
func (s Staff) Members(ctx context.Context, paging store.Paging) (store.List[company.Member], error) {
	if err := s.Admin(); err != nil {
		return store.List[company.Member]{}, err
	}
	return store.Members(s.CompanyID).List(ctx, s.DB, paging, nil)
}

// Invitation asks for an address to be a member.
type Invitation struct {
	Email string
	Role  company.Role
	// Expect is the role that the address was seen to have, or "" for none. If it has another,
	// nothing is changed and the error is an [*OtherRole]. nil skips the check.
	Expect *company.Role
}

// OtherRole says that an address is a member, in a role that the admin had not seen.
type OtherRole struct{ Member *company.Member }

func (e *OtherRole) Error() string { return "the address is a member in another role" }

// AddMember lets an address sign in or, if it may already, changes its role.
func (s Staff) AddMember(ctx context.Context, in Invitation, key string) (*company.Member, error) {
	if err := s.Admin(); err != nil {
		return nil, err
	}
	id, err := s.once("member.added", key, in).Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		member, err := company.NewMember(s.CompanyID, in.Email, in.Role, tx.Now())
		if err != nil {
			return "", err
		}
		old, err := store.Member(s.CompanyID, member.ID).Get(ctx, tx)
		if old != nil {
			if in.Expect != nil && *in.Expect != old.Role {
				return "", &OtherRole{old}
			}
			if member.Epoch, member.CreatedAt = old.Epoch, old.CreatedAt; in.Role != company.Admin {
				err = s.keepAnAdmin(ctx, tx, old)
			}
		}
		putMember(tx, s.CompanyID, member)
		return member.ID, err
	})
	if err != nil {
		return nil, err
	}
	member, err := store.Member(s.CompanyID, id).Get(ctx, s.DB)
	if member == nil {
		return nil, cmp.Or(err, errRemovedSince)
	}
	return member, nil
}

// RemoveMember ends a member's access, and returns the postings that they were taken off as a
// follower. The member goes last, so that a removal that fails midway can be done again.
func (s Staff) RemoveMember(ctx context.Context, id string) (unfollowed []*posting.Posting, err error) {
	if err := s.Admin(); err != nil {
		return nil, err
	}
	for last := false; !last; {
		var part []*posting.Posting
		err := s.changeMember(ctx, id, func(tx *store.Tx, member *company.Member) (err error) {
			if err := s.keepAnAdmin(ctx, tx, member); err != nil {
				return err
			}
			if part, last, err = s.unfollow(ctx, tx, member.Email); last {
				store.Member(s.CompanyID, id).Delete(tx)
				store.Membership(member.Email, s.CompanyID).Delete(tx)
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
func (s Staff) unfollow(ctx context.Context, tx *store.Tx, email string) (changed []*posting.Posting, all bool, err error) {
	const room = 2 // for the member's own items
	postings, err := s.AllPostings(ctx)
	for _, listed := range postings {
		if !slices.Contains(listed.Followers, email) {
			continue
		}
		fits, err := tx.Fits(room, func() error {
			p, err := store.Posting(listed.ID).Get(ctx, tx)
			if p != nil && p.Unfollow(email) {
				store.Posting(p.ID).Put(tx, p)
			}
			return err
		})
		if !fits {
			return changed, false, err
		}
		changed = append(changed, listed)
	}
	return changed, err == nil, err
}

// RevokeSessions signs a member out everywhere. Members may do that to themselves.
func (s Staff) RevokeSessions(ctx context.Context, id string) error {
	if err := s.Admin(); err != nil && id != s.MemberID {
		return err
	}
	return s.changeMember(ctx, id, func(tx *store.Tx, member *company.Member) error {
		member.Epoch = ident.Short()
		store.Member(s.CompanyID, id).Put(tx, member)
		return nil
	})
}

func (s Staff) changeMember(ctx context.Context, id string, change func(*store.Tx, *company.Member) error) error {
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		member, err := store.Member(s.CompanyID, id).Get(ctx, tx)
		switch {
		case err != nil:
			return err
		case member == nil:
			return errNoMember
		}
		return change(tx, member)
	})
}

// keepAnAdmin holds another admin, so that two cannot remove each other at once.
func (s Staff) keepAnAdmin(ctx context.Context, tx *store.Tx, leaving *company.Member) error {
	if leaving.Role != company.Admin {
		return nil
	}
	for listed, err := range store.Members(s.CompanyID).All(ctx, s.DB) {
		if err != nil {
			return err
		}
		if listed.ID == leaving.ID || listed.Role != company.Admin {
			continue
		}
		item := store.Member(s.CompanyID, listed.ID)
		if other, err := store.Or(item.Get(ctx, tx)); err != nil || other.Role == company.Admin {
			item.Hold(tx)
			return err
		}
	}
	return refusal.Conflict("last_admin", "A company needs at least one admin.")
}
