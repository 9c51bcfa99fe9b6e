package cache

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestCacheKeepsWhatWasUsedLastWithinItsWeightAndLife(t *testing.T) {
	now, loads := time.Unix(0, 0), 0
	c := New(10, time.Hour, func() time.Time { return now })
	get := func(name string, weight int) {
		t.Helper()
		now = now.Add(time.Minute)
		if got, err := Get(c, name, func() (string, int, error) { loads++; return name, weight, nil }); got != name || err != nil {
			t.Fatalf("%s is %q (%v)", name, got, err)
		}
	}
	holds := func(wantLoads int, want ...string) {
		t.Helper()
		if !slices.Equal(c.Names(), want) || loads != wantLoads {
			t.Errorf("it holds %q after %d loads, want %q after %d", c.Names(), loads, want, wantLoads)
		}
	}
	get("a", 4)
	get("b", 4)
	get("a", 4)
	get("c", 4)
	holds(3, "a", "c")
	c.Drop(func(name string) bool { return name == "a" })
	holds(3, "c")
	get("heavy", 11)
	holds(4, "c")
	now = now.Add(time.Hour)
	c.Drop(func(string) bool { return false })
	holds(4)
}

func TestFailedLoadIsNotKept(t *testing.T) {
	failure := errors.New("failed")
	c := New(10, time.Hour, time.Now)
	if _, err := Get(c, "a", func() (int, int, error) { return 1, 1, failure }); !errors.Is(err, failure) || len(c.Names()) > 0 {
		t.Errorf("got %v, and it holds %q", err, c.Names())
	}
}
