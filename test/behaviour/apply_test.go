package behaviour

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"golang.org/x/sync/errgroup"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

const apply, register = "POST /v1/applications", "POST /v1/registrations"

func TestReceiptTravelsStreamRelayQueueAndNotify(t *testing.T) {
	s, p := setup(t, J{"title": "Go engineer", "language": "en"})
	calls := s.Record()
	id := s.Apply(p, 0, J{"name": "  Ada   Lovelace ", "email": "ADA@Example.com", "phone": "010 0000 1001"})

	found := s.Find("q", "love")
	equal(t, "found", idsOf(found), []string{id})
	equal(
		t,
		"normal form",
		[]string{found[0].Name, found[0].Email, found[0].Phone},
		[]string{"Ada Lovelace", "ada@example.com", "+821000001001"},
	)
	mails := s.MailsTo()["ada@example.com"]
	equal(t, "receipts", len(mails), 1)
	contains(t, mails[0].Subject, "We received your application for Go engineer")
	path := api.Map(calls(), func(c *local.Call) string { return c.Function + " " + c.Operation })
	for _, step := range []string{"Register TransactWriteItems", "Relay SendMessageBatch", "Notify SendEmail"} {
		equal(t, step, slices.Contains(path, step), true)
	}
}

func TestEachOfARushIsFoundAtOnceAndGetsOneReceipt(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	var group errgroup.Group
	group.SetLimit(32)
	for n := range 500 {
		group.Go(func() error {
			var created api.Created
			var found api.List[staff.Summary]
			if _, err := s.Client.Do(t.Context(), apply, stacktest.Application(p, n, noPhone), &created); err != nil {
				return err
			}
			_, err := s.Client.Do(t.Context(), "GET /v1/applicants?q="+stacktest.Email(n), nil, &found)
			if err == nil && !slices.Equal(idsOf(found.Items), []string{created.ID}) {
				return fmt.Errorf("the search after %s found %v", created.ID, found.Items)
			}
			return err
		})
	}
	s.Must(group.Wait())
	oneMailEach(t, s.MailsTo(), 500)
	equal(t, "count", s.Posting(p).ApplicantCount, 500)
}

func TestFailedCommitLeavesNothing(t *testing.T) {
	s, p := setup(t)
	before := len(s.Items())
	s.Break(local.CommitFault)
	problem := s.Keyed("k").Refused(http.StatusServiceUnavailable, apply, stacktest.Application(p, 0))
	equal(t, "internal text", strings.Contains(problem.Error(), "injected"), false)
	equal(t, "mails", len(s.MailsTo()), 0)
	equal(t, "items", len(s.Items()), before)
}

func TestApplicantIsSearchableWhenMailIsDown(t *testing.T) {
	s, p := setup(t)
	s.Break(local.MailFault, local.AlimTalkFault)
	id := s.Apply(p, 0)
	equal(t, "found", idsOf(s.Find("q", stacktest.Email(0))), []string{id})
}

func TestApplicationMakesOneReadAndOneWriteAndSharesNoItem(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"team@example.com"}})
	calls := s.Record()
	s.Keyed("a").Apply(p, 0)
	s.Keyed("b").Apply(p, 0) // even one person twice

	var operations []string
	written := map[table.Key]bool{}
	for _, call := range calls() {
		if call.Function != "Register" {
			continue
		}
		operations = append(operations, call.Operation)
		for _, action := range local.Actions(call.Input) {
			equal(t, "shared "+action.Item.Key().Partition, written[action.Item.Key()], false)
			written[action.Item.Key()] = true
		}
	}
	equal(t, "calls", operations, []string{"BatchGetItem", "TransactWriteItems", "BatchGetItem", "TransactWriteItems"})
}

func TestFiveRequestsWithOneKeyMakeOneApplicant(t *testing.T) {
	s, p := setup(t)
	keyed, answers := s.Keyed("once"), make([]api.Created, 5)
	var group errgroup.Group
	for i := range answers {
		group.Go(func() error {
			_, err := keyed.Client.Do(t.Context(), apply, stacktest.Application(p, 0), &answers[i])
			return err
		})
	}
	s.Must(group.Wait())
	equal(t, "answers", answers, slices.Repeat(answers[:1], 5))
	equal(t, "applicants", idsOf(s.Find()), []string{answers[0].ID})
	oneMailEach(t, s.MailsTo(), 1)

	keyed.Refused(http.StatusConflict, apply, stacktest.Application(p, 1))
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Advance(73 * time.Hour)
	equal(t, "a late retry, after closing", keyed.Apply(p, 0), answers[0].ID)
}

func TestEveryBadFieldIsNamedAndTheCorrectedRetrySucceeds(t *testing.T) {
	s, p := setup(
		t,
		J{"questions": []J{{"id": "why", "label": "Why?", "type": "text", "required": true}, {"id": "site", "label": "Site", "type": "url"}}},
	)
	pdf := sample.PDF("x")
	var ticket public.Ticket
	s.Do("POST /v1/uploads", J{"posting_id": p, "kind": "resume", "filename": "cv.pdf", "size": len(pdf)}, &ticket)
	before, keyed := len(s.Items()), s.Keyed("k")

	problem := keyed.Refused(
		http.StatusUnprocessableEntity,
		apply,
		J{"posting_id": p, "phone": "12", "resume": ticket.ID, "answers": J{"site": "javascript:alert(1)"}},
	)
	equal(
		t,
		"fields",
		locations(problem),
		sorted("body.name", "body.email", "body.phone", "body.consent", "body.resume", "body.answers.why", "body.answers.site"),
	)
	equal(t, "items", len(s.Items()), before)

	s.Must(client.Post(t.Context(), ticket, pdf))
	id := keyed.Apply(p, 0, J{"resume": ticket.ID, "answers": J{"why": "Because"}})
	equal(t, "answer", s.Applicant(id).Answers["why"].Values, []string{"Because"})
}

func TestBatchThatFailsBetweenChunksIsFinishedByItsRetry(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"team@example.com"}})
	body := J{"posting_id": p, "applicants": stacktest.People(0, 100)}
	equal(t, "without a key", locations(s.Refused(http.StatusUnprocessableEntity, register, body)), []string{"header.Idempotency-Key"})

	var commits atomic.Int64
	s.Fail(func(c *local.Call) bool {
		return c.Function == "Register" && c.Writes("applicant") && commits.Add(1) == 3
	}, local.Unavailable)
	committed := s.Keyed("batch").Refused(http.StatusServiceUnavailable, register, body).IDs
	equal(t, "some are committed", len(committed) > 0 && len(committed) < 100, true)
	equal(t, "listed", sorted(idsOf(s.Find())...), sorted(committed...))

	var out struct{ IDs []string }
	s.Keyed("batch").Do(register, body, &out)
	equal(t, "the first ids", out.IDs[:len(committed)], committed)
	equal(t, "listed", sorted(idsOf(s.Find())...), sorted(out.IDs...))
	equal(t, "order", s.Applicant(out.IDs[57]).Email, stacktest.Email(57))
	mails := s.Sent("mail")
	equal(t, "one summary and no receipts", len(mails), 1)
	contains(t, mails[0].Subject, "100")
	s.AuditIsClean()
}

func TestOneBadApplicantStopsTheWholeBatch(t *testing.T) {
	s, p := setup(t)
	people := stacktest.People(0, 40)
	people[39] = J{"name": "No contact"}
	problem := s.Keyed("k").Refused(http.StatusUnprocessableEntity, register, J{"posting_id": p, "applicants": people})
	equal(t, "fields", locations(problem), []string{"body.applicants[39].email"})
	equal(t, "applicants", len(s.Find()), 0)
}

func TestConflictsAndThrottlesAreRetriedAndThenAnswered503(t *testing.T) {
	for _, code := range []string{"TransactionConflict", "ThrottlingError"} {
		t.Run(code, func(t *testing.T) {
			s, p := setup(t)
			cancelled := &types.TransactionCanceledException{
				CancellationReasons: []types.CancellationReason{{Code: aws.String("None")}, {Code: &code}},
			}
			commit := func(c *local.Call) bool { return c.Writes("applicant") }
			s.Fail(stacktest.First(3, commit), cancelled)
			s.Apply(p, 0)

			s.Fail(commit, cancelled)
			reply, err := http.Post(
				s.URL+"/v1/applications",
				"application/json",
				strings.NewReader(`{"posting_id":"`+p+`","name":"A","email":"a@example.com","consent":true}`),
			)
			s.Must(err)
			defer reply.Body.Close()
			equal(
				t,
				"answer",
				[]any{
					reply.StatusCode,
					reply.Header.Get("Retry-After"),
					reply.Header.Get("Content-Type"),
					reply.Header.Get("Access-Control-Allow-Origin"),
				},
				[]any{503, "1", "application/problem+json", "*"},
			)
			equal(t, "applicants", len(s.Find()), 1)
		})
	}
}

func TestSlowTableIsAnswered503BeforeTheFunctionTimesOut(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	s := stacktest.New(t, func(o *local.Options) { o.MaxTimeout = 4 * time.Second })
	s.Intercept(stacktest.Op("BatchGetItem"), hang)
	s.Refused(http.StatusServiceUnavailable, apply, stacktest.Application(s.ID+"_x", 0))
}

func hang(ctx context.Context, _ *local.Call, _ func() error) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestPostingPastItsDeadlineRefusesAndLeavesTheBoard(t *testing.T) {
	s, p := setup(t, J{"closes_at": time.Now().Add(time.Hour), "followers": []string{"team@example.com"}})
	var board api.List[J]
	s.Do("GET /v1/boards/"+s.ID, nil, &board)
	equal(t, "board", []any{board.Items[0]["id"], board.Items[0]["followers"]}, []any{p, nil})

	s.Advance(time.Hour)
	s.Refused(http.StatusConflict, apply, stacktest.Application(p, 0))
	s.Do("GET /v1/boards/"+s.ID, nil, &board)
	equal(t, "open postings", len(board.Items), 0)
	s.Do("PATCH /v1/postings/"+p, J{"closes_at": nil}, nil)
	s.Apply(p, 0)
}

func TestConsentKeepsTheVersionOfItsText(t *testing.T) {
	s, p := setup(t)
	first := s.Apply(p, 0)
	s.Do("PATCH /v1/company", J{"consent_text": "New terms"}, nil)
	second, late := s.Apply(p, 1), s.Apply(p, 2, J{"consent_version": 1})
	equal(
		t,
		"versions",
		api.Map([]string{first, second, late}, func(id string) int { return s.Applicant(id).Consent.Version }),
		[]int{1, 2, 1},
	)
	equal(t, "time", s.Applicant(first).Consent.At, s.Applicant(first).AppliedAt)
	var old struct{ Text string }
	s.Do("GET /v1/company/consents/1", nil, &old)
	contains(t, old.Text, "You may refuse")
}

func TestPhonesAreReadInTheCompanysRegion(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"phone_region": "us"}, nil)
	equal(t, "phone", s.Applicant(s.Apply(p, 0, J{"phone": "(202) 555-0143"})).Phone, "+12025550143")
	equal(t, "AlimTalk", len(s.Rows(messages.AlimTalk.Name)), 0)
}

func TestReceiptsToOneAddressAreCappedAndTheSkipIsShown(t *testing.T) {
	s, p := setup(t)
	for range 10 {
		s.Apply(p, 0)
	}
	s.Settle()
	last := s.Apply(p, 0)
	equal(t, "sent", []int{len(s.Sent("mail")), len(s.Sent("alimtalk"))}, []int{10, 10})
	contains(t, effectOf(t, s.Applicant(last), messages.Receipt.Name).Reason, "limit of 10")
	s.Advance(25 * time.Hour)
	s.Apply(p, 0)
	equal(t, "a day later", len(s.Sent("mail")), 11)
}

func TestLimitsAreAcceptedAndPastThemNothingIsWritten(t *testing.T) {
	var questions []J
	answers := J{}
	for i := range 11 {
		questions = append(questions, J{"id": fmt.Sprint("q", i), "label": "Q", "type": "long_text"})
		answers[fmt.Sprint("q", i)] = strings.Repeat("가", application.MaxAnswer)
	}
	s, p := setup(t, J{"questions": questions})
	refused := func(fields J) []string {
		return locations(s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, fields)))
	}
	equal(t, "name", refused(J{"name": strings.Repeat("가", 101)}), []string{"body.name"})
	equal(t, "answers", refused(J{"answers": answers}), []string{"body.answers"})
	s.Refused(http.StatusRequestEntityTooLarge, apply, J{"name": strings.Repeat("a", 1<<20)})
	s.Keyed("k").Refused(http.StatusUnprocessableEntity, register, J{"posting_id": p, "applicants": stacktest.People(0, 101)})
	s.Refused(
		http.StatusRequestEntityTooLarge,
		"POST /v1/uploads",
		J{"posting_id": p, "kind": "photo", "filename": "a.jpg", "size": 25<<20 + 1},
	)
	equal(t, "applicants", len(s.Find()), 0)

	delete(answers, "q10")
	long := strings.Repeat("가나다라마바사아자차", 10)
	id := s.Apply(p, 0, J{"name": long, "answers": answers})
	equal(t, "found", idsOf(s.Find("q", long)), []string{id})
	s.Do("PATCH /v1/applicants/"+id, J{"name": strings.Repeat("카타파하거너더러머버", 10)}, nil)
	s.Keyed("long").Do(register, J{"posting_id": p, "applicants": slices.Repeat([]J{{"name": long, "email": "a@example.com"}}, 20)}, nil)
	s.AuditIsClean()
}

func TestRetryThatReadsHalfOfTheFirstTrysCommitGetsTheSameAnswer(t *testing.T) {
	s, p := setup(t)
	s.Break(local.StreamFault)
	fields := J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))}
	id := s.Keyed("k").Apply(p, 0, fields)
	s.Intercept(stacktest.First(1, stacktest.Op("BatchGetItem")), func(_ context.Context, call *local.Call, do func() error) error {
		s.Must(do())
		read := call.Output.(*dynamodb.BatchGetItemOutput).Responses
		read[s.Table.Name] = slices.DeleteFunc(
			read[s.Table.Name],
			func(item map[string]types.AttributeValue) bool { return local.Item(item).Text("type") == "request" },
		)
		return nil
	})
	equal(t, "id", s.Keyed("k").Apply(p, 0, fields), id)
}

func TestNameInAnotherEncodingIsRefusedAndNotStoredGarbled(t *testing.T) {
	s, p := setup(t)
	cp949 := json.RawMessage("\"\xc8\xab\xb1\xe6\xb5\xbf\"")
	contains(t, s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, J{"name": cp949})).Errors[0].Message, "UTF-8")
}
