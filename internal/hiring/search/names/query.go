package names

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"jiwon/internal/platform/normal"
)

const maxQuery = 500 // characters

// Query is a parsed search. A person matches if every word finds them.
type Query struct {
	words []word // as they were typed
	lead  word   // the word likely to match fewest, which orders the matches
}

var phonePart = regexp.MustCompile(`^[0-9+()./-]+$`)

// Parse reads a query. A blank one matches everyone.
func Parse(text string) (Query, error) {
	text, err := normal.Line(text, maxQuery)
	var parts []string
	for part := range strings.FieldsSeq(strings.Map(plainDash, width.Fold.String(text))) {
		if last := len(parts) - 1; last >= 0 && phonePart.MatchString(part) && phonePart.MatchString(parts[last]) {
			parts[last] += part
		} else {
			parts = append(parts, part)
		}
	}
	var q Query
	for _, part := range parts {
		q.words = append(q.words, meanings(part))
	}
	if !q.Blank() {
		q.lead = slices.MaxFunc(q.words, func(a, b word) int { return a.weight() - b.weight() })
	}
	return q, err
}

func plainDash(r rune) rune {
	if unicode.Is(unicode.Dash, r) {
		return '-'
	}
	return r
}

func (q Query) Blank() bool { return len(q.words) == 0 }

func (q Query) Matches(p *Person) bool {
	for i := range q.words {
		if !q.words[i].finds(p) && !q.joins(i, p) {
			return false
		}
	}
	return true
}

// joins reports whether word i directly continues the words before it in the name, as "yeon" does
// in "seo yeon" for Seoyeon.
func (q Query) joins(i int, p *Person) bool {
	for from := i - 1; from >= 0 && q.words[i].name != "" && q.words[from].name != ""; from-- {
		if slices.ContainsFunc(p.names, func(name string) bool {
			for n := from; n <= i; n++ {
				var found bool
				if name, found = strings.CutPrefix(name, q.words[n].name); !found {
					return false
				}
			}
			return true
		}) {
			return true
		}
	}
	return false
}

// Rank orders the matches, first by class and then by the text that matched. The classes, best first, are
// the end of a phone number, a name, the start of an email, and anything looser.
func (q Query) Rank(p *Person) (class int, text string) { return q.lead.rank(p) }
