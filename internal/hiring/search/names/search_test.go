package names_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"jiwon/internal/hiring/search/names"
	"jiwon/internal/platform/normal"
)

func finds(t rapid.TB, q, name, email, phone string) bool {
	query, err := names.Parse(q)
	if err != nil {
		t.Fatal(err)
	}
	return query.Matches(new(names.NewPerson(name, email, phone)))
}

func TestAnyPartOfAKoreanNameFindsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := []rune(rapid.StringMatching(`[가-힣]{1,20}`).Draw(t, "name"))
		from := rapid.IntRange(0, len(name)-1).Draw(t, "from")
		part := name[from:rapid.IntRange(from+1, len(name)).Draw(t, "to")]
		if !finds(t, string(part), string(name), "", "") {
			t.Fatalf("%s is not found", string(part))
		}
		// Any syllable but the first may be typed only as far as its consonant.
		for i := 1; i < len(part); i++ {
			if rapid.Bool().Draw(t, "halfway") {
				part[i] = []rune("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")[(part[i]-'가')/588]
			}
		}
		if !finds(t, string(part), string(name), "", "") {
			t.Fatalf("%s is not found", string(part))
		}
	})
}

func TestAnyBeginningOfAWordOrAnAddressAndAnyEndOfAPhoneFindsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, err := normal.Line(
			rapid.StringMatching(`[김민수가-힣a-eA-EéøßłİΩжスズキすずー李]([김민수가-힣a-eA-EéøßłİΩжスズキすずー李'. -]){0,12}`).Draw(t, "name"),
			100,
		)
		if err != nil {
			t.Fatal(err)
		}
		email, phone := rapid.StringMatching(`[a-e][a-e0-9._+-]{0,8}@[a-e]{1,5}\.com`).
			Draw(t, "email"),
			rapid.StringMatching(`\+8210[0-9]{8}`).
				Draw(t, "phone")
		words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("'. -", r) })
		word := []rune(rapid.SampledFrom(append(words, email)).Draw(t, "word"))
		beginning, end := string(word[:rapid.IntRange(1, len(word)).Draw(t, "length")]), phone[rapid.IntRange(1, len(phone)-4).Draw(t, "digits"):]
		for _, typed := range []string{beginning, end} {
			if len(typed) != len(phone)-2 && !finds(t, typed, name, email, phone) { // nobody types half of a country's code
				t.Fatalf("%s is not found", typed)
			}
		}
	})
}

func TestNamesSortAsInADictionary(t *testing.T) {
	want := []string{"Ábel", "adam", "Ann Zed", "Anna Bo", "Émile", "Eve", "Zoë", "가영", "강 민", "김가나", "김 하나", "까미", "나래", "남궁 민", "남궁민수", "하늘"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, func(a, b string) int {
		return strings.Compare(names.NewPerson(a, "", "").SortName, names.NewPerson(b, "", "").SortName)
	})
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCountryCodeAloneFindsNobody(t *testing.T) {
	for typed, want := range map[string]bool{
		"8210": false, "2101": false, "0210": false, "82101": false,
		"+8210": true, "8210123": true, "821012345678": true, "0101": true, "1234": true, "5678": true,
	} {
		if got := finds(t, typed, "A", "", "+821012345678"); got != want {
			t.Errorf("%s finds it: %t", typed, got)
		}
	}
	if !finds(t, "8210", "A", "", "+821082105678") {
		t.Error("those digits are not found inside a number")
	}
}
