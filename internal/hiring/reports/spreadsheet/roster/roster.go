// Package roster reads applicants from the spreadsheets that recruiters have, and
// writes them as spreadsheets that can be read back. It stores nothing.
package roster

import (
	"cmp"
	"errors"
	"io"
	"time"

	"jiwon/internal/formats/archive"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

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
	spreadsheet.Choices
	Files      []archive.Entry       // of a ZIP that goes with it; see [ListFiles]
	Earlier    []spreadsheet.Mapping // newest first; one that fits the file stands in for Columns
	Zipped     bool                  // an export names its files by their [Paths]
	Applicants []*search.Summary     // for an update: everyone in the posting
	Known      map[string]bool       // the match keys of those in the posting; see [Options.Know]
}

// Know notes someone who is in the posting already.
func (o *Options) Know(name, email, phone string) {
	if o.Known == nil {
		o.Known = map[string]bool{}
	}
	for key := range duplicates.KeysOf(o.Posting.ID, name, email, phone) {
		o.Known[key] = true
	}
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

type (
	// Row is one valid applicant, in normal form. It may lack answers that the posting
	// requires: someone who applied elsewhere was never asked.
	Row     = spreadsheet.Row
	Problem = spreadsheet.Problem
	Column  = spreadsheet.Column
)

type Report struct {
	Total, Invalid int // rows below the header that are not empty, and those with problems
	Columns        []Column
	Unused         []string // headers, or letters such as "(F)" for values under none
	Problems       []Problem
	Existing       int // valid rows of people who are in the posting
	Findings       spreadsheet.Findings
	Matches        map[int][]spreadsheet.Match // by row
	Mapping        *spreadsheet.Mapping        // to remember, if any
	Reused         bool                        // an earlier mapping was used
}

// CheckEncoding refuses an unknown name. An empty one is UTF-8, or what a byte
// order mark says.
func CheckEncoding(name string) error { return sheet.CheckEncoding(name) }

// ListFiles lists a ZIP that goes with a file in an encoding.
func ListFiles(r io.ReaderAt, size int64, encoding string) ([]archive.Entry, error) {
	if err := application.Archive.CheckSize(size); err != nil {
		return nil, err
	}
	return archive.List(r, size, sheet.OfNames(encoding))
}

// Read streams the file, calling each for every valid row in order, even one that is to be skipped as existing.
// A fault of the file as a whole is a user error, and may come after some rows: they count only once
// Read has returned nil. The report then has at most the columns that were seen. An error from each is returned as it is.
func Read(r io.ReaderAt, size int64, opts Options, each func(Row) error) (Report, error) {
	if err := application.Spreadsheet.CheckSize(size); err != nil {
		return Report{}, err
	}
	p := &pass{opts: opts.withDefaults(), each: each, firstRow: map[string]int{}, pairing: newPairing(opts.Files, opts.Pairings)}
	headers := headerSearch{mapped: map[string]string{}, updates: opts.Updates()}
	for header, field := range opts.Columns {
		headers.mapped[oneLine(header)] = field
	}
	how := sheet.Options{Encoding: opts.Encoding, IsHeader: func(row sheet.Row) bool {
		_, known := p.opts.recall(row)
		return headers.isHeader(row) || known
	}}
	p.reread = func(each func(sheet.Row) error) error { return sheet.Read(r, size, how, each) }
	err := sheet.Read(r, size, how, p.take)
	if refused := usererr.As(err); refused != nil && refused.Reason.Code == sheet.IsUTF8 && opts.Files != nil {
		how.Encoding = "" // it was named for the ZIP
		err = sheet.Read(r, size, how, p.take)
	}
	if errors.Is(err, sheet.ErrNoHeader) {
		how.IsHeader = headers.mayBeHeader
		err = sheet.Read(r, size, how, p.take)
		if errors.Is(err, sheet.ErrNoHeader) || len(opts.Columns) == 0 && (err == nil || usererr.As(err) != nil) {
			err = headers.userError()
		}
	}
	return p.end(cmp.Or(err, p.fault))
}
