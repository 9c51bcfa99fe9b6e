package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

func TestApplicationIsFoundAtOnceAndEveryoneIsTold(t *testing.T) {
	s := setup(t)
	email, follower := newAddress(), newAddress()
	p := s.NewPosting(J{"followers": []string{follower}})
	keyed := s.Keyed(ident.Short())
	id := keyed.Apply(p, 1, J{"name": "홍길동", "email": email})
	if again := keyed.Apply(p, 1, J{"name": "홍길동", "email": email}); again != id {
		t.Errorf("the retry made %s beside %s", again, id)
	}
	if found := s.Find("q", "ㄱㄷ", "posting_id", p); len(found) != 1 || found[0].ID != id {
		t.Errorf("found %v", found)
	}
	s.awaitMail(email)
	s.awaitMail(follower)
}

func TestDuplicatesAndCountsFollowABatchAndADeletion(t *testing.T) {
	s := setup(t)
	p := s.NewPosting()
	s.Register(p, 0, 12)
	duplicate := s.Register(p, 0, 1)[0]
	s.eventually("the marks and the count", func() bool {
		return len(s.Find("posting_id", p, "duplicate", "true")) == 2 && s.Posting(p).ApplicantCount == 13
	})
	s.Do("DELETE /v1/applicants/"+duplicate, nil, nil)
	s.Refused(http.StatusNotFound, "GET /v1/applicants/"+duplicate, nil)
	s.eventually("the marks and the count again", func() bool {
		return len(s.Find("posting_id", p, "duplicate", "true")) == 0 && s.Posting(p).ApplicantCount == 12
	})
}

func TestMoveSendsItsNoticeAndThenThePostingIsErased(t *testing.T) {
	s := setup(t)
	p, email := s.NewPosting(), newAddress()
	s.Do("POST /v1/registrations", J{"posting_id": p, "applicants": []J{{"name": "Ada", "email": email}}}, nil)
	s.Do("POST /v1/moves", J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected", "notify": true}, nil)
	s.awaitMail(email)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p+"?force=true", nil, nil)
	// The list hides the posting at once, so only the record of the erasure shows that its people are gone.
	s.patiently("the erasure", func() bool {
		return slices.ContainsFunc(s.Erasures(), func(e staff.Erasure) bool { return e.PostingID == p && e.People == 1 })
	})
}

func TestPhotoAndResumeArePublished(t *testing.T) {
	s := setup(t)
	p, pdf := s.NewPosting(), sample.PDF("A resume")
	id := s.Apply(p, 1, J{
		"email":  newAddress(),
		"photo":  s.Upload(p, application.Photo, "me.jpg", sample.Photo(300, 400)),
		"resume": s.Upload(p, application.Resume, "이력서.pdf", pdf),
	})
	var a staff.Applicant
	s.eventually("both files", func() bool {
		a = s.Applicant(id)
		return a.Photo.Status == application.Ready && a.Resume.Status == application.Ready
	})
	if s.fetch(a.Resume.URL) != string(pdf) || http.DetectContentType([]byte(s.fetch(a.Photo.ThumbnailURL))) != "image/jpeg" {
		t.Error("the files did not come back")
	}
}

func TestImportedPeopleAreExported(t *testing.T) {
	s := setup(t)
	p := s.NewPosting()
	upload := s.Upload(p, application.Spreadsheet, "people.csv", []byte("이름,연락처\n김하나,010-0000-2001\n이두리,010-0000-2002\n"))
	importID := s.Create("POST /v1/imports", J{"posting_id": p, "upload": upload})
	s.eventually("the import", func() bool {
		var im staff.Import
		s.Do("GET /v1/imports/"+importID, nil, &im)
		return im.State == job.Done && im.Registered == 2
	})
	exportID := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"})
	var export staff.Export
	s.eventually("the export", func() bool {
		s.Do("GET /v1/exports/"+exportID, nil, &export)
		return export.URL != ""
	})
	if file := s.fetch(export.URL); !strings.Contains(file, "김하나") || !strings.Contains(file, "010-0000-2002") {
		t.Errorf("the export is %q", file)
	}
}

func TestWordsOfResumesAreFoundAndAllWhoMatchAreTaggedAndDeleted(t *testing.T) {
	s := setup(t)
	p := s.NewPosting()
	s.Register(p, 2, 1)
	for n, resume := range map[int][]byte{0: sample.HWP("쿠버네티스를 운영했습니다"), 1: sample.PDF("쿠버네티스 and Go")} {
		s.Apply(p, n, J{"email": newAddress(), "resume": s.Upload(p, application.Resume, "resume", resume)})
	}
	s.eventually("the index", func() bool { return len(s.Find("posting_id", p, "text", "쿠버네티스", "sort", "name")) == 2 })
	s.Do("POST /v1/taggings", J{"posting_id": p, "filter": J{"text": "쿠버네티스"}, "add": []string{"k8s"}}, nil)
	s.eventually("the tags", func() bool { return len(s.Find("posting_id", p, "tag", "k8s")) == 2 })
	exportID := s.Create("POST /v1/exports", J{"posting_id": p, "filter": J{"tag": "k8s"}, "format": "csv"})
	s.eventually("the export", func() bool {
		var export staff.Export
		s.Do("GET /v1/exports/"+exportID, nil, &export)
		return export.URL != "" && strings.Count(s.fetch(export.URL), "k8s") == 2
	})
	s.Do(
		"POST /v1/deletions",
		J{"preview": s.Create("POST /v1/deletions", J{"posting_id": p, "filter": J{"tag": "k8s"}, "dry_run": true})},
		nil,
	)
	s.eventually("the deletion", func() bool { return len(s.Find("posting_id", p)) == 1 })
}

func TestInvitedReviewerIsAssignedAndScoresABlindPosting(t *testing.T) {
	s := setup(t)
	p, email := s.NewPosting(J{"blind": true}), newAddress()
	ids, reviewer := s.Register(p, 0, 2), stacktest.Member{Company: s.Company}
	reviewer.Client.OnBehalfOf = s.Create("POST /v1/postings/"+p+"/reviewers", J{"email": email})
	s.awaitMail(email)
	s.Do("POST /v1/assignments", J{"posting_id": p, "filter": J{}, "stage": "applied", "reviewers": []string{reviewer.Client.OnBehalfOf}}, nil)
	s.eventually("the queue", func() bool { return len(reviewer.Find("waiting_for", "me")) == 2 })
	reviewer.Score(ids[1], 4)
	if best := reviewer.Find("sort", "-score")[0]; best.Name != s.Applicant(ids[1]).BlindCode || *best.Score != 4 ||
		len(s.History(ids[1])) != 3 {
		t.Errorf("the best is %+v", best)
	}
	s.Do("DELETE /v1/members/"+reviewer.Client.OnBehalfOf, nil, nil)
}

// A deployed stack refuses to dial loopback, and the local one does not trust the certificate.
func TestFailedWebhookIsADeadLetterThatCanBeDiscarded(t *testing.T) {
	s := setup(t)
	endpoint := httptest.NewTLSServer(http.NotFoundHandler())
	defer endpoint.Close()
	p := s.NewPosting()
	hook := s.Create("POST /v1/webhooks", J{"url": strings.Replace(endpoint.URL, "127.0.0.1", "localhost", 1)})
	id := s.Register(p, 0, 1)[0]
	var letter string
	s.eventually("the dead letter", func() bool {
		return slices.ContainsFunc(s.DeadLetters(), func(l staff.Effect) bool {
			letter = l.ID
			return l.ApplicantID == id && l.Kind == webhook.Call.Name
		})
	})
	s.Do("DELETE /v1/webhooks/"+hook, nil, nil)
	s.Do("POST /v1/dead-letters/"+letter+"/discard", nil, nil)
	s.Refused(http.StatusConflict, "POST /v1/dead-letters/"+letter+"/replay", nil)
}
