package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidy gives text the form that [Text] promises.
func tidy(text string) string {
	text = strings.Map(shown, strings.ReplaceAll(text, "\r\n", "\n"))
	var out strings.Builder
	gap := ""
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" {
			out.WriteString(gap)
			out.WriteString(line)
			gap = "\n"
		} else if gap != "" {
			gap = "\n\n"
		}
	}
	return norm.NFC.String(out.String())
}

// shown returns what stands for a character in the text, or -1 for nothing.
func shown(r rune) rune {
	switch r {
	case '\t', '\u200c', '\u200d': // the joiners are part of the spelling of some scripts
		return r
	case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
		return '\n'
	case utf8.RuneError, '\ufffc', '\ufffe', '\uffff':
		return -1
	}
	switch {
	case unicode.In(r, unicode.Zs, unicode.Co): // private use is mostly bullets and icons
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf): // soft hyphens and marks of direction among them
		return -1
	}
	return r
}

// cut returns the whole characters that fit the limit on text.
func cut(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	end := maxTextBytes
	for end > maxTextBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
