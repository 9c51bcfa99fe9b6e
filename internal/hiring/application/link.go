package application

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/platform/phrase"
)

// IsWebAddress reports whether text is safe to show as a link.
func IsWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != ""
}

var (
	// bareHost is the start of an address without its scheme, up to the end of the host.
	bareHost = lazily(`^([\pL\pN-]+\.)+\pL\pL+(:[0-9]+)?([/?#]\S*)?$`)
	fileName = lazily(`(?i)^[^/]*\.(pdf|docx?|hwpx?|pptx?|xlsx?|zip|jpe?g|png|txt|html?)$`)
)

// withScheme completes an address as browsers show it, without its https://.
func withScheme(text string) string {
	if bareHost().MatchString(text) && !fileName().MatchString(text) {
		return "https://" + text
	}
	return text
}

var (
	// linkOrPhone matches text that a mail program would turn into a link, or that a reader could dial.
	linkOrPhone = lazily(`@|://|[.。]\pL+/|\pN[.。]\pN|(\pN[ -]?){7}`)
	// dotted is words with dots between them, as in a host's name.
	dotted = lazily(`[\pL\pN-]+([.。][\pL\pN-]+)+`)
	// shortForms stand before a dot in people's names.
	shortForms = []string{"dr", "prof", "mr", "mrs", "ms", "rev", "st", "ste", "sta", "jr", "sr", "ma", "md", "mohd", "muhd", "abd"}
)

// namesAHost reports whether two words with a dot between them could be the end of a host's name, and not of a person's.
func namesAHost(before, after string) bool {
	if utf8.RuneCountInString(before) < 2 || utf8.RuneCountInString(after) < 2 { // an initial
		return false
	}
	first, _ := utf8.DecodeRuneInString(after)
	_, topLevel := publicsuffix.PublicSuffix("host." + strings.ToLower(after))
	if slices.Contains(shortForms, strings.ToLower(before)) {
		return topLevel && !unicode.IsUpper(first) // Dr.Kim, though .kim exists
	}
	return topLevel || !unicode.IsUpper(first)
}

func holdsLinkOrPhone(name string) bool {
	for _, words := range dotted().FindAllString(name, -1) {
		labels := strings.FieldsFunc(words, func(r rune) bool { return r == '.' || r == '。' })
		for i := 1; i < len(labels); i++ {
			if namesAHost(labels[i-1], labels[i]) {
				return true
			}
		}
	}
	return linkOrPhone().MatchString(name)
}

// MailedName is what a message in that language calls the applicant. Anyone can enter any name
// beside someone else's address, so a name that holds a link or an address is not passed on.
func (d Details) MailedName(language string) string {
	joined := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(d.Name))
	if holdsLinkOrPhone(joined) {
		return phrase.New("applicant").In(language)
	}
	return d.Name
}

// lazily compiles a pattern when it is first needed. Classes of Unicode take milliseconds, which
// would be spent at every cold start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
