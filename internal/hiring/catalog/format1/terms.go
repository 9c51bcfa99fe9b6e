package format1

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Term is text whose every beginning found an applicant. Its kind is n for a name, i for Korean
// initial consonants, e for an email and p for a phone's digits, reversed.
type Term struct{ Kind, Text string }

const (
	maxNameTerms    = 20
	maxInitialTerms = 5
	maxTermBytes    = 300
)

// Terms returns what found a person, sorted and without repeats.
func Terms(name, email, phone string) []Term {
	var terms []Term
	compact, starts := fold(name)
	for _, start := range starts[:min(len(starts), maxNameTerms)] {
		terms = append(terms, newTerm("n", compact[start:]))
	}
	// A single later initial would match a large share of all names.
	initials := initialsOf(compact)
	for i := range min(len(initials), max(1, len(initials)-1), maxInitialTerms) {
		terms = append(terms, newTerm("i", string(initials[i:])))
	}
	if email != "" {
		terms = append(terms, newTerm("e", email))
	}
	if phone != "" {
		terms = append(terms, newTerm("p", reversed(digitsOf(phone))))
	}
	slices.SortFunc(terms, func(a, b Term) int { return strings.Compare(a.Kind+a.Text, b.Kind+b.Text) })
	return slices.Compact(terms)
}

func newTerm(kind string, text string) Term {
	return Term{kind, strings.ToValidUTF8(text[:min(len(text), maxTermBytes)], "")}
}

// head is the beginning that a term shares with every prefix that can find it.
func (t Term) head() string {
	if t.Kind == "p" {
		return t.Text[:2]
	}
	return string([]rune(t.Text)[0])
}

// Letters whose accent is part of the character, so that NFD cannot remove it.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th")

// fold returns the letters and digits of text without case or accents, and the
// offsets in them at which a search may begin.
func fold(text string) (compact string, starts []int) {
	text = norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(cases.Fold().String(width.Fold.String(text)))))

	var letters strings.Builder
	boundary := true
	for _, r := range plainLetters.Replace(text) {
		if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mc) {
			boundary = true
			continue
		}
		cjk := unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if boundary || cjk {
			starts = append(starts, letters.Len())
		}
		letters.WriteRune(r)
		boundary = cjk
	}
	return letters.String(), starts
}

// The initial consonants as a keyboard types them, in the order of the syllables.
const consonants = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"

func initialsOf(text string) []rune {
	const syllablesPerInitial = 21 * 28
	var initials []rune
	for _, r := range text {
		if r >= '가' && r <= '힣' {
			initials = append(initials, []rune(consonants)[(r-'가')/syllablesPerInitial])
		}
	}
	return initials
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func reversed(digits string) string {
	b := []byte(digits)
	slices.Reverse(b)
	return string(b)
}
