package normal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/width"

	"jiwon/internal/platform/usererr"
)

var (
	dialled     = regexp.MustCompile(`^\(?\+?[0-9 ()./-]+$`)
	digitGroups = regexp.MustCompile(`[0-9]+`)
	// Mexico has abolished these prefixes, but people still write them.
	oldMexican = regexp.MustCompile(`^(?:1|01|04[45])([0-9]{10})$`)
)

// Phone returns a number in E.164. One without a country code is read as dialled
// in the region, and a leading 00 may stand for + in any region. An empty number
// stays empty.
func Phone(number, region string) (string, error) {
	number = strings.TrimSpace(strings.Map(plainPunctuation, width.Fold.String(visible(number))))
	if number == "" {
		return "", nil
	}
	// The library reads letters as keypad digits, and "1E+09" is nobody's number.
	if len(number) <= 40 && dialled.MatchString(number) {
		if parsed := meant(number, region); parsed != nil {
			return phonenumbers.Format(parsed, phonenumbers.E164), nil
		}
	}
	return "", usererr.Invalid("bad_phone", "Enter a whole phone number, with its country code if it is from abroad.")
}

// meant returns the valid reading of a number, or nil. A number that starts with 00 can have two: in Korea, 0081
// is both Japan's code and the carrier prefix 008 before North America's code. Then 00 means +, unless the spacing
// shows a carrier prefix.
func meant(number, region string) *phonenumbers.PhoneNumber {
	asDialled := valid(number, region)
	written := spacingOf(number)
	rest, zeros := strings.CutPrefix(written.digits, "00")
	if !zeros || strings.Contains(number, "+") {
		return asDialled
	}
	asPlus := valid("+"+rest, region)
	if asPlus == nil || asDialled != nil && written.favours(asDialled, asPlus) {
		return asDialled
	}
	return asPlus
}

// valid returns a number as dialled in the region, or nil if there is no such number.
func valid(number, region string) *phonenumbers.PhoneNumber {
	const mexico = 52
	parsed, err := phonenumbers.Parse(number, region)
	switch {
	case err != nil:
		return nil
	case phonenumbers.IsValidNumber(parsed):
		return parsed
	case parsed.GetCountryCode() == mexico:
		if parts := oldMexican.FindStringSubmatch(phonenumbers.GetNationalSignificantNumber(parsed)); parts != nil {
			return valid("+52"+parts[1], region)
		}
	}
	return nil
}

// spacing is how a number's digits were grouped.
type spacing struct {
	digits string
	gaps   []int // how many digits come before each
}

func spacingOf(number string) spacing {
	var s spacing
	for _, group := range digitGroups.FindAllString(number, -1) {
		if s.digits != "" {
			s.gaps = append(s.gaps, len(s.digits))
		}
		s.digits += group
	}
	return s
}

// favours reports whether the gaps set apart the country code that follows a carrier
// prefix, rather than the one that follows 00.
func (s spacing) favours(afterCarrier, afterZeros *phonenumbers.PhoneNumber) bool {
	code := countryCode(afterCarrier)
	prefixes := strings.TrimSuffix(s.digits, phonenumbers.GetNationalSignificantNumber(afterCarrier))
	start := strings.LastIndex(prefixes, code)
	if zerosApart := slices.Contains(s.gaps, len("00")); zerosApart || start < 0 {
		return false
	}
	before, after := slices.Contains(s.gaps, start), slices.Contains(s.gaps, start+len(code))
	if slices.Contains(s.gaps, len("00"+countryCode(afterZeros))) {
		// 001 65 6234 5678 and 001 6562345678 are in Singapore, 001 656 234 5678 in Florida.
		return before && (after || len(s.gaps) == 1)
	}
	return before || after
}

func countryCode(number *phonenumbers.PhoneNumber) string {
	return strconv.Itoa(int(number.GetCountryCode()))
}

func plainPunctuation(r rune) rune {
	switch {
	case unicode.Is(unicode.Dash, r):
		return '-'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// DisplayPhone writes an E.164 number the way people in the region do.
func DisplayPhone(e164, region string) string {
	parsed, err := phonenumbers.Parse(e164, region)
	if err != nil {
		return e164
	}
	if phonenumbers.GetRegionCodeForNumber(parsed) == region {
		return phonenumbers.Format(parsed, phonenumbers.NATIONAL)
	}
	return phonenumbers.Format(parsed, phonenumbers.INTERNATIONAL)
}

// KoreanMobile reports whether an E.164 number is a mobile phone in Korea.
func KoreanMobile(e164 string) bool { return koreanMobile.MatchString(e164) }

var koreanMobile = regexp.MustCompile(`^\+821[016-9][0-9]{7,8}$`)

// Region returns a region's two-letter code in upper case.
func Region(code string) (string, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	if phonenumbers.GetCountryCodeForRegion(code) == 0 {
		return "", usererr.Invalid("unknown_country", "Enter a two-letter country code such as KR.")
	}
	return code, nil
}

var countryCodes = sync.OnceValue(phonenumbers.GetSupportedCallingCodes)

// CountryCodeLength is how many of the digits of an E.164 number are its country's code. No code begins another.
func CountryCodeLength(digits string) int {
	code := 0
	for i := range min(len(digits), 3) {
		if code = 10*code + int(digits[i]-'0'); countryCodes()[code] {
			return i + 1
		}
	}
	return 0
}
