package roster

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"

	"jiwon/internal/formats/archive"
)

// A clue is a part of a file's path in the ZIP that may identify a row, such as a name or an email address.
type clue struct {
	entry, start, end int
	doubtful          bool // it may be only a part of someone else's name or address
}

// clues indexes the files of a ZIP, since the rows are too many to keep.
type clues struct{ byPath, byEmail, byName map[string][]clue }

const (
	maxNameWords = 6
	maxPathClues = 300 // bytes at a path's end
)

var (
	// Korean writes these onto a name without a space.
	documentWords = regexp.MustCompile(`이력서|자기소개서|자소서|포트폴리오|경력기술서|(입사)?지원서|님`)
	// These stand beside a name, and are no part of one.
	fillers = keys(`resume, resumes, cv, curriculum, vitae, portfolio, cover, letter, application, applicant, candidate, profile,
		final, copy, updated, latest, new, of, for, eng, english, kor, korean, 최종, 사본, 수정, 국문, 영문, 지원자`)
	pathWord    = regexp.MustCompile(`\p{Hangul}+|\pN+|[^\PL\p{Hangul}]+`)
	pathAddress = regexp.MustCompile(`[a-z0-9._%+'-]+@[a-z0-9.-]+`)
	// No name has one of these inside it.
	divider = regexp.MustCompile(`[/()\[\]]| [-–] `)
)

func folded(text string) string {
	return cases.Fold().String(strings.TrimPrefix(strings.ReplaceAll(oneLine(text), `\`, "/"), "./"))
}

// stemOf is the end of a path, in which names and addresses are looked for.
func stemOf(entry archive.Entry) string {
	whole := folded(entry.Path)
	stem := strings.TrimSuffix(whole, path.Ext(whole))
	return stem[max(0, len(stem)-maxPathClues):]
}

func cluesIn(entries []archive.Entry) clues {
	c := clues{byPath: map[string][]clue{}, byEmail: map[string][]clue{}, byName: map[string][]clue{}}
	for i, entry := range entries {
		c.indexPaths(i, folded(entry.Path))
		if stem := stemOf(entry); pathAddress.MatchString(stem) {
			c.indexAddresses(i, stem) // and no name: another address is another person
		} else {
			c.indexNames(i, stem)
		}
	}
	return c
}

// indexPaths allows for a cell that leaves out the first folders, or the ending.
func (c clues) indexPaths(entry int, whole string) {
	whole = whole[max(0, len(whole)-maxPathClues*4):]
	stem := strings.TrimSuffix(whole, path.Ext(whole))
	for start := range whole {
		if start > 0 && whole[start-1] != '/' {
			continue
		}
		c.byPath[whole[start:]] = append(c.byPath[whole[start:]], clue{entry: entry, start: start, end: len(whole)})
		if start < len(stem) && stem != whole {
			c.byPath[stem[start:]] = append(c.byPath[stem[start:]], clue{entry: entry, start: start, end: len(stem)})
		}
	}
}

// indexAddresses allows for other words that are joined to an address by "_" or "-".
func (c clues) indexAddresses(entry int, stem string) {
	for _, span := range pathAddress.FindAllStringIndex(stem, -1) {
		at := span[0] + strings.IndexByte(stem[span[0]:], '@')
		for start := max(span[0], at-64); start < at; start++ {
			if start > span[0] && stem[start-1] != '_' && stem[start-1] != '-' {
				continue
			}
			for end := span[1]; end > at; end = at + strings.LastIndexByte(stem[at:end], '-') {
				joined := pathWord.FindAllString(stem[span[0]:start]+" "+stem[end:span[1]], -1)
				doubtful := slices.ContainsFunc(joined, func(word string) bool { return !isFiller(word) })
				c.byEmail[stem[start:end]] = append(c.byEmail[stem[start:end]], clue{entry, start, end, doubtful})
			}
		}
	}
}

func (c clues) indexNames(entry int, stem string) {
	stem = documentWords.ReplaceAllStringFunc(stem, func(word string) string { return strings.Repeat("/", len(word)) })
	words := pathWord.FindAllStringIndex(stem, -1)
	for i, first := range words {
		for j := i; j < min(len(words), i+maxNameWords); j++ {
			start, end := first[0], words[j][1]
			name := stem[start:end]
			if strings.Contains(name, "/") {
				break
			}
			doubtful := i > 0 && mayJoin(name, stem[words[i-1][1]:start], stem[words[i-1][0]:words[i-1][1]]) ||
				j+1 < len(words) && mayJoin(name, stem[end:words[j+1][0]], stem[words[j+1][0]:words[j+1][1]])
			c.byName[key(name)] = append(c.byName[key(name)], clue{entry, start, end, doubtful})
		}
	}
}

func isFiller(word string) bool {
	return slices.Contains(fillers, key(word)) || !strings.ContainsFunc(word, unicode.IsLetter)
}

// mayJoin reports whether a word next to a name could make it someone else's name, as Su after Kim Min does.
func mayJoin(name, gap, word string) bool {
	syllables := func(text string) (n int) {
		for _, r := range text {
			if unicode.Is(unicode.Hangul, r) {
				n++
			}
		}
		return n
	}
	switch {
	case divider.MatchString(gap), isFiller(word), word == "s" && strings.ContainsAny(gap, "'’"):
		return false
	case len([]rune(word)) == 1: // a syllable, an initial, or the letter that tells namesakes apart
		return true
	case syllables(name) == 0:
		return syllables(word) == 0
	}
	return syllables(word) > 0 && syllables(name) < 3
}
