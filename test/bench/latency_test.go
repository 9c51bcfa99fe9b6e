package bench

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/app"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// timeApplication times one invocation of register, from its event to its reply.
func timeApplication(s *stacktest.Stack, p string, n int) time.Duration {
	body, err := json.Marshal(stacktest.Application(p, n))
	s.Must(err)
	event := events.APIGatewayProxyRequest{
		HTTPMethod: http.MethodPost,
		Path:       "/v1/applications",
		Body:       string(body),
		Headers:    map[string]string{"Idempotency-Key": ident.Short()},
	}
	var reply events.APIGatewayProxyResponse
	start := time.Now()
	s.Must(s.Invoke(s.T.Context(), "Register", event, &reply))
	took := time.Since(start)
	if reply.StatusCode != http.StatusCreated {
		s.T.Fatal(reply.Body)
	}
	return took
}

// compare takes turns, so that both meet the same machine, and reports the ratio of medians. They take turns
// to go first too, since a turn is slowed by what the one before it left running.
func compare(b *testing.B, atMost float64, subject, baseline func(n int) time.Duration) {
	var subjects, baselines []time.Duration
	for n := range 300 {
		if n%2 == 0 {
			subjects, baselines = append(subjects, subject(n)), append(baselines, baseline(n))
		} else {
			baselines, subjects = append(baselines, baseline(n)), append(subjects, subject(n))
		}
	}
	report(b, "ratio", float64(median(subjects))/float64(median(baselines)), atMost)
	b.ReportMetric(median(subjects).Seconds()*1000, "ms")
}

func BenchmarkRegisterWithProvidersHanging(b *testing.B) {
	healthy, p := followed(b)
	hanging, q := followed(b)
	// The local table, unlike DynamoDB, writes faster to an empty index, and only the healthy side's would stay so.
	// An upload enqueues an effect that is due in a day.
	for s, p := range map[*stacktest.Stack]string{healthy: p, hanging: q} {
		for range 1000 {
			s.Do("POST /v1/uploads", J{"posting_id": p, "kind": "resume", "filename": "cv.pdf", "size": 1}, nil)
		}
		s.Settle()
	}
	hanging.Intercept(func(c *local.Call) bool { return c.Operation == "SendEmail" || c.Operation == "SendAlimTalk" },
		func(ctx context.Context, _ *local.Call, _ func() error) error {
			<-ctx.Done()
			return ctx.Err()
		})
	// On AWS the effects run on other machines. Here they get a pause to run in.
	paused := func(s *stacktest.Stack, p string) func(int) time.Duration {
		return func(n int) time.Duration {
			time.Sleep(30 * time.Millisecond)
			return timeApplication(s, p, n)
		}
	}
	compare(b, 1.1, paused(hanging, q), paused(healthy, p))
}

func BenchmarkRegisterBesideABareHandler(b *testing.B) {
	ours, p := followed(b)
	bare, q := followed(b)
	ours.Break(local.StreamFault)
	bare.Break(local.StreamFault)
	calls := bare.Record()
	timeApplication(bare, q, 0)
	bare.SetHooks(local.Hooks{})
	read, write := calls()[0].Input.(*dynamodb.BatchGetItemInput), calls()[1].Input.(*dynamodb.TransactWriteItemsInput)

	// It repeats the two calls that register made, with fresh keys and nothing else.
	bare.Must(bare.Replace("Register", func(f app.Function) (any, error) {
		db := dynamodb.NewFromConfig(f.AWS)
		return func(ctx context.Context, _ events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
			fresh, suffix := &dynamodb.TransactWriteItemsInput{}, ident.Short()
			for _, action := range write.TransactItems {
				put := *action.Put
				put.Item = maps.Clone(put.Item)
				put.Item["sk"] = &types.AttributeValueMemberS{Value: local.Item(put.Item).Text("sk") + suffix}
				fresh.TransactItems = append(fresh.TransactItems, types.TransactWriteItem{Put: &put})
			}
			_, err := db.BatchGetItem(ctx, read)
			if err == nil {
				_, err = db.TransactWriteItems(ctx, fresh)
			}
			return events.APIGatewayProxyResponse{StatusCode: http.StatusCreated}, err
		}, nil
	}))
	compare(
		b,
		1.5,
		func(n int) time.Duration { return timeApplication(ours, p, n) },
		func(n int) time.Duration { return timeApplication(bare, q, n) },
	)
}
