package exporting

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// selectionOf returns the export's selection or, for a whole posting, everyone who is in it now.
func selectionOf(ctx context.Context, claim *outbox.Claim) (bulk.Selection, error) {
	if claim.Kind == spreadsheet.WriteSelection.Name {
		return table.Or(bulk.Item(claim.Event.Tenant, claim.Event.ID).Get(ctx, claim.DB))
	}
	revisions, err := revisionsIn(ctx, claim.DB, claim.Event.Scope)
	return bulk.Selection{IDs: slices.Sorted(maps.Keys(revisions))}, err
}

// writeAll writes the applicants with every answer and review, oldest first. Only reading them shows which
// removed questions and which reviewers need a column, so a posting that has any is read twice.
// objects gets the key of each of their files, by its path in a ZIP.
func writeAll(
	ctx context.Context, from *source, record *spreadsheet.Export, chosen bulk.Selection,
	file *os.File, objects map[string]string,
) error {
	for removed, scored := []string{}, (&scores{}); ; {
		clear(objects)
		lacking, err := write(ctx, from, record, chosen, file, removed, scored, objects)
		if err != nil || len(lacking) == 0 && !scored.lacking {
			return err
		}
		removed = append(removed, lacking...)
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := file.Truncate(0); err != nil {
			return err
		}
	}
}

// write gives a column to the posting's questions and to the removed ones, by id. It returns the
// ids of those that have answers and no column; the file is then incomplete.
func write(
	ctx context.Context, from *source, record *spreadsheet.Export, chosen bulk.Selection,
	file io.Writer, removed []string, scored *scores, objects map[string]string,
) (lacking []string, err error) {
	s, places := from.subject, map[string]int{}
	for place, id := range chosen.IDs {
		places[id] = place
	}
	record.Taken, record.Skipped = 0, nil
	var more []posting.Question
	for _, id := range slices.Sorted(slices.Values(removed)) {
		more = append(more, s.Posting.Answered(id))
	}
	names, err := access.ReadDirectory(ctx, from.DB, s.Company.ID)
	if err != nil {
		return nil, err
	}
	options := roster.Options{Posting: s.Posting, Region: s.Company.Region, Zone: s.Company.Zone(), Zipped: record.Files}
	header := append(scored.header(s.Posting, names), roster.RoundTripHeader(s.Posting)...)
	out, err := roster.NewWriter(file, roster.Format(record.Format), options, header, more...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	for one, err := range from.all(ctx) {
		if err != nil {
			return nil, err
		}
		a := one.Applicant
		if place := places[one.ID]; one.Damaged {
			record.Skip(place, bulk.Damaged)
			continue
		} else if a.Gone() {
			record.Skip(place, bulk.Deleted)
			continue
		} else if !chosen.Holds(place, a.Stage) {
			record.Skip(place, bulk.Why(a.Stage))
			continue
		}
		for id := range a.Answers {
			if _, asked := s.Posting.Question(id); !asked && !slices.Contains(removed, id) && !slices.Contains(lacking, id) {
				lacking = append(lacking, id)
			}
		}
		for slot, path := range roster.Paths(a) {
			objects[path] = a.Files[slot].Object
		}
		cells := scored.cells(s.Posting, a, one.Reviews)
		record.Taken++
		if len(lacking) > 0 || scored.lacking {
			continue
		}
		if err := out.Write(a, append(cells, out.RoundTripCells(a, one.Notes)...)...); err != nil {
			return nil, err
		}
	}
	return lacking, nil
}
