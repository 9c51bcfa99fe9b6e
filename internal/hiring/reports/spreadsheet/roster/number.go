package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// A decimalMark is what comes before a number's fraction. The other of the two sets off thousands.
type decimalMark int

const (
	point decimalMark = 1 << iota
	comma
	either = point | comma
)

var markNamed = map[string]decimalMark{"point": point, "comma": comma}

func checkDecimal(name string) error {
	if name != "" && markNamed[name] == 0 {
		return usererr.Invalid("unknown_value", "Choose one of: %s.", "point, comma")
	}
	return nil
}

// AmbiguousNumber is the code of the problem that the decimal option solves.
const AmbiguousNumber = "ambiguous_number"

var (
	exponentForm = regexp.MustCompile(`^([-+]?\d+(?:[.,]\d+)?)[eE]([-+]?\d\d?)$`)
	swapMarks    = strings.NewReplacer(",", ".", ".", ",")
)

// read returns a number that is written with the mark.
func (m decimalMark) read(text string) (string, error) {
	text = norm.NFKC.String(text)
	if m == comma {
		text = swapMarks.Replace(text)
	}
	parts := exponentForm.FindStringSubmatch(text)
	if parts == nil {
		return normal.Number(text)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return normal.Number(text)
	}
	// Excel turns to this form by itself from 12 digits on, and saves only six of them.
	_, fraction, _ := strings.Cut(parts[1], ".")
	if exponent, _ := strconv.Atoi(parts[2]); exponent >= 11 && len(fraction) < exponent {
		return "", usererr.Invalid("number_lost_digits",
			"A spreadsheet has shortened this number, and may have lost digits. Give the column a number format, and save it again.")
	}
	return normal.Number(strconv.FormatFloat(value, 'f', -1, 64))
}

// marksOf returns the marks with which a text is a number. 2,955 has both, and means something else with each.
func marksOf(text string) (marks decimalMark) {
	for _, m := range []decimalMark{point, comma} {
		if _, err := m.read(text); err == nil {
			marks |= m
		}
	}
	return marks
}

// markSurvey is what a whole file shows of its decimal mark.
type markSurvey struct {
	shown     map[int]decimalMark // by column: each mark that a cell of it must have
	roundish  map[int]bool        // by column: a cell such as 48.500, whose last 0 a fraction would hardly keep
	separator rune
	dayFirst  bool // a date such as 31.03.2026, as in the countries of the decimal comma
}

var dottedDate = regexp.MustCompile(`^\d\d?\.\d\d?\.\d{4}\b`)

func (s *markSurvey) add(row sheet.Row) error {
	s.separator = row.Separator
	for column, cell := range row.Cells {
		const longest = 40 // bytes
		if _, stored := cell.Number(); stored || cell.IsMoment() || len(cell.Text) > longest || !strings.ContainsAny(cell.Text, ".,") {
			continue
		}
		s.dayFirst = s.dayFirst || dottedDate.MatchString(cell.Text)
		if marks := marksOf(cell.Text); marks != either {
			s.shown[column] |= marks
		} else if strings.Contains(cell.Text, ".") && strings.HasSuffix(cell.Text, "0") {
			s.roundish[column] = true
		}
	}
	return nil
}

// pointRegions is the countries that write a decimal point, as far as Jiwon relies on that.
var pointRegions = strings.Fields("KR JP CN TW HK SG MY PH TH IN AU NZ US GB IE MX IL")

// markOf infers the decimal mark from the whole column, or else from the file's other number columns. It is 0 if unsure.
func (l *layout) markOf(column int) decimalMark {
	survey := l.survey()
	var ofNumbers, ofAny decimalMark
	for other, marks := range survey.shown {
		q, _ := l.opts.Posting.Question(strings.TrimPrefix(l.fields[other], fieldAnswers))
		ofAny |= marks
		if q.Type == posting.Number {
			ofNumbers |= marks
		}
	}
	for _, marks := range []decimalMark{survey.shown[column], ofNumbers} {
		if marks != 0 {
			return marks % either // both marks give 0
		}
	}
	// Where a comma is the decimal mark, Excel separates cells by semicolons.
	usual := survey.separator != ';' && slices.Contains(pointRegions, l.opts.Region)
	if usual && ofAny&comma == 0 && !survey.dayFirst && !survey.roundish[column] {
		return point
	}
	return 0
}

// number takes what a workbook stores, and not what it shows of that. column is -1 inside a group's cell.
func (l *layout) number(cell sheet.Cell, column int) (string, error) {
	if stored, is := cell.Number(); is {
		return stored, nil
	} else if cell.IsMoment() {
		return "", usererr.Invalid("date_not_number", "The cell holds a date or a time, and the question asks for a number.")
	}
	given, marks := markNamed[l.opts.Decimal], marksOf(cell.Text)
	switch {
	case given != 0 && marks&^given != 0 && marks != either:
		return "", usererr.Invalid("other_decimal", "This number does not have the decimal mark that was chosen for the file.")
	case given != 0:
		return given.read(cell.Text)
	case marks == comma:
		return comma.read(cell.Text)
	case marks != either || !strings.ContainsAny(norm.NFKC.String(cell.Text), ".,"):
		return point.read(cell.Text)
	case column < 0 && slices.Contains(pointRegions, l.opts.Region): // an export wrote it, or someone typed it
		return point.read(cell.Text)
	}
	mark := l.markOf(column)
	if mark == 0 {
		withPoint, _ := point.read(cell.Text)
		withComma, _ := comma.read(cell.Text)
		return "", usererr.Invalid(AmbiguousNumber,
			"This is %s if the decimal mark is a point, and %s if it is a comma. The file does not show which, so choose its decimal mark.",
			withPoint, withComma)
	}
	return mark.read(cell.Text)
}
