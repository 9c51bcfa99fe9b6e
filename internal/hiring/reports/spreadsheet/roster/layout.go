package roster

import (
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/usererr"
)

const maxHeader = 300

// layout knows which column of a file holds which field.
type layout struct {
	opts     Options
	asked    []posting.Question // includes file questions only if there is a ZIP
	headers  []string
	fields   map[int]string // by column
	at       map[string]int // the reverse; of notes and tags, one of their columns
	unheaded map[int]bool   // columns without a header in which a value was seen
	samples  map[int][]string
	order    dateOrder
	survey   func() *markSurvey // reads the whole file, once a number needs that

	// An update matches each row to one of the applicants, by one field.
	match      string
	applicants map[string][]*search.Summary
	matchedIn  map[string]int // the row of each applicant, by id
}

// newLayout returns a layout even with a user error, so that the columns can be shown.
func newLayout(header sheet.Row, opts Options) (*layout, error) {
	needsZip := func(q posting.Question) bool { return q.Type == posting.File && opts.Files == nil }
	l := &layout{
		opts: opts, asked: slices.DeleteFunc(slices.Clone(opts.Posting.Questions), needsZip), order: dateOrder{given: opts.DateOrder},
		fields: map[int]string{}, at: map[string]int{}, unheaded: map[int]bool{}, samples: map[int][]string{},
	}
	for _, cell := range header.Cells {
		l.headers = append(l.headers, cell.Text)
	}
	if err := l.assignMapped(); err != nil {
		return l, err
	}
	if opts.Updates() {
		return l, l.assignForUpdate()
	}
	mapped := maps.Clone(l.fields)
	l.assignNames()
	for _, field := range []string{fieldEmail, fieldPhone, fieldAppliedAt} {
		l.assign(field, l.best(field))
	}
	l.assignQuestions(oneLine)
	l.assignQuestions(key)
	l.assignQuestions(func(text string) string { return key(unnumbered(text)) })
	if opts.Files != nil {
		l.assign(fieldResume, l.best(fieldResume))
	}

	for column, header := range l.headers {
		for used, field := range l.fields {
			if l.fields[column] == "" && mapped[used] == "" && usualHeaders[field] != nil && key(l.headers[used]) == key(header) {
				return l, usererr.Invalid(RepeatedColumn,
					"Two columns are headed %s. Rename one, or name it by its letter in the columns option.", l.header(column))
			}
		}
	}
	return l, nil
}

// settle completes the layout, using the first applicant's row.
func (l *layout) settle(first sheet.Row) error {
	for column, header := range l.headers {
		if !l.has(fieldEmail) && l.fields[column] == "" && slices.Contains(username, key(header)) &&
			strings.Index(first.Cell(column).Text, "@") > 0 {
			l.assign(fieldEmail, column)
		}
	}
	if l.opts.Updates() {
		return l.settleUpdate()
	}
	return lacking(l.has(fieldName) || l.has(fieldFirstName) && l.has(fieldLastName), l.has(fieldEmail) || l.has(fieldPhone))
}

func (l *layout) has(field string) bool {
	_, has := l.at[field]
	return has
}

func oneLine(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func (l *layout) assign(field string, column int) {
	if column >= 0 {
		l.fields[column], l.at[field] = field, column
	}
}

// best returns the column whose header names a field best, or -1 if there is none or the field already has a
// column. A header that is also a question's label is the last choice.
func (l *layout) best(field string) int {
	best, bestRank := -1, math.MaxInt
	for column, header := range l.headers {
		r := rank(header, field)
		if l.has(field) || r >= loosely && l.isLabel(header) {
			continue
		} else if r >= 0 && l.isLabel(header) {
			r = math.MaxInt - 1
		}
		if r >= 0 && r < bestRank && l.fields[column] == "" {
			best, bestRank = column, r
		}
	}
	return best
}

func (l *layout) isLabel(header string) bool {
	return slices.ContainsFunc(l.asked, func(q posting.Question) bool { return key(q.Label) == key(header) })
}

func (l *layout) assignNames() {
	if l.has(fieldName) {
		return
	}
	whole, first, last := l.best(fieldName), l.best(fieldFirstName), l.best(fieldLastName)
	if l.has(fieldFirstName) || l.has(fieldLastName) || whole >= 0 && first >= 0 && last >= 0 && plainRank(l.headers[whole], fieldName) < 0 {
		whole = -1
	}
	if whole >= 0 && first < 0 && last >= 0 && !l.isLabel(l.headers[last]) &&
		slices.Contains(nameOrFirstName, key(remark.ReplaceAllString(l.headers[whole], ""))) {
		whole, first = -1, whole
	}
	if whole >= 0 {
		l.assign(fieldName, whole)
		return
	}
	l.assign(fieldFirstName, first)
	l.assign(fieldLastName, last)
}

// assignQuestions pairs labels and headers that have the same form. It goes from
// the right, where an export has its answers, so that a question may be labelled
// like another or like the column of stages.
func (l *layout) assignQuestions(form func(string) string) {
	for _, q := range slices.Backward(l.asked) {
		label := form(q.Label)
		if _, found := l.at[fieldAnswers+q.ID]; found || label == "" {
			continue
		}
		for column, header := range slices.Backward(l.headers) {
			if l.fields[column] == "" && form(header) == label {
				l.assign(fieldAnswers+q.ID, column)
				break
			}
		}
	}
}

// cell returns a field's cell, which is empty if the file has no such column.
func (l *layout) cell(row sheet.Row, field string) sheet.Cell {
	if column, ok := l.at[field]; ok {
		return row.Cell(column)
	}
	return sheet.Cell{}
}

// header returns a column's header as it is reported.
func (l *layout) header(column int) string {
	if column >= len(l.headers) {
		return ""
	}
	header := []rune(oneLine(l.headers[column]))
	return string(header[:min(len(header), maxHeader)])
}

// repeatsHeader reports whether a row is the header again, as in pages pasted together.
func (l *layout) repeatsHeader(row sheet.Row) bool {
	for column := range l.fields {
		if column < len(l.headers) && row.Cell(column).Text != l.headers[column] {
			return false
		}
	}
	return len(l.fields) > 0
}

func (l *layout) noteUnheaded(row sheet.Row) {
	for column, cell := range row.Cells {
		if cell.Text != "" && (column >= len(l.headers) || l.headers[column] == "") {
			l.unheaded[column] = true
		}
	}
}

func (l *layout) columns() (used []Column, unused []string) {
	width := len(l.headers)
	for column := range l.unheaded {
		width = max(width, column+1)
	}
	for column := range width {
		switch {
		case l.fields[column] != "" && l.fields[column] != fieldIgnore:
			used = append(used, Column{Header: l.header(column), Field: l.fields[column]})
		case l.unheaded[column]:
			unused = append(unused, "("+sheet.ColumnName(column)+")")
		case column < len(l.headers) && l.headers[column] != "":
			unused = append(unused, l.header(column))
		}
	}
	return used, unused
}
