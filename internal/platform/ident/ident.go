// Package ident makes ids, secrets and the hashes that stand in for personal data.
package ident

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/oklog/ulid/v2"
)

// New returns an id that sorts by the given time, and within one millisecond by
// the order of the calls. It is no secret.
func New(at time.Time) string {
	return ulid.MustNew(ulid.Timestamp(at), ulid.DefaultEntropy()).String()
}

// Moment returns the prefix of every id that [New] makes at a time. A time before 1970 counts as 1970.
func Moment(at time.Time) string {
	const timeDigits = 10
	return ulid.MustNew(uint64(max(0, at.UnixMilli())), nil).String()[:timeDigits]
}

// Time is when an id from [New] was made. It is zero for any other text.
func Time(id string) time.Time {
	parsed, err := ulid.Parse(id)
	if err != nil {
		return time.Time{}
	}
	return ulid.Time(parsed.Time()).UTC()
}

// Secret returns 26 letters and digits that nobody can guess.
func Secret() string { return rand.Text() }

// Short returns a random id of 12 lower-case letters and digits.
func Short() string { return strings.ToLower(rand.Text()[:12]) }

// Hash returns 128 bits that stand for the parts, in their order.
func Hash(parts ...string) string {
	var framed []byte
	for _, part := range parts {
		framed = fmt.Appendf(framed, "%d:%s", len(part), part)
	}
	sum := sha256.Sum256(framed)
	return hex.EncodeToString(sum[:16])
}

// Lengths are checked separately: a counted repeat takes milliseconds to compile, at every cold start.
var (
	shape  = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	chosen = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_-]+$`) })
)

// Valid reports whether text from outside could be an id.
func Valid(id string) bool { return len(id) <= 100 && shape.MatchString(id) }

// Choosable reports whether a user may give text as an id: up to 64 letters of any script,
// digits, hyphens and underscores.
func Choosable(id string) bool { return utf8.RuneCountInString(id) <= 64 && chosen().MatchString(id) }

// Sortable reports whether text has the form of an id from [New].
func Sortable(id string) bool { return len(id) == ulid.EncodedSize && Valid(id) }
