package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
)

const (
	maxQuery       = 500 // characters
	minPhoneDigits = 4
	wholeNumber    = 9 // digits from which a leading 0 is the trunk prefix, which E.164 drops
)

// Word is one part of a query, as the prefixes of terms that it may mean.
type Word []Term

// Query is what was typed. An applicant matches if it has every word.
type Query []Word

var (
	phonePart = regexp.MustCompile(`^[0-9+()./-]+$`)
	// A Korean keyboard joins some pairs of consonants as they are typed.
	joinedConsonants = strings.NewReplacer("ㄳ", "ㄱㅅ", "ㄵ", "ㄴㅈ", "ㄶ", "ㄴㅎ", "ㄺ", "ㄹㄱ", "ㄻ", "ㄹㅁ", "ㄼ", "ㄹㅂ",
		"ㄽ", "ㄹㅅ", "ㄾ", "ㄹㅌ", "ㄿ", "ㄹㅍ", "ㅀ", "ㄹㅎ", "ㅄ", "ㅂㅅ")
)

// Parse reads a query. The word likely to match fewest applicants comes first. A
// blank query has no words.
func Parse(text string) (Query, error) {
	text, err := normal.Line(text, maxQuery)
	if err != nil {
		var problems refusal.Fields
		problems.Check("q", err)
		return nil, problems.Err()
	}
	var parts []string
	for part := range strings.FieldsSeq(strings.Map(plainDash, width.Fold.String(text))) {
		if last := len(parts) - 1; last >= 0 && phonePart.MatchString(part) && phonePart.MatchString(parts[last]) {
			parts[last] += part
		} else {
			parts = append(parts, part)
		}
	}
	var query Query
	for _, part := range parts {
		query = append(query, meanings(part))
	}
	slices.SortStableFunc(query, func(a, b Word) int { return b.weight() - a.weight() })
	return query, nil
}

func plainDash(r rune) rune {
	if unicode.Is(unicode.Dash, r) {
		return '-'
	}
	return r
}

func meanings(part string) Word {
	part = strings.Trim(part, `<>,;"`)
	if strings.Index(part, "@") > 0 {
		if email, err := normal.Email(part); err == nil {
			part = email
		}
		return Word{newTerm(Email, strings.ToLower(part))}
	}
	var word Word
	if digits := digitsOf(part); phonePart.MatchString(part) && len(digits) >= minPhoneDigits {
		if digits = digitsOf(strings.Replace(part, "(0)", "", 1)); len(digits) >= wholeNumber {
			digits = strings.TrimPrefix(digits, "0")
		}
		if strings.HasPrefix(part, "+") && strings.HasPrefix(digits, "820") {
			digits = "82" + digits[3:]
		}
		word = append(word, newTerm(Phone, reversed(digits)))
	}
	if initials := joinedConsonants.Replace(part); initials != "" && strings.Trim(initials, consonants) == "" {
		return Word{newTerm(Initials, initials)}
	}
	if compact, _ := fold(part); compact != "" {
		word = append(word, newTerm(Name, compact))
	}
	if part != "" && !strings.ContainsFunc(part, func(r rune) bool { return r > unicode.MaxASCII }) {
		word = append(word, newTerm(Email, strings.ToLower(part)))
	}
	return word
}

// weight guesses how much a word narrows a search.
func (w Word) weight() int {
	switch {
	case len(w) == 0:
		return maxTermBytes * 4 // it matches nobody
	case w[0].Kind == Phone:
		return len(w[0].Text) * 4
	case w[0].Kind == Initials:
		return len(w[0].Text) / 3
	}
	return len(w[0].Text)
}

// First returns the first of the terms that the word finds, in the order in which a
// search walks them. An applicant is listed only there, so paging never repeats it.
func (w Word) First(terms []Term) (Term, bool) {
	for _, prefix := range w {
		for _, term := range terms {
			if term.Kind == prefix.Kind && strings.HasPrefix(term.Text, prefix.Text) {
				return term, true
			}
		}
	}
	return Term{}, false
}

// Matches reports whether every word finds one of the terms.
func (q Query) Matches(terms []Term) bool {
	return !slices.ContainsFunc(q, func(w Word) bool {
		_, found := w.First(terms)
		return !found
	})
}
