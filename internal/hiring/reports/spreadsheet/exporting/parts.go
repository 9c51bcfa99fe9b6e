package exporting

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

const (
	partPeople = 1000
	partLife   = 6 * time.Hour
)

// source reads the people of an export. Past one part, it keeps each part in the bucket. So an attempt goes on where
// the last one was killed, and a second pass reads nothing from the table.
type source struct {
	Exporter
	subject   application.Subject
	ids       []string          // oldest first
	folder    string            // of the parts; empty if none is kept
	revisions map[string]string // of the summaries. They name a part, so one in which anyone has changed since is read again
}

func partsOf(event outbox.Event) string {
	return spreadsheet.OutputsOf(event.Tenant, event.ID) + "parts/"
}

// open keeps no parts for an export with files, which is small, and whose files may be replaced between attempts.
func (e Exporter) open(ctx context.Context, claim *outbox.Claim, ids []string, withFiles bool) (s *source, err error) {
	s = &source{Exporter: e, ids: slices.Sorted(slices.Values(ids))}
	if s.subject, err = application.SubjectOf(ctx, claim); err != nil || len(ids) <= partPeople || withFiles {
		return s, err
	}
	s.folder = partsOf(claim.Event)
	if s.revisions, err = revisionsIn(ctx, e.DB, claim.Event.Scope); err != nil {
		return nil, err
	}
	return s, e.DB.Update(ctx, func(tx *table.Tx) error {
		outbox.Save(tx, spreadsheet.PartsExpiry.Then(claim.Row, outbox.None{}, tx.Now()).At(tx.Now().Add(partLife)))
		return nil
	})
}

func revisionsIn(ctx context.Context, db *table.DB, postingID string) (map[string]string, error) {
	revisions := map[string]string{}
	entries, err := search.Summaries(postingID).Positions(ctx, db) // even a summary that cannot be read names its applicant
	for _, entry := range entries {
		revisions[entry.Key.Sort] = entry.Revision
	}
	return revisions, err
}

// all yields each person. An error is the last thing that it yields.
func (s *source) all(ctx context.Context) iter.Seq2[person, error] {
	return func(yield func(person, error) bool) {
		for ids := range slices.Chunk(s.ids, partPeople) {
			people, err := s.part(ctx, ids)
			if err != nil {
				yield(person{}, err)
				return
			}
			for _, one := range people {
				if !yield(one, nil) {
					return
				}
			}
		}
	}
}

func (s *source) part(ctx context.Context, ids []string) (people []person, err error) {
	named := slices.Clone(ids)
	for _, id := range ids {
		named = append(named, s.revisions[id])
	}
	key := s.folder + ident.Hash(named...)
	if s.folder != "" {
		if err := s.Bucket.GetJSON(ctx, key, &people); !errors.Is(err, blob.ErrMissing) {
			return people, err
		}
	}
	for batch := range slices.Chunk(ids, 100) {
		read, err := readPeople(ctx, s.DB, s.subject.Company.ID, batch)
		if err != nil {
			return nil, err
		}
		for _, one := range read {
			if !one.Applicant.Gone() {
				one.Applicant = one.Applicant.For(application.Recruiters, s.subject.Posting)
			}
			people = append(people, one)
		}
	}
	if s.folder != "" {
		err = s.Bucket.PutJSON(ctx, key, people)
	}
	return people, err
}

// RemoveParts removes the parts of an export that has not finished in time.
func (e Exporter) RemoveParts(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
	return e.Bucket.Empty(ctx, partsOf(claim.Event))
}
