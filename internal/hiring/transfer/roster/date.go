package roster

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/refusal"
)

const (
	earliestYear = 1971
	// A file may come from a zone that is ahead.
	futureSlack = 24 * time.Hour
)

var (
	weekday = regexp.MustCompile(`\([월화수목금토일]\)|[월화수목금토일]요일|\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,)]*`)
	// Groups: 오전 or 오후, hour, minute, second, am or pm, zone's name, offset's sign, hours, minutes.
	clock = regexp.MustCompile(`(?:t|,? +(?:at )?)(?:(오전|오후) ?)?(\d{1,2})(?::|시 ?)(\d\d?)분?(?:[: ](\d\d?)초?(?:[.,]\d+)?)?` +
		` ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|kst)? ?(?:([+-])(\d\d?):?(\d\d)?)?$`)
	compactDay = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	koreanDay  = regexp.MustCompile(`^(\d\d|\d{4}) ?년 ?(\d\d?) ?월 ?(\d\d?) ?일$`)
	numericDay = regexp.MustCompile(`^(\d{1,4})[-./ ]+(\d\d?)[-./ ]+(\d{1,4})\.?$`)
	ordinal    = regexp.MustCompile(`(\d)(st|nd|rd|th)\b`)
	dayPunct   = strings.NewReplacer(",", " ", "-", " ", "/", " ", ".", " ", "sept ", "sep ")
)

// dateApplied returns a cell's time in UTC, or the zero time if it is blank.
func dateApplied(cell sheet.Cell, opts Options) (time.Time, error) {
	if isBlank(cell.Stored) {
		return time.Time{}, nil
	}
	wall, isNumber := cell.Date()
	zone := opts.Zone
	if !isNumber {
		var err error
		if wall, zone, err = parseDate(cell.Stored, zone); err != nil {
			return time.Time{}, err
		}
	}
	at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	switch {
	case at.Year() < earliestYear:
		return time.Time{}, errNotADate()
	case !opts.Now.IsZero() && at.After(opts.Now.Add(futureSlack)):
		return time.Time{}, refusal.Invalid("future_date", "The date applied is in the future.")
	}
	return at.UTC(), nil
}

// parseDate returns a wall clock's time as UTC, and the zone in which it holds.
func parseDate(text string, zone *time.Location) (time.Time, *time.Location, error) {
	text = oneLine(weekday.ReplaceAllString(strings.ToLower(norm.NFKC.String(text)), " "))
	var sinceMidnight time.Duration
	if parts := clock.FindStringSubmatch(text); parts != nil {
		text = strings.TrimSuffix(text, parts[0])
		hour, minute, second := whole(parts[2]), whole(parts[3]), whole(parts[4])
		switch half := parts[1] + parts[5]; {
		case hour > 23 || minute > 59 || second > 59:
			return time.Time{}, nil, errNotADate()
		case hour < 12 && (half == "오후" || half == "p"):
			hour += 12
		case hour == 12 && (half == "오전" || half == "a"):
			hour = 0
		}
		sinceMidnight = time.Duration(hour*3600+minute*60+second) * time.Second
		switch offset := whole(parts[8])*3600 + whole(parts[9])*60; {
		case parts[7] == "-":
			zone = time.FixedZone("", -offset)
		case parts[7] == "" && parts[6] == "kst":
			zone = time.FixedZone("", 9*3600)
		case parts[7] != "" || parts[6] != "":
			zone = time.FixedZone("", offset)
		}
	}
	day, err := parseDay(text)
	return day.Add(sinceMidnight), zone, err
}

func parseDay(text string) (time.Time, error) {
	for _, yearFirst := range []*regexp.Regexp{compactDay, koreanDay} {
		if p := yearFirst.FindStringSubmatch(text); p != nil {
			return onlyDay([3]string{p[1], p[2], p[3]})
		}
	}
	if p := numericDay.FindStringSubmatch(text); p != nil {
		return onlyDay([3]string{p[1], p[2], p[3]}, [3]string{p[3], p[2], p[1]}, [3]string{p[3], p[1], p[2]})
	}
	text = oneLine(dayPunct.Replace(ordinal.ReplaceAllString(text, "$1")))
	for _, layout := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day, nil
		}
	}
	return time.Time{}, errNotADate()
}

// onlyDay returns the one real day among readings, each a year, a month and a day.
func onlyDay(readings ...[3]string) (time.Time, error) {
	var found time.Time
	for _, reading := range readings {
		layout := "2006 1 2"
		if len(reading[0]) == 2 {
			layout = "06 1 2"
		}
		switch day, err := time.Parse(layout, strings.Join(reading[:], " ")); {
		case err != nil:
		case found.IsZero() || found.Equal(day):
			found = day
		default:
			return time.Time{}, refusal.Invalid("ambiguous_date", "The order of day and month is ambiguous. Write the date as year-month-day, such as 2027-03-04.")
		}
	}
	if found.IsZero() {
		return found, errNotADate()
	}
	return found, nil
}

func errNotADate() error {
	return refusal.Invalid("bad_date", "Enter a date as year-month-day, such as 2027-03-04.")
}

// whole returns the value of a few ASCII digits, and 0 for none.
func whole(digits string) int {
	n := 0
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}
