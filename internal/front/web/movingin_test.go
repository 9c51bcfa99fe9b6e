package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

const ownSheet = `누구;닿는 곳;어디까지;한마디;언제
홍길동;gildong@example.com;면접;잘 부탁드립니다;3/4/2026
김똠순;ttom@;접수;;3/24/2026
남궁 민수;minsu@example.com;합격자;;4/1/2026
이영희;young@example.com;;열심히;4/2/2026`

func TestSheetWithItsOwnHeadersIsMappedImportedCorrectedAndImportedAgain(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	p, b := s.NewPosting(J{"status": "closed"}), newBrowser(t, s)
	b.signIn(s.ID)
	again := func(button string) {
		b.follow(button)
		b.until(element("[data-columns]"))
	}
	upload := func(sheet string) {
		b.open("/console/postings/" + p + "/import?lang=en")
		b.attach("#upload", "명단.csv", []byte(sheet))
		b.attach(
			"#files",
			"이력서.zip",
			sample.Folder(map[string][]byte{"홍길동 이력서.pdf": sample.PDF("A"), "김똠순.pdf": sample.PDF("B"), "모르는 사람.pdf": sample.PDF("C")}),
		)
		b.uploaded("files")
		b.click("#allow_closed")
		again("main button.primary")
	}

	upload(ownSheet)
	b.sees("[data-state=failed]", "which column holds the name")
	b.sees(".samples", "김똠순")
	for letter, field := range map[string]string{"A": "name", "B": "email", "C": "stage", "D": "new", "E": "applied_at"} {
		b.choose(named("columns."+letter), field)
	}
	again("[data-columns] [data-again]")
	b.sees("main", "row 3 suggests mdy")
	b.choose("#date_order", "mdy")
	again("[data-columns] [data-again]")
	b.sees("main", "It has: 접수, 서류 검토")
	b.sees("[data-unmatched]", "Its row is left out.")
	b.click("#skip_invalid")
	b.follow("[name=confirmed]")
	b.sees("[data-state=done]", "has finished")

	upload(strings.NewReplacer("ttom@", "ttom@example.com", "합격자", "최종 합격").Replace(ownSheet))
	b.sees("[data-reused]", "as in the last import")
	b.sees("[data-existing]", "2")
	b.sees("[name=confirmed]", "Register 2")
	b.follow("[name=confirmed]")
	b.follow("[data-imported]")
	s.Settle()
	first, second := s.Applicant(s.Find("q", "홍길동")[0].ID), s.Applicant(s.Find("q", "김똠순")[0].ID)
	equal(t, "everyone", len(s.Find()), 4)
	equal(
		t,
		"what they have",
		first.Stage+first.Resume.Filename+second.Resume.Filename+string(s.Posting(p).Status),
		"interview홍길동 이력서.pdf김똠순.pdfclosed",
	)
	equal(t, "the stage of a corrected row", s.Find("q", "남궁")[0].Stage, "hired")
	equal(t, "by the new question", len(s.Find("text", "부탁드립니다")), 1)
}

func TestImportChangedSinceItsPreviewIsShownAgain(t *testing.T) {
	s := stacktest.New(t, underPrefix)
	p, v := s.NewPosting(), admin(t, s)
	id := s.Create(
		"POST /v1/imports",
		J{
			"posting_id": p,
			"dry_run":    true,
			"upload":     s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email,Stage\nAda,a@example.com,offer")),
		},
	)
	s.Settle()
	page := v.get("/console/imports/" + id).says("It looks like “Stage”")
	page.press("Register 1", url.Values{"columns.C": {"name"}}).is(http.StatusUnprocessableEntity).says("Another column is taken")
	page.press("Register 1", url.Values{"columns.C": {"stage"}}).says("nothing is saved yet")
	s.Settle()
	equal(t, "registered", len(s.Find()), 0)
}

func TestPreviewListsEveryPairingAndAPersonDecidesTheDoubtfulOnes(t *testing.T) {
	chromium(t)
	s := stacktest.New(t, underPrefix)
	p, b := s.NewPosting(), newBrowser(t, s)
	sheet := "name,email\nKim Min,kim@example.com\nLee Jo,lee@example.com\nAda,ada@example.com\n"
	folder := map[string][]byte{}
	for _, name := range []string{"Kim Min Su resume.txt", "Lee Jo backend.txt", "Ada.txt"} {
		folder[name] = []byte("words")
	}
	for n := range 25 {
		sheet += fmt.Sprintf("Someone,%s\n", stacktest.Email(n))
		folder[stacktest.Email(n)+".txt"] = []byte("words")
	}
	b.signIn(s.ID)
	b.open("/console/postings/" + p + "/import?lang=en")
	b.attach("#upload", "people.csv", []byte(sheet))
	b.attach("#files", "cv.zip", sample.Folder(folder))
	b.uploaded("files")
	b.follow("main button.primary")
	b.sees("[data-unconfirmed]", "Files to confirm: 2")
	b.sees("[data-pairings] tbody", stacktest.Email(24)+".txt")

	b.click("[data-pairings] tr:nth-child(2) [name=attach]")
	b.click("[data-pairings] [name=leave_out]")
	b.follow("[name=confirmed]") // the choices have changed, so it is shown again
	b.sees("[data-unconfirmed]", "Files to confirm: 1")
	equal(t, "registered", len(s.Find()), 0)
	b.follow("[name=confirmed]")
	b.sees("[data-state=done]", "has finished")
	b.sees("[data-unmatched]", "Kim Min Su resume.txt")
	s.Settle()
	want := map[string]bool{"kim@example.com": false, "lee@example.com": true, "ada@example.com": false, stacktest.Email(24): true}
	for email, has := range want {
		equal(t, email, s.Applicant(s.Find("q", email)[0].ID).Resume != nil, has)
	}
}
