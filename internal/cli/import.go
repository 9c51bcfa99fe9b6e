package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/importing"
)

type importCommand struct {
	File        string `arg:"" type:"existingfile" help:"An XLSX, CSV or TSV file."`
	Posting     string `placeholder:"ID" help:"The posting. A dry run without one needs no stack, and knows no questions."`
	Encoding    string `help:"Of a text file that is not UTF-8, such as cp949 from Korean Excel."`
	DryRun      bool   `help:"Print the rows as understood, and send nothing."`
	Update      bool   `help:"Change the staff fields, stage, tags and notes of those who are in the posting."`
	Match       string `placeholder:"FIELD" help:"What an update matches by: number, email or phone. By default the first that the file has."`
	SkipInvalid bool   `help:"Register the good rows even if others have problems."`
	Untold      bool   `help:"List those in a final stage as not told. By default they are taken to know."`
	Notify      bool   `help:"Send each applicant a receipt."`

	Column       []string `placeholder:"HEADER=FIELD" sep:"none" help:"What a column holds, by its header or letter: name, email, phone, applied_at, stage, decided_at, tags, note, channel, resume, ignore or answer:ID; in an update also number or field:ID. It may be repeated."`
	DateOrder    string   `placeholder:"ORDER" help:"Of dates such as 3/4/2026: mdy, dmy or ymd."`
	Decimal      string   `placeholder:"MARK" help:"Of numbers such as 2,955: point or comma."`
	SkipExisting bool     `help:"Leave out whoever is in the posting already."`
	Files        string   `placeholder:"ZIP" type:"existingfile" help:"Résumés, named in a column or after each applicant's email or name."`
	Confirm      []string `placeholder:"ID" help:"Attach a file that may be someone else's. A dry run gives each pairing its id."`
	Reject       []string `placeholder:"ID" help:"Leave out a file that a dry run pairs with a row."`
	AllowClosed  bool     `help:"Register them even if the posting is closed."`
}

func (c importCommand) choices() (spreadsheet.Choices, error) {
	choices := spreadsheet.Choices{Columns: map[string]string{}, DateOrder: c.DateOrder, Decimal: c.Decimal, SkipExisting: c.SkipExisting}
	if choices.Match = c.Match; c.Update {
		choices.Mode = spreadsheet.UpdateMode
	}
	for _, given := range c.Column {
		at := strings.LastIndex(given, "=")
		if at < 1 || choices.Columns[given[:at]] != "" {
			return choices, fmt.Errorf("give --column once for each column, as HEADER=FIELD, not %q", given)
		}
		choices.Columns[given[:at]] = given[at+1:]
	}
	choices.Pairings = map[string]bool{}
	for _, id := range slices.Concat(c.Confirm, c.Reject) {
		choices.Pairings[id] = !slices.Contains(c.Reject, id)
	}
	return choices, nil
}

// withFile opens a file, checks its size for its kind, and calls use. Without a name, use gets nil.
func withFile(name string, kind application.FileKind, use func(*io.SectionReader) error) (err error) {
	if name == "" {
		return use(nil)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := kind.CheckSize(info.Size()); err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}

func (c importCommand) Run(s *session) error {
	choices, err := c.choices()
	if err != nil {
		return err
	}
	return withFile(c.File, application.Spreadsheet, func(sheet *io.SectionReader) error {
		return withFile(c.Files, application.Archive, func(zip *io.SectionReader) error {
			if c.DryRun && !c.Update { // an update is compared with the applicants, so the stack reads it
				return c.preview(s, choices, sheet, zip)
			}
			return c.register(s, choices, sheet, zip)
		})
	})
}

func (c importCommand) register(s *session, choices spreadsheet.Choices, sheet, zip *io.SectionReader) error {
	if c.Posting == "" {
		return errors.New("give --posting ID")
	}
	stack, err := s.client()
	if err != nil {
		return err
	}
	request := importing.Request{
		PostingID: c.Posting, Encoding: c.Encoding, SkipInvalid: c.SkipInvalid, DryRun: c.DryRun,
		Notify: c.Notify, Untold: c.Untold, Choices: choices, AllowClosed: c.AllowClosed,
	}
	request.Upload, err = stack.UploadFrom(s.ctx, c.Posting, application.Spreadsheet, filepath.Base(c.File), sheet)
	if err == nil && zip != nil {
		request.Files, err = stack.UploadFrom(s.ctx, c.Posting, application.Archive, filepath.Base(c.Files), zip)
	}
	if err != nil {
		return err
	}
	var started api.Created
	if _, err := stack.Do(s.ctx, "POST /v1/imports", request, &started); err != nil {
		return err
	}
	result, err := follow(s, stack, "Importing", "/v1/imports/"+started.ID, func(im staff.Import) (staff.Progress, int) {
		return im.Progress, im.Registered + im.Updated + im.Unchanged + im.Invalid
	})
	if result.ID == "" {
		return err
	}
	if c.Update {
		return errors.Join(c.showUpdate(s, result), err)
	}
	rows := append(findings(result), []string{fmt.Sprintf("%d of %d rows registered.", result.Registered, result.Total)})
	if zip != nil {
		rows = append(rows, []string{fmt.Sprintf("Files attached, and being checked: %d.", result.Attached)})
	}
	if result.ProblemsURL != "" {
		rows = append(rows, []string{"All the problems: " + result.ProblemsURL})
	}
	return errors.Join(s.show(result, rows...), err)
}

func (c importCommand) showUpdate(s *session, result staff.Import) error {
	var rows [][]string
	for _, u := range result.Updates {
		for _, change := range u.Changes {
			rows = append(rows, []string{"Row " + strconv.Itoa(u.Row), change.Column, fmt.Sprintf("%s: %q → %q", u.Name, change.From, change.To)})
		}
	}
	for _, p := range result.Skipped {
		rows = append(rows, []string{"Row " + strconv.Itoa(p.Row), p.Column, p.Message})
	}
	did := "updated"
	if c.DryRun {
		did = "would be updated"
	}
	rows = append(append(rows, findings(result)...), []string{fmt.Sprintf(
		"%d of %d rows %s, %d unchanged. Values left alone: %d.", result.Updated, result.Total, did, result.Unchanged, result.SkippedCount,
	)})
	if result.ProblemsURL != "" {
		rows = append(rows, []string{"All the problems: " + result.ProblemsURL})
	}
	err := s.show(result, rows...)
	if c.DryRun && result.Invalid > 0 && !c.SkipInvalid {
		err = errors.Join(err, fmt.Errorf("rows with problems: %d", result.Invalid))
	}
	return err
}

func findings(im staff.Import) (rows [][]string) {
	if len(im.Unused) > 0 {
		rows = append(rows, []string{"Columns not used: " + strings.Join(im.Unused, ", ")})
	}
	for _, p := range im.Problems {
		rows = append(rows, []string{"Row " + strconv.Itoa(p.Row), p.Column, p.Message})
	}
	for _, r := range im.Repeats {
		rows = append(rows, []string{"Row " + strconv.Itoa(r.Row), "", fmt.Sprintf("The same person as row %d.", r.SameAs)})
	}
	for _, p := range im.Pairings {
		advice := "Paired with " + p.Name + ". To leave it out: --reject " + p.ID
		if !p.Chosen {
			advice = "Not paired with " + p.Name + ". To attach it: --confirm " + p.ID
		}
		rows = append(rows, []string{"Row " + strconv.Itoa(p.Row), p.File, advice})
	}
	for _, u := range im.Unmatched {
		where := "File"
		if u.Row > 0 {
			where = "Row " + strconv.Itoa(u.Row)
		}
		rows = append(rows, []string{where, u.File, u.Reason})
	}
	if e := im.Erasures; e.Count > 0 {
		rows = append(rows, []string{fmt.Sprintf("Retention will erase %d of them, from %s to %s.",
			e.Count, e.First.Format(time.DateOnly), e.Last.Format(time.DateOnly))})
	}
	if im.Existing > 0 {
		rows = append(rows, []string{fmt.Sprintf("In the posting already: %d. Only --skip-existing leaves them out.", im.Existing)})
	}
	return rows
}
