package posting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxNamed is how many reviewers, and how many recruiters, a posting may name.
const maxNamed = 100

func (p *Posting) editTeam(edit Edit, problems *usererr.Fields) {
	p.Reviewers = distinct("reviewers", normal.Given(edit.Reviewers, p.Reviewers), problems)
	p.Recruiters = distinct("recruiters", normal.Given(edit.Recruiters, p.Recruiters), problems)
	p.Restricted, p.Owner = normal.Given(edit.Restricted, p.Restricted), normal.Given(edit.Owner, p.Owner)
}

func distinct(location string, given []string, problems *usererr.Fields) (ids []string) {
	if len(given) > maxNamed {
		problems.Add(location, "too_many", "Give at most %s.", maxNamed)
		return nil
	}
	for _, id := range given {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// checkTeam logs a change to a posting's team. It refuses anyone who is not a member, and an edit that would shut out
// its own editor.
func checkTeam(ctx context.Context, auth access.Authorized, tx *table.Tx, id string, before, after access.PostingTeam) error {
	if !before.Equal(after) {
		auth.LogRights(tx, id, access.Detail{Change: access.TeamChanged})
	}
	var problems usererr.Fields
	check := func(location string, was, ids []string) error {
		added := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(was, id) })
		members, err := table.GetAll(ctx, tx, table.Each(auth.CompanyID, added, access.MemberItem))
		for i, member := range members {
			if at := fmt.Sprintf("%s[%d]", location, slices.Index(ids, added[i])); member == nil {
				problems.Check(at, access.ErrNoMember)
			} else if location == "recruiters" && member.Role == access.Reviewer {
				problems.Add(at, "not_a_recruiter", "%s is a reviewer, not a recruiter.", member.Called())
			}
		}
		return err
	}
	err := errors.Join(check("reviewers", before.Reviewers, after.Reviewers), check("recruiters", before.Recruiters, after.Recruiters))
	for _, position := range slices.Sorted(maps.Keys(after.ByPosition)) {
		err = errors.Join(err, check("positions."+position+".reviewers", before.ByPosition[position], after.ByPosition[position]))
	}
	if after.Owner != "" && after.Owner != before.Owner {
		owner, readErr := access.MemberItem(auth.CompanyID, after.Owner).Get(ctx, tx)
		if err = errors.Join(err, readErr); owner == nil {
			problems.Check("owner", access.ErrNoMember)
		}
	}
	if err != nil {
		return err
	}
	if auth.RoleIn(after) != auth.Role {
		problems.Add("recruiters", "would_shut_out", "You would lose this posting. Name yourself among its recruiters, or ask an admin.")
	}
	return problems.Err()
}

// WithReviewer returns the posting with a member among the reviewers of a position or, for "", among its own.
// It neither narrows a reviewer of all positions nor widens a reviewer of some, since an invitation is not where one expects that.
func (p *Posting) WithReviewer(memberID, position string, now time.Time) (*Posting, error) {
	switch own := p.PositionsOf(memberID); {
	case position == "" && len(own) > 0:
		return nil, usererr.At("position", "reviews_already", "They already review only: %s. Change that under Positions.",
			strings.Join(own, ", "))
	case position != "" && len(own) == 0 && p.HasReviewer(memberID):
		return nil, usererr.At("position", "reviews_already", "They already review every position. Change that under Positions.")
	case position == "":
		return p.With(Edit{Reviewers: new(append(slices.Clone(p.Reviewers), memberID))}, now)
	}
	var problems usererr.Fields
	if problems.Check("position", p.CheckPosition(position)); len(problems) > 0 {
		return nil, problems.Err()
	}
	reviewers := append(slices.Clone(p.ByPosition[position]), memberID)
	return p.With(Edit{Positions: map[string]PositionEdit{position: {Reviewers: &reviewers}}}, now)
}

// Names reports whether a member follows the posting or is on its team.
func (p *Posting) Names(m *access.Member) bool {
	return slices.Contains(p.Followers, m.Email) || p.HasReviewer(m.ID) || slices.Contains(p.Recruiters, m.ID) || p.Owner == m.ID
}

// Drop takes a member off the followers and the posting team.
func (p *Posting) Drop(m *access.Member) {
	isThem := func(named string) bool { return named == m.ID || named == m.Email }
	p.Followers = slices.DeleteFunc(p.Followers, isThem)
	p.Reviewers = slices.DeleteFunc(p.Reviewers, isThem)
	p.Recruiters = slices.DeleteFunc(p.Recruiters, isThem)
	for position, reviewers := range p.ByPosition {
		if p.ByPosition[position] = slices.DeleteFunc(reviewers, isThem); len(p.ByPosition[position]) == 0 {
			delete(p.ByPosition, position)
		}
	}
	if p.Owner == m.ID {
		p.Owner = ""
	}
	p.Edits++
}

// Admits checks auth's action on a posting as [Read] does, but accepts a posting that is being erased or is gone. It is
// for records that outlive their posting, such as a finished move.
func Admits(ctx context.Context, auth access.Authorized, r table.Reader, id string) error {
	p, err := table.Or(Item(id).Get(ctx, r))
	return cmp.Or(err, auth.On(id, p.PostingTeam))
}

// ForbiddenIDs returns the ids of the company's postings on which auth's action is refused.
func ForbiddenIDs(ctx context.Context, auth access.Authorized) (ids []string, err error) {
	if auth.Role == access.Admin {
		return nil, nil
	}
	for entry, err := range Items(auth.CompanyID).Entries(ctx, auth.DB) {
		if err != nil {
			return nil, err
		}
		if entry.Value == nil || auth.On(entry.Value.ID, entry.Value.PostingTeam) != nil {
			ids = append(ids, entry.Key.Sort)
		}
	}
	return ids, nil
}
