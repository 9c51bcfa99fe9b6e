package behaviour

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestStaffCannotDeleteSomeoneOnHoldAndOnlyAnAdminOverridesThat(t *testing.T) {
	s, p := setup(t)
	held, other := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "a.pdf", sample.PDF("x"))}), s.Apply(p, 1)
	recruiter, reviewer := s.NewMember("Mina", access.Recruiter), s.NewReviewers(p, "Rae")[0]
	preview := s.Create("POST /v1/deletions", J{"posting_id": p, "filter": J{}, "dry_run": true})
	s.PlaceHold(held, 5)
	equal(
		t,
		"the reason, to an admin and a recruiter",
		[]string{s.Applicant(held).Hold.Reason, recruiter.Applicant(held).Hold.Reason},
		[]string{"A dispute", ""},
	)
	equal(
		t,
		"what a reviewer learns",
		[]any{reviewer.Applicant(held).Hold == nil, len(reviewer.Find("held", "true")), len(reviewer.History(held))},
		[]any{true, 0, 1},
	)
	s.Refused(http.StatusConflict, "PUT /v1/applicants/"+held+"/hold", J{"reason": "B", "until": s.Now().Add(time.Hour), "revision": ""})

	s.Refused(http.StatusConflict, "DELETE /v1/applicants/"+held, nil)
	s.Refused(http.StatusConflict, "DELETE /v1/applicants/"+held+"/files/resume", nil)
	s.Refused(
		http.StatusConflict,
		"POST /v1/applicants/"+held+"/files",
		J{"upload": s.Upload(p, application.Resume, "b.pdf", sample.PDF("y"))},
	)
	s.Refused(http.StatusConflict, "DELETE /v1/applicants/"+held+"/notes/"+s.Create("POST /v1/applicants/"+held+"/notes", J{"text": "A"}), nil)
	var deletion staff.Deletion
	id := s.Create("POST /v1/deletions", J{"preview": preview})
	s.Settle()
	s.Do("GET /v1/deletions/"+id, nil, &deletion)
	equal(t, "skipped", fmt.Sprint(deletion.Deleted, deletion.Skipped), "1 [{"+held+" on_hold They are on hold.}]")
	s.Refused(http.StatusNotFound, "GET /v1/applicants/"+other, nil)

	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	equal(t, "forced", s.Refused(http.StatusConflict, "DELETE /v1/postings/"+p+"?force=true", nil).Code, "applicants_kept")
	recruiter.Refused(http.StatusForbidden, "DELETE /v1/postings/"+p+"?override_holds=true", nil)
	s.Do("DELETE /v1/postings/"+p+"?override_holds=true", nil, nil)
	equal(t, "listed from its start", fmt.Sprint(s.Erasures()[0].State, " ", s.Erasures()[0].Title), "running 백엔드 개발자")
	equal(
		t,
		"records",
		records(s.Certified()),
		[]string{"done override by key:first: 1 people, 1 files", "done deletion by key:first: 1 people, 0 files"},
	)
	equal(t, "traces", s.Traces("A dispute", stacktest.Email(0)), nil)
}

func TestHoldThatRacesWithAPostingsErasureIsNeverLost(t *testing.T) {
	s, p := setup(t)
	id := s.Register(p, 0, 1)[0]
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Settle()
	erasing, erase := s.Hold(func(call *local.Call) bool { return call.Writes("erasure") })
	answer := make(chan int)
	go func() {
		status, _ := s.Client.Do(t.Context(), "DELETE /v1/postings/"+p, nil, nil)
		answer <- status
	}()
	erasing()
	s.PlaceHold(id, 1)
	erase()
	equal(t, "the erasure's answer", <-answer, http.StatusConflict)
}

func TestWithdrawalWaitsForTheHoldsEndAndSaysSo(t *testing.T) {
	s, p := setup(t)
	me, other := s.ApplyAs(p, 0), s.ApplyAs(p, 1)
	slot := s.LaySlots(p, 1)[0]
	s.Invite(p, me.ApplicantID)
	me.Book(slot)
	reviewers := s.NewReviewers(p, "Rae")
	s.Assign(p, 1, reviewers, J{"stage": "interview"})
	s.PlaceHold(me.ApplicantID, 3)
	s.PlaceHold(other.ApplicantID, 3)
	equal(t, "a hold shows before they withdraw", me.Get().EraseAt.IsZero(), true)
	for _, who := range []stacktest.Self{me, me, other} {
		var waits struct {
			EraseAt time.Time `json:"erase_at"`
		}
		status, err := who.Client.Do(t.Context(), who.Route("DELETE"), nil, &waits)
		s.Must(err)
		equal(t, "the answer", []any{status, waits.EraseAt}, []any{http.StatusAccepted, s.Applicant(who.ApplicantID).Hold.Until})
	}
	contains(t, fetch(s, me.Page()+"?lang=en"), "has to keep it until")
	equal(t, "their seat is free", s.Applicant(me.ApplicantID).Interview, "")
	me.Refused(http.StatusConflict, me.Route("PATCH"), J{"name": "A"})
	s.Refused(http.StatusConflict, "PATCH /v1/applicants/"+me.ApplicantID, J{"stage": "offer"})
	equal(t, "letters", s.Message(s.Create(messageList, J{"posting_id": p, "filter": J{}, "subject": "A", "body": "A"})).Total, 0)
	equal(
		t,
		"waiting for a review, and in the round",
		[]int{len(reviewers[0].Find("waiting_for", "me")), len(s.Find("in_round", "true"))},
		[]int{0, 0},
	)
	reviewers[0].Refused(http.StatusConflict, "PUT /v1/applicants/"+me.ApplicantID+"/reviews/interview", J{"scores": J{"overall": 3}})
	s.AuditIsClean()
	equal(t, "notices", s.Announce(p, J{"filter": J{}}).Total, 0)

	var ended struct{ Erased bool }
	s.Do("DELETE /v1/applicants/"+other.ApplicantID+"/hold", nil, &ended)
	equal(t, "ending the other's hold erases them", []any{ended.Erased, idsOf(s.Find())}, []any{true, []string{me.ApplicantID}})
	s.PlaceHold(me.ApplicantID, 5)
	s.PassDays(4)
	equal(t, "after the first end", len(s.Find()), 1)
	s.PassDays(1)
	equal(
		t,
		"records",
		records(s.Certified()),
		[]string{"done withdrawal by applicant: 1 people, 0 files", "done withdrawal by key:first: 1 people, 0 files"},
	)
	equal(t, "traces", s.Traces(stacktest.Email(0), stacktest.Email(1)), nil)
	s.AuditIsClean()
}

func TestTalentPoolIsASeparateConsentAndOnlyItsPeopleAreInvited(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	equal(
		t,
		"without a pool",
		locations(s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, J{"talent_pool": true}))),
		[]string{"body.talent_pool"},
	)
	inEnglish(s)
	in, leaves, never := s.ApplyAs(p, 0, J{"talent_pool": true}), s.ApplyAs(p, 1, J{"talent_pool": true}), s.ApplyAs(p, 2)
	equal(t, "periods", []any{in.Get().PooledUntil.Sub(in.Get().AppliedAt), never.Get().PooledUntil.IsZero()}, []any{30 * stacktest.Day, true})

	next := s.NewPosting(J{"title": "Next {{link}}"})
	s.Refused(http.StatusUnprocessableEntity, messageList, J{"posting_id": p, "filter": J{}, "opening": s.NewPosting(J{"status": "draft"})})
	preview := s.Message(s.Create(messageList, J{"posting_id": p, "filter": J{}, "opening": next, "dry_run": true}))
	equal(t, "skipped", fmt.Sprint(preview.Total, preview.Skipped), "2 [{"+never.ApplicantID+" not_in_pool They are not in the talent pool.}]")
	leaves.Do(leaves.Route("DELETE")+"/talent-pool", nil, nil)
	equal(t, "their application stays", leaves.Get().PooledUntil.IsZero(), true)
	s.Create(messageList, J{"preview": preview.ID})
	mails := s.MailsTo()
	equal(
		t,
		"mails, with the receipts",
		[]int{len(mails[stacktest.Email(0)]), len(mails[stacktest.Email(1)]), len(mails[stacktest.Email(2)])},
		[]int{2, 1, 1},
	)
	invitation := mails[stacktest.Email(0)][1]
	contains(t, invitation.Subject, "apply for Next {{link}}")
	contains(t, invitation.Body, s.URL+"/careers/"+s.ID+"/"+next+"?channel=talent_pool\n")
	contains(t, invitation.Body, in.Page())

	s.Do("PATCH /v1/postings/"+p, J{"restricted": true}, nil)
	equal(t, "the pool, to someone outside its posting", s.NewMember("Mina", access.Recruiter).Find("pool", "true"), nil)
}

func TestDefaultConsentStatesEachPostingsPeriodAndWhatWasAgreedToStays(t *testing.T) {
	s, p := setup(t, J{"title": "First", "decision_retention_days": 90})
	var board struct {
		Text string `json:"consent_text"`
	}
	s.Do("GET /v1/boards/"+s.ID, nil, &board)
	for _, part := range []string{"Purpose:", "Items:", "Kept for: 90 days after a decision", "You may refuse", "보유 기간: 불합격 결정일로부터 90일"} {
		contains(t, board.Text, part)
		contains(t, fetch(s, "/careers/"+s.ID+"/"+p), part)
	}
	id := s.Apply(p, 0)
	s.Do("PATCH /v1/postings/"+p, J{"retention_days": 400}, nil)
	equal(t, "agreed to", s.Applicant(id).Consent.DecisionDays, 90)
	s.NewPosting(J{"title": "Second", "retention_days": 0})
	s.Do("GET /v1/boards/"+s.ID, nil, &board)
	contains(t, board.Text, "- Second: Until you ask us to erase your application, or we erase it\n- First: 400 days after the posting closes")
}

func TestErasureIsNotCertifiedWhileAnythingIsLeft(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Do("POST /v1/exports", J{"posting_id": p, "format": "csv"}, nil)
	s.Settle()
	s.Fail(stacktest.Puts(privacy.Purge.Name, outbox.Done), local.Unavailable)
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	equal(t, "while the purge fails", records(s.Certified()), []string{"running deletion by key:first: 0 people, 0 files"})
	s.Mend()
	s.Pass(time.Hour)
	s.Pass(time.Hour)
	equal(
		t,
		"while an export names them",
		[]any{records(s.Certified()), len(s.Traces(stacktest.Email(0)))},
		[]any{[]string{"running deletion by key:first: 1 people, 0 files"}, 1},
	)
	s.PassDays(1)
	s.Pass(time.Hour)
	equal(
		t,
		"in the end",
		[]any{records(s.Erasures()), len(s.Traces(stacktest.Email(0)))},
		[]any{[]string{"done deletion by key:first: 1 people, 0 files"}, 0},
	)
}
