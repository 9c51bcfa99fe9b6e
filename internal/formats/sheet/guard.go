package sheet

import (
	"regexp"
	"strings"
)

// CSV has no types, so a spreadsheet would run text that starts like a formula, and
// drop the leading zero or the last digits of a number. An apostrophe prevents both.
// Text that already looks guarded gets one more, so that reading can undo it.
var risky = regexp.MustCompile(`^'*(\s*[-=+@－＝＋＠]|0[0-9]+$|[0-9]{12,}$)`)

func guard(text string) string {
	if risky.MatchString(text) {
		return "'" + text
	}
	return text
}

// Job portals write ="01000001001" to the same end.
var quotedConstant = regexp.MustCompile(`^="([^"]*)"$`)

func unguard(text string) string {
	switch {
	case strings.HasPrefix(text, "'") && risky.MatchString(text):
		return text[1:]
	case strings.HasPrefix(text, "="):
		return quotedConstant.ReplaceAllString(text, "$1")
	}
	return text
}
