package phrase_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/platform/phrase"
)

// korean reads the catalogs. Two may not disagree, since only one of them would be used.
func korean(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("ko/*.json")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var catalog map[string]string
		if err := json.Unmarshal(data, &catalog); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for wording, translated := range catalog {
			if other, ok := all[wording]; ok && other != translated {
				t.Errorf("%s: %q is %q here and %q elsewhere", path, wording, translated, other)
			}
			all[wording] = translated
		}
	}
	return all
}

func TestEveryWordingHasKorean(t *testing.T) {
	catalog, used := korean(t), wordings(t)
	if len(used) < 100 {
		t.Fatalf("only %d wordings were found, so the search is broken", len(used))
	}
	for _, wording := range slices.Sorted(maps.Keys(used)) {
		if catalog[wording] == "" {
			t.Errorf("%s: no Korean for %q", used[wording], wording)
		}
	}
}

var blank = regexp.MustCompile(`<\d+>|\{\{\w+\}\}|%!`)

func TestKoreanHasTheSameBlanks(t *testing.T) {
	for wording := range korean(t) {
		var blanks []any
		for i := range strings.Count(wording, "%s") {
			blanks = append(blanks, fmt.Sprintf("<%d>", i))
		}
		p := phrase.New(wording, blanks...)
		english, translated := p.In(phrase.English), p.In(phrase.Korean)
		want, got := blank.FindAllString(english, -1), blank.FindAllString(translated, -1)
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) || slices.Contains(got, "%!") || len(blanks) == 0 && strings.Contains(translated, "%s") {
			t.Errorf("%q and %q differ in their blanks", english, translated)
		}
	}
}

func TestWordingWithoutKoreanStaysEnglish(t *testing.T) {
	stored := phrase.Phrase{Format: "A wording without Korean, with %s.", Args: []string{"a blank"}}
	if got, want := stored.In(phrase.Korean), "A wording without Korean, with a blank."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
