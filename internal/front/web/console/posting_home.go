package console

import (
	"cmp"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/platform/phrase"
)

type postingsPage struct {
	Own, Postings []opening
	Next          string
	More          int // how many more a search has found
	Careers       string
	Chores        []chore
	Erased        []*posting.Posting
}

// listPostings is a recruiter's first page: what needs doing, their own postings, and the rest.
func listPostings(v visit) error {
	all, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d, own := postingsPage{Careers: v.careers()}, v.ownOf(all)
	if words := strings.Fields(v.listing.Search); len(words) > 0 {
		found := slices.DeleteFunc(all, func(p *posting.Posting) bool { return !p.Mentions(words) })
		if d.Postings, err = v.openings(found[:min(len(found), pageSize)]); err != nil {
			return err
		}
		d.More = max(0, len(found)-pageSize)
		return v.show("postings", phrase.New("Postings"), d)
	}
	found, err := posting.List(v.ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	for _, p := range found.Items {
		if !slices.ContainsFunc(own, func(o *posting.Posting) bool { return o.ID == p.ID }) {
			d.Postings = append(d.Postings, v.opening(p))
		}
	}
	var ownErr, choresErr error
	if d.Next = found.Next; v.Query("cursor") == "" {
		d.Own, ownErr = v.openings(own)
		d.Chores, choresErr = v.chores(all, own)
	}
	if found.Next == "" {
		d.Erased, err = reports.Erased(v.ctx, v.actor)
	}
	if err := cmp.Or(ownErr, choresErr, err); err != nil {
		return err
	}
	return v.show("postings", phrase.New("Postings"), d)
}

// ownOf returns a page of the postings that the viewer recruits for, owns or follows, those that take applications first.
func (v visit) ownOf(all []*posting.Posting) []*posting.Posting {
	var open, others []*posting.Posting
	for _, p := range all {
		switch who := v.actor.Who(); {
		case !who.Owns(p.PostingTeam) && !slices.Contains(p.Recruiters, who.MemberID) && !slices.Contains(p.Followers, who.Name):
		case p.Accepts(v.actor.Now()):
			open = append(open, p)
		default:
			others = append(others, p)
		}
	}
	return slices.Concat(open, others)[:min(len(open)+len(others), pageSize)]
}

// openings adds the counts to some postings.
func (v visit) openings(postings []*posting.Posting) (all []opening, err error) {
	counted, err := posting.WithCounts(v.ctx, v.actor, postings)
	for i := 0; err == nil && i < len(counted); i++ {
		all = append(all, v.opening(counted[i]))
	}
	return all, err
}
