package proof

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/app"
	"jiwon/internal/app/register"
	appstaff "jiwon/internal/app/staff"
	"jiwon/internal/app/worker"
	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/send"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/local"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/mail"
)

// rewriting plants a bug in each put of a function's transactions.
func rewriting(function string, change func(*types.TransactWriteItem)) func(*world) {
	return func(w *world) {
		w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
			if in, ok := call.Input.(*dynamodb.TransactWriteItemsInput); ok && call.Function == function {
				for i, action := range in.TransactItems {
					if action.Put != nil {
						change(&in.TransactItems[i])
					}
				}
			}
			return do()
		})
	}
}

// misplace makes a put write nothing that anyone reads.
func misplace(action *types.TransactWriteItem) {
	action.Put = &types.Put{TableName: action.Put.TableName, Item: local.Item{
		"pk": &types.AttributeValueMemberS{Value: "nowhere"}, "sk": &types.AttributeValueMemberS{Value: ident.Short()},
	}}
}

// beforeEachRequest plants a bug in front of a function's handler.
func beforeEachRequest(id string, build app.Builder, bug func(context.Context, *world, app.Function, http.Header)) func(*world) {
	return func(w *world) {
		w.Must(w.Replace(id, func(f app.Function) (any, error) {
			handler, err := build(f)
			return func(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
				bug(ctx, w, f, event.MultiValueHeaders)
				return handler.(gateway.Handler)(ctx, event)
			}, err
		}))
	}
}

// losingFirstReply commits the first application without some of its items, and then fails, so that it is sent again.
func losingFirstReply(dropped func(itemType string) bool) func(*world) {
	return func(w *world) {
		var lost atomic.Bool
		w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
			in, ok := call.Input.(*dynamodb.TransactWriteItemsInput)
			if !ok || !call.Writes("applicant") || lost.Swap(true) {
				return do()
			}
			in.TransactItems = slices.DeleteFunc(in.TransactItems, func(action types.TransactWriteItem) bool {
				return dropped(local.Item(action.Put.Item).Text("type"))
			})
			return cmp.Or(do(), local.ErrDied)
		})
	}
}

// A bug is planted from outside, in the fault under which it does harm.
type bug struct {
	guarantee string
	fault     []local.Fault
	plant     func(*world)
	act       func(w *world, id string) // beside applying
}

func bugs() map[string]bug {
	return map[string]bug{
		"the meta is written after the commit": {"G1", nil, func(w *world) {
			w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
				if in, ok := call.Input.(*dynamodb.TransactWriteItemsInput); ok && call.Function == "Register" {
					// It is left to a background task, which times out.
					in.TransactItems = slices.DeleteFunc(in.TransactItems, func(action types.TransactWriteItem) bool {
						return slices.Contains([]string{"summary", "marker"}, local.Item(action.Put.Item).Text("type"))
					})
				}
				return do()
			})
		}, nil},
		"a pending change is not written": {"G10", nil, func(w *world) {
			w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
				if in, ok := call.Input.(*dynamodb.TransactWriteItemsInput); ok {
					in.TransactItems = slices.DeleteFunc(in.TransactItems, func(action types.TransactWriteItem) bool {
						return action.Put != nil && local.Item(action.Put.Item).Text("type") == "marker"
					})
				}
				return do()
			})
		}, nil},
		"an undo is skipped": {"G7", []local.Fault{local.FileRecordFault}, func(w *world) {
			w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
				if in, ok := call.Input.(*s3.DeleteObjectInput); ok {
					in.Key = new(*in.Key + "-nothing")
				}
				return do()
			})
		}, nil},
		"an effect's error is swallowed": {"G4", []local.Fault{local.MailFault}, func(w *world) {
			w.Must(w.Replace("Notify", func(f app.Function) (any, error) {
				mailed := send.Mail(send.Post{Sender: mail.NewSES(f.AWS, "jiwon@example.com", w.ConfigurationSet)}, send.Links{}.Receipt)
				return worker.Build(f, 1, messages.Receipt.Call(func(ctx context.Context, claim *outbox.Claim, none outbox.None) error {
					_ = mailed(ctx, claim, none)
					return nil
				}))
			}))
		}, nil},
		"an applicant is written without its condition": {"G11", nil, rewriting("Staff", func(action *types.TransactWriteItem) {
			action.Put.ConditionExpression, action.Put.ExpressionAttributeValues = nil, nil
		}), func(w *world, id string) {
			// A correction commits between the read and the write of a staff edit.
			planted, overtake := w.disturb, sync.OnceFunc(func() { w.correct(id, false) })
			w.setDisturbance(func(ctx context.Context, call *local.Call, do func() error) error {
				if call.Function == "Staff" && call.Writes("applicant") {
					overtake()
				}
				if planted != nil {
					return planted(ctx, call, do)
				}
				return do()
			})
			w.edit(id, J{"tags": []string{"seen"}})
		}},
		"an erasure is certified without a look at the uploads": {"G8", nil, func(w *world) {
			w.setDisturbance(func(_ context.Context, call *local.Call, do func() error) error {
				in, ok := call.Input.(*s3.ListObjectsV2Input)
				if ok && call.Function == "Bookkeeping" && strings.HasPrefix(*in.Prefix, "staging/") {
					in.Prefix = new("nowhere/")
				}
				return do()
			})
		}, func(w *world, id string) {
			w.upload(application.Resume, "first try.pdf", pdf)
			w.Settle()
			w.Advance(time.Second) // an erasure's time is kept to the millisecond
			w.delete(id)
			w.linger()
			w.recover()
		}},
		"a reviewer is stored as a recruiter": {"G12", nil, rewriting("Staff", func(action *types.TransactWriteItem) {
			action.Put.Item["doc"] = &types.AttributeValueMemberS{Value: strings.ReplaceAll(local.Item(action.Put.Item).Text("doc"),
				`"role":"reviewer"`, `"role":"recruiter"`)}
		}), func(w *world, _ string) { w.addReviewers() }},
		"a cancellation is acknowledged and not stored": {"G13", nil, rewriting("Staff", func(action *types.TransactWriteItem) {
			if strings.Contains(local.Item(action.Put.Item).Text("doc"), "cancelled") {
				misplace(action)
			}
		}), func(w *world, id string) { w.cancel(id); w.Pass(2 * time.Hour) }},
		"a correction keeps no old value": {"G15", nil, rewriting("Applicants", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == history.EntryType.Name {
				misplace(action)
			}
		}), func(w *world, id string) { w.correct(id, false) }},
		"an erasure adds nothing to the tally": {"G16", nil, rewriting("Applicants", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == tally.Type.Name {
				misplace(action)
			}
		}), func(w *world, id string) { w.withdraw(id); w.linger(); w.recover() }},
		"a revision keeps the approval": {"G17", nil, rewriting("Staff", func(action *types.TransactWriteItem) {
			doc := strings.ReplaceAll(local.Item(action.Put.Item).Text("doc"), `"version":2,"state":"awaiting_approval"`,
				`"version":2,"state":"approved"`)
			action.Put.Item["doc"] = &types.AttributeValueMemberS{Value: doc}
		}), func(w *world, id string) { w.addReviewers(); w.negotiate(id, true) }},
		"an answer to an offer is not stored": {"G17", nil, rewriting("Applicants", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == application.Type.Name {
				misplace(action)
			}
		}), func(w *world, id string) { w.addReviewers(); w.negotiate(id, false, application.Declined) }},
		"a reply is counted and not stored": {"G18", nil, rewriting("Image", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == conversation.ReplyType.Name {
				misplace(action)
			}
		}), func(w *world, id string) { w.receive(id, 1) }},

		"a repeated mail is filed again": {"G18", nil, rewriting("Image", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == conversation.ReplyType.Name {
				action.Put.Item["sk"] = &types.AttributeValueMemberS{Value: "reply#" + ident.Short()}
			}
		}), func(w *world, id string) { w.receive(id, 2) }},

		"effects outlive a commit that failed": {"G2", nil, losingFirstReply(func(itemType string) bool { return itemType != "effect" }), nil},
		"a request's key is not remembered": {"G6", nil, losingFirstReply(func(itemType string) bool {
			return itemType == "request" || itemType == "upload" || itemType == "spent_upload"
		}), nil},
		"a request waits for a provider": {"G3", nil, beforeEachRequest("Register", register.Build,
			func(ctx context.Context, _ *world, f app.Function, _ http.Header) {
				credentials := func(context.Context) (string, error) { return "", nil }
				client := alimtalk.Client{HTTP: &http.Client{Transport: f.Transport}, URL: "http://127.0.0.1:1", Credentials: credentials}
				_, _ = client.Send(ctx, "", "+821000000000", "", nil) // what matters is that it waits
			}), nil},
		"a count is applied twice": {"G5", nil, rewriting("Bookkeeping", func(action *types.TransactWriteItem) {
			if item := local.Item(action.Put.Item); item.Text("type") == "counter" {
				item["doc"] = &types.AttributeValueMemberS{Value: strings.Replace(item.Text("doc"), ":1", ":2", 1)}
			}
		}), nil},
		"another company's key opens this one": {"G9", nil, beforeEachRequest("Staff", appstaff.Build,
			func(_ context.Context, w *world, _ app.Function, header http.Header) {
				if !strings.Contains(header.Get("Authorization"), w.ID) {
					header.Set("Authorization", "Bearer "+w.Client.Key)
				}
			}), func(w *world, _ string) { w.addReviewers() }},
		"a booking takes no seat": {"G14", nil, rewriting("Applicants", func(action *types.TransactWriteItem) {
			if local.Item(action.Put.Item).Text("type") == "slot" {
				misplace(action)
			}
		}), func(w *world, id string) { w.addSlots(); w.invite(id); w.Settle(); w.book(id, 0) }},
	}
}

// The same run without the bug must be clean, so that it is the bug that the oracle catches.
func TestOracleCatchesPlantedBugs(t *testing.T) {
	t.Parallel()
	for name, bug := range bugs() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, planted := range []bool{false, true} {
				w := newWorld(t)
				if w.Break(bug.fault...); planted {
					bug.plant(w)
				}
				if id := w.apply(0, true); bug.act != nil {
					w.Settle()
					bug.act(w, id)
				}
				found := w.check()
				caught := slices.ContainsFunc(found, func(f string) bool { return strings.HasPrefix(f, bug.guarantee+":") })
				if caught != planted || !planted && len(found) > 0 {
					t.Errorf("planted is %v, and the oracle found %q", planted, found)
				}
			}
		})
	}
}
