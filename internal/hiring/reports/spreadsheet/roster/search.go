package roster

import (
	"regexp"
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/usererr"
)

// The codes of the user errors that mapping the columns solves.
const (
	NoHeader        = "no_header"
	NoNameColumn    = "no_name_column"
	NoContactColumn = "no_contact_column"
	RepeatedColumn  = "repeated_column"
)

// Google Forms uses this header for a signed-in respondent's email. It counts only if its first value is an address.
var username = keys("username, 사용자 이름")

// headerSearch recognises the header, and remembers how near other rows came.
type headerSearch struct {
	mapped                       map[string]string
	updates, sawName, sawContact bool

	lastRow   int
	belowData bool
}

func (s *headerSearch) isHeader(row sheet.Row) bool {
	has := func(field string) bool {
		return slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool {
			return s.mapped[oneLine(c.Text)] == field || rank(c.Text, field) >= 0 || field == fieldEmail && slices.Contains(username, key(c.Text))
		})
	}
	if s.updates {
		return slices.ContainsFunc(matchFields, has)
	}
	name := has(fieldName) || has(fieldFirstName) && has(fieldLastName)
	contact := has(fieldEmail) || has(fieldPhone)
	s.sawName, s.sawContact = s.sawName || name, s.sawContact || contact
	return name && contact
}

var contactLike = regexp.MustCompile(`\w@\w|(\d[ .-]?){9}`)

// mayBeHeader is for a file whose headers are not recognised. It takes the first row that is mostly
// filled, unless an applicant comes first, who would otherwise be lost.
func (s *headerSearch) mayBeHeader(row sheet.Row) bool {
	s.belowData, s.lastRow = s.belowData && row.Number > s.lastRow, row.Number // another separator starts from the top
	filled, separators, contact := 0, 0, false
	for _, cell := range row.Cells {
		text := remark.ReplaceAllString(example.ReplaceAllString(cell.Text, ""), "")
		filled, contact = filled+min(1, len(cell.Text)), contact || contactLike.MatchString(text)
		separators += strings.Count(text, ";") + strings.Count(text, "|") + strings.Count(text, "\t")
	}
	s.belowData = s.belowData || filled > 1 && contact
	return !s.belowData && 2*filled > len(row.Cells) && separators < filled-1
}

func lacking(hasName, hasContact bool) error {
	switch {
	case hasName && hasContact:
		return nil
	case hasName:
		return usererr.Invalid(NoContactColumn, "No column of email addresses or phones was found. Head one with Email or Phone, or say which it is with the columns option.")
	case hasContact:
		return usererr.Invalid(NoNameColumn, "No column of names was found. Head one with Name, or two with First name and Last name, or say which it is with the columns option.")
	}
	return usererr.Invalid(NoHeader, "No header was recognised. One row above the applicants must name the columns, such as Name, Email and Phone. If it has other words, say which column is which with the columns option.")
}

func (s *headerSearch) userError() error {
	if s.updates {
		return errNoMatchColumn
	}
	return lacking(s.sawName && !s.sawContact, s.sawContact && !s.sawName)
}
