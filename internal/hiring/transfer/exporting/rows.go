package exporting

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/transfer/roster"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// writeAll writes every applicant with every answer. Only reading them shows which removed
// questions need a column, so a posting that has such answers is read twice.
func writeAll(ctx context.Context, claim *outbox.Claim, format roster.Format, file *os.File) (int, error) {
	for removed := []string{}; ; {
		total, lacking, err := write(ctx, claim, format, file, removed)
		if err != nil || len(lacking) == 0 {
			return total, err
		}
		removed = append(removed, lacking...)
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return 0, err
		}
		if err := file.Truncate(0); err != nil {
			return 0, err
		}
	}
}

// write gives a column to the posting's questions and to the removed ones, by id. It returns the
// ids of those that have answers and no column; the file is then incomplete.
func write(ctx context.Context, claim *outbox.Claim, format roster.Format, file io.Writer, removed []string) (total int, lacking []string, err error) {
	s, err := applicant.SubjectOf(ctx, claim)
	if err != nil {
		return 0, nil, err
	}
	var ids []string
	for entry, err := range catalog.Summaries(s.Posting.ID).Reversed().Entries(ctx, claim.DB) {
		if err != nil {
			return 0, nil, err
		}
		ids = append(ids, entry.Key.Sort) // even a summary that cannot be read names its applicant
	}
	var more []posting.Question
	for _, id := range slices.Sorted(slices.Values(removed)) {
		more = append(more, s.Posting.Answered(id))
	}
	out, err := roster.NewWriter(file, format, roster.Options{Posting: s.Posting, Region: s.Company.Region, Zone: s.Company.Zone()}, more...)
	if err != nil {
		return 0, nil, err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	for batch := range slices.Chunk(ids, 100) {
		applicants, err := table.GetAll(ctx, claim.DB, table.Each(s.Company.ID, batch, applicant.Item))
		if err != nil {
			return 0, nil, err
		}
		for _, a := range slices.DeleteFunc(applicants, (*applicant.Applicant).Gone) {
			for id := range a.Answers {
				if _, asked := s.Posting.Question(id); !asked && !slices.Contains(removed, id) && !slices.Contains(lacking, id) {
					lacking = append(lacking, id)
				}
			}
			if total++; len(lacking) > 0 {
				continue
			}
			if err := out.Write(a); err != nil {
				return 0, nil, err
			}
		}
	}
	return total, lacking, nil
}
