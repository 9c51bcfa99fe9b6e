package fulltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How many characters a snippet has on either side of its match.
const before, after = 30, 70

// Snippet is a match with what stands around it, as one line.
type Snippet struct{ Before, Match, After string }

func (s Snippet) String() string { return s.Before + s.Match + s.After }

// Snip returns an early place in a text that a wanted term matches. Cutting a text into tokens is
// most of what a page of hits costs. So it first tries the words around a term's usual spelling, and
// then longer and longer beginnings, each of whole words.
func Snip(text string, terms []Term) (Snippet, bool) {
	terms = slices.DeleteFunc(slices.Clone(terms), func(term Term) bool { return term.Not })
	for _, term := range terms {
		for _, usual := range term.usual {
			if at := strings.Index(text, usual); at >= 0 {
				if snippet, has := firstIn(text, tokensAround(text, at, at+len(usual)), terms); has {
					return snippet, true
				}
			}
		}
	}
	for size := 512; size < len(text)/2; size *= 4 {
		if end := strings.LastIndexAny(text[:size], " \t\n"); end > 0 {
			if snippet, has := firstIn(text, tokensOf(text[:end]), terms); has {
				return snippet, true
			}
		}
	}
	return firstIn(text, tokensOf(text), terms)
}

// tokensAround returns the tokens of the whole words that a part of a text lies in.
func tokensAround(text string, start, end int) []token {
	start = strings.LastIndexAny(text[:start], " \t\n") + 1
	end += strings.IndexAny(text[end:]+" ", " \t\n")
	tokens := tokensOf(text[start:end])
	for i := range tokens {
		tokens[i].start, tokens[i].end = start+tokens[i].start, start+tokens[i].end
	}
	return tokens
}

func firstIn(text string, tokens []token, terms []Term) (Snippet, bool) {
	for i, first := range tokens {
		for _, term := range terms {
			n := slices.IndexFunc(term.patterns, func(p pattern) bool { return p.begins(tokens[i:]) })
			if n < 0 {
				continue
			}
			p := term.patterns[n]
			last := tokens[i+len(p)-1]
			if r, size := utf8.DecodeRuneInString(p[len(p)-1].text); classOf(r) == unspaced && size == len(p[len(p)-1].text) {
				_, size = utf8.DecodeRuneInString(text[last.start:]) // the match is the first character of a pair
				last.end = last.start + size
			}
			return around(text, first.start, max(first.start, last.end)), true
		}
	}
	return Snippet{}, false
}

func around(text string, start, end int) Snippet {
	lead, rest := []rune(text[max(0, start-(before+1)*utf8.UTFMax):start]), []rune(text[end:min(len(text), end+(after+1)*utf8.UTFMax)])
	if len(lead) > before {
		lead = append([]rune{'…'}, lead[len(lead)-before:]...)
	}
	if len(rest) > after {
		rest = append(rest[:after], '…')
	}
	return Snippet{oneLine(string(lead)), oneLine(text[start:end]), oneLine(string(rest))}
}

func oneLine(text string) string {
	var wasSpace bool
	return strings.Map(func(r rune) rune {
		repeated := wasSpace
		if wasSpace = unicode.IsSpace(r); !wasSpace {
			return r
		} else if repeated {
			return -1
		}
		return ' '
	}, text)
}
