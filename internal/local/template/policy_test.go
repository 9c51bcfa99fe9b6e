package template

import "testing"

func TestWildcardStandsForAnyTextAnywhereInAPattern(t *testing.T) {
	for text, want := range map[string]bool{
		"files/c/a/enclosure-1/original": true, "files/c/a/resume/original": false, "staging/files/c/enclosure-1": false,
		"owner": true, "owner#1": false, "aba": false, "abba": true,
	} {
		if got := (oneOrMore{"files/*/enclosure-*", "owner", "ab*ba"}).match(text); got != want {
			t.Errorf("%q matches: %v", text, got)
		}
	}
}
