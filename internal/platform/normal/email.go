package normal

import (
	"regexp"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/text/width"

	"jiwon/internal/platform/usererr"
)

var (
	localPart = regexp.MustCompile("^[a-z0-9!#$%&'*+/=?^_`{|}~-]+(\\.[a-z0-9!#$%&'*+/=?^_`{|}~-]+)*$")
	hostName  = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z][a-z0-9-]+$`)
	// What keyboards and word processors put for an apostrophe. At the very start it
	// is a quotation mark, and no part of the address.
	apostrophe = regexp.MustCompile(`(.)[‘’‚‛ʹʻʼʽˈ′‵´՚׳Ꞌꞌ]`)
)

// Email returns an address in lower case with its domain in Punycode, which is
// what mail providers accept. An empty address stays empty.
func Email(address string) (string, error) {
	address = strings.ToLower(strings.TrimSpace(width.Fold.String(visible(address))))
	if address == "" {
		return "", nil
	}
	local, domain, _ := strings.Cut(address, "@")
	local = apostrophe.ReplaceAllString(local, "$1'")
	// Punycode would turn a quotation mark into part of a domain that nobody has.
	if len(local) <= 64 && len(domain) <= 1000 && !strings.ContainsAny(domain, "‘’‚‛“”′‵") && localPart.MatchString(local) {
		domain, err := idna.Lookup.ToASCII(domain)
		if err == nil && hostName.MatchString(domain) && len(local)+len(domain) < 254 {
			return local + "@" + domain, nil
		}
	}
	return "", usererr.Invalid("bad_email", "Enter an email address such as name@example.com.")
}

// RequiredEmail is [Email] for an address that must be given.
func RequiredEmail(address string) (string, error) {
	email, err := Email(address)
	if err == nil && email == "" {
		return "", usererr.Invalid("required", "This is required.")
	}
	return email, err
}
