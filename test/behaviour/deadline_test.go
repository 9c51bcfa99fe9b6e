package behaviour

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestRushDoesNotReadThePostingAndYetClosingItHoldsAtOnce(t *testing.T) {
	s, p := setup(t, J{"description": strings.Repeat("x", 20_000)})
	readsPosting := func(call *local.Call) bool {
		var keys []map[string]types.AttributeValue
		switch in := call.Input.(type) {
		case *dynamodb.BatchGetItemInput:
			keys = in.RequestItems[s.Table.Name].Keys
		case *dynamodb.GetItemInput:
			keys = append(keys, in.Key)
		}
		return call.Function == "Register" &&
			slices.ContainsFunc(keys, func(key map[string]types.AttributeValue) bool { return local.Item(key).Key() == posting.Item(p).Key })
	}
	s.Settle()
	calls := s.Record()
	for n := range 10 {
		s.Apply(p, n)
	}
	if reads := len(
		slices.DeleteFunc(calls(), func(call *local.Call) bool { return !readsPosting(call) }),
	); reads == 0 ||
		reads > 3 { // a copy lasts ten seconds
		t.Errorf("ten applications read the posting %d times", reads)
	}
	for _, closing := range []J{{"status": "closed"}, {"closes_at": s.Now().Add(-time.Second)}} {
		s.Do("PATCH /v1/postings/"+p, closing, nil)
		equal(t, "at once", s.Refused(http.StatusConflict, apply, stacktest.Application(p, 20)).Code, "posting_closed")
		s.Do("PATCH /v1/postings/"+p, J{"status": "open", "closes_at": s.Now().Add(time.Hour)}, nil)
		s.Apply(p, 21)
	}
	s.Advance(time.Hour - 5*time.Second)
	s.Do("PATCH /v1/postings/"+p, J{"closes_at": s.Now().Add(5 * time.Minute)}, nil)
	s.Apply(p, 22)
	s.Advance(5 * time.Minute)
	s.Refused(http.StatusConflict, apply, stacktest.Application(p, 23))
}

func TestOneCompanysHangingWebhookTakesOnlyItsLanesAndHoldsUpNoOther(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	hanging, other := s.NewWebhook(true), s.NewCompany("Other")
	answered := other.NewWebhook(false)
	s.Register(p, 0, 200) // twice what the queue's ten instances take at once
	s.Eventually("calls to hang", func() bool { return hanging.Load() >= 3 })
	other.Apply(other.NewPosting(), 0)
	s.Eventually("the other's call", func() bool { return answered.Load() == 1 })
	if calls := hanging.Load(); calls > 30 {
		t.Errorf("%d calls were made to the endpoint that hangs, and three lanes hold 30", calls)
	}
}

func TestCallsThatWaitForALaneComeBackAFewEachMinute(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	s.NewWebhook(true)
	waiting := func() []*outbox.Row {
		return slices.DeleteFunc(stacktest.Values[outbox.Row](s, s.Items(), "effect"), func(row *outbox.Row) bool { return !row.Throttled() })
	}
	// The calls are made now, and run two hours later.
	_, release := s.Stall(func(c *local.Call) bool { return c.Function == "Notify" })
	s.Register(p, 0, 100)
	s.Eventually("the calls to be enqueued", func() bool {
		return len(
			slices.DeleteFunc(
				stacktest.Values[outbox.Row](s, s.Items(), "effect"),
				func(row *outbox.Row) bool { return row.Kind != webhook.Call.Name },
			),
		) == 100
	})
	s.Advance(2 * time.Hour)
	release()
	s.Eventually("calls to be put off", func() bool { return len(waiting()) >= 50 })
	minutes := map[time.Duration]bool{}
	for _, row := range waiting() {
		minutes[max(0, row.Due.Sub(s.Now())/time.Minute)] = true
	}
	if all := slices.Sorted(maps.Keys(minutes)); len(all) < 10 || all[len(all)-1] > 20 {
		t.Errorf("they are due in %d minutes", all)
	}
}

func TestRepeatedUploadRequestIsTakenFromTheBudgetAgain(t *testing.T) {
	s, p := setup(t)
	visitor := s.Keyed("same")
	visitor.Client.Key = ""
	for range 3 {
		visitor.Do("POST /v1/uploads", J{"posting_id": p, "kind": "resume", "filename": "cv.pdf", "size": 5 << 20}, nil)
	}
	var spent int64
	for _, share := range stacktest.Values[files.Spent](s, s.Items(), files.SpentType.Name) {
		spent += share.Bytes
	}
	equal(t, "megabytes", spent>>20, 15)
}

func TestEveryMessageIsInItsCompanysGroup(t *testing.T) {
	s, p := setup(t)
	other := s.NewCompany("Other")
	calls := s.Record()
	s.Apply(p, 0)
	other.Apply(other.NewPosting(), 0)
	s.Settle()
	groups := map[string]bool{}
	for _, call := range calls() {
		if batch, is := call.Input.(*sqs.SendMessageBatchInput); is {
			for _, entry := range batch.Entries {
				group := aws.ToString(entry.MessageGroupId)
				if groups[group] = true; !strings.Contains(*entry.MessageBody, group) {
					t.Errorf("%s is in the group %s", *entry.MessageBody, group)
				}
			}
		}
	}
	equal(t, "groups", groups, map[string]bool{s.ID: true, other.ID: true})
}
