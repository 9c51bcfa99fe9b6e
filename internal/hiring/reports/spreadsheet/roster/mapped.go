package roster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// readMapped reads the stage, tags, channel, notes and decision date. A fault is located by its column's letter.
func (l *layout) readMapped(cells sheet.Row, row *Row, faults *usererr.Fields) {
	if len(l.opts.Columns) == 0 {
		return
	}
	for _, column := range slices.Sorted(maps.Keys(l.fields)) {
		var err error
		switch text := cells.Cell(column).Text; l.fields[column] {
		case fieldStage:
			row.Stage, err = stageNamed(l.opts.Posting, text)
		case fieldTags:
			row.Tags, err = application.NormalTags(append(row.Tags, readTags(text)...))
		case fieldChannel:
			row.Channel, err = normal.Line(text, application.MaxChannel)
		case fieldNote:
			text, err = normal.Paragraphs(l.note(column, withLink(cells.Cell(column))), application.MaxNote)
			if text != "" {
				row.Notes = append(row.Notes, text)
			}
		}
		faults.Check(sheet.ColumnName(column), err)
	}
	if column, mapped := l.at[fieldDecidedAt]; mapped {
		faults.Check(sheet.ColumnName(column), l.readDecision(cells.Cell(column), row))
	}
}

// readDecision reads the date from which retention counts. The row's stage and its date applied have been read.
func (l *layout) readDecision(cell sheet.Cell, row *Row) (err error) {
	row.DecidedAt, err = dateApplied(cell, l.opts, &l.order)
	switch refused := usererr.As(err); {
	case refused != nil && refused.Reason.Code == "future_date":
		return usererr.Invalid("future_date", "The date of the decision is in the future.")
	case err != nil, row.DecidedAt.IsZero():
		return err
	case l.opts.Posting.OutcomeOf(row.Stage) == posting.InProcess:
		return usererr.Invalid("not_decided", "Only someone in a final stage has a date of decision. Give their stage, or leave this empty.")
	case row.DecidedAt.AddDate(0, 0, 1).Before(row.AppliedAt):
		return usererr.Invalid("decided_too_early", "The date of the decision is before the date applied.")
	}
	row.DecidedAt = posting.Latest(row.DecidedAt, row.AppliedAt) // a date alone is that day's midnight
	return nil
}

// note begins with its column's header, if there are several to tell apart.
func (l *layout) note(column int, text string) string {
	for other, field := range l.fields {
		if field == fieldNote && other != column && text != "" {
			return cmp.Or(l.header(column), sheet.ColumnName(column)) + ": " + text
		}
	}
	return text
}

// stageNamed returns a stage's id. A blank cell has none, and its applicant starts in the first.
func stageNamed(p *posting.Posting, text string) (string, error) {
	var names []string
	for _, fits := range []func(posting.Stage) bool{
		func(s posting.Stage) bool { return s.Name == oneLine(text) },
		func(s posting.Stage) bool { return loose(s.Name) == loose(oneLine(text)) },
		func(s posting.Stage) bool { return strings.EqualFold(s.ID, text) },
	} {
		if found := slices.DeleteFunc(slices.Clone(p.Pipeline()), func(s posting.Stage) bool { return !fits(s) }); len(found) == 1 {
			return found[0].ID, nil
		} else if len(found) > 1 {
			return "", usererr.Invalid("ambiguous_stage", "Two of the posting's stages are named %s. Rename one.", found[0].Name)
		}
	}
	if isBlank(text) {
		return "", nil
	}
	for _, s := range p.Pipeline() {
		names = append(names, s.Name)
	}
	return "", usererr.Invalid("unknown_stage", "The posting has no such stage. It has: %s.", strings.Join(names, ", "))
}

const tagSeparators = ",;"

// readTags takes a tag from each line. A single line is a list, unless it is in quotation marks.
func readTags(text string) []string {
	if strings.Contains(text, "\n") {
		return strings.Split(text, "\n")
	} else if quoted(text) {
		return []string{text[1 : len(text)-1]}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(tagSeparators, r) })
}

func writeTags(tags []string) string {
	if len(tags) == 1 && (strings.ContainsAny(tags[0], tagSeparators) || quoted(tags[0])) {
		return `"` + tags[0] + `"`
	}
	return strings.Join(tags, "\n")
}

func quoted(text string) bool {
	return len(text) > 1 && strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`)
}
