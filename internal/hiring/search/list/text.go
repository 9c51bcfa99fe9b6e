package list

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/platform/telemetry"
)

// hits is what the text index found, by applicant. A hit counts only if the applicant's row shows that its source is unchanged.
type hits map[string][]*fulltext.Hit

func searchText(ctx context.Context, segments [][]byte, terms []fulltext.Term) (hits, error) {
	found := make([][]fulltext.Hit, len(segments))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, segment := range segments {
		group.Go(func() (err error) {
			found[i], err = fulltext.Segment(segment).Search(ctx, terms)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all := hits{}
	for _, inSegment := range found {
		for i, hit := range inSegment {
			all[hit.Owner] = append(all[hit.Owner], &inSegment[i])
		}
	}
	return all, nil
}

// admit reports whether an applicant has every wanted term, in any source, and no excluded term.
// A query that is only punctuation admits nobody.
func (h hits) admit(row *snapshot.Row, terms []fulltext.Term) bool {
	found := h[row.ID]
	for i, term := range terms {
		has := func(hit *fulltext.Hit) bool {
			return hit.Has[i] && texts.Named(hit.Name).Current(row.Indexed, row.Texts)
		}
		if slices.ContainsFunc(found, has) == term.Not {
			return false
		}
	}
	return len(terms) > 0
}

// unindexed reports whether an applicant may have words that the index lacks.
func unindexed(row *snapshot.Row) bool { return row.Unread || row.Indexed != row.Texts }

const maxSnippets = 3

// Snippet is a place where a text search found an applicant.
type Snippet struct {
	texts.Source
	fulltext.Snippet
}

// snippets are cut from the current text, so they never show text that has since been corrected.
func (m *matches) snippets(ctx context.Context, a *application.Applicant) (found []Snippet, err error) {
	sources := slices.DeleteFunc(texts.Sources(a), func(source texts.Source) bool {
		return !slices.ContainsFunc(m.hits[a.ID], func(hit *fulltext.Hit) bool { return hit.Name == source.Name() })
	})
	sources = sources[:min(len(sources), maxSnippets)]
	read, err := texts.Read(ctx, m.Env, a, sources)
	for i, text := range read {
		if snippet, has := fulltext.Snip(text, m.terms); has {
			found = append(found, Snippet{sources[i], snippet})
		}
	}
	return found, err
}

// TextStatus says whether a search finds the words of an applicant's résumé.
func TextStatus(ctx context.Context, auth access.Authorized, a *application.Applicant) (application.TextStatus, error) {
	if resume := a.Files[application.Resume]; resume.Unread() {
		return application.TextPending, nil
	} else if resume.Text.Object == "" {
		return application.TextNone, nil
	}
	indexing, err := snapshot.IndexingOf(ctx, auth.Env, a.PostingID, a.ID)
	if err != nil { // not worth failing the whole page for
		telemetry.Log(ctx).Error("the search snapshot could not be read", "company_id", auth.CompanyID, "error", err)
	}
	if now := search.TextsOf(a); indexing.Indexed.Resume != now.Resume || indexing.Indexed.Version != now.Version {
		return application.TextPending, ctx.Err()
	}
	return application.TextIndexed, nil
}
