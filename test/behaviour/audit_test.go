package behaviour

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/platform/table"
)

func replaceSegment(s *stacktest.Stack, data []byte) {
	s.Must(s.Files.Put(s.T.Context(), snapshotObjects(s, ".sqlite")[0], "application/vnd.sqlite3", bytes.NewReader(data)))
}

func TestAuditNamesEachKindOfDamageAndRepairsIt(t *testing.T) {
	remove := func(s *stacktest.Stack, keys ...table.Key) {
		s.Change(func(tx *table.Tx) {
			for _, key := range keys {
				key.Delete(tx)
			}
		})
	}
	for name, c := range map[string]struct {
		kind   string
		damage func(s *stacktest.Stack, p, id string)
	}{
		"summary": {"meta", func(s *stacktest.Stack, p, id string) { remove(s, search.SummaryItem(p, id).Key) }},
		"row": {"catalog", func(s *stacktest.Stack, p, id string) {
			s.Break(local.IndexFault)
			s.Do("PATCH /v1/applicants/"+id, J{"stage": "offer"}, nil)
			s.Settle()
			remove(s, search.PendingChangeItem(p, id).Key)
			s.Mend()
		}},
		"blocks": {"catalog", func(s *stacktest.Stack, _, _ string) { s.Must(s.Files.Empty(s.T.Context(), snapshot.Folder)) }},
		"head": {"catalog", func(s *stacktest.Stack, _, _ string) {
			s.Change(func(tx *table.Tx) { snapshot.HeadItem(s.ID).Overwrite(tx, &snapshot.Head{}) }) // as a backup had it
		}},
		"rebuild": {"catalog", func(s *stacktest.Stack, _, _ string) {
			s.Change(func(tx *table.Tx) {
				snapshot.HeadItem(s.ID).Overwrite(tx, &snapshot.Head{Generation: 99, Rebuilding: true})
			})
		}},
		"damaged segment": {"catalog", func(s *stacktest.Stack, _, _ string) { replaceSegment(s, []byte("no database")) }},
		"wrong segment": {"catalog", func(s *stacktest.Stack, _, _ string) {
			other, err := fulltext.Segment{}.Update(s.T.Context(), nil, []fulltext.Entry{
				{Source: fulltext.Source{Owner: "STRANGER", Name: "note:0"}, Text: "x"},
			})
			s.Must(err)
			replaceSegment(s, other)
		}},
		"indexing": {"catalog_lag", func(s *stacktest.Stack, _, id string) {
			s.Break(local.StreamFault)
			s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "Later"}, nil)
			s.Mend()
			s.Advance(time.Hour)
		}},
		"applicant": {"stray", func(s *stacktest.Stack, _, id string) { remove(s, application.Item(s.ID, id).Key) }},
		"counter": {"count", func(s *stacktest.Stack, p, _ string) {
			s.Change(func(tx *table.Tx) { posting.CounterItem(p, 3).Overwrite(tx, &posting.Counts{"offer": 7}) })
		}},
		"group": {"duplicates", func(s *stacktest.Stack, _, _ string) {
			items := s.Items()
			remove(s, items[slices.IndexFunc(items, func(i local.Item) bool { return i.Text("type") == "group" })].Key())
		}},
		"object": {"orphan_object", func(s *stacktest.Stack, _, id string) {
			s.Must(s.Files.Put(s.T.Context(), files.Published(s.ID, id, "photo", 9)+"x", "text/plain", strings.NewReader("x")))
		}},
		"sweep": {"overdue", func(s *stacktest.Stack, p, _ string) {
			s.Break(local.StreamFault)
			s.Apply(p, 5)
			s.Mend()
			s.Advance(time.Hour)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			id := s.Apply(p, 0)
			s.Apply(p, 0)
			s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "Knows Erlang"}, nil)
			s.AuditIsClean()
			c.damage(s, p, id)
			violations := s.Violations()
			contains(t, strings.Join(api.Map(violations, func(v audit.Violation) string { return v.Kind }), " "), c.kind)
			s.Must(audit.Repair(t.Context(), violations))
			s.AuditIsClean()
			equal(t, "search finds it", slices.Contains(idsOf(s.Find("q", stacktest.Email(0))), id), name != "applicant")
			equal(t, "its words find it", slices.Contains(idsOf(s.Find("text", "erlang")), id), name != "applicant")
		})
	}
}

func TestAuditNamesAMissingObjectThatItCannotRepair(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))})
	s.Settle()
	s.Must(s.Files.Empty(t.Context(), files.PublishedFolder))
	violations := s.Violations()
	s.Must(audit.Repair(t.Context(), violations))
	equal(
		t,
		"violation",
		[]any{len(violations), violations[0].Kind, violations[0].Subject, violations[0].Repaired},
		[]any{2, "missing_object", id, false},
	)
}

// The emulator answers a scan in one piece, so the test tears one itself: the first scan
// sees an applicant whose meta is not there yet.
func TestAuditRaisesNoAlarmOnHalfATransaction(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Settle()
	item := search.SummaryItem(p, id)
	summary, err := item.Get(t.Context(), s.DB)
	s.Must(err)
	s.Change(func(tx *table.Tx) { item.Delete(tx) })
	violations, err := audit.Audit{DB: s.DB, Bucket: s.Files, Progress: func() {
		s.Change(func(tx *table.Tx) { item.Overwrite(tx, summary) })
	}}.Run(t.Context())
	s.Must(err)
	equal(t, "violations", len(violations), 0)
}

func TestAuditRaisesNoAlarmWhileTheStackIsAtWork(t *testing.T) {
	s, p := setup(t)
	ctx, stop := context.WithCancel(t.Context())
	found := make(chan []audit.Violation)
	go func() {
		var all []audit.Violation
		for ctx.Err() == nil {
			violations, err := audit.Audit{DB: s.DB, Bucket: s.Files}.Run(t.Context())
			if all = append(all, violations...); err != nil {
				t.Error(err)
			}
		}
		found <- all
	}()
	for n := range 12 {
		id := s.Apply(p, n%4, J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))})
		s.Do("PATCH /v1/applicants/"+id, J{"email": stacktest.Email(n % 3), "stage": "offer"}, nil)
		if n%2 == 0 {
			s.Do("DELETE /v1/applicants/"+id, nil, nil)
		}
	}
	s.Settle()
	stop()
	for _, v := range <-found {
		t.Errorf("false alarm: %s %s: %s", v.Kind, v.Subject, v.Detail)
	}
}

func TestAuditRepairsNothingWhileAnItemIsOfANewerFormat(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))})
	s.Settle()
	items := s.Items()
	newer := items[slices.IndexFunc(items, func(i local.Item) bool { return i.Text("type") == "applicant" })]
	newer["v"] = &types.AttributeValueMemberN{Value: "99"}
	_, err := dynamodb.NewFromConfig(s.AWS).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &s.Table.Name, Item: newer})
	s.Must(err)
	equal(t, "refused", audit.Repair(t.Context(), s.Violations()) != nil, true)
	equal(
		t,
		"items, objects and count",
		[]int{len(s.Items()), len(s.Objects(files.PublishedFolder)), s.Posting(p).ApplicantCount},
		[]int{len(items), 2, 1},
	)
}
