// Package roster reads applicants from the spreadsheets that recruiters have, and
// writes them as spreadsheets that can be read back. It stores nothing.
package roster

import (
	"errors"
	"io"
	"time"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// Limits on one import.
const (
	MaxRows     = 100_000
	MaxProblems = 100_000 // further ones only count towards [Report.Invalid]
)

// Options says how cells are understood and written.
type Options struct {
	Posting  *posting.Posting // nil: only name, email, phone and date are known
	Region   string           // of phones without a country code
	Zone     *time.Location   // of dates without an offset; nil is UTC
	Encoding string           // of a text file; see [CheckEncoding]
	Now      time.Time        // a later date applied is a problem, unless Now is zero
}

func (o Options) withDefaults() Options {
	if o.Posting == nil {
		o.Posting = &posting.Posting{Language: phrase.English}
	}
	if o.Zone == nil {
		o.Zone = time.UTC
	}
	return o
}

// Row is one valid applicant, in normal form. It may lack answers that the posting
// requires: whoever applied elsewhere was never asked.
type Row struct {
	Number int `json:"row"` // as a spreadsheet program shows it
	applicant.Details
	AppliedAt time.Time `json:"applied_at,omitzero"`
}

// Problem is one thing wrong in a row. It quotes no personal data.
type Problem struct {
	Row     int           `json:"row"`
	Column  string        `json:"column"` // the header; empty for the row as a whole
	Message phrase.Phrase `json:"message"`
}

// Column says what a column was understood to hold.
type Column struct {
	Header string `json:"header"`
	Field  string `json:"field"` // name, first_name, last_name, email, phone, applied_at or answers.<id>
}

// Report says how a file was understood.
type Report struct {
	Total, Invalid int // rows below the header that are not empty, and those with problems
	Columns        []Column
	Unused         []string // headers, or letters such as "(F)" for values under none
	Problems       []Problem
}

// CheckEncoding refuses an unknown name. An empty one is UTF-8, or what a byte
// order mark says.
func CheckEncoding(name string) error { return sheet.CheckEncoding(name) }

// Read streams the file, calling each for every valid row in order. A fault of the
// file as a whole is a refusal, and may come after some rows: they count only once
// Read has returned nil. An error from each is returned as it is.
func Read(r io.ReaderAt, size int64, opts Options, each func(Row) error) (Report, error) {
	if err := applicant.Spreadsheet.CheckSize(size); err != nil {
		return Report{}, err
	}
	var (
		report Report
		search headerSearch
		table  *layout
	)
	opts = opts.withDefaults()
	err := sheet.Read(r, size, sheet.Options{Encoding: opts.Encoding, IsHeader: search.isHeader}, func(cells sheet.Row) (err error) {
		if table == nil {
			table, err = newLayout(cells, opts)
			return err
		}
		if table.repeatsHeader(cells) {
			return nil
		}
		if report.Total++; report.Total > MaxRows {
			return refusal.TooLarge("too_many_rows", "The file has more than %s rows. Split it into smaller ones.", "100,000")
		}
		row, problems := table.read(cells)
		if len(problems) == 0 {
			return each(row)
		}
		report.Invalid++
		report.Problems = append(report.Problems, problems[:min(len(problems), MaxProblems-len(report.Problems))]...)
		return nil
	})
	switch {
	case errors.Is(err, sheet.ErrNoHeader):
		return Report{}, search.refusal()
	case err != nil:
		return Report{}, err
	case report.Total == 0:
		return Report{}, refusal.Invalid("no_rows", "The file has a header but no applicants.")
	}
	report.Columns, report.Unused = table.columns()
	return report, nil
}
