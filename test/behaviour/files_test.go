package behaviour

import (
	"bytes"
	"context"
	"image/jpeg"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

func download(s *stacktest.Stack, link string) []byte {
	var body bytes.Buffer
	s.Must(client.Download(s.T.Context(), link, &body))
	return body.Bytes()
}

func applyWithPhoto(s *stacktest.Stack, p string) string {
	return s.Apply(p, 0, J{"photo": s.Upload(p, application.Photo, "me.jpg", sample.Photo(300, 400))})
}

var recordsFile = stacktest.Puts(files.Process.Name, outbox.Done)

// photoIsPublished checks that the bucket holds the recorded objects, and nothing else.
func photoIsPublished(t *testing.T, s *stacktest.Stack, id string) {
	t.Helper()
	s.AuditIsClean()
	a := stacktest.Values[application.Applicant](s, s.Items(), "applicant")[0]
	equal(t, "objects", s.Stored(), sorted(a.Files[application.Photo].Objects()...))
	thumbnail, err := jpeg.DecodeConfig(bytes.NewReader(download(s, s.Applicant(id).Photo.ThumbnailURL)))
	s.Must(err)
	equal(t, "thumbnail", []int{thumbnail.Width, thumbnail.Height}, []int{192, 256})
}

func TestFailedRecordIsUndoneInReverseAndAReplayPublishes(t *testing.T) {
	s, p := setup(t)
	s.Break(local.FileRecordFault)
	calls := s.Record()
	id := applyWithPhoto(s, p)
	equal(t, "state", s.Row(files.Process.Name).State, outbox.Dead)
	var steps []string
	for _, call := range slices.DeleteFunc(calls(), func(call *local.Call) bool { return call.Function != "Image" }) {
		switch in := call.Input.(type) {
		case *s3.PutObjectInput:
			steps = append(steps, "put "+path.Base(*in.Key))
		case *s3.DeleteObjectInput:
			steps = append(steps, "delete "+path.Base(*in.Key))
		}
	}
	equal(t, "steps", steps, slices.Repeat([]string{"put image.jpg", "put thumbnail.jpg", "delete thumbnail.jpg", "delete image.jpg"}, 3))
	equal(t, "published", s.Objects(files.PublishedFolder), nil)
	s.Mend()
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	photoIsPublished(t, s, id)
}

func TestTrapRecordThatTimesOutButCommitted(t *testing.T) {
	s, p := setup(t)
	s.Intercept(stacktest.First(1, recordsFile), func(_ context.Context, _ *local.Call, do func() error) error {
		s.Must(do())
		return context.DeadlineExceeded
	})
	photoIsPublished(t, s, applyWithPhoto(s, p))
}

func TestTrapRecordThatCommitsEvenAfterAReadBack(t *testing.T) {
	for name, landsBefore := range map[string]func(*local.Call) bool{
		"the revocation": func(c *local.Call) bool { return c.Operation == "PutItem" },
		"the undo":       by("Image", "DeleteObject"),
	} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			var late func() error // only the image function's calls touch it, one at a time
			var mu sync.Mutex
			first := stacktest.First(1, recordsFile)
			s.Intercept(func(c *local.Call) bool { return c.Function == "Image" }, func(_ context.Context, call *local.Call, do func() error) error {
				mu.Lock()
				defer mu.Unlock()
				if first(call) {
					late = do
					return context.DeadlineExceeded
				}
				if late != nil && landsBefore(call) {
					equal(t, "the late write commits", late() == nil, name == "the revocation")
					late = nil
				}
				return do()
			})
			photoIsPublished(t, s, applyWithPhoto(s, p))
		})
	}
}

func TestTrapOverlappingDeliveries(t *testing.T) {
	s, p := setup(t)
	arrived, release := s.Hold(recordsFile)
	id := applyWithPhoto(s, p)
	arrived()
	s.Advance(6 * time.Minute)
	s.Must(s.Sweep(t.Context(), ""))
	s.Eventually("the second delivery", func() bool { return s.Applicant(id).Photo.Status == application.Ready })
	release()
	photoIsPublished(t, s, id)
}

func TestTrapUndoThatFailsOrNeverRuns(t *testing.T) {
	for name, failure := range map[string]error{"fails": local.Unavailable, "dies": local.ErrDied} {
		t.Run(name, func(t *testing.T) {
			s, p := setup(t)
			s.Break(local.FileRecordFault)
			s.Fail(by("Image", "DeleteObject"), failure)
			id := applyWithPhoto(s, p)
			s.AuditIsClean()
			equal(t, "something is left", len(s.Objects(files.PublishedFolder)) > 0, true)
			s.Mend()
			s.Pass(6 * time.Minute)
			photoIsPublished(t, s, id)
		})
	}
}

func TestTrapApplicantDeletedHalfway(t *testing.T) {
	s, p := setup(t)
	arrived, release := s.Hold(by("Image", "PutObject"))
	id := applyWithPhoto(s, p)
	arrived()
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Eventually("the purge to wait for the lease", func() bool { return strings.Contains(s.Logs(), `"state":"postponed"`) })
	s.Fail(by("Image", "DeleteObject"), local.ErrDied) // the worker does not even undo
	release()
	s.Settle()
	s.Mend()
	s.Pass(6 * time.Minute)
	s.Pass(6 * time.Minute) // the purge may have waited for the file's next attempt too
	equal(t, "objects", s.Stored(), nil)
	equal(t, "applicants", len(stacktest.Values[J](s, s.Items(), "applicant")), 0)
	s.AuditIsClean()
}

func TestTrapIncomingFileOverwrittenAfterItsCheck(t *testing.T) {
	s, p := setup(t)
	pdf := sample.PDF("checked")
	upload := s.Upload(p, application.Resume, "cv.pdf", pdf)
	arrived, release := s.Hold(by("Image", "PutObject"))
	id := s.Apply(p, 0, J{"resume": upload})
	arrived()
	s.Must(s.Files.Put(t.Context(), files.Incoming(s.ID, upload), "application/pdf", bytes.NewReader(sample.Program())))
	release()
	s.AuditIsClean()
	equal(t, "published", download(s, s.Applicant(id).Resume.URL), pdf)
}

func TestTrapIncomingFileOutlivesItsDeadLetterButAnUnclaimedOneGoes(t *testing.T) {
	s, p := setup(t)
	unclaimed := s.Upload(p, application.Photo, "other.jpg", []byte("x"))
	s.Break(local.FileRecordFault)
	id := applyWithPhoto(s, p)
	s.Pass(23 * time.Hour)
	equal(t, "staged within the day", len(s.Objects(files.IncomingFolder)), 2)
	s.Pass(7 * 24 * time.Hour)
	equal(t, "staged after a week", len(s.Objects(files.IncomingFolder)), 1)
	s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 1, J{"photo": unclaimed}))
	s.Mend()
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	photoIsPublished(t, s, id)
}

func TestDiscardedFileIsRejectedAndLeavesNoObject(t *testing.T) {
	s, p := setup(t)
	s.Break(local.FileRecordFault)
	id := applyWithPhoto(s, p)
	s.Do("POST /v1/dead-letters/"+s.Row(files.Process.Name).ID+"/discard", nil, nil)
	s.AuditIsClean()
	equal(t, "status", s.Applicant(id).Photo.Status, application.Rejected)
	equal(t, "objects", s.Stored(), nil)
}

func TestEachResumeTypeDownloadsByteForByteUnderItsName(t *testing.T) {
	s, p := setup(t)
	files := sample.Resumes()
	files[`홍길동 "이력서".pdf`] = sample.PDF("x")
	for name, data := range files {
		id := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, name, data)})
		s.Settle()
		link := s.Applicant(id).Resume.URL
		equal(t, name, bytes.Equal(download(s, link), data), true)
		reply, err := http.Get(link)
		s.Must(err)
		s.Must(reply.Body.Close())
		disposition, parameters, err := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
		s.Must(err)
		equal(t, "saved as", disposition+" "+parameters["filename"], "attachment "+name)
	}
}

func TestBadFilesAreRejectedOnceAndTheApplicantStays(t *testing.T) {
	s, p := setup(t)
	id := s.Apply(
		p,
		0,
		J{
			"resume": s.Upload(p, application.Resume, "cv.pdf", sample.Program()),
			"photo":  s.Upload(p, application.Photo, "me.jpg", sample.Photo(300, 400)[:700]),
		},
	)
	for _, row := range s.Rows(files.Process.Name) {
		equal(t, "history", outcomes(row), []outcome.Outcome{outcome.Succeeded})
	}
	a := s.Applicant(id)
	equal(
		t,
		"files",
		[]any{a.Photo.Status, a.Resume.Status, a.Photo.Reason != "", a.Resume.Reason != "", a.Resume.URL},
		[]any{application.Rejected, application.Rejected, true, true, ""},
	)
	equal(t, "objects", s.Stored(), nil)
}

func TestUploadIsPinnedToItsSizePostingKindAndOneApplication(t *testing.T) {
	s, p := setup(t)
	var ticket public.Ticket
	s.Do("POST /v1/uploads", J{"posting_id": p, "kind": "resume", "filename": "cv.txt", "size": 5}, &ticket)
	equal(t, "a larger file is refused", client.Post(t.Context(), ticket, []byte("123456")) != nil, true)
	s.Must(client.Post(t.Context(), ticket, []byte("hello")))
	s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(s.NewPosting(), 0, J{"resume": ticket.ID}))
	s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, J{"photo": ticket.ID}))
	id := s.Keyed("k").Apply(p, 0, J{"resume": ticket.ID})
	s.Refused(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 1, J{"resume": ticket.ID}))
	s.Settle()
	equal(t, "the keyed retry", s.Keyed("k").Apply(p, 0, J{"resume": ticket.ID}), id)

	anyone := stacktest.Company{T: t, Client: client.Client{URL: s.URL}}
	anyone.Refused(http.StatusUnauthorized, "POST /v1/uploads", J{"posting_id": p, "kind": "import", "filename": "a.csv", "size": 5})
}
