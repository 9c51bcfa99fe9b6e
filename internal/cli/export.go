package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
)

type exportCommand struct {
	Posting string `required:"" placeholder:"ID" help:"The posting."`
	Output  string `required:"" short:"o" placeholder:"FILE" help:"Ends in .xlsx or .csv."`
	Files   string `placeholder:"ZIP" help:"Write the applicants' files there."`
}

func (c exportCommand) Run(s *session) error {
	format := roster.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(c.Output), ".")))
	if format != roster.CSV && format != roster.XLSX {
		return errors.New("the file's name must end in .xlsx or .csv")
	}
	stack, err := s.client()
	if err != nil {
		return err
	}
	var started api.Created
	request := staff.ExportRequest{Request: bulk.Request{PostingID: c.Posting}, Format: format, Files: c.Files != ""}
	if _, err := stack.Do(s.ctx, "POST /v1/exports", request, &started); err != nil {
		return err
	}
	export, err := follow(s, stack, "Exporting", "/v1/exports/"+started.ID, func(e staff.Export) (staff.Progress, int) {
		return e.Progress, 0
	})
	if err != nil {
		return err
	}
	if err = save(s, export.URL, c.Output); err == nil && c.Files != "" {
		err = save(s, export.FilesURL, c.Files)
	}
	if err != nil {
		return err
	}
	rows := [][]string{{fmt.Sprintf("%d applicants written to %s.", export.Total, c.Output)}}
	for _, left := range export.Skipped {
		rows = append(rows, []string{"Left out", left.ApplicantID, left.Reason})
	}
	err = s.show(map[string]any{"file": c.Output, "total": export.Total, "skipped": export.Skipped}, rows...)
	if len(export.Skipped) > 0 {
		return errors.Join(err, fmt.Errorf("applicants left out: %d", len(export.Skipped)))
	}
	return err
}

// save leaves an earlier file as it was if the download fails.
func save(s *session, link, name string) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".jiwon-")
	if err != nil {
		return fmt.Errorf("write %s: %w", name, errors.Unwrap(err))
	}
	if err = errors.Join(client.Download(s.ctx, link, file), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
