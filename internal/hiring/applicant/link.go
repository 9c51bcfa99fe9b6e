package applicant

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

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

// lure is what a mail program would turn into a link, or a reader could call. A single letter
// before a dot is an initial, unless a path follows.
var lure = lazily(`@|://|[\pL\pN-][\pL\pN-][.。]\pL\pL|[.。]\pL+/|\pN[.。]\pN|(\pN[ -]?){7}`)

// MailedName is what a message in that language calls the applicant. Anyone can enter any name
// beside someone else's address, so one that holds a link or an address is not passed on.
func (d Details) MailedName(language string) string {
	joined := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(d.Name))
	if lure().MatchString(joined) {
		return phrase.New("applicant").In(language)
	}
	return d.Name
}

// lazily compiles a pattern when it is first needed. Classes of Unicode take milliseconds, which
// would be spent at every cold start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
