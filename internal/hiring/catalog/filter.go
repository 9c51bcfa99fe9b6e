package catalog

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/refusal"
)

// Filter is a list as it is asked for, by the API and the console alike. Its zero value lists
// everyone, newest first.
type Filter struct {
	Text      string   `query:"q" doc:"Parts of a name, Korean initial consonants, the start of an email, a phone's last 4 or more digits."`
	PostingID string   `query:"posting_id"`
	Stage     string   `query:"stage"`
	Duplicate string   `query:"duplicate" enum:"true,false"`
	Answers   []string `query:"answer,explode" doc:"question:choice"`
}

// criteria is a [Filter] as it is applied. Its zero value lets everyone through.
type criteria struct {
	Query     search.Query
	PostingID string
	Stage     string
	Duplicate *bool
	Choices   []string
}

// admits reports whether the applicant belongs in the list.
func (f criteria) admits(s *Summary) bool {
	return (f.PostingID == "" || f.PostingID == s.PostingID) &&
		(f.Stage == "" || f.Stage == s.Stage) &&
		(f.Duplicate == nil || *f.Duplicate == s.Duplicate()) &&
		!slices.ContainsFunc(f.Choices, func(choice string) bool { return !slices.Contains(s.Choices, choice) }) &&
		(len(f.Query) == 0 || f.Query.Matches(s.Terms()))
}

// parse is the one place that reads a filter.
func (f Filter) parse(ctx context.Context, actor access.Actor) (finder, error) {
	d, err := actor.May(access.ReadApplicants, f.PostingID)
	if err != nil {
		return finder{}, err
	}
	c := criteria{PostingID: f.PostingID, Stage: f.Stage}
	if c.Query, err = search.Parse(f.Text); err != nil {
		return finder{}, err
	}
	switch f.Duplicate {
	case "":
	case "true", "false":
		c.Duplicate = new(f.Duplicate == "true")
	default:
		return finder{}, refusal.At("duplicate", "unknown_value", "Choose one of: %s.", "true, false")
	}
	for _, answer := range f.Answers {
		questionID, option, _ := strings.Cut(answer, ":")
		if option, err = normal.RequiredLine(option, 200); err != nil {
			return finder{}, refusal.At("answer", "bad_answer_filter", "Write it as question:choice.")
		}
		c.Choices = append(c.Choices, Choice(questionID, option))
	}
	if f.PostingID != "" {
		p, err := posting.Read(ctx, d, d.DB, f.PostingID)
		if err != nil {
			return finder{}, err
		}
		if _, known := p.Stage(f.Stage); f.Stage != "" && !known {
			return finder{}, refusal.At("stage", "unknown_stage", "The posting has no such stage.")
		}
	}
	return finder{Desk: d, Filter: c}, nil
}

// Find returns one page of applicants. A page may be short, even empty, and not the last.
func Find(ctx context.Context, actor access.Actor, filter Filter, paging page.Request) (page.List[Summary], error) {
	f, err := filter.parse(ctx, actor)
	if err != nil {
		return page.List[Summary]{}, err
	}
	return f.Page(ctx, paging)
}

// Neighbours returns the ids before and after an applicant in a filter's list.
func Neighbours(ctx context.Context, actor access.Actor, filter Filter, a *applicant.Applicant, p *posting.Posting) (previous, next string, err error) {
	f, err := filter.parse(ctx, actor)
	if err != nil {
		return "", "", err
	}
	return f.Neighbours(ctx, Summarize(a, p))
}
