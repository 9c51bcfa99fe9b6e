// Package spreadsheet brings applicants in from spreadsheets, and writes them out. This package holds the
// records and the kinds of effect; the work is in those below it, which link the spreadsheet readers.
package spreadsheet

import (
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Import registers the rows of a spreadsheet.
type Import struct {
	job.Progress
	UploadID    string   `json:"upload_id"`
	Encoding    string   `json:"encoding,omitempty"`
	DryRun      bool     `json:"dry_run,omitempty"`
	SkipInvalid bool     `json:"skip_invalid,omitempty"`
	Notify      bool     `json:"notify,omitempty"`
	Untold      bool     `json:"untold,omitempty"`
	Erasures    Erasures `json:"erasures,omitzero"`
	Choices
	FilesID    string `json:"files_id,omitempty"` // the upload of a ZIP
	Author     string `json:"author,omitempty"`   // of the imported notes
	AuthorID   string `json:"author_id,omitempty"`
	Reused     bool   `json:"reused,omitempty"` // an earlier import's columns were taken
	Existing   int    `json:"existing,omitempty"`
	Matched    int    `json:"matched,omitempty"`  // files that go with a row
	Attached   int    `json:"attached,omitempty"` // those of them that are on an applicant
	Damaged    []int  `json:"damaged,omitempty"`  // the first rows whose file could not be unpacked
	Invalid    int    `json:"invalid"`
	Registered int    `json:"registered"`
	UpdateProgress
	Attempt int `json:"attempt,omitempty"` // the reading whose parts count
	Parts   int `json:"parts,omitempty"`
	Part    int `json:"part,omitempty"`   // the part being registered
	Offset  int `json:"offset,omitempty"` // rows of it that are registered
}

// Erasures is how many of an import's people retention is due to erase, and when.
type Erasures struct {
	Count int       `json:"count"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// Add counts an erasure at a time, unless the time is zero.
func (e *Erasures) Add(at time.Time) {
	if at.IsZero() {
		return
	}
	if e.Count == 0 || at.Before(e.First) {
		e.First = at
	}
	e.Count, e.Last = e.Count+1, posting.Latest(e.Last, at)
}

// Choices is the user's options for reading a file, apart from its encoding.
type Choices struct {
	Mode         string            `json:"mode,omitempty" enum:"add,update" doc:"With update, each row changes the staff fields, stage, tags and notes of the one applicant that it matches. add is the default."`
	Match        string            `json:"match,omitempty" enum:"number,email,phone" doc:"What an update matches by. By default the first of these that the file has."`
	Columns      map[string]string `json:"columns,omitempty" doc:"What a column holds, by its header or its letter: name, first_name, last_name, email, phone, applied_at, stage, decided_at, tags, note, channel, resume, ignore, or answer:<question id>. For an update: number, email, phone, stage, tags, note, revision, ignore, or field:<staff field id>. Any other column is judged by its header."`
	DateOrder    string            `json:"date_order,omitempty" enum:"mdy,dmy,ymd" doc:"Of dates such as 3/4/2026."`
	Decimal      string            `json:"decimal,omitempty" enum:"point,comma" doc:"The decimal mark of numbers such as 2,955, if the file does not show it."`
	SkipExisting bool              `json:"skip_existing,omitempty" doc:"Leave out whoever is in the posting already: the same email, or the same name and phone."`

	ReuseColumns bool `json:"reuse_columns,omitempty" doc:"Without columns, map as the posting's last import with these headers did."`

	Pairings map[string]bool `json:"pairings,omitempty" doc:"By a dry run's id of a pairing: true attaches its file, false leaves it out."`
}

// Ready is how many rows are to be registered, or to change an applicant.
func (im *Import) Ready() int {
	if im.Updates() {
		return im.Total - im.Invalid - im.Unchanged
	} else if im.SkipExisting {
		return im.Total - im.Invalid - im.Existing
	}
	return im.Total - im.Invalid
}

// Findings is the part of a report that may hold personal data, and so is kept for a day only.
type Findings struct {
	Columns   []SeenColumn `json:"all_columns,omitempty"`
	Repeats   []Repeat     `json:"repeats,omitempty"`
	Unmatched []Unmatched  `json:"unmatched_files,omitempty"`
	Pairings  []Pairing    `json:"pairings,omitempty"`
	Updates   []Update     `json:"updates,omitempty"` // the first, of a dry run
	Skipped   []Problem    `json:"skipped,omitempty"` // the first values that had changed before the file was read
}

// SeenColumn is any column of a file.
type SeenColumn struct {
	Letter    string   `json:"letter"`
	Header    string   `json:"header"`
	Field     string   `json:"field" doc:"What it was taken for, as the option columns names that."`
	Suggested string   `json:"suggested,omitempty" doc:"What it seems to hold, if that is read only when it is mapped."`
	Values    []string `json:"values,omitempty" doc:"Its first few."`
}

// Repeat is a row whose person is also in an earlier row.
type Repeat struct {
	Row    int `json:"row"`
	SameAs int `json:"same_as"`
}

// Unmatched is a file of the ZIP that goes with no row, or a file that a row names and the ZIP lacks.
type Unmatched struct {
	File   string        `json:"file"`
	Row    int           `json:"row,omitempty"`
	Reason phrase.Phrase `json:"reason"`
}

// Pairing is a file of the ZIP that fits one row, for a person to check.
type Pairing struct {
	ID        string `json:"id"`
	File      string `json:"file"`
	Row       int    `json:"row"`
	Name      string `json:"name" doc:"The row's."`
	Question  string `json:"question,omitempty" doc:"That the file answers. Without one it is the résumé."`
	Doubtful  bool   `json:"doubtful,omitempty" doc:"The file may be someone else's, so it is left out unless it is confirmed."`
	Chosen    bool   `json:"chosen" doc:"It is to be attached."`
	Contested bool   `json:"contested,omitempty" doc:"Another file is chosen for the same row, so neither is attached."`
}

// Match is a file of the ZIP that goes with a row.
type Match struct {
	Entry    int    `json:"entry"`              // its place among the ZIP's files
	Question string `json:"question,omitempty"` // that it answers; without one it is the résumé
}

// Report says how an import's file was understood.
type Report struct {
	Columns   []Column  `json:"columns,omitempty"`
	Unused    []string  `json:"unused,omitempty"`
	Problems  []Problem `json:"problems,omitempty"`
	More      bool      `json:"more,omitempty"` // the bucket holds a longer list of problems
	ExpiresAt time.Time `json:"expires_at"`
}

func (r *Report) Expiry() time.Time { return r.ExpiresAt }

// Column says what a column was understood to hold.
type Column struct {
	Header string `json:"header"`
	Field  string `json:"field"`
}

// Problem is one thing wrong in a row. It quotes no personal data.
type Problem struct {
	Row     int           `json:"row"`
	Column  string        `json:"column"`
	Message phrase.Phrase `json:"message"`
}

// Row is one applicant as understood from a spreadsheet.
type Row struct {
	Number int `json:"row"`
	application.Details
	AppliedAt time.Time `json:"applied_at,omitzero"`
	Stage     string    `json:"stage,omitempty"`
	DecidedAt time.Time `json:"decided_at,omitzero"`
	Tags      []string  `json:"tags,omitempty"`
	Notes     []string  `json:"notes,omitempty"`
	Channel   string    `json:"channel,omitempty"`
	Resume    string    `json:"resume,omitempty" doc:"Its file in the ZIP."`
	Existing  bool      `json:"existing,omitempty" doc:"They are in the posting already."`
	Repeat    bool      `json:"repeat,omitempty" doc:"They are in an earlier row too."`
	Update    *Update   `json:"update,omitempty" doc:"Of an update, in place of all but row."`
}

// Export writes a selection of a posting's applicants to a file or, without one, all of them.
type Export struct {
	bulk.Work
	Format  string `json:"format"`
	Files   bool   `json:"files,omitempty"`   // a ZIP of them goes with it
	Removed bool   `json:"removed,omitempty"` // its file has expired
}

func (e *Export) Begin(tx *table.Tx, auth access.Authorized) {
	auth.Log(tx, access.Exported, e.PostingID, "")
}

var Exports = bulk.Action[Export, *Export]{
	Needs: access.Export, Type: ExportType, Requested: SelectionRequested, EvenNobody: true,
	NotFound: usererr.NotFound("export_not_found", "There is no such export."),
}
