package behaviour

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/platform/table"
)

var recordFormat = flag.String("record-format", "", "write what this release stores to testdata/<name>.json")

// stored is a table and bucket as one release left them, with work still owed.
type stored struct {
	At                            time.Time
	Key, Applicant, Posting, Move string
	Items                         []map[string]any
	Objects                       map[string][]byte
}

func record(s *stacktest.Stack, p string) stored {
	s.Do("PATCH /v1/company", J{"templates": J{"offer": J{"subject": "Offer", "body": "Dear {{name}}"}}}, nil)
	id := s.Keyed("k").Apply(p, 0, J{"name": "홍길동", "answers": J{"os": "Linux"}, "resume": s.Upload(p, applicant.Resume, "cv.pdf", sample.PDF("x"))})
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "A note"}, nil)
	s.Settle()
	s.Break(local.MailFault)
	s.Apply(p, 0)
	s.Settle()
	s.Break(local.StreamFault)
	s.Do("POST /v1/imports", J{"posting_id": p, "upload": s.Upload(p, applicant.Spreadsheet, "a.csv", []byte("name,email\nA,a@example.com\n"))}, nil)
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
	s.Change(func(tx *table.Tx) { migrate.FormatItem().Delete(tx) })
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
		data, err := json.MarshalIndent(record(s, s.NewPosting(J{"questions": []J{{"id": "os", "label": "OS", "type": "choice", "options": []string{"Linux"}}}})), "", " ")
		s.Must(err)
		s.Must(os.WriteFile(filepath.Join("testdata", *recordFormat+".json"), data, 0o644))
	}
	files, _ := filepath.Glob("testdata/format*.json")
	equal(t, "there are formats", len(files) > 0, true)
	for _, file := range files {
		s := stacktest.New(t)
		all := restore(s, file)
		_, err := migrate.Migration{DB: s.DB}.Run(t.Context())
		s.Must(err)
		equal(t, "found", idsOf(s.Find("q", "ㄱㄷ", "answer", "os:Linux", "duplicate", "true")), []string{all.Applicant})
		equal(t, "dead letters", len(s.DeadLetters()), 1)
		s.Pass(6 * time.Minute)
		a := s.Applicant(all.Applicant)
		equal(t, "applicant", []any{a.Stage, a.Notes[0].Text, len(a.Duplicates), download(s, a.Resume.URL)[:5]}, []any{"offer", "A note", 1, []byte("%PDF-")})
		equal(t, "their number and their note's audience", []any{a.Code, a.Notes[0].Audience}, []any{a.ID[20:], posting.Team})
		var move staff.Move
		s.Do("GET /v1/moves/"+all.Move, nil, &move)
		equal(t, "move, count and mails", []any{move.State, s.Posting(all.Posting).ApplicantCount, len(s.Sent("mail"))}, []any{job.Done, 3, 2})
		s.AuditIsClean()
	}
}
