package list

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// Copied is the match of an application and its copy, or of two copies of one.
const Copied duplicates.Match = "transfer"

// maxOthers is how many other applications are given for one, the newest first.
const maxOthers = 50

// Other is another application that seems to be the same person's.
type Other struct {
	*search.Summary
	Posting   *posting.Posting
	MatchedBy duplicates.Match // the surest
	Dismissed bool             // staff have said that it is someone else's
}

// OthersOf returns an applicant's other applications in the company, as far as the actor may know of them.
func OthersOf(ctx context.Context, actor access.Actor, id string) ([]Other, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	if _, _, err := application.ReadLogged(ctx, auth, access.Viewed, id); err != nil {
		return nil, err
	}
	others, err := Others(ctx, actor, id)
	return others[id], err
}

// Others is [OthersOf] for several applicants, by id. Both sides are compared as the actor sees them, so a blind
// application, which has no contacts, matches nothing (G12).
func Others(ctx context.Context, actor access.Actor, ids ...string) (map[string][]Other, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	view, err := snapshot.Read(ctx, auth.Env, snapshot.Scope{CompanyID: auth.CompanyID})
	if err != nil {
		return nil, err
	}
	m := &matches{Authorized: auth, criteria: &criteria{}}
	if m.everyone, m.postings, err = visible(ctx, auth, candidates(view.Rows, ids)); err != nil {
		return nil, err
	}
	m.scorings = m.postings.scorings(auth.Identity)
	m.redact()
	slices.SortFunc(m.everyone, func(a, b *snapshot.Row) int { return strings.Compare(b.ID, a.ID) })
	all := map[string][]Other{}
	for _, own := range m.everyone {
		if !slices.Contains(ids, own.ID) {
			continue
		}
		s := &own.Summary
		for _, row := range m.everyone {
			p, by := m.postings[row.PostingID], matchOf(s, &row.Summary)
			hidden := s.PostingID == p.ID && !application.SeesDuplicates(auth.Identity, p)
			if by != "" && !hidden && len(all[s.ID]) < maxOthers {
				all[s.ID] = append(all[s.ID], Other{&row.Summary, p, by, dismissed(s, &row.Summary)})
			}
		}
	}
	return all, nil
}

// candidates narrows all rows to those that share a contact or an origin with any of some applicants, who are among them.
func candidates(rows []*snapshot.Row, ids []string) []*snapshot.Row {
	wanted, shared := map[string]bool{}, map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	for _, row := range rows {
		if wanted[row.ID] {
			shared[row.Email], shared[row.Phone], shared[originOf(&row.Summary)] = true, true, true
		}
	}
	delete(shared, "")
	return slices.DeleteFunc(rows, func(row *snapshot.Row) bool {
		return !shared[row.Email] && !shared[row.Phone] && !shared[originOf(&row.Summary)]
	})
}

// originOf stands for the first application of a line of copies. It is empty for an application that is in none.
func originOf(s *search.Summary) string {
	if s.Transfer != nil {
		return s.Transfer.From[0]
	} else if s.Copied {
		return application.OriginKey(s.ID)
	}
	return ""
}

func matchOf(s, other *search.Summary) duplicates.Match {
	switch {
	case s.ID == other.ID:
	case originOf(s) != "" && originOf(s) == originOf(other):
		return Copied
	case s.Email != "" && s.Email == other.Email:
		return duplicates.SameEmail
	case s.Phone != "" && s.Phone == other.Phone && duplicates.FoldName(s.Name) == duplicates.FoldName(other.Name):
		return duplicates.SameNameAndPhone
	}
	return ""
}

func dismissed(s, other *search.Summary) bool {
	if s.PostingID == other.PostingID && (s.Verdict == application.Distinct || other.Verdict == application.Distinct) {
		return true
	}
	return len(s.NotSame)+len(other.NotSame) > 0 &&
		slices.Contains(slices.Concat(s.NotSame, other.NotSame), application.PairKey(s.ID, other.ID))
}

// OffersToApprove returns the ids of the offers that name the actor as their approver, and wait. Package offer decides
// whether they may be read.
func OffersToApprove(ctx context.Context, actor access.Actor) (ids []string, err error) {
	auth, err := actor.May(access.ApproveOffers, "")
	if err != nil || auth.MemberID == "" {
		return nil, err
	}
	noneWaits := func(_ string, outline []search.Summary) bool {
		return len(outline) > 0 && !slices.ContainsFunc(outline, func(s search.Summary) bool { return s.Offer != nil })
	}
	view, err := snapshot.Read(ctx, auth.Env, snapshot.Scope{CompanyID: auth.CompanyID, Skips: noneWaits})
	for _, row := range view.Rows {
		if row.Offer != nil && row.Offer.Approver == auth.MemberID && row.Offer.State == application.AwaitingApproval {
			ids = append(ids, row.Offer.ID)
		}
	}
	slices.Sort(ids)
	return ids, err
}
