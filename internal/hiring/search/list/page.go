package list

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
)

type Page struct {
	Items   []*Item
	Posting *posting.Posting // nil in a list of all the company's
	Counts
	Offset         int    // how many come before it
	Previous, Next string // cursors; none at an end

	everyone  []*snapshot.Row
	matching  []entry
	order     order
	backwards bool // it was asked for as the page before another
}

// Fit trims shown, the page's items as the caller presents them, to the size of one reply, and adjusts the cursors.
// It keeps the items nearest to the page that the reader came from.
func Fit[T any](p *Page, shown []T) []T {
	if !p.backwards {
		if fit := page.Fit(shown); fit < len(shown) {
			p.Next, shown = p.Items[fit-1].At, shown[:fit]
		}
		return shown
	}
	nearest := slices.Clone(shown)
	slices.Reverse(nearest)
	first := len(shown) - page.Fit(nearest)
	if first > 0 {
		p.Previous = p.order.encode(cursor{p.matching[p.Offset+first].key, true})
	}
	return shown[first:]
}

// Tags returns the tags in use in the posting or the company, whatever the filter.
func (p *Page) Tags() []Tag { return tagsOf(p.everyone) }

// MatchingTags returns the tags of the matching applicants, on all pages.
func (p *Page) MatchingTags() []Tag {
	rows := make([]*snapshot.Row, len(p.matching))
	for i, e := range p.matching {
		rows[i] = e.row
	}
	return tagsOf(rows)
}

type Item struct {
	*search.Summary
	At           string              // its place, for [Around]
	Snippets     []Snippet           // in a text search
	Answers      application.Answers // to the questions and staff fields that were asked for
	Posting      *posting.Posting
	Position     string
	Repositioned bool          // they do not know of that position yet; false for a reviewer
	Scores       search.Scores // of the stage that the list shows
	Adjusted     *float64      // the adjusted score, without the bonus; nil without a review, and for a reviewer
}

// Find returns one page. Pages never repeat or skip an applicant that keeps its place meanwhile.
func Find(ctx context.Context, actor access.Actor, q Query, paging page.Request) (*Page, error) {
	m, err := match(ctx, actor, q)
	if err != nil {
		return nil, err
	}
	logged := access.Listed
	if q.Search != "" || q.Text != "" || q.People != "" {
		logged = access.Searched
	}
	if err := m.LogReading(ctx, logged, q.PostingID, ""); err != nil {
		return nil, err
	}
	p, err := m.page(paging)
	if err == nil && (m.hasText || len(q.Columns) > 0) {
		err = m.detail(ctx, p.Items, q.Columns)
	}
	return p, err
}

// Columns returns the first page of each of a posting's stages, by the stage's id. [Find] with that stage gives the next.
func Columns(ctx context.Context, actor access.Actor, f search.Filter, size int) (map[string]*Page, error) {
	m, err := match(ctx, actor, Query{Filter: f})
	if err != nil {
		return nil, err
	}
	byStage, columns := map[string][]entry{}, map[string]*Page{}
	for stage, count := range m.Stages {
		byStage[stage] = make([]entry, 0, count)
	}
	for _, e := range m.entries {
		byStage[e.row.Stage] = append(byStage[e.row.Stage], e)
	}
	for stage, entries := range byStage {
		m.entries, m.Total = entries, len(entries)
		if columns[stage], err = m.page(page.Request{Limit: size}); err != nil {
			return nil, err
		}
	}
	return columns, m.LogReading(ctx, access.Listed, f.PostingID, "")
}

func (m *matches) page(paging page.Request) (_ *Page, err error) {
	start, end := 0, paging.Limit
	var c cursor
	if paging.Cursor != "" {
		if c, err = m.decode(paging.Cursor); err != nil {
			return nil, err
		}
		start = m.countUpTo(c.key, !c.backwards)
		if c.backwards {
			start -= paging.Limit
		}
		start, end = max(0, start), start+paging.Limit
	}
	end = min(end, m.Total)
	m.arrange(m.entries, start-1, end+1)
	p := &Page{
		Posting: m.posting, Counts: m.Counts, Offset: start,
		Previous: m.endingAt(start), Next: m.startingAt(end),
		everyone: m.everyone, matching: m.entries,
	}
	p.order, p.backwards = m.order, c.backwards
	for _, e := range m.entries[start:end] {
		item := &Item{Summary: &e.row.Summary, At: m.encode(cursor{key: e.key}), Posting: m.postings[e.row.PostingID]}
		scoring := m.scoring(e.row)
		item.Position, item.Scores = scoring.Position(item.Summary), scoring.Scores(item.Summary, cmp.Or(m.scoreStage, item.Stage))
		item.Repositioned = m.RoleIn(item.Posting.PostingTeam) != access.Reviewer && scoring.Repositioned(item.Summary)
		if score, has := m.adjusted(e.row); has {
			item.Adjusted = new(item.Scores.Scale.Points(score))
		}
		p.Items = append(p.Items, item)
	}
	return p, nil
}

// countUpTo returns how many entries come before a key and, if asked, at it.
func (m *matches) countUpTo(k key, included bool) (count int) {
	for i := range m.entries {
		if c := m.compare(m.entries[i].key, k); c < 0 || c == 0 && included {
			count++
		}
	}
	return count
}

// startingAt returns the cursor of the page that begins at a position, or "" past the end. The cursor
// names the entry before, so that an applicant who is added between the two is not missed.
func (m *matches) startingAt(place int) string {
	switch {
	case place >= len(m.entries):
		return ""
	case place == 0:
		return m.encode(cursor{key: m.beside(m.entries[0].key, -1)})
	}
	return m.encode(cursor{key: m.entries[place-1].key})
}

// endingAt is [matches.startingAt] for the page that ends just before a place.
func (m *matches) endingAt(place int) string {
	switch place {
	case 0:
		return ""
	case len(m.entries):
		return m.encode(cursor{m.beside(m.entries[place-1].key, 1), true})
	}
	return m.encode(cursor{m.entries[place].key, true})
}

// beside returns a key just before k (side -1) or just after it (side 1). It is needed only when a page has become empty.
func (m *matches) beside(k key, side int) key {
	lower, higher := key{k.number, k.text, ""}, key{k.number, k.text, k.id + "~"}
	if m.compare(higher, k)*side > 0 {
		return higher
	}
	return lower
}

// detail reads the applicants themselves, for their snippets and answers.
func (m *matches) detail(ctx context.Context, items []*Item, columns []string) error {
	keys := make([]table.Item[application.Applicant], len(items))
	for i, item := range items {
		keys[i] = application.Item(m.CompanyID, item.ID)
	}
	applicants, err := table.GetReadable(ctx, m.DB, keys)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, a := range applicants {
		if a.Gone() {
			continue
		}
		a = a.SeenBy(m.Identity, m.postings[items[i].PostingID])
		items[i].Answers = application.Answers{}
		for _, id := range columns {
			if values := a.Answers[id]; len(values) > 0 {
				items[i].Answers[id] = values
			} else if value := a.StaffFields.Get(id); value != "" {
				items[i].Answers[id] = []string{value}
			}
		}
		group.Go(func() (err error) {
			items[i].Snippets, err = m.snippets(ctx, a)
			return err
		})
	}
	return group.Wait()
}

// Place is where an applicant stands in a list.
type Place struct {
	Number, Total  int                                 // Number counts from 1, and is 0 for one who has left the list
	Previous, Next *Item                               // nil at an end
	First          *Item                               // the first in the list, not counting this applicant
	Page           string                              // the cursor of the page that has that place; none for the first
	Tags           []Tag                               // as in a [Page]
	Calibrations   map[string]*calibration.Calibration // of the stages in which the applicant has a score; nil for a reviewer
}

// Around returns an applicant's neighbours in a list. at is the [Item.At] that the list gave them, or empty for
// their present position. With at, "next" stays the same person after a change reorders or removes the applicant.
func Around(
	ctx context.Context, actor access.Actor, q Query, a *application.Applicant, p *posting.Posting, at string, pageSize int,
) (Place, error) {
	m, err := match(ctx, actor, q)
	if err != nil {
		return Place{}, err
	}
	return m.around(search.Summarize(a, p), at, pageSize), nil
}

// AroundGone is [Around] for an applicant who has been deleted, of whom only the id is left.
func AroundGone(ctx context.Context, actor access.Actor, q Query, id, at string, pageSize int) (Place, error) {
	m, err := match(ctx, actor, q)
	if err != nil {
		return Place{}, err
	}
	return m.around(&search.Summary{ID: id, AppliedAt: ident.Time(id)}, at, pageSize), nil
}

func (m *matches) around(s *search.Summary, at string, pageSize int) Place {
	if m.scorings[s.PostingID] == nil { // they are gone, or in another posting than the list's
		m.scorings[s.PostingID] = search.ScoringOf(&posting.Posting{})
	}
	c := cursor{key: m.keyOf(snapshot.NewRow(s))}
	if given, err := m.decode(at); err == nil && given.id == s.ID {
		c = given
	}
	m.entries = slices.DeleteFunc(m.entries, func(e entry) bool { return e.id == s.ID })
	before := m.countUpTo(c.key, false)
	m.arrange(m.entries, before/pageSize*pageSize-1, before+1)
	place := Place{Total: m.Total, Tags: tagsOf(m.everyone), Calibrations: map[string]*calibration.Calibration{}}
	for stage, reviews := range s.Reviews {
		if reviews.Submitted() > 0 {
			place.Calibrations[stage] = m.calibrations.of(s.PostingID, stage)
		}
	}
	if len(m.entries) < m.Total {
		place.Number = before + 1
	}
	item := func(i int) *Item {
		if i < 0 || i >= len(m.entries) {
			return nil
		}
		return &Item{Summary: &m.entries[i].row.Summary, At: m.encode(cursor{key: m.entries[i].key})}
	}
	if last := item(before/pageSize*pageSize - 1); last != nil {
		place.Page = last.At
	}
	place.Previous, place.Next = item(before-1), item(before)
	m.arrange(m.entries, 0, 1)
	place.First = item(0)
	return place
}

// Beside is [Around] for a caller that has only the applicant's id, and does not show the applicant.
func Beside(ctx context.Context, actor access.Actor, q Query, id, at string, pageSize int) (Place, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return Place{}, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return Place{}, err
	}
	return Around(ctx, actor, q, a.SeenBy(auth.Identity, p), p, at, pageSize)
}
