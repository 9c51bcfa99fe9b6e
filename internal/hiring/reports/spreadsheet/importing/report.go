package importing

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

const (
	storedColumns = 200
	storedHeader  = 120 // bytes
)

// keep returns as much of the report as fits one item. It writes the findings to the bucket, and the full list of
// problems too if that does not fit.
func (r *reading) keep(ctx context.Context, report roster.Report) (*spreadsheet.Report, error) {
	if !r.record.DryRun {
		report.Findings.Columns, report.Findings.Pairings = nil, nil // their values would outlive a deletion
	}
	report.Findings.Updates, report.Findings.Skipped = r.shown, r.skipped
	if f := report.Findings; len(f.Columns)+len(f.Repeats)+len(f.Unmatched)+len(f.Skipped) > 0 {
		if err := r.Bucket.PutJSON(ctx, spreadsheet.FindingsOf(r.claim.Event.Tenant, r.record.ID), report.Findings); err != nil {
			return nil, err
		}
	}
	stored := &spreadsheet.Report{More: len(report.Problems) > storedProblems, ExpiresAt: r.claim.DB.Now().AddDate(0, 0, 30)}
	for _, column := range report.Columns {
		stored.Columns = append(stored.Columns, spreadsheet.Column{Header: shortened(column.Header), Field: column.Field})
	}
	for i, header := range report.Unused {
		if i == storedColumns {
			stored.Unused = append(stored.Unused, "+"+strconv.Itoa(len(report.Unused)-i))
			break
		}
		stored.Unused = append(stored.Unused, shortened(header))
	}
	for _, problem := range report.Problems[:min(len(report.Problems), storedProblems)] {
		stored.Problems = append(stored.Problems, spreadsheet.Problem{
			Row: problem.Row, Column: shortened(problem.Column), Message: problem.Message,
		})
	}
	if !stored.More {
		return stored, nil
	}
	var file bytes.Buffer
	out, err := sheet.NewCSV(&file, []string{"row", "column", "message"})
	if err != nil {
		return nil, err
	}
	for _, problem := range report.Problems {
		err = errors.Join(err, out.Write([]string{strconv.Itoa(problem.Row), problem.Column, problem.Message.String()}))
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return nil, err
	}
	key := spreadsheet.Problems(r.claim.Event.Tenant, r.record.ID)
	return stored, r.Bucket.Put(ctx, key, roster.CSV.ContentType(), bytes.NewReader(file.Bytes()))
}

func shortened(header string) string {
	if len(header) <= storedHeader {
		return header
	}
	return strings.ToValidUTF8(header[:storedHeader], "") + "…"
}
