package behaviour

import (
	"net/http"
	"testing"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

type moveResult struct {
	Total, Moved int
	Skipped      []struct {
		ApplicantID string `json:"applicant_id"`
		Reason      string
	}
}

// skippedBy settles, and returns a move with its reasons by applicant.
func skippedBy(s *stacktest.Stack, move string) (m moveResult, reasons map[string]string) {
	s.T.Helper()
	s.Settle()
	s.Do("GET /v1/moves/"+move, nil, &m)
	reasons = map[string]string{}
	for _, skipped := range m.Skipped {
		reasons[skipped.ApplicantID] = skipped.Reason
	}
	return m, reasons
}

func TestMoveLeavesAloneWhoeverIsNoLongerInTheExpectedStage(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	ids := s.Register(p, 0, 5)
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	s.Do("DELETE /v1/applicants/"+ids[2], nil, nil)
	s.Do("PATCH /v1/applicants/"+ids[3], J{"stage": "rejected"}, nil)
	s.Settle()

	s.Break(local.StreamFault) // the move waits, as it does behind bulk mail
	move := s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids, "expect_stage": "applied", "to_stage": "rejected", "notify": true})
	s.Do("PATCH /v1/applicants/"+ids[4], J{"stage": "offer"}, nil)
	s.Mend()
	s.Pass(sweptAfter)

	m, reasons := skippedBy(s, move)
	equal(t, "moved", m.Moved, 1)
	equal(t, "skipped", reasons, map[string]string{
		ids[1]: "Someone moved them to Hired meanwhile.", ids[2]: "They were deleted meanwhile.",
		ids[3]: "They are already in Rejected.", ids[4]: "Someone moved them to Offer meanwhile.",
	})
	equal(t, "the hire", s.Applicant(ids[1]).Stage, "hired")
	oneMailEach(t, s.MailsTo(), 1)
	s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/moves",
		J{"posting_id": p, "ids": ids[:1], "expect_stage": "Applied", "to_stage": "offer"},
	)
}

func TestWholeStageMoveListsWhoLeftBeforeItRan(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	ids := s.Register(p, 0, 25)
	s.Settle()
	s.Break(local.StreamFault)
	move := s.Create("POST /v1/moves", J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected"})
	s.Do("PATCH /v1/applicants/"+ids[3], J{"stage": "hired"}, nil)
	s.Do("PATCH /v1/applicants/"+ids[20], J{"stage": "hired"}, nil)
	s.Mend()
	s.Pass(sweptAfter)
	m, reasons := skippedBy(s, move)
	equal(t, "total and moved", []int{m.Total, m.Moved}, []int{25, 23})
	equal(
		t,
		"skipped",
		reasons,
		map[string]string{ids[3]: "Someone moved them to Hired meanwhile.", ids[20]: "Someone moved them to Hired meanwhile."},
	)
}

func TestMoveThatExpectsNoStageTakesApplicantsWhereverTheyAre(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Settle()
	s.Break(local.StreamFault)
	s.Create("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "interview"})
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "screening"}, nil)
	s.Mend()
	s.Pass(sweptAfter)
	equal(t, "the stage", s.Applicant(id).Stage, "interview")
}

func TestEditOfAPostingOrTheSettingsFromAnOldVersionIsRefused(t *testing.T) {
	s, p := setup(t)
	for path, field := range map[string]string{"/v1/postings/" + p: "title", "/v1/company": "name"} {
		var first, second J
		s.Do("GET "+path, nil, &first)
		s.Do("PATCH "+path, J{field: first[field], "version": first["version"]}, &second)
		equal(t, "the version after a change of nothing", second["version"], first["version"])
		s.Do("PATCH "+path, J{field: "One", "version": first["version"]}, nil)
		contains(
			t,
			s.Refused(http.StatusConflict, "PATCH "+path, J{field: "Two", "version": first["version"]}).Detail,
			"Someone else has changed",
		)
		s.Do("GET "+path, nil, &second)
		equal(t, field, second[field], any("One"))
		s.Do("PATCH "+path, J{field: "Three"}, nil)
	}
}

func TestPreviewIsConfirmedOnceAndTakesOnlyThoseItCounted(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	ids := s.Register(p, 0, 2)
	preview := s.Create("POST /v1/moves", J{"posting_id": p, "ids": ids, "to_stage": "rejected", "notify": true, "dry_run": true})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/moves", J{"preview": preview, "to_stage": "offer"})
	move := s.Create("POST /v1/moves", J{"preview": preview, "notify": true})
	equal(t, "a second confirmation", s.Create("POST /v1/moves", J{"preview": preview, "notify": true}), move)
	_, reasons := skippedBy(s, move)
	equal(t, "skipped", reasons, map[string]string{ids[1]: "Someone moved them to Hired meanwhile."})
	oneMailEach(t, s.MailsTo(), 1)
	s.NewCompany("Other").Refused(http.StatusNotFound, "POST /v1/moves", J{"preview": preview})
}
