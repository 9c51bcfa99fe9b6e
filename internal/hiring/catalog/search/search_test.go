package search_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/platform/normal"
)

func finds(t *rapid.T, q string, terms []search.Term) bool {
	query, err := search.Parse(q)
	if err != nil {
		t.Fatal(err)
	}
	return query.Matches(terms)
}

func TestAnyPartOfAKoreanNameFindsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := []rune(rapid.StringMatching(`[가-힣]{1,20}`).Draw(t, "name"))
		from := rapid.IntRange(0, len(name)-1).Draw(t, "from")
		if part := string(name[from:rapid.IntRange(from+1, len(name)).Draw(t, "to")]); !finds(t, part, search.Terms(string(name), "", "")) {
			t.Fatalf("%s is not found", part)
		}
	})
}

func TestTermsOfAnyNameAreFewAndFitAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, err := normal.Line(rapid.StringN(1, 100, -1).Draw(t, "name"), 100)
		if err != nil {
			t.Skip()
		}
		terms := search.Terms(name, "a@example.com", "+821000001001")
		for _, term := range terms {
			if term.Text == "" || len(term.Text) > 300 || !utf8.ValidString(term.Text) || strings.Contains(term.Text, " ") {
				t.Fatalf("%q is no key", term.Text)
			}
		}
		if len(terms) > 27 || !finds(t, "a@ 1001", terms) {
			t.Fatalf("the terms are %v", terms)
		}
	})
}
