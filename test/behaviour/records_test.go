package behaviour

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
)

func marked(s *stacktest.Stack) []string {
	s.Settle()
	return sorted(idsOf(s.Find("duplicate", "true"))...)
}

func TestBlanksNeverMatch(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0, J{"name": "홍길동"}, noPhone)
	s.Apply(p, 1, J{"name": "홍길동"}, noPhone)
	s.Keyed("k").
		Do(register, J{"posting_id": p, "applicants": []J{{"name": "A", "phone": "010-0000-0001"}, {"name": "B", "phone": "010-0000-0002"}}}, nil)
	equal(t, "duplicates", marked(s), nil)
}

func TestSameNameAndPhoneMatchHoweverTheyAreWritten(t *testing.T) {
	s, p := setup(t)
	a := s.Apply(p, 0, J{"name": "홍길동", "phone": "010-0000-1001"})
	b := s.Apply(p, 1, J{"name": "홍 길동", "phone": "+82 10 0000 1001"})
	equal(t, "duplicates", marked(s), sorted(a, b))
	equal(t, "who", s.Applicant(a).Duplicates, []string{b})
	equal(t, "on what", s.Applicant(b).Matches[0].On, []duplicates.Match{duplicates.SameNameAndPhone})

	s.Do("PATCH /v1/applicants/"+b, J{"phone": nil}, nil)
	equal(t, "after an edit", marked(s), nil)
}

func TestOnePersonInTwoPostingsIsNoDuplicate(t *testing.T) {
	s, p := setup(t)
	s.Apply(p, 0)
	s.Apply(s.NewPosting(), 0)
	equal(t, "duplicates", marked(s), nil)
	equal(t, "applicants", len(s.Find()), 2)
}

func TestLastOfThreeCopiesIsUnmarked(t *testing.T) {
	s, p := setup(t)
	ids := []string{s.Apply(p, 0), s.Apply(p, 0), s.Apply(p, 0)}
	equal(t, "three", marked(s), ids)
	s.Do("DELETE /v1/applicants/"+ids[0], nil, nil)
	equal(t, "two", marked(s), ids[1:])
	s.Do("DELETE /v1/applicants/"+ids[1], nil, nil)
	equal(t, "one", marked(s), nil)
}

func TestMarkSetWhileAnEditIsBeingCheckedIsCleared(t *testing.T) {
	s, p := setup(t)
	first := s.Apply(p, 0, noPhone)
	s.Settle()
	marking, mark := s.Hold(stacktest.Puts(duplicates.Check.Name, outbox.Done))
	s.Apply(p, 0, noPhone)
	marking()

	// The edit's check has read the unmarked summary, and is about to read the group that it leaves.
	leaving, leave := s.Hold(func(call *local.Call) bool {
		get, ok := call.Input.(*dynamodb.GetItemInput)
		return ok && reflect.DeepEqual(get.Key["sk"], &types.AttributeValueMemberS{Value: ident.Hash(p, stacktest.Email(0))})
	})
	s.Do("PATCH /v1/applicants/"+first, J{"email": "other@example.com"}, nil)
	leaving()
	mark()
	s.Eventually("both to be marked", func() bool { return len(s.Find("duplicate", "true")) == 2 })
	leave()
	equal(t, "duplicates", marked(s), nil)
}

func stagesOf(s *stacktest.Stack, p string) (stages []string) {
	s.Settle()
	for _, stage := range s.Posting(p).Stages {
		stages = append(stages, fmt.Sprint(stage.Name, " ", stage.ApplicantCount))
	}
	return stages
}

func TestApplicationBeforeItsStagesExistSucceeds(t *testing.T) {
	s, _ := setup(t)
	s.Break(local.StreamFault)
	p := s.NewPosting(J{"language": "en"})
	s.Mend()
	s.Apply(p, 0)
	equal(
		t,
		"the stages effect still waits",
		slices.ContainsFunc(s.Rows(posting.Stages.Name), func(r *outbox.Row) bool { return r.State == outbox.Pending }),
		true,
	)
	s.Pass(6 * time.Minute)
	equal(t, "stages", stagesOf(s, p), []string{"Applied 1", "Screening 0", "Interview 0", "Offer 0", "Hired 0", "Rejected 0"})
}

func TestStagesAreRenamedAddedAndReorderedButNotRemoved(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	stages := []J{
		{"id": "rejected", "name": "F"},
		{"name": "Task"},
		{"id": "applied", "name": "A"},
		{"id": "screening", "name": "B"},
		{"id": "interview", "name": "C"},
		{"id": "offer", "name": "D"},
		{"id": "hired", "name": "E"},
	}
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, J{"stages": stages[1:]})
	s.Do("PATCH /v1/postings/"+p, J{"stages": stages}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"stage": s.Posting(p).Stages[1].ID}, nil)
	equal(t, "stages", stagesOf(s, p), []string{"F 0", "Task 1", "A 0", "B 0", "C 0", "D 0", "E 0"})
}

func TestSearchFollowsAnEditAndAStaleEditIsRefused(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0, J{"name": "홍길동"})
	version := s.Applicant(id).Version
	s.Break(local.StreamFault) // no effect may be needed
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "A note changes no version"}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"name": "홍길순", "version": version}, nil)
	equal(t, "searches", []int{len(s.Find("q", "길순")), len(s.Find("q", "길동"))}, []int{1, 0})
	s.Refused(http.StatusConflict, "PATCH /v1/applicants/"+id, J{"name": "임꺽정", "version": version})
	a := s.Applicant(id)
	equal(t, "applicant", []string{a.Name, a.Notes[0].Text}, []string{"홍길순", "A note changes no version"})
}

func TestDeletionLeavesNoTraceInTableBucketOrLogs(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"team@example.com"}, "questions": []J{{"id": "why", "label": "Why?", "type": "text"}}})
	id := s.Keyed("k").Apply(p, 0, J{
		"name":    "탁뷁쉛",
		"email":   "qzvx@example.net",
		"phone":   "010-0000-8642",
		"answers": J{"why": "MYANSWER"},
		"photo": s.Upload(
			p,
			application.Photo,
			"MYFACE.jpg",
			sample.Photo(60, 60),
		),
		"resume": s.Upload(p, application.Resume, "MYLIFE.pdf", sample.PDF("x")),
	})
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "MYNOTE"}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"name": "Zyxwv Qqq", "stage": "offer", "notify": true}, nil)
	s.Find("q", "zyxwv")
	s.Settle()
	held := []string{"Zyxwv", "qzvx", "1000008642", "MYANSWER", "MYNOTE", "answer:why", "MYFACE", "MYLIFE"}
	equal(t, "before", s.Traces(held...), held)

	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Settle()
	equal(t, "after", s.Traces(append(held, "zyxwv", "탁", "뷁", "쉛", "ㅂㅅ")...), nil)
	equal(t, "objects", s.Objects(""), nil)
	equal(
		t,
		"pending changes and groups",
		slices.ContainsFunc(s.Items(), func(i local.Item) bool { return i.Text("type") == "marker" || i.Text("type") == "group" }),
		false,
	)
	s.AuditIsClean()
}

func TestDeletionHoldsWhileItsPurgeFailsAndItsReceiptIsSkipped(t *testing.T) {
	s, p := setup(t)
	s.Break(local.MailFault)
	id := s.Apply(p, 0)
	s.Settle() // a purge is postponed while an attempt is under way
	s.Fail(stacktest.Puts(privacy.Purge.Name, outbox.Done), local.Unavailable)
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	equal(t, "lists", len(s.Find())+len(s.Find("q", stacktest.Email(0)))+len(s.Find("posting_id", p)), 0)
	equal(t, "purge", s.Row(privacy.Purge.Name).State, outbox.Dead)
	s.Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)
	s.Mend()
	s.Pass(time.Minute)
	s.Pass(time.Hour) // both were replayed at once, so it may have been postponed for the receipt
	equal(
		t,
		"states",
		[]outbox.State{s.Row(privacy.Purge.Name).State, s.Row(messages.Receipt.Name).State},
		[]outbox.State{outbox.Done, outbox.Skipped},
	)
}

func TestErasingAPostingWaitsForItsMessagesUnlessForced(t *testing.T) {
	s, p := setup(t, J{"description": "About the job"})
	erase := "DELETE /v1/postings/" + p
	s.Break(local.MailFault)
	s.Apply(p, 0)
	contains(t, s.Refused(http.StatusConflict, erase, nil).Detail, "Close")
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()
	contains(t, s.Refused(http.StatusConflict, erase, nil).Detail, "not been sent")
	s.Do("DELETE /v1/postings/"+s.NewPosting(J{"status": "closed"}), nil, nil)

	s.Do(erase+"?force=true", nil, nil)
	s.Refused(http.StatusNotFound, "GET /v1/postings/"+p, nil)
	s.Pass(3 * time.Minute)
	equal(t, "traces", s.Traces(stacktest.Email(0), "About the job"), nil)
	s.AuditIsClean()
}

func TestRetentionErasesAPostingOf300OnlyWhenItIsDue(t *testing.T) {
	s, p := setup(t, J{"closes_at": time.Now().Add(time.Hour), "retention_days": 10})
	kept := s.Apply(s.NewPosting(), 999)
	s.Register(p, 0, 300)
	s.Do("PATCH /v1/postings/"+p, J{"retention_days": 30}, nil)
	s.Do("POST /_dev/sweep", nil, nil)
	s.Pass(30 * 24 * time.Hour)
	equal(t, "an hour early", s.Posting(p).ApplicantCount, 300)

	s.Pass(time.Hour)
	s.Pass(3 * time.Minute)
	equal(t, "left", idsOf(s.Find()), []string{kept})
	items := s.Items()
	equal(t, "records", []int{len(stacktest.Values[J](s, items, "applicant")), len(stacktest.Values[J](s, items, "posting"))}, []int{1, 1})
	s.AuditIsClean()
}

func TestWrongYearInADeadlineErasesNobody(t *testing.T) {
	s, p := setup(t, J{"retention_days": 180})
	s.Apply(p, 0)
	problem := s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, J{"closes_at": time.Now().AddDate(0, -11, 0)})
	equal(t, "fields", locations(problem), []string{"body.closes_at"})
	s.Pass(time.Hour)
	equal(t, "applicants", len(s.Find()), 1)
}

func TestErasureSeesNoticesThatTheIndexDoesNotListYet(t *testing.T) {
	s, p := setup(t)
	s.Register(p, 0, 2)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Intercept(stacktest.Op("Query"), func(_ context.Context, call *local.Call, do func() error) error {
		if in := call.Input.(*dynamodb.QueryInput); in.FilterExpression != nil {
			in.FilterExpression = new("attribute_not_exists(pk)")
			delete(in.ExpressionAttributeValues, ":is") // DynamoDB refuses a value that is not used
		}
		return do()
	})
	s.Break(local.StreamFault)
	s.Do("POST /v1/moves", J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected", "notify": true}, nil)
	s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p, nil)
	s.Break()
	s.Pass(6 * time.Minute)
	s.Do("DELETE /v1/postings/"+p, nil, nil)
}
