package duplicates

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/table"
)

// membership is one applicant's place in a group, as a transaction has read it.
type membership struct {
	Group
	companyID, key, id string
	listed, beyond     bool // in the group's item; in a separate [Member] item
}

func readMembership(ctx context.Context, tx *table.Tx, companyID, key, id string) (*membership, error) {
	group, err := table.Or(GroupItem(companyID, key).Get(ctx, tx))
	m := &membership{Group: group, companyID: companyID, key: key, id: id, listed: slices.Contains(group.Members, id)}
	if err != nil || m.More == 0 && len(m.Members) < MaxListed {
		return m, err
	}
	member, err := MemberItem(companyID, key, id).Get(ctx, tx)
	m.beyond = member != nil
	return m, err
}

func (m *membership) has() bool { return m.listed || m.beyond }

func (m *membership) join(tx *table.Tx, postingID string) {
	m.PostingID = postingID
	if len(m.Members) < MaxListed {
		m.Members = append(m.Members, m.id)
	} else {
		m.More++
		MemberItem(m.companyID, m.key, m.id).Put(tx, &Member{ID: m.id})
	}
	GroupItem(m.companyID, m.key).Put(tx, &m.Group)
}

func (m *membership) leave(ctx context.Context, tx *table.Tx) (err error) {
	if m.beyond {
		m.More = max(0, m.More-1)
		MemberItem(m.companyID, m.key, m.id).Delete(tx)
	}
	m.Members = slices.DeleteFunc(m.Members, func(member string) bool { return member == m.id })
	if m.More > 0 && len(m.Members) < MaxListed {
		err = m.promote(ctx, tx)
	}
	if item := GroupItem(m.companyID, m.key); len(m.Members) == 0 {
		item.Delete(tx)
	} else {
		item.Put(tx, &m.Group)
	}
	return err
}

// promote moves a [Member] into the group's item, so that the last two members are always listed there.
func (m *membership) promote(ctx context.Context, tx *table.Tx) error {
	// Each other applicant in this transaction may already have promoted one of these members.
	entries, err := Members(m.companyID, m.key).Page(ctx, tx.Outside(), "", application.MaxChunk+1)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Value == nil {
			continue
		}
		item := MemberItem(m.companyID, m.key, entry.Value.ID)
		if member, err := item.Get(ctx, tx); err != nil {
			return err
		} else if member != nil {
			m.Members, m.More = append(m.Members, member.ID), m.More-1
			item.Delete(tx)
			return nil
		}
	}
	return nil
}

// Recount repairs [Group.More], and removes any [Member] item that the group also lists, or whose group is gone.
func Recount(ctx context.Context, tx *table.Tx, companyID, key string) error {
	const most = 50 // to remove in one transaction
	item := GroupItem(companyID, key)
	group, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	members, err := Members(companyID, key).Collect(ctx, tx.Outside())
	removed := 0
	for _, member := range members {
		if removed < most && (group == nil || slices.Contains(group.Members, member.ID)) {
			MemberItem(companyID, key, member.ID).Delete(tx)
			removed++
		}
	}
	item.RequireUnchanged(tx)
	if group != nil {
		group.More = len(members) - removed
		item.Put(tx, group)
	}
	return err
}
