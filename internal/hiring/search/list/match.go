// Package list filters, sorts and pages a company's applicants. Every list is complete (G10): it is
// computed in memory from all the rows of its posting, so its pages are full and its totals exact.
package list

import (
	"context"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

type Query struct {
	search.Filter
	Columns []string `query:"column,explode" doc:"A question or a staff field whose value each item is to have."`

	skips func(postingID string, outline []search.Summary) bool // see [snapshot.Scope]
}

// Counts holds the totals over all pages of a list.
type Counts struct {
	Total     int
	Stages    map[string]int // matches in each stage, ignoring the filters stage and top
	Positions map[string]int // matches in each position, ignoring the filters position and top; nil without positions
	Tie       *search.Tie
	Swap      search.Swap
	NotFound  []string // the entries of the filter people that name nobody, whatever the other filters
	// Among applicants who pass every filter except the text search: how many have text that is not
	// indexed yet, and how many have a résumé without text. Both are 0 without a text search.
	Unindexed, Textless int
}

// matches is a whole list. Its entries are sorted only in the range that [order.arrange] was given.
type matches struct {
	access.Authorized
	*criteria
	order
	Counts
	everyone []*snapshot.Row // whom the actor may see in the posting or the company
	hits     hits
	entries  []entry
}

type entry struct {
	key
	row *snapshot.Row
}

func match(ctx context.Context, actor access.Actor, q Query) (*matches, error) {
	auth, err := actor.May(access.ReadApplicants, q.PostingID)
	if err != nil {
		return nil, err
	}
	m := &matches{Authorized: auth}
	if m.criteria, err = parse(ctx, auth, q.Filter); err != nil {
		return nil, err
	}
	if len(q.Columns) > 0 && m.posting == nil {
		return nil, usererr.At("column", "posting_required", "Choose a posting first.")
	}
	if m.order, err = m.orderOf(q.Sort); err != nil {
		return nil, err
	}
	if q.skips == nil && q.PostingID == "" && auth.Role == access.Reviewer { // who sees few of the company's postings
		own, err := posting.All(ctx, actor)
		if err != nil {
			return nil, err
		}
		q.skips = func(id string, _ []search.Summary) bool {
			return !slices.ContainsFunc(own, func(p *posting.Posting) bool { return p.ID == id })
		}
	}
	view, err := snapshot.Read(ctx, auth.Env, snapshot.Scope{CompanyID: auth.CompanyID, PostingID: q.PostingID, Text: m.hasText,
		Skips: q.skips})
	if err != nil {
		return nil, err
	}
	if view.Broken != nil {
		telemetry.Log(ctx).Error("a list was read from the metas, since the search snapshot could not be",
			"company_id", auth.CompanyID, "error", view.Broken)
		telemetry.UnreadableItems.Emit(ctx, 1)
	}
	if m.posting != nil {
		m.everyone, m.postings = view.Rows, postings{m.posting.ID: m.posting}
	} else if m.everyone, m.postings, err = visible(ctx, auth, view.Rows); err != nil {
		return nil, err
	}
	m.scorings = m.postings.scorings(auth.Identity)
	m.redact()
	for i := 0; m.reviewing != nil && i < len(m.everyone); i++ {
		m.reviewing.Add(&m.everyone[i].Summary)
	}
	if m.hits, err = searchText(ctx, view.Segments, m.terms); err != nil {
		return nil, err
	}
	m.redactHits()
	m.calibrations = newCalibrations(auth.Identity, m.postings, m.everyone)
	m.NotFound = m.people.missingFrom(m.everyone)
	return m, m.sift()
}

// Everyone returns every applicant who matches a filter, for a selection.
func Everyone(ctx context.Context, actor access.Actor, f search.Filter) (search.Matches, error) {
	return everyone(ctx, actor, Query{Filter: f})
}

// Unskipped is [Everyone] in the company, without the blocks that the caller can tell from their outline to be of no use.
func Unskipped(ctx context.Context, actor access.Actor, skips func(postingID string, outline []search.Summary) bool) (search.Matches,
	error) {
	return everyone(ctx, actor, Query{skips: skips})
}

func everyone(ctx context.Context, actor access.Actor, q Query) (search.Matches, error) {
	m, err := match(ctx, actor, q)
	if err != nil {
		return search.Matches{}, err
	}
	all := search.Matches{Unindexed: m.Unindexed, Tie: m.Tie, Swap: m.Swap}
	for _, e := range m.entries {
		all.Summaries = append(all.Summaries, &e.row.Summary)
	}
	for _, row := range m.everyone {
		all.All = append(all.All, &row.Summary)
	}
	return all, nil
}
