package behaviour

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

// tamper changes the stored items that are chosen, behind the functions' backs, and returns their keys.
func tamper(s *stacktest.Stack, chosen func(local.Item) bool, change func(local.Item)) (keys []table.Key) {
	s.T.Helper()
	for _, item := range s.Items() {
		if chosen(item) {
			change(item)
			_, err := dynamodb.NewFromConfig(s.AWS).PutItem(s.T.Context(), &dynamodb.PutItemInput{TableName: &s.Table.Name, Item: item})
			s.Must(err)
			keys = append(keys, item.Key())
		}
	}
	return keys
}

func ofType(names ...string) func(local.Item) bool {
	return func(item local.Item) bool { return slices.Contains(names, item.Text("type")) }
}

func TestFieldFromTheFutureSurvivesAnEditButNotADeletion(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Settle()
	chosen := ofType("applicant", "summary", "posting", "company")
	tamper(s, chosen, func(item local.Item) {
		item["doc"] = text(`{"future":"FUTURE ` + item.Text("type") + `",` + item.Text("doc")[1:])
		item["rev"] = text("future") // without its cached revisions
		item["future_pk"] = text("INDEXED " + item.Text("type"))
	})
	s.Do("PATCH /v1/applicants/"+id, J{"name": "홍길동", "stage": "offer"}, nil)
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "A note"}, nil)
	s.Do("PATCH /v1/postings/"+p, J{"title": "Renamed"}, nil)
	s.Do("PATCH /v1/company", J{"name": "Renamed"}, nil)
	s.Settle()
	all := []string{"FUTURE posting", "FUTURE company", "FUTURE applicant", "FUTURE summary", "INDEXED applicant"}
	equal(t, "after the edits", s.Traces(all...), all)

	contains(t, string(s.Object(snapshotObjects(s, ".rows.json.gz")[0])), "FUTURE summary")

	s.Fail(func(call *local.Call) bool { return call.Function == "Bookkeeping" }, local.ErrDied) // before any purge
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	equal(t, "after the deletion", s.Traces(all...), all[:2])
}

func TestDamagedItemsStopNoSweepOrListAndTheAuditNamesThem(t *testing.T) {
	s, p := setup(t)
	broken := s.NewPosting()
	s.Settle()
	s.Break(local.StreamFault)
	ids := []string{s.Apply(p, 0), s.Apply(p, 1), s.Apply(p, 2)}
	s.Do("POST /v1/applicants/"+ids[0]+"/notes", J{"text": "A note"}, nil)
	damaged := tamper(s, func(item local.Item) bool {
		about := func(id string) bool { return strings.Contains(item.Text("doc"), id) }
		return ofType("summary", "effect")(item) && about(ids[1]) || ofType("marker")(item) && !about(ids[0]) ||
			ofType("posting")(item) && about(broken) || ofType("note")(item)
	}, func(item local.Item) { item["doc"] = text(`{"id": [`) })
	// A damaged pending change is made up for from the summary, and a damaged summary from the applicant.
	everyone := []string{ids[2], ids[1], ids[0]}
	equal(t, "the list before indexing", idsOf(s.Find()), everyone)
	damaged = slices.DeleteFunc(damaged, func(key table.Key) bool { return strings.HasPrefix(key.Partition, "markers") })
	s.Mend()
	s.Pass(sweptAfter)

	mails := s.MailsTo()
	equal(t, "receipts", []int{len(mails[stacktest.Email(0)]), len(mails[stacktest.Email(2)])}, []int{1, 1})
	equal(t, "the posting's list", idsOf(s.Find("posting_id", p)), everyone)
	equal(t, "the company's list", idsOf(s.Find()), everyone)
	equal(t, "a search", len(s.Find("q", stacktest.Email(2))), 1)
	equal(t, "notes", len(s.Applicant(ids[0]).Notes), 0)
	var postings struct{ Items []J }
	s.Do("GET /v1/postings", nil, &postings)
	equal(t, "postings", len(postings.Items), 1)
	contains(t, s.Logs(), `"UnreadableItems":1`)

	var named, want []string
	for _, v := range s.Violations() {
		if v.Kind == "unreadable" {
			named = append(named, v.Subject)
		}
	}
	for _, key := range damaged {
		want = append(want, key.Partition+" "+key.Sort)
	}
	equal(t, "named by the audit", sorted(named...), sorted(want...))
}

func TestRecordOfAnUnknownTypeIsErasedWithItsApplicant(t *testing.T) {
	s, p := setup(t)
	id, other := s.Apply(p, 0), s.Apply(p, 1)
	reviews := &table.Type[string]{Name: "from_the_future"}
	for _, who := range []string{id, other} {
		s.Change(func(tx *table.Tx) {
			for n := range 25 {
				reviews.At(application.Partition(s.ID, who), fmt.Sprint("review#", n)).Put(tx, new("ABOUT "+who))
			}
		})
		s.Must(s.Files.Put(t.Context(), files.FolderOf(s.ID, who)+"text/0", "text/plain", strings.NewReader("x")))
	}
	s.Settle()
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Settle()
	equal(t, "traces", s.Traces("ABOUT "+id, "ABOUT "+other), []string{"ABOUT " + other})
	equal(t, "objects", s.Objects(files.PublishedFolder), []string{files.FolderOf(s.ID, other) + "text/0"})
	equal(t, "receipts' rows", len(s.Rows(messages.Receipt.Name)), 2)
}

func TestPurgeComesAgainAfterAWorkerThatWasAtWork(t *testing.T) {
	s, p := setup(t)
	arrived, release := s.Hold(stacktest.Op("SendEmail"))
	id := s.Apply(p, 0)
	arrived()
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Eventually("the purge to wait", func() bool {
		return slices.ContainsFunc(
			stacktest.Values[outbox.Row](s, s.Items(), "effect"),
			func(r *outbox.Row) bool { return r.Kind == privacy.Purge.Name && r.State == outbox.Postponed },
		)
	})
	s.Change(func(tx *table.Tx) { // as that worker might
		(&table.Type[string]{Name: "late"}).At(application.Partition(s.ID, id), "late").Put(tx, new("WRITTEN LATE"))
	})
	release()
	s.Pass(time.Minute)
	equal(t, "traces", s.Traces("WRITTEN LATE"), nil)
	equal(t, "the purge", s.Row(privacy.Purge.Name).State, outbox.Done)
}

func TestDamagedSummaryLeavesNobodyOutOfAnExportOrAMove(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.Settle()
	tamper(
		s,
		func(item local.Item) bool { return ofType("summary")(item) && item.Text("sk") == ids[1] },
		func(item local.Item) { item["doc"] = text("{") },
	)
	contains(t, exportedCSV(s, p), stacktest.Email(1))
	s.Do("POST /v1/moves", J{"posting_id": p, "from_stage": "applied", "to_stage": "offer"}, nil)
	s.Settle()
	equal(t, "moved", sorted(idsOf(s.Find("stage", "offer"))...), ids)
	s.AuditIsClean()
}

func TestDamagedApplicantStopsNoErasure(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 12)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()
	tamper(s, func(item local.Item) bool {
		return ofType("applicant")(item) && strings.HasSuffix(item.Text("pk"), ids[7])
	}, func(item local.Item) { item["doc"] = text(item.Text("doc") + "}") })
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	s.Pass(3 * time.Minute)
	equal(t, "traces", s.Traces(stacktest.Email(0), stacktest.Email(7), stacktest.Email(11)), nil)
	s.AuditIsClean()
}

func TestDamagedEffectRaisesTheAlarmOnTheOldest(t *testing.T) {
	s, p := setup(t)
	s.Break(local.StreamFault)
	s.Apply(p, 0)
	tamper(
		s,
		func(item local.Item) bool { return ofType("effect")(item) && item.Text("state") == "pending" },
		func(item local.Item) { item["doc"] = text("{") },
	)
	s.Pass(time.Hour)
	equal(t, "an age of 55 minutes", regexp.MustCompile(`"OldestEffectAge":33\d\d,`).MatchString(s.Logs()), true)
}

func damageApplicant(s *stacktest.Stack, id string) {
	s.Settle()
	tamper(s, func(item local.Item) bool { return ofType("applicant")(item) && strings.HasSuffix(item.Text("pk"), id) },
		func(item local.Item) { item["doc"] = text(item.Text("doc") + "}") })
}

func TestExportGoesOnPastADamagedApplicantAndNamesThem(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	damageApplicant(s, ids[1])
	for name, who := range map[string]J{"everyone": {}, "a selection": {"ids": ids}} {
		id := s.Create("POST /v1/exports", stacktest.With(who, J{"posting_id": p, "format": "csv", "files": true}))
		s.Settle()
		var export staff.Export
		s.Do("GET /v1/exports/"+id, nil, &export)
		equal(t, name, []any{export.State, export.Exported, len(export.Skipped)}, []any{job.Done, 2, 1})
		equal(t, "who, and why", []string{export.Skipped[0].ApplicantID, export.Skipped[0].Code}, []string{ids[1], "damaged"})
		equal(t, "rows", strings.Count(string(download(s, export.URL)), "@example.com"), 2)
	}
}

func TestRepairGoesOnPastADamagedApplicantAndLeavesAllOfTheirs(t *testing.T) {
	s, p := setup(t)
	damaged := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.txt", []byte("A CAREER"))})
	duplicate, other := s.Apply(p, 0), s.Apply(p, 1)
	s.Do("POST /v1/applicants/"+damaged+"/notes", J{"text": "A NOTE"}, nil)
	damageApplicant(s, damaged)
	s.Change(func(tx *table.Tx) { search.SummaryItem(p, other).Delete(tx) })
	s.Must(audit.Repair(t.Context(), s.Violations()))
	s.Settle()
	equal(t, "what is left", violationKinds(s), []string{"unreadable"})
	equal(t, "listed, and counted", []int{len(s.Find()), s.Posting(p).ApplicantCount}, []int{3, 3})
	equal(t, "marked", sorted(idsOf(s.Find("duplicate", "true"))...), sorted(damaged, duplicate))
	notes := stacktest.Values[application.Note](s, s.Items(), "note")
	equal(t, "their note and file", []int{len(notes), len(s.Objects(files.PublishedFolder))}, []int{1, 2})
}

func TestDamagedPostingHoldsBackTheRepairsOfItsCompanyAlone(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	elsewhere := s.NewCompany("Other")
	theirs := elsewhere.NewPosting()
	id := elsewhere.Apply(theirs, 1)
	s.Settle()
	s.Change(func(tx *table.Tx) {
		search.SummaryItem(theirs, id).Delete(tx)
		(&table.Type[string]{Name: "slot_of_a_kind"}).At(posting.Partition(p), "x").Put(tx, new("OF THE POSTING"))
	})
	tamper(s, func(item local.Item) bool { return item.Key() == posting.Item(p).Key }, func(item local.Item) { item["doc"] = text("{") })
	contains(t, fmt.Sprint(audit.Repair(t.Context(), s.Violations())), s.ID)
	equal(t, "what looked stray", s.Traces("OF THE POSTING"), []string{"OF THE POSTING"})
	equal(t, "the other company is mended", slices.Contains(violationKinds(s), "meta"), false)
}
