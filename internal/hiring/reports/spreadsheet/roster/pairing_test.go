package roster_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/unicode/norm"

	"jiwon/internal/formats/archive"
	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/usererr"
)

func zipOf(names ...string) []byte {
	files := map[string][]byte{}
	for _, name := range names {
		files[name] = []byte("words")
	}
	return sample.Folder(files)
}

// paired returns each file's row, or the code of why it has none.
func paired(t *testing.T, sheet string, zipped []byte, opts roster.Options) map[string]string {
	t.Helper()
	var err error
	opts.Files, err = roster.ListFiles(bytes.NewReader(zipped), int64(len(zipped)), opts.Encoding)
	check(t, err)
	_, report := read(t, []byte(sheet), opts)
	all := map[string]string{}
	for row, matches := range report.Matches {
		all[opts.Files[matches[0].Entry].Path] = fmt.Sprint(row)
	}
	for _, u := range report.Findings.Unmatched {
		all[u.File] = u.Reason.Code
	}
	return all
}

func TestFileGoesToTheOneRowThatItFits(t *testing.T) {
	sheet := `Name,Email
홍길동,gildong@example.com
김민수,minsu@example.com
김민수,broken@
남궁 민수,nam@example.com
민수,su@example.com
Jürgen Müller,jm@example.com
이영희,young@example.com
박철수,known@example.com
최지우,jiwoo@example.com
Ada,ada@example.com`
	want := map[string]string{
		"지원자/홍길동이력서.pdf": "2", "김민수.pdf": "ambiguous", "cv_minsu@example.com.pdf": "3", "남궁민수_자기소개서.hwp": "5", "CV - jurgen-muller (1).PDF": "7",
		"이영희/이력서.pdf": "ambiguous", "이영희/포트폴리오.pdf": "ambiguous", "박철수.pdf": "row_skipped", "최지우진.pdf": "no_row",
		"최지우 kim.jiwoo@example.com.pdf": "no_row", "ada@example.com.au.pdf": "no_row", "Adam.pdf": "no_row",
	}
	opts := options()
	opts.SkipExisting = true
	opts.Know("박철수", "known@example.com", "")
	for desktop, write := range map[string]func(string) string{
		"macOS": norm.NFD.String,
		"Windows": func(name string) string {
			name, err := korean.EUCKR.NewEncoder().String(strings.ReplaceAll(name, "/", `\`))
			check(t, err)
			return name
		},
	} {
		names := []string{"__MACOSX/._a.pdf", ".DS_Store", "folder/Thumbs.db"}
		for name := range want {
			names = append(names, write(name))
		}
		t.Run(desktop, func(t *testing.T) { equal(t, want, paired(t, sheet, zipOf(names...), opts)) })
	}
	name, err := japanese.ShiftJIS.NewEncoder().String("鈴木ソラ.pdf")
	check(t, err)
	opts.Encoding = "shift_jis"
	equal(t, map[string]string{"鈴木ソラ.pdf": "2"}, paired(t, "Name,Email\n鈴木 ソラ,s@example.com", zipOf(name), opts))
}

func TestColumnOfFileNamesDecidesAlone(t *testing.T) {
	sheet := "Name,Email,CV\nAda,a@example.com,One.PDF\nBo,b@example.com,cv.pdf\nCy,c@example.com,gone.pdf\nDi,d@example.com,two\nEd,e@example.com,\nFay,f@,shared.pdf\nGus,g@example.com,shared.pdf"
	equal(t, map[string]string{
		"all/one.pdf": "2",
		"x/cv.pdf":    "ambiguous",
		"y/cv.pdf":    "ambiguous",
		"gone.pdf":    "not_in_zip",
		"two.docx":    "5",
		"Ed.pdf":      "no_row",
		"shared.pdf":  "ambiguous",
	}, paired(t, sheet, zipOf("all/one.pdf", "x/cv.pdf", "y/cv.pdf", "two.docx", "Ed.pdf", "shared.pdf"), options()))
	equal(
		t,
		map[string]string{"cv - Ada.pdf": "2"},
		paired(t, "Name,Email,CV\nAda,a@example.com,https://drive.example.com/open?id=1", zipOf("cv - Ada.pdf"), options()),
	)
}

type counting struct {
	io.ReaderAt
	bytes int
}

func (c *counting) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestUnfitZipIsRefusedFromItsListAlone(t *testing.T) {
	claiming := func(count int, size uint64, content int) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for n := range count {
			entry, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(n), CRC32: 1, UncompressedSize64: size, CompressedSize64: uint64(content)})
			check(t, err)
			_, err = entry.Write(make([]byte, content))
			check(t, err)
		}
		check(t, w.Close())
		return out.Bytes()
	}
	for code, all := range map[string][][]byte{
		"unzipped_too_large": {claiming(5, 1<<30, 5<<20), claiming(2, 1<<63, 1)},
		"too_many_entries":   {claiming(archive.MaxFiles+1, 1, 1), claiming(400_000, 1, 0)},
		"unsafe_name":        {zipOf("a.pdf", "../../etc/b.pdf"), zipOf(`..\b.pdf`), zipOf("/b.pdf")},
		"not_a_zip":          {[]byte("%PDF-1.4"), zipOf("a.pdf")[:60]},
		"zip_empty":          {zipOf(".DS_Store")}, "wrong_name_encoding": {zipOf("\xff\xff.pdf")},
	} {
		for _, data := range all {
			source := &counting{ReaderAt: bytes.NewReader(data)}
			if _, err := roster.ListFiles(
				source,
				int64(len(data)),
				"",
			); usererr.As(err) == nil || usererr.As(err).Reason.Code != code ||
				source.bytes > 17<<20 {
				t.Errorf("want %s, got %v after %d bytes", code, err, source.bytes)
			}
		}
	}
	lying := claiming(1, 10, 1<<20)
	entries, err := roster.ListFiles(bytes.NewReader(lying), int64(len(lying)), "")
	check(t, err)
	var out bytes.Buffer
	if err := entries[0].Unpack(&out); usererr.As(err) == nil || out.Len() > 10 {
		t.Errorf("an entry that lies about its size gave %d bytes, and %v", out.Len(), err)
	}
}

func TestFileThatMayBeAStrangersIsLeftToConfirm(t *testing.T) {
	sheet := "Name,Email\nKim Min,min@example.com\n김민,kim@example.com\n홍길동,su@example.com"
	for file, want := range map[string]string{
		"Kim Min Su resume.pdf": "unconfirmed", "Kim_Min-Su.pdf": "unconfirmed", "Park, Kim Min.pdf": "unconfirmed",
		"KimMin B.pdf": "unconfirmed",
		"김민 수 이력서.pdf": "unconfirmed", "남 홍길동.pdf": "unconfirmed", "홍길동B.pdf": "unconfirmed", "min_su@example.com.pdf": "unconfirmed",
		"Kim Min Su/cv.pdf": "unconfirmed", "min@example.com-mail.net.pdf": "unconfirmed",

		"Kim Min resume.pdf": "2", "03_kim_min_CV_final.pdf": "2", "Backend/Kim Min (2).pdf": "2",
		"My work - Kim Min.pdf": "2", "Kim Min's résumé.pdf": "2",
		"Kim Min_백엔드.pdf": "2", "kim_min_min@example.com.pdf": "2", "김민_이력서.pdf": "3", "[백엔드] 김민.pdf": "3", "백엔드_홍길동_2026.pdf": "4",
	} {
		equal(t, map[string]string{file: want}, paired(t, sheet, zipOf(file), options()))
	}
	equal(t, map[string]string{"Kim Min.pdf": "2", "Kim Min Su.pdf": "unconfirmed"},
		paired(t, sheet, zipOf("Kim Min.pdf", "Kim Min Su.pdf"), options()))
}

func TestColumnThatOnlyMarksWhoSentAResumeLeavesItToTheNames(t *testing.T) {
	for _, marks := range [][2]string{{"O", "X"}, {"제출", "미제출"}, {"TRUE", "FALSE"}, {"보기", ""}} {
		sheet := fmt.Sprintf("이름,이메일,이력서\n홍길동,a@example.com,%s\n김똠순,b@example.com,%s", marks[0], marks[1])
		equal(t, map[string]string{"홍길동.pdf": "2"}, paired(t, sheet, zipOf("홍길동.pdf"), options()))
	}
	mixed := "Name,Email,CV\nAda,a@example.com,one.pdf\nBo,b@example.com,O\nCy,c@example.com,three"
	equal(t, map[string]string{"one.pdf": "2", "Bo.pdf": "3", "three": "not_in_zip"},
		paired(t, mixed, zipOf("one.pdf", "Bo.pdf"), options()))
}

func TestCellThatLinksToAFileNamesIt(t *testing.T) {
	sheet := linked(t, map[string]string{"C2": `file:///C:\Users\jo\all\one%20cv.pdf`, "C3": "../gone.pdf"},
		[]any{"Name", "Email", "CV"}, []any{"Ada", "a@example.com", "보기"}, []any{"Bo", "b@example.com", "보기"})
	equal(t, map[string]string{"all/one cv.pdf": "2", "one cv.pdf": "no_row", "gone.pdf": "not_in_zip"},
		paired(t, string(sheet), zipOf("all/one cv.pdf", "one cv.pdf"), options()))
}
