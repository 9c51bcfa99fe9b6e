// Package behaviour tests what users see, through the real handlers and SDK on the local stack.
package behaviour

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

type J = stacktest.J

// setup starts a stack with one posting, whose stages exist.
func setup(t *testing.T, posting ...J) (*stacktest.Stack, string) {
	t.Helper()
	t.Parallel()
	s := stacktest.New(t)
	id := s.NewPosting(posting...)
	s.Settle()
	return s, id
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func idsOf(found []staff.Summary) []string {
	return api.Map(found, func(s staff.Summary) string { return s.ID })
}

func sorted(ids ...string) []string { return slices.Sorted(slices.Values(ids)) }

func locations(problem api.Problem) []string {
	return sorted(api.Map(problem.Errors, func(f api.FieldProblem) string { return f.Location })...)
}

func outcomes(row *outbox.Row) []outcome.Outcome {
	return api.Map(row.Attempts, func(a outbox.Attempt) outcome.Outcome { return a.Outcome })
}

func effectOf(t *testing.T, a staff.Applicant, kind outbox.KindName) staff.Effect {
	t.Helper()
	i := slices.IndexFunc(a.Effects, func(e staff.Effect) bool { return e.Kind == kind })
	if i < 0 {
		t.Fatalf("the applicant has no %s effect", kind)
	}
	return a.Effects[i]
}

// oneMailEach checks that the first n people, and nobody else, got exactly one mail.
func oneMailEach(t *testing.T, mails map[string][]local.Sent, n int) {
	t.Helper()
	equal(t, "recipients", len(mails), n)
	for i := range n {
		equal(t, "mails to "+stacktest.Email(i), len(mails[stacktest.Email(i)]), 1)
	}
}

var noPhone = J{"phone": ""}

// sweptAfter is long enough for a sweep to restart what the stream dropped.
const sweptAfter = 6 * time.Minute

// by chooses one function's calls of an operation.
func by(function, operation string) func(*local.Call) bool {
	return func(call *local.Call) bool { return call.Function == function && call.Operation == operation }
}

// snapshotObjects returns the search snapshot's objects of one sort.
func snapshotObjects(s *stacktest.Stack, ending string) []string {
	return slices.DeleteFunc(s.Objects(snapshot.Folder), func(key string) bool { return !strings.HasSuffix(key, ending) })
}

// fetch returns a public page, whatever its status.
func fetch(s *stacktest.Stack, path string) string {
	return formKey.ReplaceAllString(fetchFrom(s, s.URL+path), "")
}

// formKey is new at each view of a page.
var formKey = regexp.MustCompile(`name="key" value="\w+"`)

func fetchFrom(s *stacktest.Stack, address string) string {
	s.T.Helper()
	response, err := http.Get(address)
	s.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.Must(err)
	return string(body)
}
