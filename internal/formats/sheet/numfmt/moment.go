package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// language is that of a section's months, weekdays and halves of the day.
type language int

const (
	english language = iota
	korean
	otherLanguage
	otherCalendar // or whatever the computer's own format is
)

// languageOf takes a tag such as ko-kr, or a Windows locale in hexadecimal, whose upper bytes choose a calendar and digits.
func languageOf(locale string) language {
	const primary, englishID, koreanID, firstOfSystem = 0x3ff, 0x09, 0x12, 0xf000
	id, err := strconv.ParseUint(locale, 16, 32)
	switch {
	case err == nil && id >= firstOfSystem, strings.HasPrefix(locale, "x-"), strings.Contains(locale, ","):
		return otherCalendar
	case locale == "", id&primary == englishID, strings.HasPrefix(locale, "en"):
		return english
	case id&primary == koreanID, strings.HasPrefix(locale, "ko"):
		return korean
	}
	return otherLanguage
}

// moment is a number read as days.
type moment struct {
	time.Time
	seconds int64 // since the day from which they are counted
}

// momentOf reports false for a number that is no day of the years 1 to 9999.
func momentOf(days float64, from1904 bool) (moment, bool) {
	if math.Abs(days) > 10_000*366 {
		return moment{}, false
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	seconds := int64(math.Round(days * 24 * 60 * 60))
	at := time.Unix(epoch.Unix()+seconds, 0).UTC()
	return moment{at, seconds}, at.Year() >= 1 && at.Year() <= 9999
}

func (m moment) plain(kind Kind) string {
	switch {
	case kind == Time && m.seconds < 0:
		return "-" + moment{seconds: -m.seconds}.plain(Time)
	case kind == Time:
		return fmt.Sprintf("%02d:%02d:%02d", m.seconds/3600, m.seconds/60%60, m.seconds%60)
	}
	return strings.TrimSuffix(m.Format(time.DateTime), " 00:00:00")
}

func (s section) showMoment(m moment) string {
	if s.unknown || s.language == otherCalendar || s.has(digitToken) || s.kind == Time && m.seconds < 0 {
		return m.plain(s.kind)
	}
	var out strings.Builder
	for _, t := range s.tokens {
		text := t.text
		switch t.class {
		case minuteToken:
			text = padded(m.Minute(), t.text)
		case momentToken:
			if text = s.showPart(m, t.text); text == "" {
				return m.plain(s.kind)
			}
		}
		out.WriteString(text)
	}
	return strings.TrimSpace(out.String())
}

func padded[N int | int64](n N, code string) string { return fmt.Sprintf("%0*d", min(len(code), 2), n) }

// showPart returns "" for a part that it cannot give.
func (s section) showPart(m moment, code string) string {
	switch code {
	case "y", "yy":
		return m.Format("06")
	case "yyy", "yyyy":
		return m.Format("2006")
	case "m", "mm":
		return padded(int(m.Month()), code)
	case "d", "dd":
		return padded(m.Day(), code)
	case "h", "hh":
		if slices.Contains(s.tokens, token{momentToken, "am/pm"}) || slices.Contains(s.tokens, token{momentToken, "오전/오후"}) {
			return padded((m.Hour()+11)%12+1, code)
		}
		return padded(m.Hour(), code)
	case "s", "ss":
		return padded(m.Second(), code)
	case "[h]", "[hh]":
		return padded(m.seconds/3600, code[2:])
	case "[m]", "[mm]":
		return padded(m.seconds/60, code[2:])
	case "[s]", "[ss]":
		return padded(m.seconds, code[2:])
	}
	if s.language == otherLanguage {
		return ""
	}
	return m.name(code, s.language == korean)
}

// name gives a month, a weekday or a half of the day in words.
func (m moment) name(code string, inKorean bool) string {
	weekday := string([]rune("일월화수목금토")[m.Weekday()])
	layout, known := map[string]string{"mmm": "Jan", "mmmm": "January", "ddd": "Mon", "dddd": "Monday", "am/pm": "PM"}[code]
	switch {
	case known && !inKorean:
		return m.Format(layout)
	case code == "mmm", code == "mmmm":
		return m.Format("1월")
	case code == "ddd", code == "aaa":
		return weekday
	case code == "dddd", code == "aaaa":
		return weekday + "요일"
	case code == "am/pm", code == "오전/오후":
		return []string{"오전", "오후"}[m.Hour()/12]
	}
	return ""
}
