package fulltext

import (
	"slices"
	"strings"
)

// A pattern matches tokens that follow each other.
type pattern []step

// A step matches one token, or any that begins with its text.
type step struct {
	text   string
	prefix bool
}

// patternOf matches some words in a row. With prefix, the last may be the beginning of a longer one.
func patternOf(words []word, prefix bool) (p pattern) {
	for i, w := range words {
		isLast := i == len(words)-1
		if w.class == spaced {
			text := tokenText(w.text)
			if isLast && prefix {
				p = append(p, step{strings.TrimSuffix(text, versionMark), true})
			} else {
				p = append(p, step{text, strings.HasSuffix(text, versionMark)}) // of any version, unless it names one
			}
			continue
		}
		// The last word may go on in the text, as it does with a particle.
		characters := []rune(w.text)
		for n := range characters {
			if isEnd := n == len(characters)-1; !isEnd || !isLast || n == 0 {
				p = append(p, step{string(characters[n:min(n+2, len(characters))]), isEnd && isLast && prefix})
			}
		}
	}
	return p
}

// begins reports whether the tokens begin with the pattern.
func (p pattern) begins(tokens []token) bool {
	return len(tokens) >= len(p) && slices.EqualFunc(p, tokens[:len(p)], func(s step, t token) bool {
		return s.text == t.text || s.prefix && strings.HasPrefix(t.text, s.text)
	})
}

// expression is the term in FTS5's syntax. A token never holds a quote.
func (t Term) expression() string {
	phrases := make([]string, len(t.patterns))
	for i, p := range t.patterns {
		steps := make([]string, len(p))
		for n, s := range p {
			steps[n] = `"` + s.text + `"`
			if s.prefix {
				steps[n] += " *"
			}
		}
		phrases[i] = strings.Join(steps, " + ")
	}
	return strings.Join(phrases, " OR ")
}
