package document

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"jiwon/internal/formats/sample"
)

// pdf returns a PDF of pages, each given by the entries of its dictionary. The objects
// are numbered from 3.
func pdf(trailer string, pages []string, objects ...string) []byte {
	var kids string
	for _, page := range pages {
		objects = append(objects, "<< /Type /Page /Parent 2 0 R "+page+" >>")
		kids += fmt.Sprintf("%d 0 R ", len(objects)+2)
	}
	objects = append([]string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		fmt.Sprintf(
			"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 595 842] /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
			kids,
			len(pages),
		),
	}, objects...)
	out := bytes.NewBufferString("%PDF-1.4\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, trailer, out.Len())
	return out.Bytes()
}

func stream(content string) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write([]byte(content))
	_ = packer.Close()
	return fmt.Sprintf("<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream", packed.Len(), &packed)
}

func showing(lines ...string) string {
	return stream("BT /F 12 Tf 14 TL 72 760 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET")
}

const third, fourth = "/Contents 3 0 R", "/Contents 4 0 R"

// repeating returns a page whose content is the fourth object, many times over.
func repeating(times int) string { return "/Contents [" + strings.Repeat("4 0 R ", times) + "]" }

func TestPDFGivesWhatAViewerShows(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	check(t, typePDF, map[string]example{
		"pages": {
			pdf("", []string{fourth, "", third}, showing("last"), showing("first", "line")),
			outcome{body: "first\nline\n\nlast"},
		},
		"a hyphen":            {sample.PDF("a full-stack devel-\noper, 2020 -\n2024"), outcome{body: "a full-stack developer, 2020 -\n2024"}},
		"Hangul with no font": {sample.PDF("김\n3년 차 꼼꼼한 개발자"), outcome{body: "김\n3년 차 꼼꼼한 개발자"}},
		"a table": {
			pdf(
				"",
				[]string{third},
				stream("BT /F 12 Tf 72 760 Td (Kubernetes) Tj 70 0 Td (5 years) Tj -70 -20 Td (PostgreSQL) Tj 70 0 Td (3 years) Tj ET"),
			),
			outcome{body: "Kubernetes 5 years\nPostgreSQL 3 years"},
		},
		"a text box and a form": {
			pdf("", []string{third + ` /Annots [<< /Subtype /FreeText /Contents (boxed) >> null << /Subtype /Text /Contents (comment) >>
			<< /Subtype /Widget /FT /Tx /V <FEFFD64D> >> << /Subtype /Widget /FT /Btn /V /Off >>]`}, showing("Name")),
			outcome{body: "Name\nboxed\n홍"},
		},
		"only a picture": {pdf("", []string{third}, stream("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")), outcome{code: NoText}},
		"a password": {
			pdf(
				"/Encrypt 4 0 R /ID [<00> <00>]",
				[]string{third},
				showing("secret"),
				"<< /Filter /Standard /V 1 /R 2 /P -4 /O "+key+" /U "+key+" >>",
			),
			outcome{code: Locked},
		},
	})
}

func TestOversizedPDFKeepsThePagesBeforeTheLimit(t *testing.T) {
	megabyte, bomb := stream(strings.Repeat(" ", 1<<20)), repeating(maxSandboxBytes>>20+1)
	check(t, typePDF, map[string]example{
		"a bomb after text": {pdf("", []string{third, bomb, third}, showing("before"), megabyte), outcome{body: "before", partial: true}},
		"a bomb first":      {pdf("", []string{bomb, third}, showing("after"), megabyte), outcome{code: TooLarge}},
		"too many pages": {
			pdf("", slices.Repeat([]string{third}, maxPages+1), showing("x")),
			outcome{body: strings.Repeat("x\n\n", maxPages-1) + "x", partial: true},
		},
	})
}

func TestPDFThatHangsDoesNotSpoilOthers(t *testing.T) {
	endless := pdf("", slices.Repeat([]string{repeating(50)}, maxPages), showing(""), stream(strings.Repeat("q Q ", 1<<18)))
	brief := limits{time: 300 * time.Millisecond}
	var calls sync.WaitGroup
	for i := range 3 * maxSandboxes {
		calls.Go(func() {
			if got := brief.outcome(t, endless, typePDF); got.code != TooSlow {
				t.Errorf("the endless PDF gives %+v", got)
			}
			text := fmt.Sprint("지원자 ", i)
			if got := untimed.outcome(t, sample.PDF(text), typePDF); got != (outcome{body: text}) {
				t.Errorf("the PDF of %q gives %+v", text, got)
			}
		})
	}
	calls.Wait()
}

func TestPDFIsReadOnlyWhereItsTextIs(t *testing.T) {
	attachment := fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", 20<<20, make([]byte, 20<<20))
	file, read := bytes.NewReader(pdf("", []string{third}, showing("text"), attachment)), 0
	text, err := Read(t.Context(), readerFunc(func(p []byte, offset int64) (int, error) {
		read += len(p)
		return file.ReadAt(p, offset)
	}), file.Size(), typePDF)
	if text.Body != "text" || read > 1<<20 {
		t.Errorf("got %+v, %v, after reading %d bytes", text, err, read)
	}
}

func TestEngineDoesNotHoldOnToAFile(t *testing.T) {
	file := bytes.NewReader(sample.PDF("text"))
	held := weak.Make(file)
	if _, err := Read(t.Context(), file, file.Size(), typePDF); err != nil {
		t.Fatal(err)
	}
	for range 100 {
		if runtime.GC(); held.Value() == nil {
			return
		}
	}
	t.Error("the file is still in memory")
}
