package behaviour

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func addFile(s *stacktest.Stack, p, id string, kind application.FileKind, name string, data []byte) {
	s.T.Helper()
	s.Create("POST /v1/applicants/"+id+"/files", J{"upload": s.Upload(p, kind, name, data)})
}

func TestStaffAttachAndRemoveAFileEvenAfterThePostingCloses(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(p, 0)
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	upload := J{"upload": s.Upload(p, application.Attachment, "과제.txt", []byte("SECRETTASK"))}
	file := s.Create("POST /v1/applicants/"+id+"/files", upload)
	equal(t, "a repeat", s.Create("POST /v1/applicants/"+id+"/files", upload), file)
	s.Settle()
	attached := s.Applicant(id).Attachments
	equal(
		t,
		"attached",
		[]any{len(attached), attached[0].Status, attached[0].Filename, attached[0].URL != ""},
		[]any{1, application.Ready, "과제.txt", true},
	)
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/applicants/"+id+"/files", J{"upload": "unknown"})

	s.Do("DELETE /v1/applicants/"+id+"/files/"+file, nil, nil)
	equal(t, "traces", s.Traces("SECRETTASK", "과제"), nil)
	equal(t, "history", told(s.History(id)[1:]), []string{"key:first file >attachment[]", "key:first file attachment>[]"})
	s.AuditIsClean()
}

func TestNewResumeOrPhotoReplacesTheOldOnlyOnceItIsAccepted(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(
		p,
		0,
		J{
			"resume": s.Upload(p, application.Resume, "old.txt", []byte("zebrafish")),
			"photo":  s.Upload(p, application.Photo, "old.jpg", sample.Photo(40, 40)),
		},
	)
	addFile(s, p, id, application.Resume, "bad.exe", []byte("MZ\x00\x00"))
	s.Settle()
	a := s.Applicant(id)
	equal(
		t,
		"after a bad one",
		[]any{a.Resume.Filename, a.Attachments[0].Status, len(s.Find("text", "zebrafish"))},
		[]any{"old.txt", application.Rejected, 1},
	)

	for _, word := range []string{"quokka", "wombat"} {
		addFile(s, p, id, application.Resume, word+".txt", []byte(word))
		addFile(s, p, id, application.Photo, word+".jpg", sample.Photo(50, 50))
		s.Settle()
		a = s.Applicant(id)
		equal(
			t,
			"after a good one",
			[]any{a.Resume.Filename, a.Photo.Filename, len(a.Attachments), len(s.Find("text", word))},
			[]any{word + ".txt", word + ".jpg", 0, 1},
		)
	}
	equal(t, "traces", s.Traces("zebrafish", "quokka", "old.", "bad.exe"), nil)
	equal(t, "objects", len(s.Stored()), 4)
	s.AuditIsClean()
}

func TestFileThatIsReplacedWhileItIsWorkedOnLeavesNothing(t *testing.T) {
	for _, folder := range []string{"/resume/", "/text/"} {
		for name, ending := range map[string]error{"goes on": nil, "dies": local.ErrDied} {
			t.Run(folder+name, func(t *testing.T) {
				s, p := setup(t)
				var held atomic.Bool
				release := make(chan struct{})
				s.Intercept(stacktest.First(1, func(c *local.Call) bool {
					put, isPut := c.Input.(*s3.PutObjectInput)
					return isPut && strings.Contains(*put.Key, folder)
				}), func(_ context.Context, _ *local.Call, do func() error) error {
					held.Store(true)
					<-release
					return cmp.Or(do(), ending)
				})
				id := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "old.txt", []byte("zebrafish"))})
				s.Eventually("the write", held.Load)
				s.Do("DELETE /v1/applicants/"+id+"/files/resume", nil, nil)
				addFile(s, p, id, application.Resume, "new.txt", []byte("quokka"))
				close(release)
				s.Pass(time.Hour)
				s.Pass(time.Hour)
				equal(t, "found", idsOf(s.Find("text", "quokka")), []string{id})
				equal(t, "traces", s.Traces("zebrafish", "old.txt"), nil)
				s.AuditIsClean()
			})
		}
	}
}
