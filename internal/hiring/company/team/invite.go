package team

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
)

// Invitation asks for an address to be a member.
type Invitation struct {
	Email string
	Role  access.Role
	// Expect is the role that the address was seen to have, or "" for none. If it has another,
	// nothing is changed and the error is an [*OtherRole]. nil skips the check.
	Expect *access.Role
	Name   string `json:",omitempty"` // empty keeps an existing member's name
}

// OtherRole says that an address is a member, in a role that the admin had not seen.
type OtherRole struct{ Member *access.Member }

func (e *OtherRole) Error() string { return "the address is a member in another role" }

// AddMember lets an address sign in and mails it an invitation or, if it may already, changes its role.
func AddMember(ctx context.Context, actor access.Actor, in Invitation, key string) (*access.Member, error) {
	auth, err := actor.May(access.ManageTeam, "")
	if err != nil {
		return nil, err
	}
	return adding(ctx, auth, auth.Once("member.added", key, in), func(tx *table.Tx) (string, error) {
		member, isNew, err := admit(ctx, auth, tx, in)
		switch {
		case err != nil:
			return "", err
		case isNew:
		case in.Expect != nil && *in.Expect != member.Role:
			err = &OtherRole{member}
		default:
			_, err = rewrite(ctx, auth, tx, member, cmp.Or(in.Name, member.Name), in.Role)
		}
		return member.ID, err
	})
}

// Reviewer is someone to review for a posting.
type Reviewer struct {
	Email, Name string
	Position    string // empty for all of them
}

// InviteReviewer names an address as a reviewer of one posting. If it is no member yet, it becomes one
// in that role. So a recruiter needs no admin to bring in a reviewer, and can give no more than that.
func InviteReviewer(ctx context.Context, actor access.Actor, postingID string, r Reviewer, key string) (*access.Member, error) {
	auth, err := actor.May(access.EditPostings, postingID)
	if err != nil {
		return nil, err
	}
	return adding(ctx, auth, auth.Once("reviewer.invited#"+postingID+r.Position, key, []string{r.Email, r.Name}),
		func(tx *table.Tx) (string, error) {
			p, err := posting.Read(ctx, auth, tx, postingID)
			if err != nil {
				return "", err
			}
			member, _, err := admit(ctx, auth, tx, Invitation{Email: r.Email, Name: r.Name, Role: access.Reviewer})
			if err != nil {
				return "", err
			}
			next, err := p.WithReviewer(member.ID, r.Position, tx.Now())
			if err == nil && next.Edits != p.Edits {
				posting.Item(postingID).Put(tx, next)
				auth.LogRights(tx, postingID, access.Detail{Change: access.TeamChanged, Of: member.ID, Role: access.Reviewer})
			}
			return member.ID, err
		})
}

// admit returns the member with an address. If there is none, it adds the member and enqueues the invitation.
func admit(ctx context.Context, auth access.Authorized, tx *table.Tx, in Invitation) (member *access.Member, isNew bool, err error) {
	if member, err = access.NewMember(auth.CompanyID, in.Email, in.Name, in.Role, tx.Now()); err != nil {
		return nil, false, err
	}
	if old, err := access.MemberItem(auth.CompanyID, member.ID).Get(ctx, tx); old != nil || err != nil {
		return old, false, err
	}
	former, err := table.Or(access.FormerItem(auth.CompanyID, member.ID).Get(ctx, tx))
	if err != nil {
		return nil, false, err
	} else if member.Name == "" && former.Name != member.Email {
		member.Name = former.Name // their earlier work is under it
	}
	putMember(tx, auth.CompanyID, member)
	auth.LogRights(tx, "", access.Detail{Change: access.Admitted, Of: member.ID, Role: member.Role})
	access.MemberAdded.Raise(tx, auth.Follows, access.MemberAdded.Event(auth.CompanyID, "", tx.Now()), access.ForMember{MemberID: member.ID})
	return member, true, nil
}

func adding(
	ctx context.Context, auth access.Authorized, request once.Request, add func(*table.Tx) (string, error),
) (*access.Member, error) {
	id, err := request.Create(ctx, auth.DB, add)
	if err != nil {
		return nil, err
	}
	member, err := access.MemberItem(auth.CompanyID, id).Get(ctx, auth.DB)
	if member == nil {
		return nil, cmp.Or(err, hiring.ErrRemovedSince)
	}
	return member, nil
}
