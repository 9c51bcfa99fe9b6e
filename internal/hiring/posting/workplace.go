package posting

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Workplace is where the work of a posting is done.
type Workplace struct {
	Remote    bool     // it can be done wholly from home
	Town      string   // of the office, if it names one
	Countries []string // in which someone may work remotely, if it names any
}

var (
	// A part of a location that says only this. "재택 가능" and "2 days remote" do not promise remote work.
	remoteWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(fully?|100%|완전|전면|풀|상시)?[ -]?(remote|anywhere|work from (home|anywhere)|wfh|원격|재택|리모트)` +
			`[ -]?(only|first|work|근무|워크)?$`)
	})
	locationParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[,/()·|]| (?:or|in|또는|[-–]) `) })
	notWholly     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)hybrid|days?\b|하이브리드|주 ?\d|병행|일부|협의`)
	})
)

// countries is the names that follow "Remote" most often. Any other is taken for a town.
var countries = map[string][]string{
	"KR": {"korea", "south korea", "kr", "한국", "대한민국", "국내"}, "JP": {"japan", "일본"},
	"US": {"us", "usa", "united states", "미국"}, "GB": {"uk", "united kingdom", "영국"},
}

// Workplace reads the location, which people also use to say "Remote".
func (p *Posting) Workplace() Workplace {
	w := Workplace{Remote: p.Remote}
	var others []string
	for _, part := range locationParts().Split(p.Location, -1) {
		if part = strings.TrimSpace(part); remoteWords().MatchString(part) && !notWholly().MatchString(p.Location) {
			w.Remote = true
		} else if part != "" {
			others = append(others, part)
		}
	}
	if !w.Remote {
		return Workplace{Town: p.Location}
	}
	for _, code := range slices.Sorted(maps.Keys(countries)) {
		if at := slices.IndexFunc(others, func(part string) bool { return slices.Contains(countries[code], strings.ToLower(part)) }); at >= 0 {
			w.Countries, others = append(w.Countries, code), slices.Delete(others, at, at+1)
		}
	}
	w.Town = strings.Join(others, ", ")
	return w
}

// RemoteUnsaid reports whether the posting is remote, and its location does not say so.
func (p *Posting) RemoteUnsaid() bool {
	return p.Remote && !(&Posting{Location: p.Location}).Workplace().Remote
}
