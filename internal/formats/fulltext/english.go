package fulltext

import (
	"regexp"
	"slices"
	"strings"
)

// names are tools and fields of work that look like a form of an everyday word, or the reverse. They are found
// only as they are typed. A stemmer knows none of them: it makes Excel of "excellent", and an engine of an engineer.
var names = strings.Fields(`accounting banking marketing training nursing building clearing
	access canva canvas chef excel express flutter http https news notion office outlook pandas rails react rust
	sales sketch slack spark spring swift teams unity windows word zoom`)

var (
	englishWord = regexp.MustCompile(`^[a-z]{3,}$`)
	// A stem has a vowel, so "string" is no form of "str".
	stem          = regexp.MustCompile(`^[a-z]*[aeiouy][a-z]*$`)
	sibilant      = regexp.MustCompile(`(s|x|z|ch|sh)$`)
	consonantAndY = regexp.MustCompile(`[^aeiou]y$`)
	doubling      = regexp.MustCompile(`[^aeiou][aeiou][^aeiouwxy]$`)
)

// otherForms returns the regular English forms of a word, apart from itself: those that end in -s, -ed and -ing, and
// their stem. Without a dictionary some are no words, which does no harm.
func otherForms(typed string) (forms []string) {
	if !englishWord.MatchString(typed) || slices.Contains(names, typed) {
		return nil
	}
	for _, base := range basesOf(typed) {
		forms = append(append(forms, base), inflections(base)...)
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return form == typed || slices.Contains(names, form) })
}

// basesOf returns the words that a word may be a form of or, if there are none, the word itself.
func basesOf(typed string) (bases []string) {
	for cut := max(0, len(typed)-4); cut < len(typed); cut++ {
		for _, base := range []string{typed[:cut], typed[:cut] + "e", typed[:cut] + "y"} {
			if len(base) >= 3 && stem.MatchString(base) && slices.Contains(inflections(base), typed) && !slices.Contains(names, base) {
				bases = append(bases, base)
			}
		}
	}
	if len(bases) == 0 {
		return []string{typed}
	}
	return bases
}

func inflections(base string) []string {
	short, last := base[:len(base)-1], base[len(base)-1:]
	switch {
	case consonantAndY.MatchString(base):
		return []string{short + "ies", short + "ied", base + "ing"}
	case sibilant.MatchString(base):
		return []string{base + "es", base + "ed", base + "ing"}
	case len(base) == 3: // most often letters that stand for something, such as API, or else the end of another word
		return []string{base + "s"}
	case last == "e":
		return []string{base + "s", base + "d", short + "ing"}
	case doubling.MatchString(base): // it depends on the stress: planned, but developed
		return []string{base + "s", base + "ed", base + "ing", base + last + "ed", base + last + "ing"}
	}
	return []string{base + "s", base + "ed", base + "ing"}
}
