package behaviour

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

var essay = J{"questions": []J{{"id": "why", "label": "Why?", "type": "long_text"}}}

func withResume(s *stacktest.Stack, p, filename string, data []byte) J {
	return J{"resume": s.Upload(p, application.Resume, filename, data)}
}

func TestResumesOfEveryFormatAreSearched(t *testing.T) {
	s, p := setup(t)
	ids := map[string]string{}
	for ending, write := range map[string]func(string) []byte{
		"pdf": sample.PDF, "docx": sample.DOCX, "hwp": sample.HWP, "hwpx": sample.HWPX, "odt": sample.ODT,
		"pptx": sample.PPTX, "txt": func(text string) []byte { return []byte(text) },
	} {
		ids[ending] = s.Apply(p, len(ids), withResume(s, p, "cv."+ending, write("경력\n쿠버네티스를 운영 in"+ending)))
	}
	s.Settle()
	for ending, id := range ids {
		page := s.Page("text", "쿠버네티스 in"+ending)
		equal(t, ending, []any{idsOf(page.Items), *page.Unindexed, s.Applicant(id).Resume.Text}, []any{[]string{id}, 0, application.TextIndexed})
		equal(
			t,
			"snippet",
			[]string{page.Items[0].Snippets[0].Source, page.Items[0].Snippets[0].Text},
			[]string{"resume", "경력 쿠버네티스를 운영 in" + ending},
		)
		var read struct{ Text string }
		s.Do("GET /v1/applicants/"+id+"/resume-text", nil, &read)
		contains(t, read.Text, "경력\n쿠버네티스를")
	}
	s.AuditIsClean()
}

func TestWordsMayBeInAnySourceAndCombineWithOtherFilters(t *testing.T) {
	s, p := setup(t, essay)
	both := s.Apply(p, 0, J{"answers": J{"why": "I write C++ and machine learning code"}}, withResume(s, p, "cv.txt", []byte("Rust")))
	sharp, silent := s.Apply(p, 1, J{"answers": J{"why": "C# and .NET, learning a machine"}}), s.Apply(p, 2)
	s.Do("POST /v1/applicants/"+sharp+"/notes", J{"text": "Asked about <b>Rust</b>"}, nil)
	s.Do("PATCH /v1/applicants/"+sharp, J{"stage": "offer"}, nil)
	s.Settle()
	for text, want := range map[string][]string{
		"rust": {sharp, both}, "rust c++": {both}, "rust -c++": {sharp}, "-rust": {silent},
		`"machine learning"`: {both}, `learning -"machine learning"`: {sharp},
		"c": nil, "net": nil, ".net": {sharp}, `"`: nil, "rust AND": {sharp, both}, "rust OR": nil,
		`rust (*`: {sharp, both}, " ": {silent, sharp, both},
	} {
		equal(t, text, idsOf(s.Find("text", text)), want)
	}
	page := s.Page("text", "rust c#", "posting_id", p, "stage", "offer")
	equal(t, "snippets", fmt.Sprint(page.Items[0].Snippets), "[{why C# and .NET, learning a machine} {note Asked about <b>Rust</b>}]")
	equal(t, "counts", s.Page("text", "rust", "stage", "offer").Stages, map[string]int{"applied": 1, "offer": 1})
	s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?text="+strings.Repeat("a", 501), nil)
}

func TestCorrectedAnswerCountsForNothingUntilItIsIndexed(t *testing.T) {
	s, p := setup(t, essay)
	id := s.Apply(p, 0, J{"answers": J{"why": "Cobol"}}, withResume(s, p, "cv.txt", []byte("Fortran")))
	s.Settle()
	s.Break(local.IndexFault)
	s.Do("PATCH /v1/applicants/"+id, J{"answers": J{"why": "Elixir"}}, nil)
	totals := func() []int {
		return []int{
			s.Page("text", "cobol").Total,
			s.Page("text", "-cobol").Total,
			s.Page("text", "elixir").Total,
			s.Page("text", "fortran").Total,
			*s.Page("text", "x").Unindexed,
		}
	}
	equal(t, "meanwhile", totals(), []int{0, 1, 0, 1, 1})
	var preview staff.Started
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{"text": "-elixir"}, "to_stage": "rejected", "dry_run": true}, &preview)
	equal(t, "a preview warns", preview.Unindexed, 1)
	s.Settle()
	s.Mend()
	s.Pass(time.Minute)
	equal(t, "afterwards", totals(), []int{0, 1, 1, 1, 0})
	for _, key := range s.Objects("") {
		equal(t, "the old word, which only the history keeps, in "+key, strings.Contains(string(s.Object(key)), "obol"), false)
	}
}

func TestResumeIsPendingUntilASearchFindsIt(t *testing.T) {
	s, p := setup(t)
	s.Fail(stacktest.Puts(files.ReadText.Name, outbox.Done), local.Unavailable)
	id := s.Apply(p, 0, withResume(s, p, "cv.txt", []byte("Haskell")))
	state := func() []any {
		s.Settle()
		page := s.Page("text", "haskell")
		return []any{s.Applicant(id).Resume.Status, s.Applicant(id).Resume.Text, page.Total, *page.Unindexed}
	}
	equal(t, "unread", state(), []any{application.Ready, application.TextPending, 0, 1})
	s.Mend()
	s.Break(local.IndexFault)
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	equal(t, "not indexed", state(), []any{application.Ready, application.TextPending, 0, 1})
	s.Mend()
	s.Pass(time.Minute)
	equal(t, "indexed", state(), []any{application.Ready, application.TextIndexed, 1, 0})
}

func TestResumeWithoutTextCostsOnlyItsOwn(t *testing.T) {
	s, p := setup(t, essay)
	var ids []string
	for name, file := range map[string][]byte{
		"scan.jpg": sample.Photo(40, 40), "blank.pdf": sample.PDF(""), "old.doc": sample.Compound("WordDocument"),
		"empty.hwp": sample.Compound("FileHeader", "DocInfo"),
	} {
		id := s.Apply(p, len(ids), J{"answers": J{"why": "Kotlin"}}, withResume(s, p, name, file))
		s.Settle()
		resume := s.Applicant(id).Resume
		equal(
			t,
			name,
			[]any{resume.Status, resume.Text, resume.TextCode != "", download(s, resume.URL)},
			[]any{application.Ready, application.TextNone, true, file},
		)
		s.Refused(http.StatusNotFound, "GET /v1/applicants/"+id+"/resume-text", nil)
		ids = append(ids, id)
	}
	s.Apply(p, 9)
	s.Settle()
	page := s.Page("text", "kotlin")
	equal(t, "counts", []int{page.Total, *page.Textless, *page.Unindexed, len(s.DeadLetters())}, []int{4, 4, 0, 0})
	equal(t, "whose", sorted(idsOf(s.Find("textless", "true"))...), ids)
}

func TestIndexSpansSegmentsAndKeepsEachPersonInOne(t *testing.T) {
	s, p := setup(t, essay)
	ids := s.Plant(p, 0, 520, func(n int, a *application.Applicant) {
		a.Answers = application.Answers{"why": {fmt.Sprint("all w", n)}}
	})
	s.Settle()
	s.Do("PATCH /v1/applicants/"+ids[0], J{"answers": J{"why": "changed"}}, nil)
	s.Do("DELETE /v1/applicants/"+ids[1], nil, nil)
	s.Settle()
	equal(
		t,
		"segments and hits",
		[]int{len(snapshotObjects(s, ".sqlite")), s.Page("text", "all").Total, s.Page("text", "w519").Total, s.Page("text", "changed").Total},
		[]int{2, 518, 1, 1},
	)
	equal(
		t,
		"the deleted one's id in the search snapshot",
		slices.ContainsFunc(snapshotObjects(s, ""), func(key string) bool { return bytes.Contains(s.Object(key), []byte(ids[1])) }),
		false,
	)
}
