package roster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/formats/archive"
	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// AnswerTo goes before a question's id in a mapping.
const AnswerTo = "answer:"

const (
	maxMapped   = 200
	maxNotes    = 10 // columns
	sampleCount = 3
)

var mappable = []string{
	fieldName, fieldFirstName, fieldLastName, fieldEmail, fieldPhone, fieldAppliedAt,
	fieldStage, fieldDecidedAt, fieldTags, fieldNote, fieldChannel, fieldResume, fieldIgnore,
}

// suggestions is the usual headers of what is read only when it is mapped.
var suggestions = map[string][]string{
	fieldStage: keys("stage, status, 단계, 전형 단계, 진행 상태, 상태"), fieldTags: keys("tags, tag, 태그"),
	fieldDecidedAt: keys("decided at, decided on, date decided, decision date, 결정일, 발표일, 합격일, 불합격일, 통보일"),
	fieldNote:      keys("note, notes, memo, 메모, 비고"), fieldChannel: keys("channel, source, 유입 경로, 지원 경로"),
}

// CheckChoices refuses what is wrong with some choices for a posting, whatever the file.
func CheckChoices(c spreadsheet.Choices, p *posting.Posting, withFiles bool) error {
	var problems usererr.Fields
	if !slices.Contains([]string{"", "mdy", "dmy", "ymd"}, c.DateOrder) {
		problems.Add("date_order", "unknown_value", "Choose one of: %s.", "mdy, dmy, ymd")
	}
	problems.Check("decimal", checkDecimal(c.Decimal))
	if len(c.Columns) > maxMapped {
		return usererr.At("columns", "too_many", "Give at most %s.", maxMapped)
	}
	if len(c.Pairings) > archive.MaxFiles {
		return usererr.At("pairings", "too_many", "Give at most %s.", archive.MaxFiles)
	}
	for id := range c.Pairings {
		if !pairingID.MatchString(id) {
			return usererr.At("pairings", "unknown_pairing", "Give the ids that a dry run lists for its pairings.")
		}
	}
	switch {
	case c.Updates():
		checkUpdateChoices(c, p, withFiles, &problems)
	case c.Mode != "" && c.Mode != "add":
		problems.Add("mode", "unknown_value", "Choose one of: %s.", "add, update")
	case c.Match != "":
		problems.Add("match", "only_in_update", "Only an update matches its rows to applicants.")
	default:
		checkColumns(c, p, withFiles, &problems)
	}
	return problems.Err()
}

func checkColumns(c spreadsheet.Choices, p *posting.Posting, withFiles bool, problems *usererr.Fields) {
	used := map[string]int{}
	for _, column := range slices.Sorted(maps.Keys(c.Columns)) {
		field, at := c.Columns[column], "columns."+column
		id, isAnswer := strings.CutPrefix(field, AnswerTo)
		q, asked := p.Question(id)
		used[field]++
		switch {
		case len([]rune(column)) > maxHeader:
			problems.Add("columns", "too_long", "Use at most %s characters.", maxHeader)
		case isAnswer && !asked:
			problems.Add(at, "unknown_question", "The posting has no such question.")
		case !isAnswer && !slices.Contains(mappable, field):
			problems.Add(at, "unknown_value", "Choose one of: %s.", strings.Join(mappable, ", ")+", answer:<id>")
		case !withFiles && (field == fieldResume || isAnswer && q.Type == posting.File):
			problems.Add(at, "files_required", "A column of file names needs a ZIP of those files.")
		case field == fieldNote && used[field] > maxNotes:
			problems.Add(at, "too_many", "Give at most %s.", maxNotes)
		case used[field] > 1 && field != fieldNote && field != fieldTags && field != fieldIgnore:
			problems.Add(at, "mapped_twice", "Another column is taken for this already.")
		}
	}
	if used[fieldName] > 0 && used[fieldFirstName]+used[fieldLastName] > 0 {
		problems.Add("columns", "mapped_twice", "Take either one column for the whole name, or two for its parts.")
	}
}

func (l *layout) assignMapped() error {
	for _, name := range slices.Sorted(maps.Keys(l.opts.Columns)) {
		column, err := l.find(name)
		if err != nil {
			return err
		} else if l.fields[column] != "" {
			return usererr.Invalid("mapped_twice", "The columns option names column %s twice.", sheet.ColumnName(column))
		}
		l.assign(strings.Replace(l.opts.Columns[name], AnswerTo, fieldAnswers, 1), column)
	}
	return nil
}

// find returns the column that has a letter, or else a header.
func (l *layout) find(name string) (int, error) {
	const unheaded = 26 // how far past the header's end a letter may be
	lettered := sheet.ColumnNumber(name)
	if lettered >= 0 && lettered < len(l.headers) {
		return lettered, nil
	}
	for _, form := range []func(string) string{oneLine, key} {
		isIt := func(header string) bool { return form(header) == form(name) && form(name) != "" }
		if column := slices.IndexFunc(l.headers, isIt); column >= 0 && slices.ContainsFunc(l.headers[column+1:], isIt) {
			return 0, usererr.Invalid(RepeatedColumn,
				"Two columns are headed %s. Rename one, or name it by its letter in the columns option.", phrase.Excerpt(name))
		} else if column >= 0 {
			return column, nil
		}
	}
	if lettered < 0 || lettered >= len(l.headers)+unheaded {
		return 0, usererr.Invalid("unknown_column", "The columns option names “%s”, but the file has no such column.", phrase.Excerpt(name))
	}
	return lettered, nil
}

// sample keeps the first few values of each column.
func (l *layout) sample(row sheet.Row) {
	for column, cell := range row.Cells[:min(len(row.Cells), maxMapped)] {
		if cell.Text != "" && len(l.samples[column]) < sampleCount {
			l.samples[column] = append(l.samples[column], phrase.Excerpt(oneLine(cell.Text)))
		}
	}
}

func (l *layout) seen() (all []spreadsheet.SeenColumn) {
	for column := range maxMapped {
		c := spreadsheet.SeenColumn{Letter: sheet.ColumnName(column), Header: l.header(column), Values: l.samples[column]}
		c.Field = strings.Replace(cmp.Or(l.fields[column], fieldIgnore), fieldAnswers, AnswerTo, 1)
		for field, usual := range suggestions {
			if c.Field == fieldIgnore && !l.opts.Updates() && slices.Contains(usual, key(c.Header)) {
				c.Suggested = field
			}
		}
		if c.Header != "" || c.Values != nil {
			all = append(all, c)
		}
	}
	return all
}
