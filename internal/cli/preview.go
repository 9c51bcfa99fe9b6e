package cli

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

// preview reads the file locally, with the reader that the importer uses.
func (c importCommand) preview(s *session, choices spreadsheet.Choices, sheet, zip *io.SectionReader) error {
	options, err := c.options(s)
	options.Choices = choices
	if err == nil {
		err = roster.CheckChoices(choices, options.Posting, zip != nil)
	}
	if err == nil && zip != nil {
		options.Files, err = roster.ListFiles(zip, zip.Size(), c.Encoding)
	}
	if err != nil {
		return err
	}
	understood := []roster.Row{}
	report, err := roster.Read(sheet, sheet.Size(), options, func(row roster.Row) error {
		understood = append(understood, row)
		return nil
	})
	if err != nil {
		return err
	}
	roster.NameResumes(understood, report, options.Files)
	found := staff.Import{
		Unused: append([]string{}, report.Unused...), Existing: report.Existing,
		Repeats: report.Findings.Repeats, Unmatched: api.Map(report.Findings.Unmatched, staff.ShowUnmatched),
	}
	found.Pairings = append([]spreadsheet.Pairing{}, report.Findings.Pairings...)
	found.Problems = api.Map(report.Problems, func(p roster.Problem) staff.RowProblem {
		return staff.RowProblem{Row: p.Row, Column: p.Column, Code: p.Message.Code, Message: p.Message.String()}
	})
	table := [][]string{{"ROW", "APPLIED", "PHONE", "EMAIL", "NAME", "ANSWERS"}}
	for _, row := range understood {
		table = append(table, line(row, options))
	}
	table = append(table, []string{fmt.Sprintf("%d of %d rows are good. Nothing was registered.", len(understood), report.Total)})
	err = s.show(map[string]any{
		"rows": understood, "total": report.Total, "invalid": report.Invalid, "problems": found.Problems,
		"columns": report.Columns, "unused_columns": found.Unused,
		"existing": found.Existing, "repeats": append([]spreadsheet.Repeat{}, found.Repeats...), "unmatched_files": found.Unmatched,
		"pairings": found.Pairings,
	}, append(table, findings(found)...)...)
	if report.Invalid > 0 && !c.SkipInvalid {
		return errors.Join(err, fmt.Errorf("rows with problems: %d", report.Invalid))
	}
	return err
}

func line(row roster.Row, options roster.Options) []string {
	var applied string
	if !row.AppliedAt.IsZero() {
		applied = row.AppliedAt.In(options.Zone).Format(time.DateTime)
	}
	var more []string
	say := func(label string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			more = append(more, label+": "+text)
		}
	}
	for _, q := range options.Posting.Questions {
		say(q.ID, row.Answers[q.ID]...)
	}
	say("stage", row.Stage)
	say("tags", row.Tags...)
	say("channel", row.Channel)
	say("notes", row.Notes...)
	say("résumé", row.Resume)
	return []string{strconv.Itoa(row.Number), applied, row.Phone, row.Email, row.Name, strings.Join(more, "; ")}
}

// options reads the settings of the posting and its company or, without a posting, uses the defaults.
func (c importCommand) options(s *session) (roster.Options, error) {
	var p staff.Posting
	var known []staff.Summary
	settings := staff.Company{Region: company.DefaultRegion, TimeZone: company.DefaultTimeZone}
	if c.Posting != "" {
		stack, err := s.client()
		if err != nil {
			return roster.Options{}, err
		}
		if _, err := stack.Do(s.ctx, "GET /v1/postings/"+url.PathEscape(c.Posting), nil, &p); err != nil {
			return roster.Options{}, err
		}
		if _, err := stack.Do(s.ctx, "GET /v1/company", nil, &settings); err != nil {
			return roster.Options{}, err
		}
		if c.SkipExisting {
			if known, err = client.List[staff.Summary](s.ctx, stack, "/v1/applicants", url.Values{"posting_id": {c.Posting}}, 0); err != nil {
				return roster.Options{}, err
			}
		}
	}
	zone, err := time.LoadLocation(settings.TimeZone)
	options := roster.Options{
		Posting: &posting.Posting{Language: p.Language, Questions: p.Questions},
		Region:  settings.Region, Zone: zone, Encoding: c.Encoding, Now: time.Now(),
	}
	for _, stage := range p.Stages {
		options.Posting.Stages = append(options.Posting.Stages, posting.Stage{ID: stage.ID, Name: stage.Name})
	}
	for _, a := range known {
		options.Know(a.Name, a.Email, a.Phone)
	}
	return options, err
}
