package normal

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/usererr"
)

var (
	dateForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4})(?:(\d\d)(\d\d)| ?[-./년] ?(\d\d?) ?[-./월] ?(\d\d?) ?[.일]?)$`)
	})
	numberForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([-+]?)(\d*|[1-9]\d?\d?(?:(?:,\d{3})+|(?: \d{3})+|(?:['’]\d{3})+|(?:,\d\d)+,\d{3}))(\.\d+)?$`)
	})
)

// Date returns a day as 2026-03-31. The year comes first, since nothing says what 3/4/2026 means.
func Date(line string) (string, error) {
	if parts := dateForm().FindStringSubmatch(norm.NFKC.String(line)); parts != nil {
		day, err := time.Parse("2006-1-2", parts[1]+"-"+parts[2]+parts[4]+"-"+parts[3]+parts[5])
		if err == nil && day.Year() >= 1900 && day.Year() <= 2200 {
			return day.Format(time.DateOnly), nil
		}
	}
	return "", usererr.Invalid("not_a_date", "Enter a date that exists, with the year first, such as %s.", "2026-03-31")
}

var monthSigns = strings.NewReplacer("-", " ", ".", " ", "/", " ", ",", " ", "년", " ", "월", " ", "年", " ", "月", " ", "sept ", "sep ")

// Month returns a month as 2026-03. Its year has four digits, so it may come first or last.
func Month(line string) (string, error) {
	parts := strings.Join(strings.Fields(monthSigns.Replace(strings.ToLower(norm.NFKC.String(line)))), " ")
	for _, layout := range []string{"2006 1", "200601", "1 2006", "Jan 2006", "January 2006", "2006 Jan", "2006 January"} {
		if month, err := time.Parse(layout, parts); err == nil && month.Year() >= 1900 && month.Year() <= 2200 {
			return month.Format("2006-01"), nil
		}
	}
	return "", usererr.Invalid("not_a_month", "Enter a year and a month, without a day, such as %s.", "2026-03")
}

// maxDigits is how many a spreadsheet, or a program's float, keeps exactly.
const maxDigits = 15

// Number returns a decimal number as JSON writes it. Commas, spaces or apostrophes may set off thousands.
func Number(line string) (string, error) {
	parts := numberForm().FindStringSubmatch(strings.Replace(norm.NFKC.String(line), "−", "-", 1))
	if parts == nil || parts[2]+parts[3] == "" {
		return "", usererr.Invalid("not_a_number", "Enter only a number, such as 3 or 4.5.")
	}
	whole := strings.TrimLeft(strings.NewReplacer(",", "", " ", "", "'", "", "’", "").Replace(parts[2]), "0")
	if len(whole)+len(strings.TrimPrefix(parts[3], ".")) > maxDigits {
		return "", usererr.Invalid("too_many_digits", "Use at most %s digits.", maxDigits)
	}
	return strings.TrimPrefix(parts[1], "+") + cmp.Or(whole, "0") + parts[3], nil
}
