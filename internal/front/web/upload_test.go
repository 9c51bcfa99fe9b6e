package web_test

import (
	"bytes"
	"image"
	"maps"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/image/tiff"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// filledIn opens a posting's form in English, and enters all that it requires.
func filledIn(t *testing.T, posting J, expected ...string) (*stacktest.Stack, string, *browser) {
	t.Helper()
	chromium(t)
	s := stacktest.New(t)
	p, b := s.NewPosting(J{"language": "en"}, posting), newBrowser(t, s, expected...)
	b.open(careers(s, p))
	b.write("#name", "홍길동")
	b.write("#email", "gildong@example.com")
	b.click("#consent")
	return s, p, b
}

func uploadRequests(call *local.Call) bool { return call.Writes("upload") }

func TestFormRefusesTheFilesThatTheServerWouldReject(t *testing.T) {
	s, p, b := filledIn(t, nil)
	var scan bytes.Buffer
	s.Must(tiff.Encode(&scan, image.NewGray(image.Rect(0, 0, 200, 200)), nil))
	video := []byte("\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00mp42isom\x00\x00\x00\x08free")
	office := func(part string) []byte { return sample.Zip("[Content_Types].xml", "<Types/>", part, "<x/>") }
	resumes := map[string][]byte{
		"talk.mp4":    video,
		"renamed.pdf": video,
		"cv.exe":      sample.Program(),
		"cv.html":     []byte("<html><body>CV</body></html>"),
		"text.docx":   []byte("CV"),
		"deck.pptx":   office("ppt/presentation.xml"),
		"book.xlsx":   office("xl/workbook.xml"),
		"chart.vsdx":  office("visio/document.xml"),
		"book.epub": sample.Zip(
			"mimetype",
			"application/epub+zip",
		),
		"app.zip":         sample.Zip("META-INF/MANIFEST.MF", "x"),
		"code.zip":        sample.Zip("a/META-INF/MANIFEST.MF", "x"),
		"cut.docx":        office("word/document.xml")[:100],
		"old.ppt":         sample.Compound("PowerPoint Document"),
		"locked.docx":     sample.Compound("EncryptedPackage"),
		"scan.tiff":       scan.Bytes(),
		"MZ.txt":          []byte("MZ세대"),
		"cut.pdf":         sample.PDF("CV")[:900],
		"cut-update.pdf":  append(sample.PDF("CV"), "9 0 obj\n<< /Len"...),
		"padded.pdf":      append(sample.PDF("CV"), make([]byte, 4096)...),
		"no-printing.pdf": sample.EncryptedPDF("CV", ""),
	}
	maps.Copy(resumes, sample.Resumes())
	photos := map[string][]byte{
		"cv.pdf": sample.PDF("CV"), "renamed.jpg": sample.PDF("CV"), "talk.heic": video, "cut.jpg": sample.Photo(300, 400)[:200],
		"scan.tiff": scan.Bytes(), "photo.jpg": sample.Photo(300, 400), "misnamed.png": sample.Photo(300, 400),
	}
	verdicts := map[bool]int{}
	for kind, files := range map[application.FileKind]map[string][]byte{"resume": resumes, "photo": photos} {
		for name, data := range files {
			id := s.Apply(p, 0, J{string(kind): s.Upload(p, kind, name, data)})
			s.Settle()
			var stored map[string]any
			s.Do("GET /v1/applicants/"+id, nil, &stored)
			accepted := stored[string(kind)].(J)["status"] == "ready"
			verdicts[accepted]++

			field := "#" + string(kind)
			b.attach(field, name, data)
			b.sees(field+"-chosen", name)
			b.until(element("[data-upload="+string(kind)+"] progress") + ".hidden")
			equal(t, "the form takes "+name+" as a "+string(kind), b.eval(element(field+"-problem")+".innerText") == "", accepted)
		}
	}
	if verdicts[true] < 10 || verdicts[false] < 10 {
		t.Errorf("accepted and rejected: %v", verdicts)
	}
}

func TestFormIsNotSentWithoutAFileThatFailed(t *testing.T) {
	s, _, b := filledIn(t, nil)
	b.eval(`window.realOpen = XMLHttpRequest.prototype.open, XMLHttpRequest.prototype.open = () => { throw new Error("offline") }`)
	b.attach("#resume", "cv.pdf", sample.PDF("CV"))
	b.attach("#photo", "photo.jpg", sample.Photo(300, 400))
	b.sees("#resume-problem", "was not sent")
	b.sees("#photo-problem", "was not sent")
	b.click("button.send")
	b.sees("#resume-problem", "go without")
	equal(t, "applicants", len(s.Find()), 0)

	b.eval(`XMLHttpRequest.prototype.open = realOpen`)
	b.click("[data-upload=resume] [data-again]")
	b.until(element("[name=resume]") + ".value")
	must(b, "reload", chromedp.Reload())
	b.sees("#photo-problem", "was not sent")
	b.click("[data-upload=photo] [data-clear]")
	b.click("#consent")
	b.follow("button.send")
	a := s.Applicant(s.Find()[0].ID)
	equal(t, "has a résumé and no photo", a.Resume != nil && a.Photo == nil, true)
}

func TestStalledUploadTimesOutAndOffersAnotherTry(t *testing.T) {
	s, _, b := filledIn(t, nil)
	b.eval(element("[data-upload=resume]") + ".dataset.patience = 300")
	b.eval(`window.realSend = XMLHttpRequest.prototype.send, XMLHttpRequest.prototype.send = () => {}`)
	b.attach("#resume", "cv.pdf", sample.PDF("CV"))
	b.click("button.send")
	b.until(element("[data-upload=resume] [data-again]:not([hidden])"))
	b.until("!" + element("form[aria-busy]"))
	equal(t, "applicants", len(s.Find()), 0)

	b.eval(element("[data-upload=resume]") + ".dataset.patience = 60000, XMLHttpRequest.prototype.send = realSend")
	b.click("[data-upload=resume] [data-again]")
	b.follow("button.send")
	equal(t, "the résumé", s.Applicant(s.Find()[0].ID).Resume.Filename, "cv.pdf")
}

func TestRemovingAFileThatTheFormWaitsForSendsNothing(t *testing.T) {
	s, _, b := filledIn(t, nil)
	arrived, _ := s.Hold(uploadRequests)
	b.attach("#resume", "cv.pdf", sample.PDF("CV"))
	arrived()
	b.click("button.send")
	b.until(element("form[aria-busy]"))
	b.click("[data-upload=resume] [data-clear]")
	b.until(element("form:not([aria-busy])"))
	equal(t, "applicants", len(s.Find()), 0)
}

func TestBusyServerIsTriedAgainWithTheSameKey(t *testing.T) {
	s, _, b := filledIn(t, nil, "status of 503")
	// The gateway throttles the first try, and loses the answer to the second.
	b.eval(`(real => { let tries = 0; window.fetch = async (...request) => {
		if (++tries === 1) return new Response("{}", {status: 429});
		const response = await real(...request);
		return tries === 2 ? new Response("{}", {status: 504}) : response;
	} })(fetch)`)
	b.leaving(func() {
		b.click("button.send")
		b.sees("form", "We are busy")
	})
	b.sees("h1", "We received your application")
	equal(t, "applicants", len(s.Find()), 1)
}

func TestDraftThatIsRestoredUnderOtherQuestionsIsNotFiledUnseen(t *testing.T) {
	s, p, b := filledIn(t, city, "status of 409")
	b.write(`[name="answers.city"]`, "Busan")
	b.write(`[name="answers.why"]`, "A long essay.")
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{{"id": "city", "label": "Salary", "type": "text"}}}, nil)
	must(b, "reload", chromedp.Reload())
	b.click("#consent")
	b.click("button.send")
	b.sees("main", "It was “City”")
	b.sees("main", "A long essay.")
	equal(t, "applicants", len(s.Find()), 0)
	b.follow("button.send")
	equal(t, "applicants", len(s.Find()), 1)
}

func TestDraftedChoiceThatIsNoLongerOfferedIsNotDroppedUnseen(t *testing.T) {
	shifts := func(options ...string) J {
		return J{"questions": []J{{"id": "shift", "label": "Shift", "type": "choice", "options": options}}}
	}
	s, p, b := filledIn(t, shifts("Day", "Night"), "status of 422")
	b.click("[value=Night]")
	s.Do("PATCH /v1/postings/"+p, shifts("Day", "Night shift"), nil)
	must(b, "reload", chromedp.Reload())
	b.click("#consent")
	b.click("button.send")
	b.sees("fieldset .problem", "Choose one of")
	equal(t, "applicants", len(s.Find()), 0)
}
