package desk

import (
	"context"
	"strings"

	"jiwon/internal/meta"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/search"
	"jiwon/internal/store"
)

// Query is a search as it is asked. Its zero value lists everyone, newest first.
type Query struct {
	Text      string
	PostingID string
	Stage     string
	Duplicate *bool
	Answers   []string // each "<question id>:<option>"
}

func (s Staff) finder(ctx context.Context, q Query) (meta.Finder, error) {
	f := meta.Finder{DB: s.DB, CompanyID: s.CompanyID, Filter: search.Filter{PostingID: q.PostingID, Stage: q.Stage, Duplicate: q.Duplicate}}
	var err error
	if f.Filter.Query, err = search.Parse(q.Text); err != nil {
		return f, err
	}
	for _, answer := range q.Answers {
		questionID, option, _ := strings.Cut(answer, ":")
		if option, err = normal.RequiredLine(option, 200); err != nil {
			return f, refusal.At("answer", "bad_answer_filter", "Write it as question:choice.")
		}
		f.Filter.Choices = append(f.Filter.Choices, search.Choice(questionID, option))
	}
	if q.PostingID == "" {
		return f, nil
	}
	p, err := s.posting(ctx, s.DB, q.PostingID)
	if err != nil {
		return f, err
	}
	if _, known := p.Stage(q.Stage); q.Stage != "" && !known {
		return f, refusal.At("stage", "unknown_stage", "The posting has no such stage.")
	}
	return f, nil
}

// Find returns one page of applicants. A page may be short, even empty, and not the last.
func (s Staff) Find(ctx context.Context, q Query, paging store.Paging) (store.List[search.Summary], error) {
	f, err := s.finder(ctx, q)
	if err != nil {
		return store.List[search.Summary]{}, err
	}
	return f.Page(ctx, paging)
}

// Neighbours returns the ids before and after an applicant in a query's list.
func (s Staff) Neighbours(ctx context.Context, q Query, a *Applicant) (previous, next string, err error) {
	f, err := s.finder(ctx, q)
	if err != nil {
		return "", "", err
	}
	return f.Neighbours(ctx, search.Summarize(a.Applicant, a.Posting))
}
