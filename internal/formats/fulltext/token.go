// Package fulltext finds words in text of any language. It cuts text into tokens, reads a query, and
// keeps an index in segments, each of which is a SQLite file with one FTS5 table.
//
// Korean, Chinese, Japanese and Thai are cut into pairs of characters, so a word is found inside a
// longer one and needs no dictionary. Other words are found whole. The index holds what a text says, and a
// query asks for each way of spelling its words: with other spaces, a version or an English ending.
//
// A change to how text is cut needs a new search.IndexVersion, so that stored text is indexed again.
package fulltext

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const maxToken = 64 // characters

// A token is in its folded form, with the bytes of the text that it came from.
type token struct {
	text       string
	start, end int
}

type class int

const (
	other    class = iota
	spaced         // a letter or a digit of a script that has spaces between words
	unspaced       // of a script that is cut into pairs
)

// A letter is a character in its folded form.
type letter struct {
	r          rune
	class      class
	start, end int
}

func isSyllable(r rune) bool { return r >= '가' && r <= '힣' }

func classOf(r rune) class {
	switch {
	case isSyllable(r),
		r > unicode.MaxASCII && (r == 'ー' || unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)):
		return unspaced
	case unicode.IsLetter(r), unicode.IsDigit(r), r > unicode.MaxASCII && unicode.IsMark(r):
		return spaced
	}
	return other
}

// lettersOf folds case, accents, ligatures and widths away. The text is in NFC.
func lettersOf(text string) []letter {
	letters := make([]letter, 0, utf8.RuneCountInString(text))
	for at, r := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		if r <= unicode.MaxASCII || isSyllable(r) {
			letters = append(letters, letter{unicode.ToLower(r), classOf(r), at, at + size})
			continue
		}
		if unicode.Is(unicode.So, r) { // ™ and ㈜ would otherwise join the word beside them
			letters = append(letters, letter{r, other, at, at + size})
			continue
		}
		folded := norm.NFKC.String(string(r))
		if classOf(r) != unspaced {
			folded = norm.NFD.String(cases.Fold().String(folded))
		}
		for _, r := range folded {
			if isAccent := r >= '\u0300' && r <= '\u036f'; !isAccent && !unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
				letters = append(letters, letter{r, classOf(r), at, at + size})
			}
		}
	}
	return letters
}

// runsOf returns the stretches of letters of one class.
func runsOf(letters []letter) (runs [][]letter) {
	for i := 0; i < len(letters); {
		start := i
		for i < len(letters) && letters[i].class == letters[start].class {
			i++
		}
		if letters[start].class == spaced {
			start, i = widened(letters, start, i)
		}
		if letters[i-1].class != other || letters[start].class != other {
			runs = append(runs, letters[start:i])
		}
	}
	return runs
}

// widened takes into a word the signs that make it another: C++, C#, F# and .NET. A .net that ends
// an address, as in daum.net, stays "net".
func widened(letters []letter, start, end int) (int, int) {
	has := func(at int, text string) bool {
		return at >= 0 && at+len(text) <= len(letters) && textOf(letters[at:at+len(text)]) == text
	}
	afterFramework := func(w string) bool { return has(start-1-len(w), w) }
	switch single := end-start == 1 && unicode.IsLetter(letters[start].r); {
	case single && has(end, "++"):
		return start, end + 2
	case single && has(end, "#"):
		return start, end + 1
	case end-start == 3 && has(start-1, ".net") &&
		(start == 1 || letters[start-2].class != spaced || slices.ContainsFunc([]string{"asp", "vb", "ado"}, afterFramework)):
		return start - 1, end
	}
	return start, end
}

func textOf(letters []letter) string {
	var text strings.Builder
	text.Grow(len(letters) * utf8.UTFMax)
	for _, l := range letters {
		text.WriteRune(l.r)
	}
	return text.String()
}

// versionMark ends every word of a spaced script, and its version follows. So "python." begins the tokens of Python and
// of Python3, and of no other word.
const versionMark = "."

// tokenText is the token of a word of a spaced script. A version is a number that may end in one letter, as in
// Oracle11g. After two letters it is short, and after one it is part of the name, as in S3.
func tokenText(word string) string {
	if len(word) > maxToken {
		word = string([]rune(word)[:min(utf8.RuneCountInString(word), maxToken)])
	}
	at := strings.IndexFunc(word, unicode.IsDigit)
	if at < 2 || at == 2 && len(word) > 4 || len(strings.TrimLeftFunc(word[at:], unicode.IsDigit)) > 1 {
		return word + versionMark
	}
	return word[:at] + versionMark + word[at:]
}

// appendRun gives an unspaced run a token for each character: the pair that it begins, and the last alone.
func appendRun(tokens []token, run []letter) []token {
	if run[0].class != unspaced {
		return append(tokens, token{tokenText(textOf(run)), run[0].start, run[len(run)-1].end})
	}
	for i := range run {
		pair := run[i:min(i+2, len(run))]
		tokens = append(tokens, token{textOf(pair), pair[0].start, pair[len(pair)-1].end})
	}
	return tokens
}

// tokensOf cuts a text up. Runs that may be parts of one word come again at the end, as that word.
func tokensOf(text string) []token {
	letters := lettersOf(text)
	runs, tokens := runsOf(letters), make([]token, 0, len(letters))
	var rejoined []token
	var whole []letter // the runs so far that belong together
	for i, run := range runs {
		tokens = appendRun(tokens, run)
		if i == 0 || !continues(text, runs[i-1], run) {
			whole = run
			continue
		}
		if run[0].r == '.' {
			run = run[1:]
		}
		pair := slices.Concat(runs[i-1], run)
		rejoined = appendRun(rejoined, pair)
		if whole = slices.Concat(whole, run); len(whole) > len(pair) && len(whole) <= maxRejoined {
			rejoined = appendRun(rejoined, whole)
		}
		whole = whole[:min(len(whole), maxRejoined)]
	}
	return append(tokens, rejoined...)
}

// maxRejoined is the most characters in a word of three or more parts, such as M.B.A. Anything longer is an address.
const maxRejoined = 12

var brokenLine = regexp.MustCompile(`^[-‐‑\x{ad}][ \t]*\n[ \t]*$`)

// continues reports whether a run may go on from the one before: after the end of a line in a PDF, in Korean that
// has a space after each syllable, or after a sign as in e-commerce.
func continues(text string, before, run []letter) bool {
	last := before[len(before)-1]
	gap := text[min(last.end, run[0].start):run[0].start]
	switch {
	case last.class == unspaced || run[0].class == unspaced:
		return last.class == run[0].class && (gap == "\n" || gap == " " && len(before) == 1 && len(run) == 1)
	case run[0].r == '.':
		return gap == ""
	case unicode.IsDigit(before[0].r) && unicode.IsDigit(run[0].r): // a date or a phone
		return false
	}
	return gap == "." || gap == "-" || gap == "/" || gap == "_" || strings.Contains(gap, "\n") && brokenLine.MatchString(gap)
}
