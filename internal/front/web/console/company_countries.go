package console

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/front/web"
	"jiwon/internal/platform/phrase"
)

// countries lists everywhere that has phone numbers of its own, by name in the page's language.
func countries(pageLanguage string) (options []web.Option) {
	names := display.English.Regions()
	if pageLanguage == phrase.Korean {
		names = display.Korean.Regions()
	}
	for code := range phonenumbers.GetSupportedRegions() {
		name := cmp.Or(names.Name(language.MustParseRegion(code)), code)
		options = append(options, web.Option{Value: code, Label: fmt.Sprintf("%s (+%d)", name, phonenumbers.GetCountryCodeForRegion(code))})
	}
	// Decomposed, an accented letter sorts beside its plain one.
	slices.SortFunc(options, func(a, b web.Option) int { return cmp.Compare(norm.NFD.String(a.Label), norm.NFD.String(b.Label)) })
	return options
}
