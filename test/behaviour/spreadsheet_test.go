package behaviour

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func importOf(s *stacktest.Stack, id string) (im staff.Import) {
	s.Settle()
	s.Do("GET /v1/imports/"+id, nil, &im)
	return im
}

func runImport(s *stacktest.Stack, p string, data []byte, options ...J) staff.Import {
	return importOf(
		s,
		s.Create(
			"POST /v1/imports",
			stacktest.With(J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "people.csv", data)}, options...),
		),
	)
}

func caseFile(s *stacktest.Stack, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../../internal/hiring/reports/spreadsheet/roster/testdata", name))
	s.Must(err)
	return data
}

func peopleIn(s *stacktest.Stack, p string) []string {
	return sorted(api.Map(s.Find("posting_id", p), func(a staff.Summary) string { return a.Name + " " + a.Email + " " + a.Phone })...)
}

func TestFilesAsExcelSavesThemImportLikeACleanOne(t *testing.T) {
	s, p := setup(t)
	runImport(s, p, caseFile(s, "clean.csv"))
	want := peopleIn(s, p)
	equal(t, "people", len(want), 3)
	for name, encoding := range map[string]string{
		"excel-utf8.csv": "", "title-semicolons.csv": "", "lost-zero.csv": "", "excel-cp949.csv": "cp949",
	} {
		other := s.NewPosting()
		runImport(s, other, caseFile(s, name), J{"encoding": encoding})
		equal(t, name, peopleIn(s, other), want)
	}
	failed := runImport(s, p, caseFile(s, "excel-cp949.csv"))
	equal(t, "state", failed.State, job.Failed)
	contains(t, failed.Error, "cp949")
	equal(t, "mails and objects", len(s.MailsTo())+len(s.Stored()), 0)
}

func TestBadRowsStopAnImportUnlessSkipped(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"team@example.com"}})
	file := caseFile(s, "bad-rows.csv")
	im := runImport(s, p, file)
	equal(t, "import", []any{im.State, im.Total, im.Invalid, len(s.Find())}, []any{job.Failed, 4, 3, 0})
	equal(t, "rows", api.Map(im.Problems, func(p staff.RowProblem) int { return p.Row }), []int{3, 4, 5})

	request := J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", file), "skip_invalid": true, "notify": true}
	im = importOf(s, s.Create("POST /v1/imports", stacktest.With(request, J{"dry_run": true})))
	equal(t, "dry run", []any{im.State, len(im.Preview), len(s.Find())}, []any{job.Done, 1, 0})
	im = importOf(s, s.Create("POST /v1/imports", request))
	equal(t, "skipping", []any{im.State, im.Registered, len(s.Find())}, []any{job.Done, 1, 1})
	equal(t, "a receipt and a summary", len(s.Sent("mail")), 2)
	equal(t, "queue", s.Row(messages.Receipt.Name).Queue, hiring.BulkMailQueue)
	s.Pass(25 * time.Hour)
	equal(t, "objects", s.Stored(), nil)
}

func TestEveryProblemOfALongListCanBeFetched(t *testing.T) {
	s, p := setup(t)
	im := runImport(s, p, []byte("name,email,hobby\n"+strings.Repeat("PERSONAL,PERSONAL,x\n", 1200)))
	equal(t, "import", []any{len(im.Problems), im.Unused}, []any{1000, []string{"hobby"}})
	equal(t, "lines", strings.Count(string(download(s, im.ProblemsURL)), "\n"), 1201)
	equal(t, "traces", s.Traces("PERSONAL"), nil)
}

func TestImportKilledTwentyTimesRegistersEveryoneOnce(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	random := rand.New(rand.NewPCG(8, 8))
	var kills, until atomic.Int64
	until.Store(3)
	s.Intercept(
		func(c *local.Call) bool { return c.Function == "Importer" && kills.Load() < 20 && until.Add(-1) == 0 },
		func(ctx context.Context, _ *local.Call, do func() error) error {
			until.Store(2 + random.Int64N(16))
			if kills.Add(1)%2 == 0 {
				if err := do(); ctx.Err() == nil { // the death of a call beside it cancels this one
					s.Must(err)
				}
			}
			return local.ErrDied
		},
	)
	id := runImport(s, p, stacktest.Sheet(1000)).ID
	for round := 0; importOf(s, id).State == job.Running; round++ {
		if s.Pass(11 * time.Hour); round > 100 {
			t.Fatal("it never ends")
		}
		s.Do("POST /v1/dead-letters/replay", nil, nil)
	}
	s.Pass(time.Hour)
	emails := map[string]bool{}
	applicants := stacktest.Values[application.Applicant](s, s.Items(), "applicant")
	for _, a := range applicants {
		emails[a.Email] = true
	}
	equal(
		t,
		"kills, applicants, people, registered and count",
		[]int{
			int(kills.Load()),
			len(applicants),
			len(emails),
			importOf(s, id).Registered,
			s.Posting(p).ApplicantCount,
		},
		[]int{20, 1000, 1000, 1000, 1000},
	)
	equal(t, "objects", s.Stored(), nil)
	s.AuditIsClean()
}

func TestDiscardedImportFailsAndLeavesNoFile(t *testing.T) {
	s, p := setup(t)
	s.Fail(func(c *local.Call) bool { return c.Writes("applicant") }, local.Unavailable)
	id := runImport(s, p, stacktest.Sheet(5)).ID
	s.Do("POST /v1/dead-letters/"+s.DeadLetters()[0].ID+"/discard", nil, nil)
	equal(t, "state", importOf(s, id).State, job.Failed)
	equal(t, "objects", s.Stored(), nil)
}

func TestExportImportsBackAsTheSamePeopleAndExpires(t *testing.T) {
	questions := J{"questions": []J{{"id": "why", "label": "지원 동기", "type": "long_text"}}}
	s, p := setup(t, questions)
	s.Apply(p, 0, J{"name": "=1+1", "phone": "010-0000-1001", "answers": J{"why": "=1+1\n둘째 줄"}})
	s.Apply(p, 1)
	for _, format := range []string{"csv", "xlsx"} {
		route := "GET /v1/exports/" + s.Create("POST /v1/exports", J{"posting_id": p, "format": format})
		s.Settle()
		var export, later staff.Export
		s.Do(route, nil, &export)
		other := s.NewPosting(questions)
		runImport(s, other, download(s, export.URL)) // under the name people.csv, whatever it is
		equal(t, format, peopleIn(s, other), peopleIn(s, p))
		equal(t, "answer", fmt.Sprint(s.Applicant(s.Find("q", "1001", "posting_id", other)[0].ID).Answers["why"].Values), "[=1+1\n둘째 줄]")

		s.Pass(job.FileLife)
		s.Do(route, nil, &later)
		equal(t, "after a day", []any{later.URL, len(s.Objects(spreadsheet.ExportsFolder))}, []any{"", 0})
	}
}

func TestExportMarksWhoHasWithdrawn(t *testing.T) {
	s, p := setup(t, J{"language": "ko"})
	me := s.ApplyAs(p, 0)
	s.Apply(p, 1)
	s.PlaceHold(me.ApplicantID, 1)
	me.Do(me.Route("DELETE"), nil, nil)
	file := exportedCSV(s, p)
	equal(t, "marked, and not", []int{strings.Count(file, ",접수 (지원 철회),"), strings.Count(file, ",접수,")}, []int{1, 1})
	im := runImport(s, s.NewPosting(), []byte(file), J{"dry_run": true, "columns": J{"단계": "stage"}})
	equal(t, "rows that do not come back into their stage", im.Invalid, 1)
}
