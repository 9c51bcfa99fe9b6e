package fulltext

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"jiwon/internal/platform/usererr"
)

// Term is one thing that a query asks for: a word, a phrase, or any of several joined by OR.
type Term struct {
	Not      bool      // an owner whose text has it is left out
	patterns []pattern // any of them is a match
	usual    []string  // how a text most often spells each of its words or phrases
}

// A keyword is a word or a phrase as it was typed.
type keyword struct {
	words         []word
	not, quoted   bool
	prefix        bool // it ends in *
	or            bool // OR joins it to the one before
	opens, closes bool // a bracket
	original      string
}

// Groups: the signs in front, a phrase, the brackets that close after it, a word.
var keywordForm = regexp.MustCompile(`([-(]*)(?:["“”„]([^"“”„]*)["“”„]?(\)*)|([^\s"“”„]+))`)

var errBrackets = usererr.Invalid("bad_brackets",
	"OR and - take one word or one phrase in quotes on each side. Brackets cannot group more, so search for each group apart.")

// Parse reads a query: words, "phrases", word*, a OR b, and - before what must be missing. A quote that is not closed
// runs to the end, and whatever has no letter or digit is no term.
func Parse(query string) (terms []Term, err error) {
	keywords := keywordsOf(query)
	if misgrouped(keywords) {
		return nil, errBrackets
	}
	for i, k := range keywords {
		if !k.or {
			terms = append(terms, Term{Not: k.not})
		}
		term := &terms[len(terms)-1]
		term.patterns = slices.Concat(term.patterns, k.patterns(), joinedWithNeighbours(keywords, i))
		term.usual = append(term.usual, spelled(k.words))
	}
	return terms, nil
}

func keywordsOf(query string) []keyword {
	var typed, keywords []keyword
	for _, match := range keywordForm.FindAllStringSubmatch(norm.NFC.String(width.Fold.String(query)), -1) {
		signs, text := match[1], match[2]+match[4]
		k := keyword{not: strings.Contains(signs, "-"), quoted: match[4] == "", original: match[0]}
		k.prefix = strings.HasSuffix(strings.TrimRight(text, " ,)"), "*")
		k.opens = strings.Contains(signs, "(")
		k.closes = match[3] != "" || strings.HasSuffix(match[4], ")") && !strings.Contains(match[4], "(")
		k.words = wordsOf(text)
		if len(k.words) > 0 && !k.quoted {
			k.words = withoutParticle(k.words)
		}
		typed = append(typed, k)
	}
	var or, not bool
	for i, k := range typed {
		between := len(keywords) > 0 && i < len(typed)-1
		switch operator := strings.ToLower(k.original); {
		case between && slices.Contains([]string{"or", "|", "||", "또는"}, operator):
			or = true
		case between && operator == "and":
		case k.original == "NOT" && i < len(typed)-1:
			not = true
		case len(k.words) > 0:
			k.not = k.not || not
			// "-a OR b" leaves out both, and "a OR -b" only b.
			k.or = or && (!k.not || keywords[len(keywords)-1].not)
			k.not = k.not || k.or && keywords[len(keywords)-1].not
			keywords, or, not = append(keywords, k), false, false
		}
	}
	return keywords
}

// misgrouped reports whether brackets hold several terms that OR or - would take as one.
func misgrouped(keywords []keyword) bool {
	for first, k := range keywords {
		length := 1 + slices.IndexFunc(keywords[first:], func(k keyword) bool { return k.closes })
		if !k.opens || length < 2 {
			continue
		}
		inside, after := keywords[first+1:first+length], keywords[first+length:]
		several := slices.ContainsFunc(inside, func(k keyword) bool { return !k.or })
		if several && (k.not || k.or || len(after) > 0 && after[0].or) {
			return true
		}
	}
	return false
}

// joinedWithNeighbours lets "react native" find ReactNative: each of up to three words in a row is also found as all
// of them in one.
func joinedWithNeighbours(keywords []keyword, at int) (patterns []pattern) {
	const longest = 3
	for first := max(0, at-longest+1); first <= at; first++ {
		var whole word
		for last := first; last < min(len(keywords), first+longest); last++ {
			k := keywords[last]
			if k.not || k.quoted || len(k.words) > 1 || k.words[0].class != spaced || last > first && (k.or || !joinable(whole, k.words[0])) {
				break
			}
			whole = whole.join(k.words[0])
			if last >= at && last > first {
				patterns = append(patterns, patternOf([]word{whole}, k.prefix))
			}
		}
	}
	return patterns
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
	{"이", 3, true, false}, {"가", 3, false, true}, {"와", 3, false, true}, {"로", 3, false, true},
	{"의", 3, true, true}, {"에", 3, true, true},
}

func withoutParticle(words []word) []word {
	rest, last := words[:len(words)-1], words[len(words)-1]
	for _, p := range particles {
		text, ends := strings.CutSuffix(last.text, p.text)
		switch stem := []rune(text); {
		case !ends:
		case len(stem) == 0 && len(rest) > 0: // after a foreign word, as in Python을
			return rest
		case len(stem) >= p.stem && isSyllable(stem[len(stem)-1]):
			const finals = 28
			if closed := (stem[len(stem)-1]-'가')%finals != 0; closed && p.closed || !closed && p.open {
				return append(rest, word{text, unspaced})
			}
		}
	}
	return words
}
