package roster

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// The columns that only an update reads.
const (
	fieldNumber   = "number"
	fieldRevision = "revision"
	// ValueOf goes before a staff field's id in a mapping.
	ValueOf = "field:"
)

// The codes of an update's user errors that mapping the columns solves.
const (
	NoMatchColumn  = "no_match_column"
	NoUpdateColumn = "no_update_column"
)

// matchFields is what an update can match by, the surest first.
var matchFields = []string{fieldNumber, fieldEmail, fieldPhone}

var updatable = slices.Concat(matchFields, []string{fieldStage, fieldTags, fieldNote, fieldRevision, fieldIgnore})

// updateHeaders is narrower than [suggestions]: a test's results may have a "Status" that is no stage.
var updateHeaders = map[string][]string{
	fieldStage: keys("stage, 단계, 전형 단계"), fieldTags: keys("tags, tag, 태그"),
	fieldNote: keys("new note, 새 메모, note, notes, memo, 메모"), fieldRevision: keys("export revision, 내보낸 버전"),
}

var errNoMatchColumn = usererr.Invalid(NoMatchColumn, "No column to match by was found. Head one with Application number, Email or Phone, or say which it is with the columns option.")

func checkUpdateChoices(c spreadsheet.Choices, p *posting.Posting, withFiles bool, problems *usererr.Fields) {
	if c.Match != "" && !slices.Contains(matchFields, c.Match) {
		problems.Add("match", "unknown_value", "Choose one of: %s.", strings.Join(matchFields, ", "))
	}
	if withFiles {
		problems.Add("files", "not_in_update", "An update takes no files, and sends no mail.")
	}
	used := map[string]bool{}
	for _, column := range slices.Sorted(maps.Keys(c.Columns)) {
		field, at := c.Columns[column], "columns."+column
		id, isField := strings.CutPrefix(field, ValueOf)
		switch _, known := p.StaffField(id); {
		case len([]rune(column)) > maxHeader:
			problems.Add("columns", "too_long", "Use at most %s characters.", maxHeader)
		case isField && !known:
			problems.Add(at, "unknown_field", "The posting has no such staff field.")
		case !isField && !slices.Contains(updatable, field):
			problems.Add(at, "unknown_value", "Choose one of: %s.", strings.Join(updatable, ", ")+", field:<id>")
		case used[field] && field != fieldIgnore:
			problems.Add(at, "mapped_twice", "Another column is taken for this already.")
		}
		used[field] = true
	}
}

// assignForUpdate finds the columns of an update that are not mapped.
func (l *layout) assignForUpdate() error {
	err := l.assignHeaded(fieldRevision, updateHeaders[fieldRevision])
	for _, f := range l.opts.Posting.StaffFields {
		err = cmp.Or(err, l.assignHeaded(ValueOf+f.ID, []string{loose(f.Label)}))
	}
	for _, field := range matchFields {
		l.assign(field, l.best(field))
	}
	for _, field := range []string{fieldStage, fieldTags, fieldNote} {
		err = cmp.Or(err, l.assignHeaded(field, updateHeaders[field]))
	}
	return err
}

// assignHeaded gives a field the column that has the first of some headers. An export may head a question alike, but has
// its stage before the questions, and the rest after them.
func (l *layout) assignHeaded(field string, headers []string) error {
	form := key
	if strings.HasPrefix(field, ValueOf) {
		form = func(header string) string { return loose(oneLine(header)) } // C++ is not C#
	}
	for _, wanted := range headers {
		var found []int
		for column, header := range l.headers {
			if !l.has(field) && l.fields[column] == "" && form(header) == wanted {
				found = append(found, column)
			}
		}
		switch {
		case len(found) > 1 && !l.has(fieldRevision):
			return usererr.Invalid(RepeatedColumn,
				"Two columns are headed %s. Rename one, or name it by its letter in the columns option.", l.header(found[0]))
		case len(found) > 0 && field == fieldStage:
			l.assign(field, found[0])
		case len(found) > 0:
			l.assign(field, found[len(found)-1])
		}
	}
	return nil
}

// settleUpdate chooses what to match by, and indexes the applicants by that.
func (l *layout) settleUpdate() error {
	i := slices.IndexFunc(matchFields, func(field string) bool { return l.has(field) && cmp.Or(l.opts.Match, field) == field })
	if i < 0 {
		return errNoMatchColumn
	}
	l.match, l.applicants, l.matchedIn = matchFields[i], map[string][]*search.Summary{}, map[string]int{}
	for _, s := range l.opts.Applicants {
		by := map[string]string{fieldNumber: s.Number, fieldEmail: s.Email, fieldPhone: s.Phone}[l.match]
		l.applicants[by] = append(l.applicants[by], s)
	}
	for field := range l.at {
		if strings.HasPrefix(field, ValueOf) || field == fieldStage || field == fieldTags || field == fieldNote {
			return nil
		}
	}
	return usererr.Invalid(NoUpdateColumn, "No column to update was found. Head one with a staff field's name, or with Stage, Tags or Note.")
}

// readUpdate returns what a row changes, or everything that is wrong with it. A blank cell changes nothing.
func (l *layout) readUpdate(row sheet.Row) (Row, []Problem) {
	var problems []Problem
	check := func(column int, err error) {
		if refused := usererr.As(err); refused != nil {
			message := refused.Reason
			if len(refused.Fields) > 0 {
				message = refused.Fields[0].Message
			}
			problems = append(problems, Problem{Row: row.Number, Column: l.header(column), Message: message})
		}
	}
	s, err := l.applicantOf(row)
	if check(l.at[l.match], err); err != nil {
		return Row{}, problems
	}
	update := &spreadsheet.Update{Row: row.Number, ApplicantID: s.ID, Name: s.Name}
	update.Revision, err = readRevision(l.cell(row, fieldRevision).Text)
	check(l.at[fieldRevision], err)
	for _, column := range slices.Sorted(maps.Keys(l.fields)) {
		if cell := row.Cell(column); cell.Text != "" {
			change, err := l.change(s, l.fields[column], cell, column, update.Revision > 0)
			if change.Column = l.header(column); err == nil && change.From != change.To {
				err = l.take(update, s, change)
			}
			check(column, err)
		}
	}
	return Row{Number: row.Number, Update: update}, problems
}

func (l *layout) applicantOf(row sheet.Row) (_ *search.Summary, err error) {
	var by string
	switch cell := l.cell(row, l.match); l.match {
	case fieldNumber:
		by = application.NormalCode(cell.Text)
	case fieldEmail:
		by, err = normal.Email(emailIn(cell))
	case fieldPhone:
		if by, err = phone(cell); err == nil {
			by, err = normal.Phone(by, l.opts.Region)
		}
	}
	switch found := l.applicants[by]; {
	case err != nil:
		return nil, err
	case by == "":
		return nil, usererr.Invalid("required", "This is required.")
	case len(found) == 0:
		return nil, usererr.Invalid("no_match", "No applicant of this posting matches.")
	case len(found) > 1:
		return nil, usererr.Invalid("several_matches", "%s applicants match. Match by the application number instead.", len(found))
	case l.matchedIn[found[0].ID] != 0:
		return nil, usererr.Invalid("matched_twice", "Row %s is of the same applicant.", l.matchedIn[found[0].ID])
	default:
		l.matchedIn[found[0].ID] = row.Number
		return found[0], nil
	}
}

func writeRevision(version int) string { return "v" + strconv.Itoa(version) }

func readRevision(text string) (int, error) {
	version, err := strconv.Atoi(strings.TrimPrefix(text, "v"))
	if text != "" && (err != nil || version < 1 || text != writeRevision(version)) {
		return 0, usererr.Invalid("bad_revision", "Leave this cell as the export wrote it.")
	}
	return version, nil
}

// change reads one cell. From and To are equal if it changes nothing.
func (l *layout) change(s *search.Summary, field string, cell sheet.Cell, column int, exported bool) (spreadsheet.CellChange, error) {
	if formulaError.MatchString(cell.Text) && field != fieldIgnore && !slices.Contains(matchFields, field) {
		return spreadsheet.CellChange{}, usererr.Invalid("formula_error", "The cell holds a formula's error instead of a value.")
	}
	switch id, isField := strings.CutPrefix(field, ValueOf); {
	case isField:
		return l.fieldChange(s, id, cell, column)
	case field == fieldStage:
		stage, err := stageNamed(l.opts.Posting, unmarked(l.opts.Posting, cell.Text))
		return spreadsheet.CellChange{Field: spreadsheet.OfStage, From: s.Stage, To: cmp.Or(stage, s.Stage)}, err
	case field == fieldTags && !isBlank(cell.Text):
		tags := readTags(cell.Text)
		if !exported { // only an export's cell is known to hold all of their tags
			tags = slices.Concat(s.Tags, tags)
		}
		tags, err := application.NormalTags(tags)
		return spreadsheet.CellChange{Field: spreadsheet.OfTags, From: strings.Join(s.Tags, "\n"), To: strings.Join(tags, "\n")}, err
	case field == fieldNote && !isBlank(cell.Text):
		text, err := normal.Paragraphs(withLink(cell), application.MaxNote)
		return spreadsheet.CellChange{Field: spreadsheet.OfNote, To: text}, err
	}
	return spreadsheet.CellChange{}, nil
}

func (l *layout) fieldChange(s *search.Summary, id string, cell sheet.Cell, column int) (spreadsheet.CellChange, error) {
	field, _ := l.opts.Posting.StaffField(id)
	stored := s.StaffFields.Get(id)
	change := spreadsheet.CellChange{Field: spreadsheet.OfField + id, From: stored, To: stored}
	if cell.Text == stored {
		return change, nil
	}
	given, err := l.typedAnswer(field.Question(), cell, column)
	if err != nil || len(given) == 0 {
		return change, err
	}
	next, err := (&application.Applicant{StaffFields: s.StaffFields}).WithFields(l.opts.Posting, application.Answers{id: given})
	if field.Type != posting.Number || numberCell(next.Get(id)).Text != numberCell(stored).Text { // a spreadsheet makes 4.5 of 4.50
		change.To = cmp.Or(next.Get(id), stored)
	}
	return change, err
}

// unmarked takes off the mark that an export puts on the stage of someone who has left the round.
func unmarked(p *posting.Posting, text string) string {
	for _, stage := range p.Pipeline() {
		if text == withdrawnFrom(stage).In(p.Language) || text == poolOnlyIn(stage).In(p.Language) {
			return stage.ID
		}
	}
	return text
}

// take adds a change to an update, unless the applicant has left the round or cannot be turned down.
// An export's cell may be untouched and only
// older than that, so it is skipped and listed, and fails nothing.
func (l *layout) take(update *spreadsheet.Update, s *search.Summary, change spreadsheet.CellChange) (err error) {
	switch {
	case s.PoolOnly():
		err = application.ErrPoolOnly
	case s.Withdrawn() && change.Field == spreadsheet.OfStage:
		err = usererr.Invalid("withdrawn", "They have withdrawn.")
	case change.Field == spreadsheet.OfStage && l.opts.Posting.OutcomeOf(change.To) == posting.NotHired && s.HasOpenOffer(l.opts.Now):
		err = application.ErrOpenOffer
	default:
		update.Changes = append(update.Changes, change)
	}
	if err == nil || update.Revision == 0 {
		return err
	}
	update.Skipped = append(update.Skipped, Problem{Row: update.Row, Column: change.Column, Message: usererr.As(err).Reason})
	return nil
}
