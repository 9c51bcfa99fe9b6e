package roster

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/ident"
)

// headerHashes names each column so that it is known again wherever it has moved. One without a header goes by its place.
func headerHashes(header sheet.Row) []string {
	hashes, before := make([]string, maxMapped), map[string]int{}
	for column := range hashes {
		text := strings.ToLower(oneLine(header.Cell(column).Text))
		place := before[text]
		if text == "" {
			place = column
		}
		before[text]++
		hashes[column] = ident.Hash(text, strconv.Itoa(place))[:12]
	}
	return hashes
}

// recall returns the choices of the latest earlier mapping whose columns a header has.
func (o Options) recall(header sheet.Row) (spreadsheet.Choices, bool) {
	if len(o.Columns) > 0 || len(o.Earlier) == 0 || o.Updates() {
		return o.Choices, false
	}
	hashes := headerHashes(header)
	for _, earlier := range o.Earlier {
		choices, lacking := o.Choices, false
		choices.Columns = map[string]string{}
		for hash, field := range earlier.Fields {
			column := slices.Index(hashes, hash)
			lacking = lacking || column < 0 && field != fieldIgnore
			if column >= 0 && o.canRead(field) {
				choices.Columns[sheet.ColumnName(column)] = field
			}
		}
		if choices.DateOrder == "" {
			choices.DateOrder = earlier.DateOrder
		}
		if !lacking && len(choices.Columns) > 0 {
			return choices, true
		}
	}
	return o.Choices, false
}

// canRead is false for a question that has gone, and for the names of files without a ZIP.
func (o Options) canRead(field string) bool {
	id, isAnswer := strings.CutPrefix(field, AnswerTo)
	q, asked := o.Posting.Question(id)
	if field == fieldResume || isAnswer && q.Type == posting.File {
		return o.Files != nil
	}
	return !isAnswer || asked
}

// mapping is what to remember of how the file was read, or nil if the user chose nothing. An ignored column is
// remembered only if its header would otherwise cause it to be read.
func (l *layout) mapping(header sheet.Row) *spreadsheet.Mapping {
	if len(l.opts.Columns) == 0 && l.opts.DateOrder == "" || l.opts.Updates() {
		return nil
	}
	unaided := l.opts
	unaided.Columns = nil
	judged, _ := newLayout(header, unaided) // even a refused layout has its fields
	used := maps.Clone(l.fields)
	maps.DeleteFunc(used, func(column int, field string) bool { return field == fieldIgnore && judged.fields[column] == "" })
	m, hashes := &spreadsheet.Mapping{Fields: map[string]string{}, DateOrder: l.opts.DateOrder}, headerHashes(header)
	for column, field := range used {
		if column < len(hashes) {
			m.Fields[hashes[column]] = strings.Replace(field, fieldAnswers, AnswerTo, 1)
		}
	}
	return m
}
