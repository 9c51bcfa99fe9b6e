// Package normal gives text, emails and phones their one normal form. Whatever is
// stored, searched or compared has been through it. Its errors are user errors that
// never quote the input.
package normal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/usererr"
)

// Line returns text as one line in NFC, with single spaces between words, and refuses more than limit characters.
// Text with no visible character becomes empty.
func Line(text string, limit int) (string, error) {
	// This is what a gateway or a decoder leaves of bytes in another encoding.
	if strings.ContainsRune(text, utf8.RuneError) {
		return "", usererr.Invalid("not_utf8", "This text is garbled. Send it as UTF-8.")
	}
	return bounded(strings.Join(strings.Fields(visible(text)), " "), limit)
}

// RequiredLine is [Line] for text that must not be empty.
func RequiredLine(text string, limit int) (string, error) {
	line, err := Line(text, limit)
	if err == nil && line == "" {
		return "", usererr.Invalid("required", "This is required.")
	}
	return line, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n")

// Paragraphs returns text in NFC with its line breaks kept, as "\n".
func Paragraphs(text string, limit int) (string, error) {
	return bounded(strings.TrimSpace(visible(lineEnds.Replace(text))), limit)
}

func bounded(text string, limit int) (string, error) {
	if !strings.ContainsFunc(text, shows) {
		return "", nil
	}
	text = norm.NFC.String(text)
	if utf8.RuneCountInString(text) > limit {
		return "", usererr.Invalid("too_long", "Use at most %s characters.", limit)
	}
	return text, nil
}

// shows reports whether a character leaves a mark when it stands alone.
func shows(r rune) bool {
	const brailleBlank, nullNotehead = '\u2800', '\U0001d159'
	return r != brailleBlank && r != nullNotehead &&
		!unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// visible drops what copying and pasting leaves behind unseen, and the Hangul
// fillers, which are blank but count as letters. Joiners stay: Persian and Indic
// names need them.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r),
			r == '\u00ad', r == '\u200b', r == '\u2060', r == '\ufeff', r == '\ufffe', r == '\uffff',
			r == '\u115f', r == '\u1160', r == '\u3164', r == '\uffa0':
			return -1
		}
		return r
	}, text)
}

// Given returns what an edit sets or, if it leaves the field alone, the current value.
func Given[T any](edited *T, current T) T {
	if edited == nil {
		return current
	}
	return *edited
}
