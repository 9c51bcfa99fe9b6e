package roster

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// read returns a row's applicant, or everything that is wrong with it.
func (l *layout) read(row sheet.Row) (Row, []Problem) {
	if row.Overflow {
		message := phrase.Coded("row_overflow", "The row has more cells than the header. Put quotation marks around a cell that holds the separator.")
		return Row{Number: row.Number}, []Problem{{Row: row.Number, Message: message}}
	}
	l.noteUnheaded(row)
	l.order.row = row.Number
	if l.opts.Updates() {
		return l.readUpdate(row)
	}

	var faults usererr.Fields
	given := application.Details{Email: emailIn(l.cell(row, fieldEmail)), Answers: application.Answers{}}
	var err error
	given.Name, err = l.name(row)
	faults.Check(fieldName, err)
	given.Phone, err = phone(l.cell(row, fieldPhone))
	faults.Check(fieldPhone, err)
	for _, q := range l.asked {
		if cell := l.cell(row, fieldAnswers+q.ID); cell.Text != "" && q.Type != posting.File {
			given.Answers[q.ID], err = l.typedAnswer(q, cell, l.at[fieldAnswers+q.ID])
			faults.Check(fieldAnswers+q.ID, err)
		}
	}
	details, err := given.Normal(application.Staff, l.opts.Posting, l.opts.Region)
	faults.Check("", err)
	appliedAt, err := dateApplied(l.cell(row, fieldAppliedAt), l.opts, &l.order)
	faults.Check(fieldAppliedAt, err)
	read := Row{Number: row.Number, Details: details, AppliedAt: appliedAt}
	l.readMapped(row, &read, &faults)
	l.noteLinks(row, &read, &faults)

	var problems []Problem
	for i, fault := range faults {
		// A field's first fault is the most exact.
		if !slices.ContainsFunc(faults[:i], func(f usererr.Field) bool { return f.Location == fault.Location }) {
			problems = append(problems, Problem{Row: row.Number, Column: l.headerOf(fault.Location), Message: fault.Message})
		}
	}
	return read, problems
}

// headerOf returns the header of the column in which the user can correct a field.
func (l *layout) headerOf(field string) string {
	if group, entry, inEntry := strings.Cut(field, "["); inEntry {
		_, part, _ := strings.Cut(entry, "].")
		return l.headerOf(group) + " › " + l.opts.Posting.Answered(posting.PartID(strings.TrimPrefix(group, fieldAnswers), part)).Label
	}
	if column := sheet.ColumnNumber(field); column >= 0 {
		return l.header(column)
	}
	standIn := map[string]string{fieldName: fieldFirstName, fieldEmail: fieldPhone}
	for _, candidate := range []string{field, standIn[field]} {
		if column, ok := l.at[candidate]; ok {
			return l.header(column)
		}
	}
	return ""
}

var formulaError = regexp.MustCompile(`^#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NULL!|NUM!|SPILL!|ERROR!)$`)

func (l *layout) name(row sheet.Row) (string, error) {
	whole, first, last := l.cell(row, fieldName).Text, l.cell(row, fieldFirstName).Text, l.cell(row, fieldLastName).Text
	switch {
	case slices.ContainsFunc([]string{whole, first, last}, formulaError.MatchString):
		return "", usererr.Invalid("formula_error", "The cell holds a formula's error instead of a value.")
	case l.cell(row, fieldName).FromAbove || l.cell(row, fieldFirstName).FromAbove:
		return "", usererr.Invalid("name_merged", "The name is merged with the row above. Give each applicant one row.")
	case whole != "":
		return whole, nil
	case familyNameFirst(last + first):
		// A column headed "Name" beside the last names may hold whole names after all.
		if runes := []rune(oneLine(first)); len(runes) > 2 && strings.HasPrefix(oneLine(first), oneLine(last)) {
			return first, nil
		}
		return last + first, nil
	case strings.HasSuffix(first, " "+last):
		return first, nil
	}
	return first + " " + last, nil
}

func familyNameFirst(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return unicode.IsLetter(r) && r != 'ー' && !unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
	})
}
