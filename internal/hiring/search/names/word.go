package names

import (
	"slices"
	"strings"
	"unicode"

	"jiwon/internal/platform/normal"
)

const (
	minPhoneDigits  = 4
	withCountryCode = 7 // digits from which a number without a + may begin with one
	wholeNumber     = 9 // digits from which a leading 0 is the trunk prefix, which E.164 drops
)

// word is one part of a query, with a field for each thing that it could mean. The other fields are empty.
type word struct {
	digits   string
	reversed string
	whole    bool // the digits may begin with the country's code
	name     string
	initials string
	halfway  string // syllables and consonants, as while a name is being typed
	email    string
}

func meanings(part string) (w word) {
	part = strings.Trim(part, `<>,;"`)
	if strings.Index(part, "@") > 0 {
		if email, err := normal.Email(part); err == nil {
			part = email
		}
		return word{email: strings.ToLower(part)}
	}
	if digits := digitsOf(part); phonePart.MatchString(part) && len(digits) >= minPhoneDigits {
		if digits = digitsOf(strings.Replace(part, "(0)", "", 1)); len(digits) >= wholeNumber {
			digits = strings.TrimPrefix(digits, "0")
		}
		if strings.HasPrefix(part, "+") && strings.HasPrefix(digits, "820") {
			digits = "82" + digits[3:]
		}
		w.digits, w.reversed = digits, reversed(digits)
		w.whole = strings.HasPrefix(part, "+") || len(digits) >= withCountryCode
	}
	apart := joinedConsonants.Replace(part)
	if apart != "" && strings.Trim(apart, consonants) == "" {
		return word{initials: apart}
	}
	w.name, _ = fold(part)
	if strings.ContainsAny(apart, consonants) {
		w.halfway, _ = fold(apart)
	}
	if !strings.ContainsFunc(part, func(r rune) bool { return r > unicode.MaxASCII }) {
		w.email = strings.ToLower(part)
	}
	return w
}

// weight guesses how much a word narrows a search.
func (w *word) weight() int {
	switch {
	case w.digits != "":
		return len(w.digits) * 4
	case w.initials != "":
		return len(w.initials) / consonantBytes
	case w.name != "":
		return len(w.name)
	}
	return len(w.email)
}

// Loose is the class of a match that is not a prefix match, and so has no text to be ranked by.
const Loose = 3

// rank returns the first of the word's meanings that is a prefix of one of the person's details, and that detail.
func (w *word) rank(p *Person) (class int, text string) {
	if w.reversed != "" {
		if strings.HasPrefix(p.reversed, w.reversed) {
			return class, p.reversed
		}
		class++
	}
	if w.initials != "" {
		if text, found := begun(p.initials, w.initials); found {
			return class, text
		}
		class++
	}
	if w.name != "" {
		if text, found := begun(p.names, w.name); found {
			return class, text
		}
		class++
	}
	if w.email != "" && strings.HasPrefix(p.email, w.email) {
		return class, p.email
	}
	return Loose, ""
}

func begun(texts []string, prefix string) (string, bool) {
	for _, text := range texts {
		if strings.HasPrefix(text, prefix) {
			return text, true
		}
	}
	return "", false
}

func (w *word) finds(p *Person) bool {
	if w.digits != "" && w.inPhone(p.digits) || w.email != "" && inEmail(p.email, w.email) {
		return true
	}
	class, _ := w.rank(p)
	return class != Loose || w.halfway != "" && slices.ContainsFunc(p.names, func(name string) bool { return beginsLike(name, w.halfway) })
}

// inPhone finds digits anywhere in a number as it is dialled at home. Lists hide the country's code, and nearly
// everyone has the same, so a few digits that only match there find nobody.
func (w *word) inPhone(phone string) bool {
	national := phone[normal.CountryCodeLength(phone):]
	if rest, hasTrunk := strings.CutPrefix(w.digits, "0"); hasTrunk && strings.HasPrefix(national, rest) {
		return true
	}
	return strings.Contains(national, w.digits) || w.whole && strings.HasPrefix(phone, w.digits)
}

// inEmail finds text from the start of any part of an address. In the domain a bare word must be a
// whole part, or "na" would find everyone at naver.com.
func inEmail(email, text string) bool {
	const separators = "._-+@"
	for from := 0; ; {
		i := strings.Index(email[from:], text)
		if i < 0 {
			return false
		}
		start := from + i
		rest := email[start+len(text):]
		begins := start == 0 || text[0] == '@' || strings.IndexByte(separators, email[start-1]) >= 0
		if begins && (strings.Contains(rest, "@") || strings.ContainsAny(text, ".@") || rest == "" || rest[0] == '.') {
			return true
		}
		from = start + 1
	}
}
