package roster

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Format is a kind of export. It is also the file's ending.
type Format string

const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

func (f Format) ContentType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

// These are not phrases: they must be among the usual headers, whatever the pages
// call the same things.
var exportHeaders = map[string][]string{
	phrase.English: {"Name", "Email", "Phone", "Stage", "Date applied"},
	phrase.Korean:  {"이름", "이메일", "연락처", "단계", "지원일시"},
}

// laterHeaders head the columns after the answers. The last is only for an export with its files.
var laterHeaders = map[string][]string{phrase.English: {"Tags", "Channel", "Résumé file"}, phrase.Korean: {"태그", "유입 경로", "이력서 파일"}}

// Writer writes a posting's applicants as a file that [Read] takes back.
type Writer struct {
	out       sheet.Writer
	format    Format
	opts      Options
	questions []string // the ids of those with a column
}

// NewWriter starts an export in the posting's language. Close it also after a
// failure, to release its temporary file. After the posting's questions come those of the removed
// ones, the tags, the channel and any more columns.
func NewWriter(w io.Writer, format Format, opts Options, more []string, removed ...posting.Question) (*Writer, error) {
	opts = opts.withDefaults()
	language := opts.Posting.Language
	if exportHeaders[language] == nil {
		language = phrase.English
	}
	header := slices.Clone(exportHeaders[language])
	var questions []string
	for _, q := range opts.Posting.Questions {
		header, questions = append(header, q.Label), append(questions, q.ID)
	}
	for _, q := range removed {
		header, questions = append(header, phrase.New("%s (removed question)", q.Label).In(opts.Posting.Language)), append(questions, q.ID)
	}
	header = append(header, laterHeaders[language]...)
	if !opts.Zipped {
		header = header[:len(header)-1]
	}
	header = append(header, more...)
	start := sheet.NewCSV
	if format == XLSX {
		start = sheet.NewXLSX
	} else if format != CSV {
		return nil, usererr.At("format", "unknown_value", "Choose one of: %s.", "csv, xlsx")
	}
	out, err := start(w, header)
	if err != nil {
		return nil, err
	}
	return &Writer{out, format, opts, questions}, nil
}

// Write adds an applicant, with its answers to the questions that have a column.
func (w *Writer) Write(a *application.Applicant, more ...sheet.Value) error {
	cells := []string{a.Name, a.Email, w.phone(a.Phone), w.stage(a), a.AppliedAt.In(w.opts.Zone).Format(time.DateTime)}
	var paths map[application.FileKind]string
	if w.opts.Zipped {
		paths = Paths(a)
	}
	for _, id := range w.questions {
		cells = append(cells, w.fit(writeAnswer(w.opts.Posting, id, a.Answers[id])))
		if w.opts.Zipped && len(a.Answering(id)) > 0 {
			cells[len(cells)-1] = paths[a.Answering(id)[0]]
		}
	}
	cells = append(cells, writeTags(a.Tags), a.Channel)
	if w.opts.Zipped {
		cells = append(cells, paths[application.Resume])
	}
	return w.out.Write(cells, more...)
}

// stage marks applicants who withdrew or are pool only, so that nobody who filters the file by stage writes to them.
func (w *Writer) stage(a *application.Applicant) string {
	stage, _ := w.opts.Posting.Stage(a.Stage)
	switch {
	case a.Withdrawn():
		return withdrawnFrom(stage).In(w.opts.Posting.Language)
	case a.PoolOnly():
		return poolOnlyIn(stage).In(w.opts.Posting.Language)
	}
	return stage.Name
}

func withdrawnFrom(s posting.Stage) phrase.Phrase { return phrase.New("%s (withdrawn)", s.Name) }
func poolOnlyIn(s posting.Stage) phrase.Phrase    { return phrase.New("%s (talent pool only)", s.Name) }

// unfit matches what Windows forbids in a file name, and the prefixes of hidden and temporary files.
var unfit = regexp.MustCompile(`[\\/:*?"<>|]|^[.~ ]+|[. ]+$`)

// Paths returns where each of an applicant's accepted files is in an export's ZIP: under its own name, in a folder of theirs.
func Paths(a *application.Applicant) map[application.FileKind]string {
	paths, taken := map[application.FileKind]string{}, map[string]bool{}
	for n, slot := range append([]application.FileKind{application.Resume, application.Photo}, a.OtherSlots()...) {
		file := a.Files[slot]
		if file.Status != application.Ready {
			continue
		}
		folder := unfit.ReplaceAllString(a.Name, "_") + " " + a.Number + "/"
		name := unfit.ReplaceAllString(cmp.Or(file.Filename, string(slot.Kind())), "_")
		if slot == application.Photo {
			name = "photo.jpg"
		}
		if taken[strings.ToLower(name)] {
			folder += strconv.Itoa(n) + "/"
		}
		paths[slot], taken[strings.ToLower(name)] = folder+name, true
	}
	return paths
}

// fit cuts an answer that is too long for a workbook's cell, and adds a line that says so. An import refuses that line.
func (w *Writer) fit(answer string) string {
	const maxCell = 32_767 // in UTF-16
	if w.format != XLSX || len(answer) <= maxCell {
		return answer
	}
	units := utf16.Encode([]rune(answer))
	if len(units) <= maxCell {
		return answer
	}
	notice := phrase.New("[Cut here, since a cell holds no more. A CSV export has all of it.]").In(w.opts.Posting.Language)
	return string(utf16.Decode(units[:maxCell-200])) + "\n" + notice
}

// phone writes a number as people in the region do, unless that could be read back
// as another.
func (w *Writer) phone(e164 string) string {
	shown := normal.DisplayPhone(e164, w.opts.Region)
	if again, err := normal.Phone(shown, w.opts.Region); err != nil || again != e164 || rounded.MatchString(shown) {
		return e164
	}
	return shown
}

// Close finishes the file. It does not close the destination.
func (w *Writer) Close() error { return w.out.Close() }
