package infra_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Each sample names the effect APPLICANT-EFFECT of the company "sample". The test stores it as a kind that the function
// runs, and expects the event to act on it. Catalog's events act on a pending change instead.
func TestEverySampleEventIsHandled(t *testing.T) {
	kinds := map[string]outbox.KindName{"Bookkeeping": posting.Stages.Name, "Image": files.Expiry.Name, "Importer": spreadsheet.Expiry.Name}
	files, _ := filepath.Glob("events/*.json")
	sampled := map[string]bool{}
	for _, file := range files {
		name, trigger, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".json"), "-")
		function := strings.ToUpper(name[:1]) + name[1:]
		sampled[function+" "+trigger] = true
		t.Run(file, func(t *testing.T) {
			var stackName string
			s := stacktest.New(t, func(o *local.Options) { stackName = o.Name })
			kind, chosen := kinds[function]
			if !chosen {
				kind = messages.Receipt.Name
			}
			row := outbox.Kind[outbox.None]{
				Spec: app.Kinds.Of(kind),
			}.New(
				outbox.NewEvent("sample", "sample", "sample_POSTING", s.DB.Now().Add(-time.Hour)),
				outbox.None{},
				"APPLICANT",
			)
			row.ID = "APPLICANT-EFFECT"
			s.Break(local.StreamFault)
			s.Change(func(tx *table.Tx) {
				company.Item("sample").Put(tx, &company.Company{ID: "sample", Region: "KR", ConsentVersion: 1})
				posting.Item("sample_POSTING").Put(tx, &posting.Posting{ID: "sample_POSTING", Status: posting.Open})
				access.KeyItem("sample", access.Token("jw_sample_KEY").Hash()).Put(tx, &access.Key{Role: access.Admin})
				outbox.Save(tx, row)
				snapshot.HeadItem("sample").Put(tx, &snapshot.Head{})
				search.Forget(tx, "sample_POSTING", "APPLICANT")
			})
			event, err := os.ReadFile(file)
			s.Must(err)
			var reply struct {
				StatusCode        int
				BatchItemFailures []any
			}
			s.Must(s.Invoke(t.Context(), function, json.RawMessage(strings.ReplaceAll(string(event), ":jiwon-", ":"+stackName+"-")), &reply))
			if function == "Catalog" {
				if head, _, err := snapshot.ReadHead(t.Context(), s.DB, "sample"); err != nil || head.Generation != 1 {
					t.Errorf("the pending change was not indexed: %+v, %v", head, err)
				}
			} else if trigger == "api" {
				if reply.StatusCode/100 != 2 {
					t.Errorf("the answer is %d", reply.StatusCode)
				}
			} else if after := s.Row(kind); len(reply.BatchItemFailures) > 0 ||
				after.State == outbox.Pending && after.Dispatch == 1 && after.Delivery == "" {
				t.Errorf("the reply is %+v, and the effect is %+v", reply, after)
			}
		})
	}
	for id, function := range read(t, "s").Functions {
		for _, event := range function.Events {
			if trigger := strings.Replace(strings.ToLower(event.Type), "dynamodb", "stream", 1); !sampled[id+" "+trigger] {
				t.Errorf("%s has no sample %s event", id, trigger)
			}
		}
	}
}
