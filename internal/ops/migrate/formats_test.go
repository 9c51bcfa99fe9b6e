package migrate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/middleware"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

var recordFormat = flag.String("record-format", "", "write what this release stores to testdata/<name>.json")

// stored is a table and bucket as one release left them, with work still to run.
type stored struct {
	At                            time.Time
	Key, Applicant, Posting, Move string
	Export                        string `json:",omitempty"`
	Items                         []map[string]any
	Objects                       map[string][]byte
}

func record(s *stacktest.Stack, p string) stored {
	s.Do("PATCH /v1/company", J{"templates": J{"offer": J{"subject": "Offer", "body": "Dear {{name}}"}}}, nil)
	id := s.Keyed("k").
		Apply(p, 0, J{"name": "홍길동", "answers": J{"os": "Linux"}, "resume": s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))})
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "A note"}, nil)
	s.Settle()
	s.Break(local.MailFault)
	s.Apply(p, 0)
	s.Settle()
	s.Break(local.StreamFault)
	s.Do(
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\nA,a@example.com\n"))},
		nil,
	)
	move := s.Create("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "offer", "notify": true})
	all := stored{At: s.Now(), Key: s.Client.Key, Applicant: id, Posting: p, Move: move, Objects: map[string][]byte{}}
	for _, item := range s.Items() {
		plain := map[string]any{}
		for name, value := range item {
			if plain[name] = item.Text(name); plain[name] == "" {
				plain[name] = json.Number(value.(*types.AttributeValueMemberN).Value)
			}
		}
		all.Items = append(all.Items, plain)
	}
	for _, key := range s.Objects("") {
		link, err := s.Files.Link(s.T.Context(), key)
		s.Must(err)
		all.Objects[key] = download(s, link)
	}
	return all
}

func restore(s *stacktest.Stack, file string) (all stored) {
	data, err := os.ReadFile(file)
	s.Must(err)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	s.Must(decoder.Decode(&all))
	s.Advance(time.Until(all.At))
	s.Client.Key = all.Key
	for key, data := range all.Objects {
		s.Must(s.Files.Put(s.T.Context(), key, "application/octet-stream", bytes.NewReader(data)))
	}
	s.Break(local.StreamFault)
	defer s.Mend()
	s.Change(func(tx *table.Tx) { format.Item().Delete(tx) })
	for _, plain := range all.Items {
		item := local.Item{}
		for name, value := range plain {
			if n, ok := value.(json.Number); ok {
				item[name] = &types.AttributeValueMemberN{Value: n.String()}
			} else {
				item[name] = &types.AttributeValueMemberS{Value: value.(string)}
			}
		}
		_, err := dynamodb.NewFromConfig(s.AWS).PutItem(s.T.Context(), &dynamodb.PutItemInput{TableName: &s.Table.Name, Item: item})
		s.Must(err)
	}
	return all
}

// The files in testdata are never rewritten. A release that changes the format adds one.
func TestDataOfEveryReleasedFormatOpensAndItsWorkFinishes(t *testing.T) {
	t.Parallel()
	if *recordFormat != "" {
		s := stacktest.New(t)
		data, err := json.MarshalIndent(
			record(s, s.NewPosting(J{"questions": []J{{"id": "os", "label": "OS", "type": "choice", "options": []string{"Linux"}}}})),
			"",
			" ",
		)
		s.Must(err)
		s.Must(os.WriteFile(filepath.Join("testdata", *recordFormat+".json"), data, 0o644))
	}
	files, _ := filepath.Glob("testdata/format*.json")
	equal(t, "there are formats", len(files) > 0, true)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			for page, killed := 1, true; killed; page++ {
				t.Run(fmt.Sprint("killed in page ", page), func(t *testing.T) {
					s := stacktest.New(t)
					all := restore(s, file)
					s.Break(local.StreamFault)
					_, err := migrate.Migration{DB: killedIn(s, page), PageSize: 8}.Run(t.Context())
					killed = errors.Is(err, local.ErrDied)
					migrated(s, migrate.Migration{PageSize: 8})
					before := revisions(s)
					equal(
						t,
						"a second run, and a forced one",
						[]int{migrated(s, migrate.Migration{}).Changed, migrated(s, migrate.Migration{Again: true}).Changed},
						[]int{0, 0},
					)
					equal(t, "what they wrote", revisions(s), before)
					s.Mend()
					opensWhole(t, s, all)
				})
			}
		})
	}
}

// killedIn returns the table as a process has it that dies in the nth page of its scan, after a few of its writes.
func killedIn(s *stacktest.Stack, page int) *table.DB {
	var pages, writes atomic.Int64
	kill := func(ctx context.Context, in middleware.InitializeInput,
		next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		if _, scans := in.Parameters.(*dynamodb.ScanInput); scans {
			pages.Add(1)
		}
		inPage := pages.Load() == int64(page) && len(local.Actions(in.Parameters)) > 0
		if pages.Load() > int64(page) || inPage && writes.Add(1) > int64(page%3) {
			return middleware.InitializeOutput{}, middleware.Metadata{}, local.ErrDied
		}
		return next.HandleInitialize(ctx, in)
	}
	config := s.AWS.Copy()
	config.APIOptions = []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("kill", kill), middleware.After)
	}}
	return table.Open(config, s.Table.Name, s.Now)
}

func revisions(s *stacktest.Stack) map[table.Key]string {
	all := map[table.Key]string{}
	for _, item := range s.Items() {
		all[item.Key()] = item.Text("rev")
	}
	return all
}

// opensWhole checks what [record] stored.
func opensWhole(t *testing.T, s *stacktest.Stack, all stored) {
	equal(t, "found", idsOf(s.Find("q", "ㄱㄷ", "answer", "os:Linux", "duplicate", "true")), []string{all.Applicant})
	equal(t, "dead letters", len(s.DeadLetters()), 1)
	s.Pass(6 * time.Minute)
	s.Pass(time.Minute)
	a := s.Applicant(all.Applicant)
	equal(
		t,
		"applicant",
		[]any{a.Stage, a.Notes[0].Text, len(a.Duplicates), download(s, a.Resume.URL)[:5]},
		[]any{"offer", "A note", 1, []byte("%PDF-")},
	)
	equal(t, "their number and their note's audience", []any{a.Code, a.Notes[0].Audience}, []any{a.ID[20:], posting.Team})
	equal(
		t,
		"their words, indexed again",
		[]any{idsOf(s.Find("text", "x note")), a.Resume.Text},
		[]any{[]string{a.ID}, application.TextIndexed},
	)
	var move staff.Move
	s.Do("GET /v1/moves/"+all.Move, nil, &move)
	equal(t, "move, count and mails", []any{move.State, s.Posting(all.Posting).ApplicantCount, len(s.Sent("mail"))}, []any{job.Done, 3, 2})
	s.Must(s.DB.Scan(t.Context(), func(r *table.Record) error {
		if r.Type == "pointer" || slices.Contains([]string{"company", "consent", "posting", "templates"}, r.Type) && !r.Hot() {
			t.Errorf("a %s is as it was", r.Type)
		}
		return nil
	}))
	s.Do("POST /v1/application-links", J{"company_id": hiring.CompanyOf(all.Posting), "email": a.Email}, nil)
	s.Settle()
	equal(t, "mails, after both applications' lost links", len(s.Sent("mail")), 4)
	s.AuditIsClean()
}

// In this file, `jiwon dev` of ee4076a moved Told with a notice and Quiet without, and exported them with Unmoved.
func TestMigrationKeepsWhatFormat1KnewOfItsMoves(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	all := restore(s, "testdata/moved-by-format1.json")
	migrated(s, migrate.Migration{})
	var export staff.Export
	s.Do("GET /v1/exports/"+all.Export, nil, &export)
	equal(t, "the rows of the export", export.Total, 3)
	s.Do("DELETE /v1/applicants/"+all.Applicant+"/notes/0", nil, nil) // by the key that wrote it

	s.PassDays(31) // the notice's effect has expired
	described := func(a staff.Summary) string {
		var steps []string
		for _, change := range s.History(a.ID) {
			steps = append(steps, string(change.Type)+change.To)
		}
		told, err := json.Marshal(a.Told)
		s.Must(err)
		return fmt.Sprint(a.Name, " ", string(told), " ", steps)
	}
	equal(t, "who was told, and their histories", api.Map(s.Find("sort", "stage_changed_at"), described),
		[]string{"Unmoved true [applied]", "Told true [applied stageoffer notedeleted]", "Quiet null [applied stagerejected]"})
	var funnel reports.Funnel
	s.Do("GET /v1/postings/"+all.Posting+"/funnel", nil, &funnel)
	equal(
		t,
		"who reached each stage",
		api.Map(funnel.Stages, func(stage reports.FunnelStage) int { return stage.Reached }),
		[]int{3, 0, 0, 1, 0, 1},
	)
	s.AuditIsClean()

	s.Do("PATCH /v1/postings/"+all.Posting, J{"status": "closed"}, nil)
	s.PassDays(32)
	equal(t, "after its retention", len(s.Find()), 0)
}

func TestMigrationTakesWaitingWebhooksOfFormat2(t *testing.T) {
	s, p := setup(t)
	calls, id := s.NewWebhook(false), s.Apply(p, 0)
	var endpoints api.List[staff.Webhook]
	s.Do("GET /v1/webhooks", nil, &endpoints)
	asFormat2(s)
	s.Break(local.StreamFault)
	s.Change(func(tx *table.Tx) {
		kind := outbox.Kind[J]{Spec: outbox.Spec{Name: "event_webhook", Queue: hiring.WebhooksQueue}}
		outbox.Save(
			tx,
			kind.New(outbox.NewEvent("applicant.moved", s.ID, p, tx.Now()), J{"type": webhook.StageChanged, "endpoint": endpoints.Items[0].ID}, id),
		)
	})
	before := calls.Load()
	migrated(s, migrate.Migration{})
	s.Mend()
	s.Pass(6 * time.Minute)
	equal(t, "calls, and dead letters", []int{int(calls.Load() - before), len(s.DeadLetters())}, []int{1, 0})
}
