package behaviour

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/app"
	appstaff "jiwon/internal/app/staff"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/cache"
)

// The index stores a word without the beginning that it shares with the one before, so each of these begins alone.
var secrets = []string{"Xyzzy Plugh", "quux@example.net", "1frobnitz", "2wibble", "3zorkmid"}

func applyWithSecrets(s *stacktest.Stack, p string) string {
	id := s.Apply(
		p,
		0,
		J{"name": secrets[0], "email": secrets[1], "answers": J{"why": secrets[2]}},
		withResume(s, p, "cv.txt", []byte(secrets[3])),
	)
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": secrets[4]}, nil)
	return id
}

func putting(ending string) func(*local.Call) bool {
	return func(call *local.Call) bool {
		in, ok := call.Input.(*s3.PutObjectInput)
		return ok && strings.HasSuffix(*in.Key, ending)
	}
}

func TestIndexerThatWasStalledAcrossADeletionLeavesNoByteOfThePerson(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ending string
		dies   bool
	}{
		"a block, and dies": {".rows.json.gz", true}, "a segment, and dies": {".sqlite", true}, "a block, and goes on": {".rows.json.gz", false},
	} {
		t.Run("it writes "+name, func(t *testing.T) {
			s, p := setup(t, essay)
			id, other := applyWithSecrets(s, p), s.Apply(p, 1, J{"answers": J{"why": "stays"}})
			s.Settle()
			s.Break(local.StreamFault)
			s.Do("POST /v1/applicants/"+other+"/notes", J{"text": "later"}, nil)
			s.Mend()

			var held atomic.Bool
			gate, ended := make(chan struct{}), make(chan struct{})
			release := sync.OnceFunc(func() { close(gate) })
			t.Cleanup(release)
			s.Intercept(stacktest.First(1, putting(c.ending)), func(_ context.Context, _ *local.Call, do func() error) error {
				held.Store(true)
				<-gate
				if err := do(); !c.dies {
					return err
				}
				return local.ErrDied
			})
			go func() {
				_ = s.Invoke(t.Context(), "Catalog", J{}, nil)
				close(ended)
			}()
			s.Eventually("indexing to stall", held.Load)
			s.Do("DELETE /v1/applicants/"+id, nil, nil)
			s.Eventually("another indexing run", func() bool { return s.Waiting() == 0 })
			s.Must(s.Invoke(t.Context(), "Redrive", J{"mode": outbox.Hurry}, nil))
			s.Eventually("the scrub to see that", func() bool { return strings.Contains(s.Logs(), `"kind":"scrub"`) })
			release()
			<-ended
			equal(t, "the stalled run left something", len(s.Traces(secrets...)) > 0, c.dies)
			equal(t, "lists", []int{s.Page().Total, s.Page("text", secrets[3]).Total, s.Page("text", "stays later").Total}, []int{1, 0, 1})

			s.Pass(45 * time.Second)
			equal(t, "traces", s.Traces(secrets...), nil)
			s.AuditIsClean()
		})
	}
}

func TestIndexerWritesNothingAfterItsLife(t *testing.T) {
	s, p := setup(t, essay)
	arrived, release := s.Hold(func(call *local.Call) bool {
		return by("Catalog", "BatchGetItem")(call) || by("Catalog", "Query")(call)
	})
	s.Apply(p, 0)
	arrived()
	s.Advance(snapshot.IndexerTimeout)
	late := s.Record()
	release()
	s.Settle()
	// The stream tries again, so only that try's block and manifest are written, and the late run's head is read in vain.
	calls := late()
	firstPut := slices.IndexFunc(calls, by("Catalog", "PutObject"))
	equal(t, "the head was read anew before any object was written", slices.ContainsFunc(calls[:firstPut], by("Catalog", "GetItem")), true)
	equal(t, "waiting", s.Waiting(), 0)
}

func TestDeletionThatCannotBeIndexedBecomesADeadLetter(t *testing.T) {
	s, p := setup(t, essay)
	id := applyWithSecrets(s, p)
	s.Settle()
	s.Break(local.IndexFault)
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	equal(t, "lists", s.Page().Total+s.Page("text", secrets[2]).Total, 0)
	s.Pass(snapshot.Stalled + time.Minute)
	equal(t, "dead letter", s.DeadLetters()[0].Kind, snapshot.Scrub.Name)
	s.Mend()
	s.Pass(time.Minute)
	s.Pass(time.Minute)
	equal(t, "traces and dead letters", []int{len(s.Traces(secrets...)), len(s.DeadLetters())}, []int{0, 0})
}

func TestFunctionDropsItsStaleCopiesAtTheNextRequest(t *testing.T) {
	s, p := setup(t, essay)
	held := cache.New(1<<30, time.Hour, s.Now)
	s.Must(s.Replace("Staff", func(f app.Function) (any, error) { return appstaff.BuildWith(f, held) }))
	id := applyWithSecrets(s, p)
	s.Apply(p, 1, J{"answers": J{"why": "stays"}})
	s.Settle()
	s.Page("text", "stays")
	before := held.Names()
	equal(t, "cached", before, snapshotObjects(s, ""))
	calls := s.Record()
	s.Page("text", "nothing")
	equal(t, "a warm list fetches nothing", slices.ContainsFunc(calls(), stacktest.Op("GetObject")), false)

	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Settle()
	s.NewCompany("Another").Do("GET /v1/company", nil, nil)
	equal(t, "stale copies", slices.DeleteFunc(before, func(key string) bool { return !slices.Contains(held.Names(), key) }), nil)
}

func TestListWhoseBlockIsCollectedMeanwhileReadsTheHeadAgain(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	s.Settle()
	arrived, release := s.Hold(by("Staff", "GetObject"))
	total := make(chan int)
	go func() { total <- s.Page().Total }()
	arrived()
	s.Apply(p, 1)
	s.Eventually("indexing", func() bool { return s.Waiting() == 0 })
	release()
	equal(t, "total", <-total, 2)
	equal(t, "it fell back on the metas", strings.Contains(s.Logs(), "read from the metas"), false)
}

func TestListsOutliveTheBucket(t *testing.T) {
	s, p := setup(t, essay)
	s.Apply(p, 0, J{"answers": J{"why": "words"}})
	s.Settle()
	s.Fail(stacktest.Op("GetObject"), local.Unavailable)
	id := s.Apply(p, 1)
	page := s.Page("text", "words")
	equal(t, "lists", []any{len(s.Find()), idsOf(s.Find("q", stacktest.Email(1))), page.Total, *page.Unindexed}, []any{2, []string{id}, 0, 1})
	contains(t, s.Logs(), "read from the metas")
}
