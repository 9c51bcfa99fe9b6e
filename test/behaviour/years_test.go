package behaviour

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/table"
)

func TestCareersPageFollowsEachChangeAndReadsNoClosedPosting(t *testing.T) {
	s, open := setup(t)
	titles := func() (all []string) {
		var board struct{ Items []struct{ Title string } }
		s.Do("GET /v1/boards/"+s.ID, nil, &board)
		for _, p := range board.Items {
			all = append(all, p.Title)
		}
		return all
	}
	closed := s.NewPosting(J{"title": "closed"})
	s.NewPosting(J{"title": "ending", "closes_at": s.Now().Add(time.Hour)})
	s.NewPosting(J{"title": "later", "opens_at": s.Now().Add(time.Hour)})
	s.NewPosting(J{"title": "restricted", "restricted": true})
	s.Do("PATCH /v1/postings/"+open, J{"title": "open"}, nil)
	equal(t, "at first", titles(), []string{"ending", "closed", "open"})
	s.Do("PATCH /v1/postings/"+open, J{"title": "renamed"}, nil)
	s.Do("PATCH /v1/postings/"+closed, J{"status": "closed"}, nil)
	s.Settle()
	s.Advance(2 * time.Hour)
	calls := s.Record()
	equal(t, "later", titles(), []string{"later", "renamed"})
	s.Do("POST /v1/application-links", J{"company_id": s.ID, "email": firstEmail}, nil)
	for _, call := range calls() {
		if in, is := call.Input.(*dynamodb.QueryInput); is && in.IndexName == nil {
			t.Errorf("%s queried the table itself", call.Function)
		}
	}
}

// withoutOutlines makes every block of the snapshot one that must be read.
func withoutOutlines(s *stacktest.Stack) {
	head, _, err := snapshot.ReadHead(s.T.Context(), s.DB, s.ID)
	s.Must(err)
	manifest, _, err := snapshot.GetObject[snapshot.Manifest](s.T.Context(), s.Files, head.Manifest)
	s.Must(err)
	for _, parts := range manifest {
		for i := range parts.Blocks {
			parts.Blocks[i].Outline = nil
		}
	}
	head.Manifest = head.NewKey(s.ID, "manifest.json.gz")
	s.Must(snapshot.PutObject(s.T.Context(), s.Files, head.Manifest, manifest))
	s.Change(func(tx *table.Tx) { snapshot.HeadItem(s.ID).Overwrite(tx, &head) })
}

func TestFinishedPostingsAreLeftUnreadAndNoChoreIsMissed(t *testing.T) {
	t.Parallel()
	s, random := stacktest.New(t), rand.New(rand.NewPCG(1, 1))
	ago := func(days int) time.Time { return s.Now().AddDate(0, 0, -days) }
	open := application.StageReviews{}.With(application.Assignment{Member: "rae", Assigned: true})
	oddities := []func(*application.Applicant){
		func(*application.Applicant) {},
		func(a *application.Applicant) { a.WithdrawnAt = ago(20) },
		func(a *application.Applicant) { a.Reviews = a.Reviews.With("screening", open) },
		// Each of these is a chore, or may be.
		func(a *application.Applicant) { a.WithdrawnAt = ago(1) },
		func(a *application.Applicant) { a.StageSince = ago(89) },
		func(a *application.Applicant) { a.StageSince = ago(0) },
		func(a *application.Applicant) { a.Stage, a.Notified.Stage = "screening", "screening" },
		func(a *application.Applicant) { a.Notified = application.Notified{Stage: "screening", At: ago(30)} },
		func(a *application.Applicant) { a.Conversation.Unanswered = ago(1) },
		func(a *application.Applicant) { a.FollowUpOn = "2020-01-01" },
		func(a *application.Applicant) { a.Reviews = a.Reviews.With(a.Stage, open) },
		func(a *application.Applicant) {
			a.Stage, a.Notified.Stage, a.Asks = "hired", "hired", []application.Asked{{By: ago(1)}}
		},
	}
	const harmless = 3
	for i, oddity := range oddities {
		p, odd := s.NewPosting(J{"decision_retention_days": 90}), random.IntN(6)
		s.Plant(p, 10*i, 6, func(n int, a *application.Applicant) {
			a.Stage, a.AppliedAt, a.StageSince = "rejected", ago(100), ago(10+random.IntN(30))
			if a.Notified = (application.Notified{Stage: a.Stage, At: a.StageSince}); n%10 == odd {
				oddity(a)
			} else if n%10 == (odd+1)%6 {
				a.WithdrawnAt = ago(30)
			}
		})
		s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	}
	s.Settle()
	todo := func() (tasks []reports.Task, blocks int) {
		var list struct{ Items []reports.Task }
		calls := s.Record()
		s.Do("GET /v1/todo", nil, &list)
		for _, call := range calls() {
			if call.Operation == "GetObject" {
				blocks++
			}
		}
		return list.Items, blocks - 1
	}
	got, read := todo()
	withoutOutlines(s)
	want, readLater := todo()
	equal(t, "chores", got, want)
	equal(t, "blocks read, and left unread", []int{read, readLater}, []int{len(oddities) - harmless, harmless})
}

func TestLargeExportGoesOnAfterAKillAndLeavesOutWhoWasErasedMeanwhile(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	ids := sorted(s.Plant(p, 0, 2100, nil)...)
	s.Settle()
	var reads atomic.Int64
	s.Intercept(func(c *local.Call) bool { return c.Function == "Importer" && c.Operation == "BatchGetItem" },
		func(_ context.Context, c *local.Call, do func() error) error {
			if len(c.Input.(*dynamodb.BatchGetItemInput).RequestItems[s.Table.Name].Keys) == 100 && reads.Add(1) == 21 {
				return local.ErrDied
			}
			return do()
		})
	id := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv", "ids": ids})
	s.Settle()
	equal(t, "parts", len(s.Objects(spreadsheet.ExportsFolder)), 2)
	erased := s.Applicant(ids[0]).Email
	s.Do("DELETE /v1/applicants/"+ids[0], nil, nil)
	s.Pass(10 * time.Minute)
	var export staff.Export
	s.Do("GET /v1/exports/"+id, nil, &export)
	file := string(download(s, export.URL))
	equal(t, "rows, and theirs", []int{strings.Count(file, "@example.com"), strings.Count(file, erased)}, []int{2099, 0})
	equal(t, "reads, and objects", []int{int(reads.Load()), len(s.Objects(spreadsheet.ExportsFolder))}, []int{21 + 10 + 1, 1})
}
