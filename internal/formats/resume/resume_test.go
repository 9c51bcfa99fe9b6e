package resume_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"jiwon/internal/formats/resume"
	"jiwon/internal/formats/sample"
	"jiwon/internal/platform/usererr"
)

func detect(data []byte, filename string) (string, error) {
	return resume.Detect(bytes.NewReader(data), int64(len(data)), filename)
}

func TestEveryTypeIsToldByItsContent(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"resume.pdf":  "application/pdf",
		"resume.doc":  "application/msword",
		"resume.docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
		"resume.pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
		"resume.xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
		"이력서.hwp":     "application/x-hwp",
		"이력서.hwpx":    "application/hwp+zip",
		"resume.rtf":  "application/rtf",
		"resume.odt":  "application/vnd.oasis.opendocument.text",
		"resume.txt":  "text/plain",
		"resume.zip":  "application/zip",
		"resume.jpg":  "image/jpeg",
		"resume.png":  "image/png",
	}
	for name, data := range sample.Resumes() {
		for _, filename := range []string{name, "no ending", "wrong.txt"} {
			if got, err := detect(data, filename); got != want[name] || err != nil {
				t.Errorf("%s as %q: got %q, %v; want %q", name, filename, got, err, want[name])
			}
		}
	}
}

func TestOlderAndRarerFormsAreAccepted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ filename, content, want string }{
		{"cp949.txt", "\xc8\xab\xb1\xe6\xb5\xbf\r\n", "text/plain"},
		{"utf-16.txt", "\xff\xfeC\x00V\x00", "text/plain"},
		{"brackets.txt", "<이력서>\n홍길동", "text/plain"},
		{"table.txt", "year,employer\n2024,A\n2025,B\n", "text/plain"},
		{"initials.txt", "MZ세대 마케터 홍길동입니다.\n", "text/plain"},
		{"wordpad.rtf", "{\\rtf1\\ansi Resume}\r\n\x00", "application/rtf"},
		{"version-3.hwp", "HWP Document File V3.00 \x1a\x01\x02\x03\x04\x05", "application/x-hwp"},
		{"scan.heic", "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", "image/heic"},
		{"scan.webp", "RIFF\x24\x00\x00\x00WEBPVP8 \x18\x00\x00\x00", "image/webp"},
	} {
		if got, err := detect([]byte(c.content), c.filename); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.filename, got, err, c.want)
		}
	}
}

func TestUserErrorSaysWhatTheFileIs(t *testing.T) {
	t.Parallel()
	const program, otherType, damaged = "is a program", "must be a PDF", "damaged"
	samples := sample.Resumes()
	for _, c := range []struct {
		filename string
		data     []byte
		want     string
	}{
		{"windows.pdf", sample.Program(), program},
		{"linux.pdf", append([]byte("\x7fELF\x02\x01\x01"), make([]byte, 100)...), program},
		{"script.txt", []byte("#!/bin/sh\necho hello\n"), program},
		{"java.zip", sample.Zip("META-INF/MANIFEST.MF", "Main-Class: A"), program},
		{"resume.pdf.BAT. ", []byte("echo hello"), program},
		{"page.pdf", []byte("<!DOCTYPE html><html></html>"), otherType},
		{"drawing.png", []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), otherType},
		{"page.html", []byte("Hello <b>there</b>"), otherType},
		{"workbook.docx", sample.Zip("[Content_Types].xml", "<Types/>", "xl/workbook.bin", ""), otherType},
		{"macros.xlsx", sample.Zip("[Content_Types].xml", "<Types/>", "xl/workbook.xml", "", "xl/vbaProject.bin", ""), otherType},
		{"macros.pptx", sample.Zip("[Content_Types].xml", "<Types/>", "ppt/presentation.xml", "", "ppt/vbaProject.bin", ""), otherType},
		{"text.pptx", []byte("404 Not Found"), damaged},
		{"cut.xlsx", samples["resume.xlsx"][:100], damaged},
		{"workbook.doc", sample.Compound("Workbook"), otherType},
		{"book.odt", sample.Zip("mimetype", "application/epub+zip"), otherType},
		{"noise.pdf", []byte{0, 1, 2, 3, 4, 5}, otherType},
		{"locked.docx", sample.Compound("EncryptionInfo", "EncryptedPackage"), "password"},
		{"text.pdf", []byte("404 Not Found"), damaged},
		{"cut.docx", samples["resume.docx"][:100], damaged},
		{"cut.hwp", samples["이력서.hwp"][:700], damaged},
		{"empty.pdf", nil, "empty"},
	} {
		if _, err := detect(c.data, c.filename); usererr.As(err) == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a user error with %q", c.filename, err, c.want)
		}
	}
}

// padded is a file of zeros between a head and a tail. It counts the bytes read.
type padded struct {
	head, tail []byte
	size, read int64
}

func (f *padded) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	if offset < int64(len(f.head)) {
		copy(p, f.head[offset:])
	}
	if gap := f.size - int64(len(f.tail)) - offset; gap < int64(len(p)) {
		copy(p[max(gap, 0):], f.tail[max(-gap, 0):])
	}
	f.read += int64(len(p))
	return len(p), nil
}

func TestLargestFileIsJudgedByAFewKilobytes(t *testing.T) {
	t.Parallel()
	for name, data := range sample.Resumes() {
		if name == "resume.txt" {
			data = bytes.Repeat(data, 1000)
		}
		file := &padded{head: data, size: 100 << 20}
		if bytes.HasPrefix(data, []byte("PK")) {
			file.tail = data // an archive's directory is at its end
		}
		if _, err := resume.Detect(file, file.size, name); err != nil || file.read > 64<<10 {
			t.Errorf("%s: got %v after reading %d bytes", name, err, file.read)
		}
	}
}

func TestArchiveWithAHugeDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	var entries []string
	for i := range 100 {
		entries = append(entries, strconv.Itoa(i)+strings.Repeat("x", 50_000), "")
	}
	if _, err := detect(sample.Zip(entries...), "many.zip"); !usererr.Is(err, usererr.KindTooLarge) {
		t.Errorf("got %v, want a user error as too large", err)
	}
}

// Not parallel: it counts what the whole process allocates.
func TestCountsInADamagedDocumentCauseNoLargeAllocation(t *testing.T) {
	for _, version := range []string{"\x03\x00\xfe\xff\x09\x00", "\x04\x00\xfe\xff\x0c\x00"} {
		for offset := 40; offset < 80; offset += 4 {
			data := append(sample.Compound("WordDocument"), make([]byte, 16<<10)...)
			copy(data[26:], version)
			binary.LittleEndian.PutUint32(data[offset:], 1<<24)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := detect(data, "resume.doc")
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 || err != nil && usererr.As(err) == nil {
				t.Errorf("count at %d: got %v after allocating %d bytes", offset, err, allocated)
			}
		}
	}
}

// failing answers a number of reads and fails the rest.
type failing struct {
	io.ReaderAt
	reads int
}

var errStorage = errors.New("storage is down")

func (f *failing) ReadAt(p []byte, offset int64) (int, error) {
	if f.reads--; f.reads < 0 {
		return 0, errStorage
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestFailedReadIsNotBlamedOnTheFile(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"resume.docx", "이력서.hwp"} {
		data := sample.Resumes()[name]
		for reads := range 3 {
			_, err := resume.Detect(&failing{bytes.NewReader(data), reads}, int64(len(data)), name)
			if !errors.Is(err, errStorage) || usererr.As(err) != nil {
				t.Errorf("%s after %d reads: got %v, want the storage's error", name, reads, err)
			}
		}
	}
}
