// Package names finds an applicant by name, email or phone. It is pure: a list holds a [Person]
// for each row, and tries a [Query] on each.
package names

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Person holds an applicant's name, email and phone, prepared for searching.
type Person struct {
	// SortName puts names in a dictionary's order: without case or accents, and Korean without its spaces.
	SortName string

	names    []string // the folded name without spaces, from each word and each CJK character on; sorted
	initials []string // a Korean name's initial consonants, from each on; sorted
	email    string
	digits   string // of the phone
	reversed string
}

// NewPerson expects details that are already normalised.
func NewPerson(name, email, phone string) Person {
	compact, starts := fold(name)
	p := Person{email: email, digits: digitsOf(phone), SortName: sortName(compact, starts)}
	p.reversed = reversed(p.digits)
	both := make([]string, 2*len(starts)) // a cold list makes 100,000 of these
	p.names, p.initials = both[:0:len(starts)], both[len(starts):len(starts)]
	for _, start := range starts {
		p.names = append(p.names, compact[start:])
	}
	// A single later initial would match a large share of all names.
	initials := initialsOf(compact)
	for at := 0; at < len(initials) && (at == 0 || at < len(initials)-consonantBytes); at += consonantBytes {
		p.initials = append(p.initials, initials[at:])
	}
	slices.Sort(p.names)
	slices.Sort(p.initials)
	return p
}

func sortName(compact string, starts []int) string {
	if !strings.ContainsFunc(compact, func(r rune) bool { return !isSyllable(r) }) {
		return compact
	}
	var spaced strings.Builder
	for at, r := range compact {
		if at > 0 && !isCJK(r) && slices.Contains(starts, at) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return spaced.String()
}

// Letters whose accent is part of the character, so that NFD cannot remove it.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th")

// fold returns the letters and digits of text without case or accents, and the
// offsets in them at which a search may begin.
func fold(text string) (compact string, starts []int) {
	if strings.ContainsFunc(text, func(r rune) bool { return !isSyllable(r) }) {
		text = plainLetters.Replace(norm.NFC.String(strings.Map(plain, norm.NFD.String(cases.Fold().String(width.Fold.String(text))))))
	}
	var letters strings.Builder
	letters.Grow(len(text))
	boundary, starts := true, make([]int, 0, 4)
	for _, r := range text {
		if !isSyllable(r) && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mc) {
			boundary = true
			continue
		}
		cjk := isCJK(r)
		if boundary || cjk {
			starts = append(starts, letters.Len())
		}
		letters.WriteRune(r)
		boundary = cjk
	}
	return letters.String(), starts
}

func plain(r rune) rune {
	switch {
	case unicode.Is(unicode.Mn, r):
		return -1
	case r >= 'ʹ' && r <= 'ʿ': // apostrophes that count as letters, as in Uzbek and Hawaiian
		return '\''
	case r >= 'ァ' && r <= 'ヶ':
		return r - 'ァ' + 'ぁ'
	}
	return r
}

func isCJK(r rune) bool {
	return isSyllable(r) || unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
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
