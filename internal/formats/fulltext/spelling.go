package fulltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is letters of one class in their folded form.
type word struct {
	text  string
	class class
}

func wordsOf(text string) (words []word) {
	for _, run := range runsOf(lettersOf(text)) {
		words = append(words, word{textOf(run), run[len(run)-1].class})
		if words[len(words)-1].class == other { // C++ ends in a sign
			words[len(words)-1].class = spaced
		}
	}
	return words
}

func (w word) length() int { return utf8.RuneCountInString(w.text) }

// join writes two words as one. The dot of .NET is lost, as it is in ASPNET.
func (w word) join(next word) word {
	return word{w.text + strings.TrimPrefix(next.text, "."), next.class}
}

func spelled(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

// patterns returns each way in which a text may spell the keyword.
func (k keyword) patterns() (patterns []pattern) {
	rest, last := k.words[:len(k.words)-1], k.words[len(k.words)-1]
	// A single character is found at the start of any word. A character cut off a longer word must stand alone.
	goesOn := k.prefix || last.class == unspaced && last.length() == 1
	for _, words := range spacings(k.words) {
		patterns = append(patterns, patternOf(words, goesOn))
	}
	if whole, is := compound(k.words); is && !k.quoted {
		patterns = append(patterns, patternOf([]word{whole}, k.prefix))
	}
	if exact := k.prefix || k.quoted && len(rest) == 0; !exact {
		for _, form := range otherForms(last.text) {
			patterns = append(patterns, patternOf(append(slices.Clone(rest), word{form, spaced}), false))
		}
	}
	// Matching any version takes longer, so in another spelling only the last word may have one.
	for _, p := range patterns[1:] {
		for i := range p[:len(p)-1] {
			p[i].prefix = false
		}
	}
	return patterns
}

// compound writes words that were typed with signs between them, such as CI/CD, as one. Two letters would too
// often spell another word: A/S is not "as".
func compound(words []word) (whole word, is bool) {
	for _, w := range words {
		whole = whole.join(w)
		if w.class != spaced {
			return whole, false
		}
	}
	return whole, len(words) > 1 && whole.length() > 2 && strings.ContainsFunc(whole.text, unicode.IsLetter)
}

// joinable reports whether two words mean the same with and without a space between them. Short words join by
// chance: "I am" is not IAM, and 정보 안내 is not 보안.
func joinable(a, b word) bool {
	hasLetter := func(w word) bool { return strings.ContainsFunc(w.text, unicode.IsLetter) }
	switch {
	case a.class != b.class:
		return false
	case a.class == unspaced:
		return a.length()+b.length() >= 3
	case !hasLetter(b): // a version
		return a.length() >= 3 && tokenText(a.text+b.text) == a.text+versionMark+b.text
	}
	return hasLetter(a) && min(a.length(), b.length()) >= 2 && a.length()+b.length() >= 5
}

// maxSpacings bounds what one keyword costs.
const maxSpacings = 32

// spacings returns some words as they were typed, and then with more and more spaces taken out or put in.
func spacings(typed []word) [][]word {
	all, seen := [][]word{typed}, map[string]bool{spelled(typed): true}
	add := func(words []word, at, replaced int, with ...word) {
		next := slices.Concat(words[:at], with, words[at+replaced:])
		if !seen[spelled(next)] && len(all) < maxSpacings && likely(next, typed) {
			all, seen[spelled(next)] = append(all, next), true
		}
	}
	for n := 0; n < len(all); n++ {
		for at, w := range all[n] {
			if at > 0 && joinable(all[n][at-1], w) {
				add(all[n], at-1, 2, all[n][at-1].join(w))
			}
			if w.class == unspaced || n == 0 {
				for _, parts := range cuts(w) {
					add(all[n], at, 1, parts...)
				}
			}
		}
	}
	return all
}

// likely reports whether a spacing has at most one more word of a single character than was typed. 딥 러닝 is
// common, and 머 신 러닝 is not.
func likely(words, typed []word) bool {
	singles := func(words []word) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.length() > 1 }))
	}
	return singles(words) <= singles(typed)+1
}

// endings are syllables that end many Korean words and are none themselves. The index does not say where a word
// begins, so 이 미지 would be found in 경험이 미지수.
const endings = "은는이가을를의에서로와과도만고며다요한할된적"

// connectives may stand between two words that are also written as one, as in RubyOnRails.
var connectives = []string{"on", "of", "and", "to", "web"}

// cuts returns each way to write a word as two, or as two with a connective between them.
func cuts(w word) (all [][]word) {
	if w.length() > maxToken {
		return nil
	}
	for at := range w.text {
		a, b := word{w.text[:at], w.class}, word{w.text[at:], w.class}
		isEnding := func(part word) bool { return part.length() == 1 && strings.Contains(endings, part.text) }
		if at == 0 || !joinable(a, b) || isEnding(a) || isEnding(b) {
			continue
		}
		all = append(all, []word{a, b})
		for _, connective := range connectives {
			if rest, has := strings.CutPrefix(b.text, connective); has && len(rest) > 1 {
				all = append(all, []word{a, {connective, spaced}, {rest, spaced}})
			}
		}
	}
	return all
}
