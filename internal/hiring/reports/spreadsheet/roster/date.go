package roster

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	earliestYear = 1971
	// A file may come from a zone that is ahead.
	futureSlack = 24 * time.Hour
)

var (
	weekday = regexp.MustCompile(`\([월화수목금토일]\)|[월화수목금토일]요일|\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,)]*`)
	// Groups: 오전 or 오후, hour, minute, second, either of those or am or pm, zone's name, offset's sign, hours, minutes.
	clock = regexp.MustCompile(`(?:t|,? +(?:at )?)(?:(오전|오후) ?)?(\d{1,2})(?::|시 ?)(\d\d?)분?(?:[: ](\d\d?)초?(?:[.,]\d+)?)?` +
		` ?(?:([ap]|오전|오후)(?:\.?m\.?)?)? ?(z|[a-z]{2,3}t|utc)? ?(?:([+-])(\d\d?):?(\d\d)?)?$`)
	compactDay = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	koreanDay  = regexp.MustCompile(`^(\d\d|\d{4}) ?년 ?(\d\d?) ?월 ?(\d\d?) ?일$`)
	numericDay = regexp.MustCompile(`^(\d{1,4})[-./ ]+(\d\d?)[-./ ]+(\d{1,4})\.?$`)
	ordinal    = regexp.MustCompile(`(\d)(st|nd|rd|th)\b`)
	dayPunct   = strings.NewReplacer(",", " ", "-", " ", "/", " ", ".", " ", "sept ", "sep ")
)

// zones is the UTC offset, in hours, of each zone name that form tools write. Ambiguous names, such as IST, are left out.
var zones = map[string]int{
	"": 0, "z": 0, "utc": 0, "gmt": 0, "kst": 9, "jst": 9, "sgt": 8, "hkt": 8,
	"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "aest": 10, "aedt": 11,
	"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10,
}

// dateOrder reads the dates of one file that are all digits.
type dateOrder struct {
	given     string // mdy, dmy, ymd, or "" to take only what can be read in one way
	row       int    // that is being read
	suggested string // by the first date with only one reading, unless it began with a whole year
	byRow     int
}

// dateApplied returns a cell's time in UTC, or the zero time if it is blank.
func dateApplied(cell sheet.Cell, opts Options, order *dateOrder) (time.Time, error) {
	if isBlank(cell.Stored) {
		return time.Time{}, nil
	}
	wall, isNumber := cell.Date()
	zone := opts.Zone
	if !isNumber {
		var err error
		if wall, zone, err = order.parseDate(cell.Stored, zone); err != nil {
			return time.Time{}, err
		}
	}
	at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	switch {
	case at.Year() < earliestYear:
		return time.Time{}, errNotADate()
	case !opts.Now.IsZero() && at.After(opts.Now.Add(futureSlack)):
		return time.Time{}, usererr.Invalid("future_date", "The date applied is in the future.")
	}
	return at.UTC(), nil
}

// parseDate returns a wall clock's time as UTC, and the zone in which it holds.
func (o *dateOrder) parseDate(text string, zone *time.Location) (time.Time, *time.Location, error) {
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
		hours, known := zones[parts[6]]
		switch offset := whole(parts[8])*3600 + whole(parts[9])*60; {
		case !known:
			return time.Time{}, nil, usererr.Invalid("unknown_zone", "The time zone's name is not known, or is used in several countries. Write an offset, such as GMT+9.")
		case parts[7] == "-":
			zone = time.FixedZone("", -offset)
		case parts[7] == "" && parts[6] != "":
			zone = time.FixedZone("", hours*3600)
		case parts[7] != "":
			zone = time.FixedZone("", offset)
		}
	}
	day, err := o.parseDay(text)
	return day.Add(sinceMidnight), zone, err
}

func (o *dateOrder) parseDay(text string) (time.Time, error) {
	for _, yearFirst := range []*regexp.Regexp{compactDay, koreanDay} {
		if p := yearFirst.FindStringSubmatch(text); p != nil {
			return dayOf(p[1], p[2], p[3])
		}
	}
	if p := numericDay.FindStringSubmatch(text); p != nil {
		return o.numeric(p[1], p[2], p[3])
	}
	text = oneLine(dayPunct.Replace(ordinal.ReplaceAllString(text, "$1")))
	for _, layout := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day, nil
		}
	}
	return time.Time{}, errNotADate()
}

// AmbiguousDate is the code of the problem that the date_order option solves.
const AmbiguousDate = "ambiguous_date"

// numeric returns the one real day among the readings that the order allows.
func (o *dateOrder) numeric(a, b, c string) (found time.Time, err error) {
	if len(a) == 4 {
		return dayOf(a, b, c)
	}
	var orders []string
	for order, reading := range map[string][3]string{"ymd": {a, b, c}, "dmy": {c, b, a}, "mdy": {c, a, b}} {
		switch day, err := dayOf(reading[0], reading[1], reading[2]); {
		case err != nil, o.given != "" && o.given != order:
		case !found.IsZero() && !found.Equal(day):
			return time.Time{}, usererr.Invalid(AmbiguousDate, "The order of day and month is ambiguous. Give it with the date_order option, or write the date as year-month-day.")
		default:
			found, orders = day, append(orders, order)
		}
	}
	switch {
	case found.IsZero() && o.given != "":
		return found, usererr.Invalid("bad_date", "This is no date in the order %s.", o.given)
	case found.IsZero():
		return found, errNotADate()
	case len(orders) == 1 && o.suggested == "":
		o.suggested, o.byRow = orders[0], o.row
	}
	return found, nil
}

// advise names, in each problem of an ambiguous date, the row that suggests an order.
func (o *dateOrder) advise(problems []Problem) {
	for i, p := range problems {
		if p.Message.Code == AmbiguousDate && o.suggested != "" {
			problems[i].Message = phrase.Coded(AmbiguousDate, "The order of day and month is ambiguous, but row %s suggests %s. If that is right, set the date_order option to it.", o.byRow, o.suggested)
		}
	}
}

func dayOf(year, month, day string) (time.Time, error) {
	layout := "2006 1 2"
	if len(year) == 2 {
		layout = "06 1 2"
	}
	found, err := time.Parse(layout, year+" "+month+" "+day)
	if err != nil {
		return found, errNotADate()
	}
	return found, nil
}

func errNotADate() error {
	return usererr.Invalid("bad_date", "Enter a date as year-month-day, such as 2027-03-04.")
}

// whole returns the value of a few ASCII digits, and 0 for none.
func whole(digits string) int {
	n := 0
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}
