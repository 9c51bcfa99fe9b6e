package behaviour

import (
	"net/http"
	"testing"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestApplicantsOfAnErasedPostingAreGoneFromEveryRouteAtOnce(t *testing.T) {
	s, p := setup(t)
	kept, id := s.Apply(s.NewPosting(), 0, J{"name": "홍길순"}), s.Apply(p, 1, J{"name": "홍길동"})
	dryRun := s.Create("POST /v1/imports", J{"posting_id": p, "upload": s.Upload(p, "import", "a.csv", stacktest.Sheet(1)), "dry_run": true})
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()

	s.Break(local.StreamFault) // the erasure has not reached this applicant yet
	s.Do("DELETE /v1/postings/"+p, nil, nil)
	equal(t, "listed", idsOf(s.Find()), []string{kept})
	equal(t, "found", idsOf(s.Find("q", "홍길")), []string{kept})
	s.Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)
	s.Refused(http.StatusNotFound, "POST /v1/applicants/"+id+"/notes", J{"text": "A note"})
	s.Refused(http.StatusNotFound, "PATCH /v1/applicants/"+id, J{"stage": "hired"})
	s.Refused(http.StatusNotFound, "DELETE /v1/applicants/"+id, nil)
	var shown struct{ Preview []J }
	s.Do("GET /v1/imports/"+dryRun, nil, &shown)
	equal(t, "an import's preview", shown.Preview, nil)
}
