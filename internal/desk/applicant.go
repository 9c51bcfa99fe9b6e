package desk

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/search"
	"jiwon/internal/store"
)

var errNoApplicant = refusal.NotFound("applicant_not_found", "There is no such applicant.")

// maxMatches is how many duplicates an applicant shows for each match key.
const maxMatches = 100

// Applicant is all that is known of an applicant.
type Applicant struct {
	*applicant.Applicant
	Posting *posting.Posting
	Notes   []*applicant.Note
	Matches []Match
	Effects []*effect.Row // oldest first
}

// Match is another applicant who seems to be the same person.
type Match struct {
	*search.Summary
	On []applicant.Match
}

// applicant reads an applicant and its posting. Erasing a posting hides its applicants at once.
func (s Staff) applicant(ctx context.Context, r store.Reader, id string) (*applicant.Applicant, *posting.Posting, error) {
	a, err := store.Applicant(s.CompanyID, id).Get(ctx, r)
	if a.Gone() {
		return nil, nil, cmp.Or(err, errNoApplicant)
	}
	p, err := store.Posting(a.PostingID).Get(ctx, r)
	if p.Gone() {
		return nil, nil, cmp.Or(err, errNoApplicant)
	}
	return a, p, nil
}

// access reads an applicant and logs that. What cannot be logged is not shown.
func (s Staff) access(ctx context.Context, action company.Action, id string) (a *applicant.Applicant, p *posting.Posting, err error) {
	err = s.DB.Update(ctx, func(tx *store.Tx) error {
		if a, p, err = s.applicant(ctx, tx, id); err == nil {
			s.log(tx, action, a.PostingID, id)
		}
		return err
	})
	return a, p, err
}

// Applicant returns an applicant in full, and logs the view.
func (s Staff) Applicant(ctx context.Context, id string) (*Applicant, error) {
	a, p, err := s.access(ctx, company.Viewed, id)
	if err != nil {
		return nil, err
	}
	full := &Applicant{Applicant: a, Posting: p}
	notes := make([]store.Item[applicant.Note], a.Notes)
	for n := range notes {
		notes[n] = store.Note(s.CompanyID, id, n)
	}
	if full.Notes, err = store.GetAll(ctx, s.DB, notes); err != nil {
		return nil, err
	}
	if slices.Contains(full.Notes, nil) {
		return nil, errNoApplicant // its purge has begun meanwhile
	}
	if full.Matches, err = s.matches(ctx, a); err != nil {
		return nil, err
	}
	full.Effects, err = store.Effects(s.CompanyID, id).Collect(ctx, s.DB)
	return full, err
}

func (s Staff) matches(ctx context.Context, a *applicant.Applicant) ([]Match, error) {
	keys := a.MatchKeys()
	groups, err := store.GetAll(ctx, s.DB, store.Each(s.CompanyID, slices.Sorted(maps.Keys(keys)), store.Group))
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, group := range groups {
		if group != nil {
			ids = append(ids, group.Members[:min(len(group.Members), maxMatches+1)]...)
		}
	}
	slices.Sort(ids)
	others, err := store.GetAll(ctx, s.DB, store.Each(a.PostingID, slices.Compact(ids), store.Summary))
	var matches []Match
	for _, other := range others {
		if other == nil || other.ID == a.ID {
			continue
		}
		// A group follows an edit a moment later, so the match is checked again.
		match := Match{Summary: other}
		for key := range (&applicant.Applicant{PostingID: a.PostingID, Details: applicant.Details{Name: other.Name, Email: other.Email, Phone: other.Phone}}).MatchKeys() {
			if on, shared := keys[key]; shared {
				match.On = append(match.On, on)
			}
		}
		if slices.Sort(match.On); len(match.On) > 0 {
			matches = append(matches, match)
		}
	}
	return matches, err
}

// FileLink returns a short-lived link to an applicant's file, and logs the download. Only
// a photo or a PDF is ever shown in place; all else is saved under its original name.
func (s Staff) FileLink(ctx context.Context, id string, kind applicant.FileKind, inPlace bool) (string, error) {
	a, _, err := s.access(ctx, company.Downloaded, id)
	if err != nil {
		return "", err
	}
	file := a.Files[kind]
	switch {
	case file.Status != applicant.Ready:
		return "", refusal.NotFound("file_not_found", "There is no such file.")
	case kind == applicant.Photo, inPlace && file.ContentType == "application/pdf":
		return s.Bucket.Link(ctx, file.Object)
	}
	return s.Bucket.Download(ctx, file.Object, cmp.Or(file.Filename, string(kind)))
}
