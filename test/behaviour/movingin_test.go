package behaviour

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func zipped(s *stacktest.Stack, p string, data []byte) J {
	return J{"files": s.Upload(p, application.Spreadsheet, "cv.zip", data)}
}

func TestZipsFilesAreCheckedLikeUploadsAndItIsDeleted(t *testing.T) {
	s, p := setup(t)
	folder := sample.Folder(
		map[string][]byte{
			"Ada.txt": []byte("kubernetes"),
			"Bo.exe":  []byte("MZ\x00\x01"),
			"Cy.txt":  []byte("unique words"),
			"Eve.txt": []byte("A"),
		},
	)
	folder[bytes.Index(folder, []byte("Cy.txt"))+len("Cy.txt")+3] ^= 0xff
	im := runImport(
		s,
		p,
		[]byte("name,email,메모\nAda,a@example.com,quokka\nBo,b@example.com,\nCy,c@example.com,"),
		zipped(s, p, folder),
		J{"columns": J{"메모": "note"}, "notify": true},
	)
	equal(t, "the import", []any{im.State, im.Registered, im.Matched, im.Attached}, []any{job.Done, 3, 3, 2})
	equal(
		t,
		"left out",
		api.Map(im.Unmatched, func(u staff.UnmatchedFile) string { return fmt.Sprint(u.File, u.Row, u.Code) }),
		[]string{"Eve.txt0no_row", "4entry_damaged"},
	)
	s.Pass(time.Minute)
	equal(t, "by words", namesOf(s.Find("text", "kubernetes quokka")), "Ada")
	equal(
		t,
		"a program, and mails",
		[]any{s.Applicant(s.Find("q", "Bo")[0].ID).Resume.Status, len(s.Sent("mail"))},
		[]any{application.Rejected, 3},
	)
	equal(t, "working files", len(s.Objects("staging/"))+len(s.Objects("imports/")), 0)
	s.AuditIsClean()

	refused := runImport(
		s,
		p,
		[]byte("name,email\nDi,d@example.com"),
		zipped(s, p, sample.Folder(map[string][]byte{"../Di.txt": []byte("A")})),
	)
	equal(
		t,
		"a name that points outside",
		[]any{refused.State, refused.Code, len(s.Find()), len(s.Objects("staging/"))},
		[]any{job.Failed, "unsafe_name", 3, 0},
	)
	s.Pass(25 * time.Hour)
	equal(t, "a day later", s.Traces("Eve.txt"), nil)
}

func TestCorrectedFileRegistersNobodyTwice(t *testing.T) {
	s, p := setup(t)
	runImport(s, p, []byte("name,email,phone\nAda,a@example.com,\nBo,b@,\nCy,,010-0000-1003"), J{"skip_invalid": true})
	corrected := []byte(
		"name,email,phone\nAda L,A@example.com,\nBo,b@example.com,\nCy,c@example.com,010 0000 1003\nDi,d@example.com,\nEd,e@example.com,",
	)
	equal(t, "a preview", runImport(s, p, corrected, J{"dry_run": true}).Existing, 2)

	arrived, release := s.Hold(stacktest.Puts(spreadsheet.RegisterPart.Name, outbox.Running))
	id := s.Create(
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", corrected), "skip_existing": true},
	)
	arrived()
	s.Apply(p, 0, J{"name": "Di", "email": "d@example.com"})
	s.Eventually(
		"the match keys of who has come meanwhile",
		func() bool { return len(stacktest.Values[struct{}](s, s.Items(), "group")) == 4 },
	)
	release()
	im := importOf(s, id)
	equal(t, "registered, existing, everyone", []int{im.Registered, im.Existing, len(s.Find())}, []int{2, 3, 5})
	equal(t, "once more", runImport(s, p, corrected, J{"skip_existing": true}).Existing, 5)
	equal(t, "duplicates", len(s.Find("duplicate", "true")), 0)
}

func TestClosedPostingTakesStaffsEntriesOnlyWhenAsked(t *testing.T) {
	s, p := setup(t, J{"status": "closed"})
	late, sheet := J{
		"posting_id": p,
		"applicants": stacktest.People(0, 1),
	}, J{
		"posting_id": p,
		"upload":     s.Upload(p, application.Spreadsheet, "a.csv", stacktest.Sheet(2)),
	}
	for route, request := range map[string]J{"POST /v1/registrations": late, "POST /v1/imports": sheet} {
		s.Refused(http.StatusConflict, route, request)
		s.Do(route, stacktest.With(request, J{"allow_closed": true}), nil)
	}
	s.Settle()
	s.Refused(http.StatusConflict, "POST /v1/applications", stacktest.Application(p, 9))
	s.Refused(
		http.StatusConflict,
		"POST /v1/registrations",
		stacktest.With(late, J{"posting_id": s.NewPosting(J{"status": "draft"}), "allow_closed": true}),
	)
	equal(t, "everyone", len(s.Find()), 3)
}

func TestMappingThatCannotWorkIsRefusedAtOnce(t *testing.T) {
	s, p := setup(t)
	problem := s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", stacktest.Sheet(1)),
			"columns": J{"A": "name", "B": "name", "C": "salary", "D": "answer:none", "E": "resume"}},
	)
	equal(t, "where", locations(problem), []string{"body.columns.B", "body.columns.C", "body.columns.D", "body.columns.E"})
}

// portrait is all of a posting's applicants that an export is to carry.
func portrait(s *stacktest.Stack, p string) (all []string) {
	s.Settle()
	for _, found := range s.Find("posting_id", p) {
		a := s.Applicant(found.ID)
		line := fmt.Sprintf(
			"%q",
			[]any{a.Name, a.Email, a.Phone, a.AppliedAt.Truncate(time.Second), a.Stage, a.Tags, a.Channel, answersOf(s.T.(*testing.T), a)},
		)
		for _, f := range a.Attachments {
			line += fmt.Sprintf(" %q %q", f.Filename, download(s, f.URL))
		}
		if a.Resume != nil {
			line += fmt.Sprintf(" %q %q", a.Resume.Filename, download(s, a.Resume.URL))
		}
		all = append(all, line)
	}
	return sorted(all...)
}

func TestExportWithItsFilesImportsBackEqual(t *testing.T) {
	stacktest.Slow(t)
	form := J{"language": "ko", "questions": []J{
		{
			"id":    "why",
			"label": "단계",
			"type":  "long_text",
		},
		{"id": "tools", "label": "이력서", "type": "choices", "options": []string{"C, C++", "Go", "=1"}},
		{"id": "work", "label": "포트폴리오", "type": "file"},
	}}
	s, _ := setup(t)
	for seed := range uint64(4) {
		random, from, to := rand.New(rand.NewPCG(seed, 0)), s.NewPosting(form), s.NewPosting(form)
		pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
		file := func(kind application.FileKind) string {
			return s.Upload(from, kind, pick("이력서.txt", "CV.txt", "cv.txt", "a, b  (2).txt"), fmt.Append(nil, "words ", random.Int()))
		}
		for n := range 8 {
			answers := J{"why": pick("", "-", "=1+1", "첫 줄\n\n\"둘째\", 줄"), "tools": strings.Split(pick("Go", "C, C++|=1"), "|")}
			fields := J{"name": pick("홍길동", "홍길동", "A/B O'Neil", "..Jr"), "channel": pick("", "wanted"), "answers": answers}
			if random.IntN(4) > 0 {
				fields["resume"] = file(application.Resume)
			}
			if random.IntN(2) > 0 {
				answers["work"] = file(application.Attachment)
			}
			s.Do(
				"PATCH /v1/applicants/"+s.Apply(from, n, fields),
				J{"stage": pick("applied", "offer", "rejected"), "tags": strings.Split(pick("", "a, b", `"c"`, "d; e|추천", "=f"), "|")},
				nil,
			)
		}
		want := portrait(s, from)
		var export staff.Export
		id := s.Create("POST /v1/exports", J{"posting_id": from, "format": []string{"csv", "xlsx"}[seed%2], "files": true})
		s.Settle()
		s.Do("GET /v1/exports/"+id, nil, &export)
		im := runImport(
			s,
			to,
			download(s, export.URL),
			zipped(s, to, download(s, export.FilesURL)),
			J{"columns": J{"D": "stage", "태그": "tags", "유입 경로": "channel"}},
		)
		equal(t, fmt.Sprint("seed ", seed, im.Error, im.Problems, im.Unmatched), portrait(s, to), want)
	}
	s.AuditIsClean()
}
