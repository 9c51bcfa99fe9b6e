package behaviour

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/platform/table"
)

// importFive starts an import of five people, each with a résumé.
func importFive(s *stacktest.Stack, p string) string {
	folder := map[string][]byte{}
	for n := range 5 {
		folder[stacktest.Email(n)+".txt"] = []byte("A CAREER")
	}
	return runImport(s, p, stacktest.Sheet(5), zipped(s, p, sample.Folder(folder))).ID
}

// passHours is short of the day after which any upload expires.
func passHours(s *stacktest.Stack) {
	for range 6 {
		s.Pass(20 * time.Minute)
	}
}

func erasureStates(s *stacktest.Stack) []job.State {
	return api.Map(stacktest.Values[erasure.Record](s, s.Items(), erasure.Type.Name), func(r *erasure.Record) job.State { return r.State })
}

func violationKinds(s *stacktest.Stack) []string {
	return api.Map(s.Violations(), func(v audit.Violation) string { return v.Kind })
}

func TestImportThatWasKilledLeavesNoResumeBehindAnErasure(t *testing.T) {
	s, p := setup(t)
	var killed atomic.Bool
	s.Fail(func(c *local.Call) bool { return c.Writes("applicant") && !killed.Swap(true) }, local.ErrDied)
	id := importFive(s, p)
	passHours(s)
	equal(t, "attached", importOf(s, id).Attached, 5)
	s.Do("POST /v1/deletions", J{"posting_id": p, "ids": idsOf(s.Find())}, nil)
	passHours(s)
	equal(t, "the certificate", erasureStates(s), []job.State{job.Done})
	equal(t, "traces", s.Traces("A CAREER", stacktest.Email(0)), nil)
}

func TestImportThatEndsEarlyRemovesWhatItUnpackedAndTheAuditSeesIfItDoesNot(t *testing.T) {
	for _, removes := range []bool{true, false} {
		t.Run(fmt.Sprint(removes), func(t *testing.T) {
			s, p := setup(t)
			s.Fail(func(c *local.Call) bool { return c.Writes("applicant") }, local.Unavailable)
			id := importFive(s, p)
			equal(t, "while it may be replayed", violationKinds(s), []string{})
			spoiled := func(c *local.Call) bool { return !removes && c.Operation == "DeleteObject" }
			s.Intercept(spoiled, func(_ context.Context, c *local.Call, do func() error) error {
				if in := c.Input.(*s3.DeleteObjectInput); strings.HasPrefix(*in.Key, files.Incoming(s.ID, id)) {
					in.Key = new(*in.Key + "-nothing")
				}
				return do()
			})
			s.Do("POST /v1/dead-letters/"+s.DeadLetters()[0].ID+"/discard", nil, nil)
			s.Settle()
			s.Intercept(nil, nil)
			if !removes {
				equal(t, "violations", violationKinds(s), strings.Fields(strings.Repeat("leftover ", 5)))
				s.Must(audit.Repair(t.Context(), s.Violations()))
			}
			equal(t, "traces", s.Traces("A CAREER", stacktest.Email(0)), nil)
			s.AuditIsClean()
		})
	}
}

func TestCertificateWaitsForAnEarlierUploadThatNobodyClaimed(t *testing.T) {
	s, p := setup(t)
	s.Upload(s.NewPosting(), application.Resume, "cv.txt", []byte("of another posting"))
	s.Do("DELETE /v1/applicants/"+s.Apply(p, 1), nil, nil)
	passHours(s)
	s.Upload(p, application.Resume, "first try.txt", []byte("A CAREER"))
	s.Do("DELETE /v1/applicants/"+s.Apply(p, 0), nil, nil)
	passHours(s)
	equal(t, "the certificates", erasureStates(s), []job.State{job.Done, job.Running})
	s.AuditIsClean()

	early := stacktest.Values[erasure.Record](s, s.Items(), erasure.Type.Name)[1]
	early.State = job.Done
	s.Must(s.DB.Update(t.Context(), func(tx *table.Tx) error { return erasure.Item(s.ID, early.ID).Rewrite(t.Context(), tx, early) }))
	equal(t, "violations", violationKinds(s), []string{"leftover"})

	s.Pass(files.UploadLife)
	equal(t, "traces", s.Traces("A CAREER"), nil)
	s.AuditIsClean()
}

func TestErasingAPostingTakesTheUploadsThatNobodyClaimed(t *testing.T) {
	s, p := setup(t)
	s.Upload(s.NewPosting(), application.Resume, "cv.txt", []byte("OF ANOTHER POSTING"))
	s.Upload(p, application.Resume, "NEVER SENT.txt", []byte("A CAREER"))
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	equal(t, "the certificate", s.Certified()[0].State, job.Done)
	equal(t, "traces", s.Traces("A CAREER", "NEVER SENT", "OF ANOTHER POSTING"), []string{"OF ANOTHER POSTING"})
}
