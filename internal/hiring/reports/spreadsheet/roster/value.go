package roster

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// isBlank reports whether text is one of the ways to say that there is no value.
func isBlank(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "n/a", "na", "none", "null", "없음", "미입력", "미기재":
		return true
	}
	return false
}

var wrappedAddress = regexp.MustCompile(`^(?i:mailto:)(.*)$|^[^<>@]*<([^<>]*)>$`)

// email unwraps an address that was copied from a link or a mail program.
func email(text string) string {
	if isBlank(text) {
		return ""
	}
	return wrappedAddress.ReplaceAllString(text, "$1$2")
}

var (
	scientific   = regexp.MustCompile(`^([0-9])(?:[.,]([0-9]+))?[eE]\+?([0-9]{1,2})$`)
	zeroFraction = regexp.MustCompile(`^([0-9]{7,}|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.0+|,0{1,2})?$`)
	// Excel shows a long number to six digits, and saving as CSV keeps only those.
	rounded = regexp.MustCompile(`^[1-9][0-9]*0{6}$`)
)

// phone undoes what a spreadsheet does to a phone that it takes for a number. The
// normal form restores a leading zero. Digits that were rounded away are a user error.
func phone(cell sheet.Cell) (string, error) {
	number := strings.TrimPrefix(cell.Stored, "'")
	if isBlank(number) {
		return "", nil
	}
	lost := false
	if parts := scientific.FindStringSubmatch(number); parts != nil {
		digits, exponent := parts[1]+parts[2], whole(parts[3])
		// A workbook stores all digits whatever it shows, and may omit final zeros.
		lost = len(digits) <= exponent && cell.Stored == cell.Text || strings.Trim(digits[min(len(digits), exponent+1):], "0") != ""
		number = (digits + strings.Repeat("0", exponent))[:exponent+1]
	} else if parts := zeroFraction.FindStringSubmatch(number); parts != nil {
		number = strings.ReplaceAll(parts[1], ",", "")
	}
	if lost || rounded.MatchString(number) {
		return cell.Stored, usererr.Invalid("phone_lost_digits", "A spreadsheet turned this phone into a number and lost digits. Format the column as text and enter it again.")
	}
	return number, nil
}

// A spreadsheet's number for a day before this is more likely a year, or a year and a month, such as 2020.03.
const earliestSerial = 1928

// shortYear is a date whose century cannot be told, since an answer may be a birthday.
var shortYear = regexp.MustCompile(`^\D*(\d\d?\D+){1,2}\d\d?[^\d:]*$`)

// typedAnswer reads a cell as its question's type has it. column is -1 inside a group's cell.
func (l *layout) typedAnswer(q posting.Question, cell sheet.Cell, column int) ([]string, error) {
	if isBlank(cell.Text) && !isText(q) { // an accountant's format shows 0 as a dash
		cell.Text = cell.Stored
	}
	one := func(value string, err error) ([]string, error) {
		if err != nil {
			return nil, err
		}
		return []string{value}, nil
	}
	switch {
	case isText(q):
		return []string{withLink(cell)}, nil
	case q.Type == posting.URL:
		return answer(q, webAddress(cell)), nil
	case q.HasOptions(), q.Type == posting.File:
		return answer(q, cell.Text), nil
	case isBlank(cell.Text):
		return nil, nil
	case q.Type == posting.Group:
		return l.readEntries(q, cell.Text)
	case q.Type == posting.Number:
		return one(l.number(cell, column))
	case q.Type == posting.Month:
		return one(l.month(cell, column))
	}
	day, err := l.day(cell)
	return one(day.Format(time.DateOnly), err)
}

func (l *layout) day(cell sheet.Cell) (time.Time, error) {
	day, isNumber := cell.Date()
	switch {
	case isNumber && day.Year() >= earliestSerial:
		return day, nil
	case isNumber, shortYear.MatchString(cell.Stored):
		return day, errNotADate()
	}
	day, _, err := l.order.parseDate(cell.Stored, time.UTC)
	return day, err
}

// A spreadsheet takes 2026.10 for a number, and keeps 2026.1.
var januaryOrOctober = regexp.MustCompile(`^\d{4}[.,]1$`)

// month also takes the first day of a month, which is what a spreadsheet makes of 2026-03.
func (l *layout) month(cell sheet.Cell, column int) (string, error) {
	text := cell.Text
	if stored, is := cell.Number(); is && !strings.HasPrefix(text, stored) { // its format rounds it, or sets off thousands
		text = stored
	}
	if januaryOrOctober.MatchString(text) && column >= 0 {
		return "", usererr.Invalid("ambiguous_month",
			"This may be January or October, since a spreadsheet drops the last 0 of a number. Write it as 2026-01 or 2026-10.")
	}
	month, err := normal.Month(text)
	if err == nil && !cell.IsMoment() {
		return month, nil
	}
	day, dayErr := l.day(cell)
	switch refused := usererr.As(dayErr); {
	case dayErr == nil && (day.Day() == 1 || err == nil):
		return day.Format("2006-01"), nil
	case refused != nil && refused.Reason.Code == AmbiguousDate:
		return "", dayErr
	}
	return "", cmp.Or(err, dayErr)
}

// answer splits a cell into a question's values, spelled as its options are.
func answer(q posting.Question, text string) []string {
	if isBlank(text) && (q.HasOptions() || q.Type == posting.URL) {
		if _, isOption := findOption(q, text); !isOption {
			return nil
		}
	}
	if !q.HasOptions() {
		return []string{text}
	}
	if q.Type == posting.Choice {
		option, _ := findOption(q, text)
		return []string{option}
	}
	var values []string
	for line := range strings.Lines(text) {
		values = append(values, splitOptions(q, line)...)
	}
	return values
}

const optionSeparators = ",;|/"

// splitOptions reads a list whose options may themselves hold a separator, by
// taking the longest option that fits. What fits none is left for the check to refuse.
func splitOptions(q posting.Question, list string) []string {
	const longestOption = 1000 // bytes
	var values []string
	for len(values) <= len(q.Options) {
		end := min(len(list), longestOption)
		option, found := findOption(q, list[:end])
		for !found {
			if end = strings.LastIndexAny(list[:end], optionSeparators); end < 0 {
				return append(values, list)
			}
			option, found = findOption(q, list[:end])
		}
		values, list = append(values, option), strings.TrimLeft(list[end:], " ")
		if list != "" && strings.ContainsRune(optionSeparators, rune(list[0])) {
			list = list[1:]
		}
	}
	return append(values, list)
}

// findOption returns the option that text spells, exactly or else as the only one
// that is alike in [loose] form. Failing that it returns the text.
func findOption(q posting.Question, text string) (option string, found bool) {
	text = oneLine(text)
	if slices.Contains(q.Options, text) {
		return text, true
	}
	wanted := loose(text)
	alike := slices.DeleteFunc(slices.Clone(q.Options), func(option string) bool { return loose(option) != wanted })
	if len(alike) == 1 && wanted != "" {
		return alike[0], true
	}
	return text, false
}

// loose drops case, width, accents, spaces and a final full stop. Other signs stay:
// C, C++ and C# are three options.
func loose(text string) string {
	return strings.Map(func(r rune) rune {
		if isAccent := r >= '\u0300' && r <= '\u036f'; isAccent || r == ' ' {
			return -1
		}
		return r
	}, strings.TrimSuffix(cases.Fold().String(norm.NFKD.String(text)), "."))
}
