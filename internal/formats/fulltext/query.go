package fulltext

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Term is a word or a phrase of a query.
type Term struct {
	Not    bool // whoever has it is left out
	tokens []string
	usual  string // how a text most often spells it
	open   bool   // the last token is one unspaced character, which may begin a pair
}

func isQuote(r rune) bool { return strings.ContainsRune(`"“”„＂`, r) }

// Parse reads a query: words, "phrases", and either with a - before it. No text is an error. A quote
// that is not closed runs to the end, and whatever has no letter or digit is no term.
func Parse(query string) (terms []Term) {
	for rest := []rune(norm.NFC.String(query)); len(rest) > 0; {
		if unicode.IsSpace(rest[0]) {
			rest = rest[1:]
			continue
		}
		not := rest[0] == '-' || rest[0] == '－'
		if not {
			rest = rest[1:]
		}
		quoted := len(rest) > 0 && isQuote(rest[0])
		if quoted {
			rest = rest[1:]
		}
		end := slices.IndexFunc(rest, func(r rune) bool { return isQuote(r) || !quoted && unicode.IsSpace(r) })
		if end < 0 {
			end = len(rest)
		}
		runs := runsOf(lettersOf(string(rest[:end])))
		if rest = rest[end:]; quoted && len(rest) > 0 {
			rest = rest[1:]
		}
		if len(runs) > 0 && !quoted {
			runs = withoutParticle(runs)
		}
		if len(runs) > 0 {
			terms = append(terms, termOf(runs, not))
		}
	}
	return terms
}

func termOf(runs [][]letter, not bool) Term {
	var tokens []token
	var words []string
	for _, run := range runs {
		tokens, words = appendRun(tokens, run), append(words, textOf(run))
	}
	term := Term{Not: not, usual: strings.Join(words, " ")}
	// The last word may go on in the text, as it does with a particle.
	if last := runs[len(runs)-1]; last[0].class == unspaced {
		if term.open = len(last) == 1; !term.open {
			tokens = tokens[:len(tokens)-1]
		}
	}
	for _, t := range tokens {
		term.tokens = append(term.tokens, t.text)
	}
	return term
}

// particles is the Korean particles that a searched word may end in. Many nouns end like one, such
// as 전문가 and 고양이, so each has the fewest syllables that must stay, and most need a closed or an
// open syllable before them.
var particles = []struct {
	text         string
	stem         int
	closed, open bool
}{
	{"에서", 2, true, true}, {"에게", 2, true, true}, {"으로", 2, true, false},
	{"을", 2, true, false}, {"를", 2, false, true}, {"은", 2, true, false}, {"는", 2, false, true},
	{"이", 3, true, false}, {"가", 3, false, true}, {"와", 3, false, true}, {"로", 3, false, true}, {"의", 3, true, true}, {"에", 3, true, true},
}

func withoutParticle(runs [][]letter) [][]letter {
	last := runs[len(runs)-1]
	for _, p := range particles {
		stem, ends := strings.CutSuffix(textOf(last), p.text)
		n := len([]rune(stem))
		switch {
		case !ends:
		case n == 0 && len(runs) > 1: // after a foreign word, as in Python을
			return runs[:len(runs)-1]
		case n >= p.stem && isSyllable(last[n-1].r):
			const finals = 28
			if closed := (last[n-1].r-'가')%finals != 0; closed && p.closed || !closed && p.open {
				return append(runs[:len(runs)-1], last[:n])
			}
		}
	}
	return runs
}

// expression is the term in FTS5's syntax. A token never holds a quote.
func (t Term) expression() string {
	phrase := `"` + strings.Join(t.tokens, " ") + `"`
	if t.open {
		return phrase + " *"
	}
	return phrase
}

// begins reports whether the tokens begin with the term.
func (t Term) begins(tokens []token) bool {
	for i, want := range t.tokens {
		if i == len(tokens) || tokens[i].text != want && (!t.open || i < len(t.tokens)-1 || !strings.HasPrefix(tokens[i].text, want)) {
			return false
		}
	}
	return true
}
