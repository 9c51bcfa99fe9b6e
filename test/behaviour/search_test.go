package behaviour

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/local/stacktest"
)

func TestSearchFindsPeopleTheWayRecruitersType(t *testing.T) {
	s, p := setup(t)
	hong := s.Apply(p, 0, J{"name": norm.NFD.String("홍길동"), "email": "gildong@example.com", "phone": "010-0000-1001"})
	mueller := s.Apply(p, 1, J{"name": "Jürgen Müller", "email": "jm@example.org", "phone": "+49 1512 3456789"})
	kim := s.Apply(p, 2, J{"name": "김수", "email": "k@example.com", "phone": "010-0000-7777"})
	obrien := s.Apply(p, 3, J{"name": "Søren O'Brien-Łuk", "email": "x@example.com", "phone": ""})
	for id, queries := range map[string][]string{
		hong: {
			"홍", "길동", "동", "ㅎㄱㄷ", "1001", "0000-1001", "길동 1001", "홍 길동", "ㄱㄷ", "ㅎ",
			norm.NFD.String("길동"), "gil", "GILDONG@EXAMPLE.COM", "gildong@",
			"010-0000-1001", "01000001001", "010 0000 1001", "+82 10 0000 1001", "+82 010-0000-1001", "１００１",
		},
		mueller: {"jurgen", "MÜL", "müller jürgen", "Müller, Jürgen", "6789", "jm@"},
		kim:     {"ㄳ", "수 7777"},
		obrien:  {"soren", "o'brien", "obrien", "brien luk"},
		"":      {"동길", "길동 7777", "ller", "100", "example.net", "%", "*"},
	} {
		for _, q := range queries {
			equal(t, q, idsOf(s.Find("q", q)), strings.Fields(id))
		}
	}
}

func TestSearchFindsWhatIsTypedInPartOrInAnotherSpelling(t *testing.T) {
	s, p := setup(t)
	people := map[string]string{}
	for n, person := range []J{
		{"name": "김민수", "email": "gd.hong@example.com", "phone": "010-2007-1001"},
		{"name": "Park Seoyeon", "email": "park_sy+job@mail.example.org", "phone": "+44 20 7946 0958"},
		{"name": "Gʻayrat Toʻrayev", "email": "x@naver.com", "phone": ""}, {"name": "スズキ いちろう", "email": "y@naver.com", "phone": ""},
	} {
		people[person["name"].(string)] = s.Apply(p, n, person)
	}
	for name, queries := range map[string][]string{
		"김민수": {"2007", "010-2007", "010 2007", "0102007", "2007-10", "hong", "ho", "hong@example.com",
			"example.com", "@example.com", "김ㅁㅅ", "김민ㅅ", "ㄱ민수", "민ㅅ", "김ㅁ 2007"},
		"Park Seoyeon": {"seo yeon", "seo-yeon", "park seo yeon", "seo yeon park", "se o ye",
			"7946", "020 7946", "sy", "job", "mail", "example.org"},
		"Gʻayrat Toʻrayev": {"gayrat", "g'ayrat", "G’ayrat", "Gʻayrat", "torayev"},
		"スズキ いちろう":         {"すずき", "ｽｽﾞｷ", "イチロウ"},
		"":                 {"김ㅂ", "김ㅁ숙", "yeon", "yeon seo", "ong", "na", "020-2007"},
	} {
		for _, q := range queries {
			equal(t, q, idsOf(s.Find("q", q)), strings.Fields(people[name]))
		}
	}
}

func TestSearchWithoutASortPutsTheClosestMatchFirst(t *testing.T) {
	s, p := setup(t)
	var ids []string
	for n, person := range []J{
		{"name": "Ann"}, {"name": "Ann"}, {"name": "Bo Anna"}, {"name": "Cy", "email": "ann@example.com"},
		{"name": "Di", "email": "di.ann@example.com"},
	} {
		ids = append(ids, s.Apply(p, n, person))
	}
	equal(t, "order", idsOf(s.Find("q", "ann", "limit", "2")), []string{ids[1], ids[0], ids[2], ids[3], ids[4]})

}

func TestPagingNeverRepeatsOrSkips(t *testing.T) {
	s, p := setup(t)
	random := rand.New(rand.NewPCG(1, 2))
	var people []J
	for n := range 60 {
		// Names and emails share beginnings, so one query finds an applicant by several terms.
		parts := []string{"an", "ann", "anna", "bo", "민", "민민"}
		pick := func() string { return parts[random.IntN(len(parts))] }
		people = append(people, J{"name": pick() + " " + pick(), "email": parts[random.IntN(4)] + stacktest.Email(n)})
	}
	var out struct{ IDs []string }
	s.Keyed("k").Do(register, J{"posting_id": p, "applicants": people}, &out)

	for _, q := range []string{"", "an", "anna", "민", "an bo"} {
		var want []string
		for i, person := range people {
			words := append(strings.Fields(person["name"].(string)), strings.ReplaceAll(person["name"].(string), " ", ""), person["email"].(string))
			if !slices.ContainsFunc(strings.Fields(q), func(part string) bool {
				return !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, part) })
			}) {
				want = append(want, out.IDs[i])
			}
		}
		for _, limit := range []string{"1", "7", "60"} {
			equal(t, q+" by "+limit, sorted(idsOf(s.Find("q", q, "limit", limit))...), sorted(want...))
		}
	}
	slices.Reverse(out.IDs)
	equal(t, "newest first", idsOf(s.Find("limit", "7", "posting_id", p)), out.IDs)

	var page api.List[staff.Summary]
	s.Do("GET /v1/applicants?limit=60", nil, &page)
	equal(t, "the last page's cursor", page.NextCursor, "")
	s.Do("GET /v1/applicants?limit=10", nil, &page)
	s.Do("DELETE /v1/applicants/"+page.Items[9].ID, nil, nil)
	s.Apply(p, 99)
	equal(t, "after the cursor's own applicant is deleted", idsOf(s.Find("cursor", page.NextCursor)), out.IDs[10:])
}

func TestNoQueryOrCursorGivesA500(t *testing.T) {
	s, p := setup(t)
	s.Register(p, 0, 3)
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{
		"홍",
		"ㄱ",
		" ",
		"@",
		"1001",
		"+",
		"-",
		"\x00",
		"\xff",
		"\U0010FFFF",
		"\u0301",
		"#",
		"%",
		`"`,
		"ß",
		"AA",
		"AQ",
		":",
		strings.Repeat("ﷺ", 200),
		strings.Repeat("9", 3000),
	}
	for range 150 {
		query := url.Values{}
		for _, name := range []string{
			"q", []string{"cursor", "stage", "posting_id", "answer", "unknown", "text", "tag", "sort", "applied_to", "column"}[random.IntN(10)],
		} {
			for range random.IntN(5) {
				query.Set(name, query.Get(name)+pieces[random.IntN(len(pieces))])
			}
		}
		if status, err := s.Client.Do(t.Context(), "GET /v1/applicants?"+query.Encode(), nil, nil); status == 0 || status >= 500 {
			t.Fatalf("%.200q: %d %v", query, status, err)
		}
	}
	s.Refused(http.StatusNotFound, "GET /v1/applicants/%25zz%FF"+strings.Repeat("a", 3000), nil)
}

func TestListsFilterByStageDuplicateAndChoice(t *testing.T) {
	s, p := setup(t, J{"questions": []J{{"id": "os", "label": "OS", "type": "choices", "options": []string{"Linux", "Plan 9: 4th, ed."}}}})
	other := s.NewPosting()
	a := s.Apply(p, 0, J{"answers": J{"os": []string{"Linux", "Plan 9: 4th, ed."}}})
	b := s.Apply(p, 0, J{"answers": J{"os": "Linux"}})
	c, elsewhere := s.Apply(p, 1), s.Apply(other, 0)
	s.Do("PATCH /v1/applicants/"+b, J{"stage": "offer"}, nil)
	s.Settle()
	equal(t, "stage", idsOf(s.Find("stage", "offer")), []string{b})
	equal(t, "duplicate", idsOf(s.Find("duplicate", "true")), []string{b, a})
	equal(t, "not duplicate", idsOf(s.Find("duplicate", "false", "posting_id", p)), []string{c})
	equal(t, "choice", idsOf(s.Find("answer", "os:Plan 9: 4th, ed.")), []string{a})
	equal(t, "all at once", idsOf(s.Find("answer", "os:Linux", "stage", "applied", "q", stacktest.Email(0))), []string{a})
	equal(t, "query in a posting", idsOf(s.Find("q", stacktest.Email(0), "posting_id", other)), []string{elsewhere})
}
