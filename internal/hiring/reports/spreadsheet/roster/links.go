package roster

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// bareAddress is an address as people write it out.
func bareAddress(address string) string {
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	for _, prefix := range []string{"https://", "http://", "mailto:", "tel:", "www."} {
		address = strings.TrimPrefix(address, prefix)
	}
	return strings.TrimSuffix(address, "/")
}

// hiddenLink returns the address that a cell leads to, unless its text gives that.
func hiddenLink(cell sheet.Cell) string {
	if strings.Contains(cell.Text, cell.Link) || strings.Contains(cell.Text, bareAddress(cell.Link)) {
		return ""
	}
	return cell.Link
}

// withLink is a cell as text, such as "Portfolio (https://example.com)".
func withLink(cell sheet.Cell) string {
	if link := hiddenLink(cell); link != "" {
		return cell.Text + " (" + link + ")"
	}
	return cell.Text
}

// webAddress is a cell as the answer to a question that asks for a link. If it shows one address and leads to another,
// what it shows counts: typing over a link leaves the old address behind it.
func webAddress(cell sheet.Cell) string {
	shortened := strings.HasPrefix(bareAddress(cell.Link), bareAddress(strings.TrimRight(cell.Text, ".…")))
	if application.IsWebAddress(cell.Link) && (!application.IsWebAddress(cell.Text) || shortened && hiddenLink(cell) != "") {
		return cell.Link
	}
	return cell.Text
}

// emailIn is the address that a cell shows or, if it shows none, that it writes to.
func emailIn(cell sheet.Cell) string {
	if to, isMail := strings.CutPrefix(cell.Link, "mailto:"); isMail && !strings.Contains(cell.Text, "@") {
		to, _, _ = strings.Cut(to, "?")
		return bareAddress(to)
	}
	return email(cell.Text)
}

// takesLink reports whether a cell's link goes into its field.
func (l *layout) takesLink(field string, cell sheet.Cell) bool {
	q, _ := l.opts.Posting.Question(strings.TrimPrefix(field, fieldAnswers))
	switch {
	case field == fieldNote:
		return true
	case field == fieldEmail:
		return strings.HasPrefix(cell.Link, "mailto:")
	case field == fieldPhone:
		return strings.HasPrefix(cell.Link, "tel:")
	case field == fieldResume:
		return linkedFile(cell) != ""
	case !strings.HasPrefix(field, fieldAnswers):
		return false
	case q.Type == posting.File:
		return linkedFile(cell) != ""
	case q.Type == posting.URL:
		return webAddress(cell) == cell.Link
	}
	return isText(q)
}

func isText(q posting.Question) bool { return q.Type == posting.Text || q.Type == posting.LongText }

// linkedFile returns the path of the file on someone's computer that a cell leads to, if it does.
func linkedFile(cell sheet.Cell) string {
	scheme, _, has := strings.Cut(cell.Link, ":")
	if has && scheme != "file" && len(scheme) > 1 { // one letter is a drive
		return ""
	}
	return strings.ReplaceAll(bareAddress(cell.Link), `\`, "/")
}

// noteLinks keeps in one note the links for which their fields have no room, such as a profile's behind a name.
func (l *layout) noteLinks(cells sheet.Row, row *Row, faults *usererr.Fields) {
	if !slices.ContainsFunc(cells.Cells, func(c sheet.Cell) bool { return c.Link != "" || c.LinkUnknown }) {
		return
	}
	var lines []string
	for _, column := range slices.Sorted(maps.Keys(l.fields)) {
		switch cell, field := cells.Cell(column), l.fields[column]; {
		case field == fieldIgnore:
		case cell.LinkUnknown && !application.IsWebAddress(cell.Text):
			faults.Add(sheet.ColumnName(column), "link_formula",
				"The workbook does not hold this link's address, which a formula works out. Put the address itself in the cell.")
		case hiddenLink(cell) != "" && !l.takesLink(field, cell):
			lines = append(lines, cmp.Or(l.header(column), sheet.ColumnName(column))+": "+cell.Link)
		}
	}
	note, err := normal.Paragraphs(strings.Join(lines, "\n"), application.MaxNote)
	faults.Check("", err)
	if note != "" {
		row.Notes = append(row.Notes, note)
	}
}
