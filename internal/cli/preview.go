package cli

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/transfer/roster"
)

// preview reads the file here, with the reader that the importer uses.
func (c importCommand) preview(s *session, data []byte) error {
	options, err := c.options(s)
	if err != nil {
		return err
	}
	understood, table := []roster.Row{}, [][]string{{"ROW", "APPLIED", "PHONE", "EMAIL", "NAME", "ANSWERS"}}
	report, err := roster.Read(bytes.NewReader(data), int64(len(data)), options, func(row roster.Row) error {
		var applied string
		if !row.AppliedAt.IsZero() {
			applied = row.AppliedAt.In(options.Zone).Format(time.DateTime)
		}
		var answers []string
		for _, q := range options.Posting.Questions {
			if values := row.Answers[q.ID]; len(values) > 0 {
				answers = append(answers, q.ID+": "+strings.Join(values, ", "))
			}
		}
		understood = append(understood, row)
		table = append(table, []string{strconv.Itoa(row.Number), applied, row.Phone, row.Email, row.Name, strings.Join(answers, "; ")})
		return nil
	})
	if err != nil {
		return err
	}
	problems := api.Map(report.Problems, func(p roster.Problem) staff.RowProblem {
		return staff.RowProblem{Row: p.Row, Column: p.Column, Code: p.Message.Code, Message: p.Message.String()}
	})
	table = append(table, []string{fmt.Sprintf("%d of %d rows are good. Nothing was registered.", len(understood), report.Total)})
	err = s.show(map[string]any{
		"rows": understood, "total": report.Total, "invalid": report.Invalid, "problems": problems, "columns": report.Columns, "unused_columns": append([]string{}, report.Unused...),
	}, append(table, findings(report.Unused, problems)...)...)
	if report.Invalid > 0 && !c.SkipInvalid {
		return errors.Join(err, fmt.Errorf("rows with problems: %d", report.Invalid))
	}
	return err
}

// options are the posting's and its company's or, without a posting, a new company's.
func (c importCommand) options(s *session) (roster.Options, error) {
	var p staff.Posting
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
	}
	zone, err := time.LoadLocation(settings.TimeZone)
	return roster.Options{Posting: &posting.Posting{Language: p.Language, Questions: p.Questions}, Region: settings.Region, Zone: zone, Encoding: c.Encoding, Now: time.Now()}, err
}
