package behaviour

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/platform/table"
)

func told(changes []staff.Change) []string {
	return api.Map(changes, func(c staff.Change) string { return fmt.Sprint(c.By, " ", c.Type, " ", c.From, ">", c.To, c.Fields) })
}

func TestHistorySaysWhoDidWhatAndNothingOfAFailedChange(t *testing.T) {
	s, p := setup(t)
	id, mina := s.Apply(p, 0), s.NewMember("Mina", access.Recruiter)
	mina.Do("PATCH /v1/applicants/"+id, J{"name": "임꺽정", "stage": "screening", "tags": []string{"Go"}}, nil)
	s.Fail(by("Staff", "TransactWriteItems"), local.Unavailable)
	s.Refused(http.StatusServiceUnavailable, "PATCH /v1/applicants/"+id, J{"stage": "hired"})
	s.Mend()
	mina.Do("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "offer"}, nil)
	s.Settle()
	s.Do("POST /v1/taggings", J{"posting_id": p, "ids": []string{id}, "remove": []string{"go"}}, nil)
	s.Settle()
	equal(t, "history", told(s.History(id)), []string{
		" applied >[]",
		"Mina edit >[name]",
		"Mina tags >Go[]",
		"Mina stage applied>screening[]",
		"Mina stage screening>offer[]",
		"key:first tags Go>[]",
	})
	equal(t, "via", s.History(id)[4].Via, "key:first")
}

func TestOnlyItsAuthorChangesOrDeletesANoteAndItsWordsGo(t *testing.T) {
	s, p := setup(t)
	id, rae := s.Apply(p, 0), s.NewReviewers(p, "Rae")[0]
	var note staff.Note
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "stays"}, nil)
	rae.Do("POST /v1/applicants/"+id+"/notes", J{"text": "zebrafish"}, &note)
	s.Settle()
	path := " /v1/applicants/" + id + "/notes/" + note.ID
	s.Refused(http.StatusForbidden, "PATCH"+path, J{"text": "x"})
	s.Refused(http.StatusForbidden, "DELETE"+path, nil)
	rae.Refused(http.StatusUnprocessableEntity, "PATCH"+path, J{"text": " "})

	s.Break(local.StreamFault)
	for range 2 {
		rae.Do("PATCH"+path, J{"text": "quokka", "revision": note.Revision}, nil)
	}
	equal(t, "history", told(s.History(id)[1:]), []string{"Rae note >edited[]"})
	equal(t, "before any indexing", len(s.Find("text", "zebrafish")), 0)
	rae.Refused(http.StatusConflict, "PATCH"+path, J{"text": "late", "revision": note.Revision})
	s.Mend()
	s.Pass(time.Minute)
	equal(t, "the new words", idsOf(s.Find("text", "quokka stays")), []string{id})

	rae.Do("DELETE"+path, nil, nil)
	rae.Refused(http.StatusNotFound, "DELETE"+path, nil)
	equal(t, "traces", s.Traces("zebrafish", "quokka"), nil)
	equal(t, "left", []any{len(s.Applicant(id).Notes), len(s.Find("text", "stays"))}, []any{1, 1})
	s.AuditIsClean()
}

func TestDeletedNoteMakesRoomForAnother(t *testing.T) {
	s, p := setup(t)
	id := s.Plant(p, 0, 1, func(_ int, a *application.Applicant) { a.Notes = 200 })[0]
	var keys api.List[access.Key]
	s.Do("GET /v1/keys", nil, &keys)
	for first := 0; first < 200; first += 100 {
		s.Change(func(tx *table.Tx) {
			for n := first; n < first+100; n++ {
				application.NoteItem(s.ID, id, n).
					Put(tx, &application.Note{
						ID: fmt.Sprint(n), Author: "key:first", AuthorID: keys.Items[0].ID, Text: "old", At: tx.Now().Add(-time.Hour),
					})
			}
		})
	}
	notes := "/v1/applicants/" + id + "/notes"
	s.Refused(http.StatusConflict, "POST "+notes, J{"text": "quokka"})
	s.Do("DELETE "+notes+"/"+s.Applicant(id).Notes[7].ID, nil, nil)
	s.Settle()
	s.Do("POST "+notes, J{"text": "quokka"}, nil)
	s.Settle()
	equal(t, "the newest, and found", []any{s.Applicant(id).Notes[199].Text, len(s.Find("text", "quokka"))}, []any{"quokka", 1})
}

func TestDeletionErasesReviewsAssignmentsHistoryAndAttachments(t *testing.T) {
	s, p := setup(t)
	id, team := s.Apply(p, 0), s.NewReviewers(p, "Rae", "Sam")
	s.Assign(p, 2, team)
	team[0].Score(id, 4, J{"comment": "SECRETCOMMENT"})
	team[1].Score(id, 4, J{"comment": "SECRETDRAFT", "draft": true})
	s.Do("PATCH /v1/applicants/"+id, J{"tags": []string{"SECRETTAG"}}, nil)
	s.Do("PATCH /v1/applicants/"+id, J{"tags": nil}, nil)
	addFile(s, p, id, application.Attachment, "SECRETNAME.txt", []byte("SECRETTASK"))
	secrets := []string{"SECRETCOMMENT", "SECRETDRAFT", "SECRETTAG", "SECRETNAME", "SECRETTASK", `"seats"`}
	equal(t, "before", s.Traces(secrets...), secrets)
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Pass(time.Minute)
	equal(t, "after", s.Traces(secrets...), nil)
	s.AuditIsClean()
}

func TestEmptyStageIsRemovedButNotTheFirstOrOneThatIsAwaited(t *testing.T) {
	s, p := setup(t, J{"scorecards": J{"offer": J{"criteria": []J{{"label": "A"}}}}})
	id, route := s.Apply(p, 0), "DELETE /v1/postings/"+p+"/stages/"
	preview := s.Create("POST /v1/moves", J{"posting_id": p, "filter": J{}, "to_stage": "offer", "dry_run": true})
	s.Settle()
	s.Break(local.StreamFault)
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{}, "to_stage": "hired"}, nil)
	equal(t, "awaited", s.Refused(http.StatusConflict, route+"hired", nil).Code, "stage_awaited")
	s.Mend()
	s.Pass(sweptAfter)
	equal(t, "not empty", s.Refused(http.StatusConflict, route+"hired", nil).Code, "stage_not_empty")
	equal(t, "first", s.Refused(http.StatusConflict, route+"applied", nil).Code, "first_stage")

	s.Do(route+"offer", nil, nil)
	s.Refused(http.StatusNotFound, route+"offer", nil)
	equal(t, "an earlier preview", s.Refused(http.StatusConflict, "POST /v1/moves", J{"preview": preview}).Code, "stage_removed")
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "rejected"}, nil)
	s.Do(route+"hired", nil, nil)
	equal(t, "stages and cards", []int{len(s.Posting(p).Stages), len(s.Posting(p).Scorecards)}, []int{4, 0})
	s.AuditIsClean()
}

func TestNobodyLandsInAStageThatIsBeingRemoved(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Settle()
	for stage, removalWaits := range map[string]bool{"offer": true, "hired": false} {
		requests := map[bool]func() int{
			true: func() int {
				status, _ := s.Client.Do(t.Context(), "DELETE /v1/postings/"+p+"/stages/"+stage, nil, nil)
				return status
			},
			false: func() int {
				status, _ := s.Client.Do(t.Context(), "PATCH /v1/applicants/"+id, J{"stage": stage}, nil)
				return status
			},
		}
		arrived, release := s.Hold(by("Staff", "TransactWriteItems"))
		late := make(chan int)
		go func() { late <- requests[removalWaits]() }()
		arrived()
		first := requests[!removalWaits]()
		release()
		equal(t, "the first wins, and the other is refused", []int{first / 100, <-late / 100}, []int{2, 4})
	}
}
