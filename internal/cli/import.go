package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/transfer/importing"
	"jiwon/internal/outbox"
)

type importCommand struct {
	File        string `arg:"" type:"existingfile" help:"An XLSX, CSV or TSV file."`
	Posting     string `placeholder:"ID" help:"The posting. A dry run without one needs no stack, and knows no questions."`
	Encoding    string `help:"Of a text file that is not UTF-8, such as cp949 from Korean Excel."`
	DryRun      bool   `help:"Print the rows as understood, and send nothing."`
	SkipInvalid bool   `help:"Register the good rows even if others have problems."`
	Notify      bool   `help:"Send each applicant a receipt."`
}

func (c importCommand) Run(s *session) error {
	info, err := os.Stat(c.File)
	if err != nil {
		return err
	}
	if err := applicant.Spreadsheet.CheckSize(info.Size()); err != nil {
		return err
	}
	data, err := os.ReadFile(c.File)
	switch {
	case err != nil:
		return err
	case c.DryRun:
		return c.preview(s, data)
	case c.Posting == "":
		return errors.New("give --posting ID")
	}
	stack, err := s.client()
	if err != nil {
		return err
	}
	upload, err := stack.Upload(s.ctx, c.Posting, applicant.Spreadsheet, filepath.Base(c.File), data)
	if err != nil {
		return err
	}
	var started api.Created
	request := importing.Request{PostingID: c.Posting, Upload: upload, Encoding: c.Encoding, SkipInvalid: c.SkipInvalid, Notify: c.Notify}
	if _, err := stack.Do(s.ctx, "POST /v1/imports", request, &started); err != nil {
		return err
	}
	result, err := follow(s, stack, "Importing", "/v1/imports/"+started.ID, func(im staff.Import) (staff.Progress, int) { return im.Progress, im.Registered + im.Invalid })
	if result.ID == "" {
		return err
	}
	rows := append(findings(result.Unused, result.Problems), []string{fmt.Sprintf("%d of %d rows registered.", result.Registered, result.Total)})
	if result.ProblemsURL != "" {
		rows = append(rows, []string{"All the problems: " + result.ProblemsURL})
	}
	return errors.Join(s.show(result, rows...), err)
}

func findings(unused []string, problems []staff.RowProblem) (rows [][]string) {
	if len(unused) > 0 {
		rows = append(rows, []string{"Columns not used: " + strings.Join(unused, ", ")})
	}
	for _, p := range problems {
		rows = append(rows, []string{"Row " + strconv.Itoa(p.Row), p.Column, p.Message})
	}
	return rows
}

// unfollowed says that work was started, and that its progress could not be read.
type unfollowed struct {
	path  string
	cause error
}

func (u unfollowed) Error() string {
	return fmt.Sprintf("it goes on in the background, at %s: %v", u.path, u.cause)
}

func (u unfollowed) Unwrap() error { return u.cause }

// follow polls bulk work until it ends, or until its effect is a dead letter, which would
// otherwise keep it waiting for hours.
func follow[T any](s *session, stack client.Client, what, path string, progress func(T) (staff.Progress, int)) (result T, err error) {
	bar := s.progress(what)
	defer func() { err = errors.Join(err, bar.Finish()) }()
	for polls := 1; ; polls++ {
		if _, err := stack.Do(s.ctx, "GET "+path, nil, &result); err != nil {
			return result, unfollowed{path, err}
		}
		p, done := progress(result)
		switch {
		case p.State == job.Failed:
			return result, errors.New(p.Error)
		case p.State == job.Done:
			return result, nil
		case p.Total > 0:
			bar.ChangeMax(p.Total)
		}
		if err := errors.Join(bar.Set(done), pause(s, polls)); err != nil {
			return result, err
		}
		if polls%20 == 0 {
			if err := stalled(s, stack, p.ID); err != nil {
				return result, err
			}
		}
	}
}

func pause(s *session, polls int) error {
	select {
	case <-time.After(min(time.Duration(polls)*50*time.Millisecond, time.Second)):
		return nil
	case <-s.ctx.Done():
		return errors.New("interrupted; the work goes on in the background")
	}
}

func stalled(s *session, stack client.Client, eventID string) error {
	for _, kind := range []outbox.KindName{transfer.ReadFile.Name, transfer.RegisterPart.Name, transfer.WriteExport.Name} {
		letters, err := client.List[staff.Effect](s.ctx, stack, "/v1/dead-letters", url.Values{"kind": {string(kind)}}, 0)
		if err != nil {
			return err
		}
		for _, letter := range letters {
			if letter.EventID == eventID {
				return fmt.Errorf("%s It goes on when dead letter %s is replayed, so do not start it again", letter.Error, letter.ID)
			}
		}
	}
	return nil
}
