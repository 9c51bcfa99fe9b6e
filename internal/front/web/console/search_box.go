package console

import (
	"net/url"
	"regexp"
	"strings"

	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/usererr"
)

// searchBox is the list's one search field. It stands for either of two filters: q finds people by
// name, contact or number, and text finds words in what was written.
type searchBox struct {
	Filter string // "q" or "text"; empty if nothing is searched for
	Value  string
	Switch string // the query string that gives the value to the other filter; empty if both are set
}

func (v visit) searchBox() searchBox {
	switch q, text := v.listing.Search, v.listing.Text; {
	case q != "" && text != "":
		return searchBox{Filter: "q", Value: q}
	case q != "":
		return searchBox{"q", q, v.filteredWith("q", "", "text", q)}
	case text != "":
		return searchBox{"text", text, v.filteredWith("text", "", "q", text)}
	}
	return searchBox{}
}

// wordOperators matches what only a search for words understands: quotes, *, OR and a leading -.
var wordOperators = regexp.MustCompile(`["“”*]|\sOR\s|(^|\s)-\S`)

// submitSearch redirects the filter form to an address with q or text. So chips, links and
// "select all that match" never have to guess again which search was meant.
func submitSearch(v visit, form url.Values) error {
	typed := strings.TrimSpace(form.Get("find"))
	filter, previous, _ := strings.Cut(form.Get("searched"), ":")
	switch {
	case typed == "":
		return v.Redirect("/applicants" + v.filtered())
	case typed == strings.TrimSpace(previous) && (filter == "q" || filter == "text"): // only other filters have changed
		return v.Redirect("/applicants" + v.filteredWith(filter, typed))
	case wordOperators.MatchString(typed):
		return v.Redirect("/applicants" + v.filteredWith("text", typed))
	}
	// The other filters are left out, so that a person in another stage still counts as a match.
	people, err := list.Everyone(v.ctx, v.actor, search.Filter{PostingID: v.listing.PostingID, Search: typed})
	switch {
	case err == nil && len(people.Summaries) > 0:
		return v.Redirect("/applicants" + v.filteredWith("q", typed))
	case err == nil, usererr.Is(err, usererr.KindInvalid): // such as too long for a name
		return v.Redirect("/applicants" + v.filteredWith("text", typed, "no_person", "yes"))
	}
	return err
}
