package stacktest

import (
	"flag"
	"hash/crc32"
	"os"
	"strconv"
	"testing"
	"time"
)

// All reports whether the tests run at their whole breadth, as JIWON_TESTS=all asks. Otherwise the slow ones are sampled.
func All() bool { return os.Getenv("JIWON_TESTS") == "all" }

// Offset says which sample runs. It moves on each day, so that every sample gets its turn. JIWON_SAMPLE sets it.
func Offset(t testing.TB) int {
	t.Helper()
	offset := int(time.Now().Unix() / int64(Day.Seconds()))
	if given := os.Getenv("JIWON_SAMPLE"); given != "" {
		parsed, err := strconv.ParseUint(given, 10, 31)
		if err != nil {
			t.Fatalf("JIWON_SAMPLE must be a whole number: %v", err)
		}
		offset = int(parsed)
	}
	t.Logf("JIWON_SAMPLE=%d repeats this sample", offset)
	return offset
}

// Slow skips a test that takes seconds, unless it is in today's sample of one in six.
func Slow(t testing.TB) {
	t.Helper()
	Sample(t, int(crc32.ChecksumIEEE([]byte(t.Name()))), 6)
}

// Sample runs one in so many of a test's cases, in turn, and skips the others. place is the number of this case. A test
// that is asked for with -run is never skipped.
func Sample(t testing.TB, place, oneIn int) {
	t.Helper()
	if !All() && flag.Lookup("test.run").Value.String() == "" && place%oneIn != Offset(t)%oneIn {
		t.Skip("it is slow, and not in this sample; JIWON_TESTS=all runs it")
	}
}
