package numfmt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// section is one of the parts of a code that semicolons divide.
type section struct {
	tokens    []token
	kind      Kind
	condition func(float64) bool // may be nil
	language  language
	unknown   bool // it has something that this package does not follow
}

type token struct {
	class class
	text  string // in lower case, unless it is a literal
}

type class int

const (
	literalToken class = iota
	digitToken         // 0, # or ?
	signToken          // a point, a comma, a slash or a percent sign
	generalToken
	textToken
	momentToken // a part of a date or a time, such as yyyy, am/pm or [h]
	minuteToken // an m or mm that is no month
)

func (s section) has(c class) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.class == c })
}

// maxCode is well past the 255 characters that Excel allows.
const maxCode = 1000

var (
	piece       = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|g/표준|am/pm|오전/오후|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,}|.`)
	momentPiece = regexp.MustCompile(`^(am/pm|오전/오후|y+|m+|d+|h+|s+|a{3,}|\[(h+|m+|s+)\])$`)
	colour      = regexp.MustCompile(`^(black|blue|cyan|green|magenta|red|white|yellow|colou?r ?\d+)$`)
	comparison  = regexp.MustCompile(`^([<>=]{1,2}) *(-?[\d.]+)$`)
)

// Parse reads a format code. It takes any text.
func Parse(code string) Format {
	if len(code) > maxCode {
		return Format{}
	}
	sections := []section{{}}
	for _, text := range piece.FindAllString(code, -1) {
		if text == ";" {
			sections = append(sections, section{})
		} else {
			sections[len(sections)-1].add(text)
		}
	}
	var f Format
	for i, s := range sections {
		if s.has(textToken) || i > 2 {
			f.text = s
		} else {
			s.settleMoment()
			f.numbers = append(f.numbers, s)
		}
	}
	return f
}

func (s *section) add(text string) {
	emit := func(c class, text string) { s.tokens = append(s.tokens, token{c, text}) }
	switch lower, long := strings.ToLower(text), len(text) > 1; {
	case long && text[0] == '"':
		emit(literalToken, text[1:len(text)-1])
	case long && text[0] == '\\':
		emit(literalToken, text[1:])
	case long && (text[0] == '_' || text[0] == '*'): // padding
	case momentPiece.MatchString(lower):
		emit(momentToken, lower)
	case long && text[0] == '[':
		s.addBracket(text[1 : len(text)-1])
	case lower == "general" || lower == "g/표준":
		emit(generalToken, "")
	case text == "@":
		emit(textToken, "")
	case strings.ContainsAny(text, "0#?"):
		emit(digitToken, text)
	case !long && strings.ContainsAny(text, ".,/%"):
		emit(signToken, text)
	case lower[0] >= 'a' && lower[0] <= 'z':
		s.unknown = true
		if !long && strings.ContainsAny(lower, "beqw") { // a year of an era, a quarter or a week
			emit(momentToken, "y")
		}
	default:
		emit(literalToken, text)
	}
}

func (s *section) addBracket(text string) {
	if currency, isLocale := strings.CutPrefix(text, "$"); isLocale {
		currency, locale, _ := strings.Cut(currency, "-")
		s.tokens = append(s.tokens, token{literalToken, currency})
		s.language = languageOf(strings.ToLower(locale))
		return
	}
	parts := comparison.FindStringSubmatch(text)
	if parts == nil {
		s.unknown = s.unknown || !colour.MatchString(strings.ToLower(text))
		return
	}
	bound, err := strconv.ParseFloat(parts[2], 64)
	s.unknown = s.unknown || err != nil
	s.condition = func(value float64) bool {
		return value < bound && strings.Contains(parts[1], "<") ||
			value > bound && strings.Contains(parts[1], ">") ||
			value == bound && strings.Contains(parts[1], "=")
	}
}

// settleMoment tells minutes from months, and so a time from a date. An m is a minute after hours or before seconds.
func (s *section) settleMoment() {
	var parts []*token
	for i, t := range s.tokens {
		if t.class == momentToken {
			parts = append(parts, &s.tokens[i])
			s.kind = Time
		}
	}
	is := func(i int, letter string) bool {
		return i >= 0 && i < len(parts) && strings.HasPrefix(strings.TrimPrefix(parts[i].text, "["), letter)
	}
	for i, t := range parts {
		switch {
		case (t.text == "m" || t.text == "mm") && (is(i-1, "h") || is(i+1, "s")):
			t.class = minuteToken
		case t.text != "am/pm" && strings.ContainsAny(t.text[:1], "ymda"):
			s.kind = Date
		}
	}
}
