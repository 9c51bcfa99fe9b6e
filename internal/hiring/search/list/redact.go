package list

import (
	"context"
	"slices"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/platform/table"
)

// postings holds the postings that a list may show, by id.
type postings map[string]*posting.Posting

// visible drops the rows of postings that the actor may not see. That includes a posting that is being
// erased: it still has applicants, but nobody may see them.
func visible(ctx context.Context, auth access.Authorized, rows []*snapshot.Row) ([]*snapshot.Row, postings, error) {
	shown := postings{}
	var items []table.Item[posting.Posting]
	all := runs(rows)
	for _, run := range all {
		if _, known := shown[run[0].PostingID]; !known {
			shown[run[0].PostingID], items = nil, append(items, posting.Item(run[0].PostingID))
		}
	}
	found, err := table.GetReadable(ctx, auth.DB, items)
	for _, p := range found {
		if p.OpenTo(auth) {
			shown[p.ID] = p
		}
	}
	kept := rows[:0]
	for _, run := range all {
		if shown[run[0].PostingID] != nil {
			kept = append(kept, run...)
		}
	}
	return kept, shown, err
}

// runs splits rows into consecutive groups of one posting. There are few groups, since a block holds only one posting.
func runs(rows []*snapshot.Row) (all [][]*snapshot.Row) {
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || rows[end].PostingID != rows[start].PostingID {
			all, start = append(all, rows[start:end]), end
		}
	}
	return all
}

// scorings returns each posting's, as who may know it.
func (ps postings) scorings(who access.Identity) map[string]*search.Scoring {
	all := map[string]*search.Scoring{}
	for id, p := range ps {
		if p != nil {
			all[id] = search.ScoringOf(p.SeenBy(who))
		}
	}
	return all
}

// redact drops the rows of positions that a reviewer may not see, and replaces each of the others with a copy that has
// only what they may. It runs before any filter, order or count, so that none of them can depend on what is hidden (G12).
func (m *matches) redact() {
	if !m.postings.reviewedBy(m.Identity) {
		return
	}
	choices := map[string]map[application.Viewer]map[string]bool{}
	kept := m.everyone[:0]
	for _, run := range runs(m.everyone) {
		p := m.postings[run[0].PostingID]
		if !application.ViewerOf(m.Identity, p).Reviews() {
			kept = append(kept, run...)
			continue
		}
		if choices[p.ID] == nil {
			choices[p.ID] = openChoices(p)
		}
		only := m.LimitedTo(p.PostingTeam)
		for _, row := range run {
			position := m.scorings[p.ID].Position(&row.Summary)
			if only != nil && !slices.Contains(only, position) {
				continue
			}
			viewer := application.ViewerAt(m.Identity, p, row.Stage, row.Reviews)
			seen := redacted(row, viewer, p, choices[p.ID][viewer])
			seen.Position, seen.Reviews = position, row.Reviews.SealedFor(m.MemberID, p, row.Stage)
			if !application.SeesDuplicates(m.Identity, p) {
				seen.Shared = nil
			}
			kept = append(kept, seen)
		}
	}
	m.everyone = kept
}

// reviewedBy reports whether who is only a reviewer in at least one of the postings.
func (ps postings) reviewedBy(who access.Identity) bool {
	for _, p := range ps {
		if p != nil && who.RoleIn(p.PostingTeam) == access.Reviewer {
			return true
		}
	}
	return false
}

// openChoices says, for each kind of reviewer, which [search.Choice] they may see.
func openChoices(p *posting.Posting) map[application.Viewer]map[string]bool {
	open := map[application.Viewer]map[string]bool{application.Reviewers: {}, application.BlindReviewers: {}}
	for _, q := range p.Questions {
		for viewer := range open {
			reads := application.ReadsAnswer(viewer, p, q.ID)
			for _, option := range q.Options {
				open[viewer][search.Choice(q.ID, option)] = reads
			}
		}
	}
	return open
}

// redacted does for a row what [application.Applicant.For] does for an applicant.
func redacted(row *snapshot.Row, viewer application.Viewer, p *posting.Posting, openChoices map[string]bool) *snapshot.Row {
	summary := application.Project(&row.Summary, viewer)
	summary.Choices = slices.DeleteFunc(slices.Clone(summary.Choices), func(choice string) bool { return !openChoices[choice] })
	summary.StaffFields = summary.StaffFields.Only(func(id string) bool { return application.ReadsField(viewer, p, id) })
	summary.Figures = summary.Figures.Only(func(id string) bool { return application.ReadsAnswer(viewer, p, id) })
	if viewer != application.BlindReviewers {
		seen := *row
		seen.Summary = *summary
		return &seen
	}
	summary.Name, summary.Number = row.BlindCode, row.BlindCode
	seen := snapshot.NewRow(summary)
	if row.Indexed.Version == row.Texts.Version {
		seen.Indexed.Answers = row.Indexed.Answers
	}
	return seen
}

// redactHits drops what a search found in any source that the actor may not read.
func (m *matches) redactHits() {
	if len(m.hits) == 0 || !m.postings.reviewedBy(m.Identity) {
		return
	}
	for _, row := range m.everyone {
		p := m.postings[row.PostingID]
		if viewer := application.ViewerAt(m.Identity, p, row.Stage, row.Reviews); viewer.Reviews() {
			m.hits[row.ID] = slices.DeleteFunc(m.hits[row.ID], func(hit *fulltext.Hit) bool {
				return !texts.Named(hit.Name).ReadBy(viewer, p, &row.Summary)
			})
		}
	}
}
