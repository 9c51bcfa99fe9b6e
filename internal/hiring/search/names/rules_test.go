package names_test

import (
	"testing"

	"jiwon/internal/hiring/search/names"
)

func TestQueryFindsAPersonOnlyByTheDocumentedParts(t *testing.T) {
	hong := names.NewPerson("홍길동", "gd.hong@example.com", "+821020071001")
	muller := names.NewPerson("Jürgen Müller", "", "")
	for _, c := range []struct {
		person *names.Person
		query  string
		want   bool
	}{
		{&hong, "ㄱㄷ", true},
		{&hong, "ㄷ", false}, // the last initial alone
		{&hong, "홍길ㄷ", true},
		{&hong, "1001", true},
		{&hong, "001", false}, // fewer than four digits
		{&hong, "010-2007", true},
		{&hong, "example.com", true},
		{&hong, "길동 hong", true},
		{&hong, "길동 kim", false}, // every word must match
		{&muller, "jurgen MÜL", true},
		{&muller, "ller", false}, // the middle of a word
	} {
		query, err := names.Parse(c.query)
		if err != nil {
			t.Fatal(err)
		}
		if got := query.Matches(c.person); got != c.want {
			t.Errorf("%q matches: %t, want %t", c.query, got, c.want)
		}
	}
}
