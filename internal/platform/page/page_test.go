package page_test

import (
	"strings"
	"testing"

	"jiwon/internal/platform/page"
)

func TestSizeCountsWhatLambdaEscapesAgain(t *testing.T) {
	for _, c := range []struct {
		value any
		want  int // with the comma that follows it
	}{
		{12, len(`12,`)},
		{"ab", len(`\"ab\",`)},
		{`a"b`, len(`\"a\\\"b\",`)},
	} {
		if got := page.Size(c.value); got != c.want {
			t.Errorf("Size(%q) = %d, want %d", c.value, got, c.want)
		}
	}
}

func TestPageEndsAtFiveMegabytesButAlwaysHasOneItem(t *testing.T) {
	item := func(size int) string { return strings.Repeat("a", size-len(`\"\",`)) }
	for name, c := range map[string]struct {
		items []string
		want  int
	}{
		"no items":                   {nil, 0},
		"exactly the limit":          {[]string{item(2_500_000), item(2_500_000)}, 2},
		"one byte more":              {[]string{item(2_500_000), item(2_500_001), item(10)}, 1},
		"a first item that is large": {[]string{item(5_000_001), item(10)}, 1},
	} {
		if got := page.Fit(c.items); got != c.want {
			t.Errorf("%s: %d items fit, want %d", name, got, c.want)
		}
	}
}
