package names

import (
	"strings"
	"unicode/utf8"
)

// The initial consonants as a keyboard types them, in the order of the syllables.
const (
	consonants     = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
	consonantBytes = len("ㄱ")
)

// A Korean keyboard joins some pairs of consonants as they are typed.
var joinedConsonants = strings.NewReplacer("ㄳ", "ㄱㅅ", "ㄵ", "ㄴㅈ", "ㄶ", "ㄴㅎ", "ㄺ", "ㄹㄱ", "ㄻ", "ㄹㅁ", "ㄼ", "ㄹㅂ",
	"ㄽ", "ㄹㅅ", "ㄾ", "ㄹㅌ", "ㄿ", "ㄹㅍ", "ㅀ", "ㄹㅎ", "ㅄ", "ㅂㅅ")

func isSyllable(r rune) bool { return r >= '가' && r <= '힣' }

func initialOf(syllable rune) string {
	const syllablesPerInitial = 21 * 28
	at := int(syllable-'가') / syllablesPerInitial * consonantBytes
	return consonants[at : at+consonantBytes]
}

func initialsOf(text string) string {
	var initials strings.Builder
	for _, r := range text {
		if isSyllable(r) {
			initials.WriteString(initialOf(r))
		}
	}
	return initials.String()
}

// beginsLike reports whether a name begins with what was typed, in which a consonant stands for
// any syllable that starts with it.
func beginsLike(name, typed string) bool {
	for at, r := range typed {
		next, size := utf8.DecodeRuneInString(name)
		if size == 0 || next != r && (!isSyllable(next) || !strings.HasPrefix(typed[at:], initialOf(next))) {
			return false
		}
		name = name[size:]
	}
	return true
}
