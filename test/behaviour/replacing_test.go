package behaviour

import (
	"bytes"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func TestFileThatCannotBeOpenedReplacesNothingAndItsSenderIsTold(t *testing.T) {
	s, p := setup(t, J{"language": "en", "questions": []J{{"id": "work", "label": "Work", "type": "file"}}})
	good := sample.PDF("Goodwords")
	objects, _, _ := bytes.Cut(good, []byte("xref"))
	const compressed, password = 1, 2
	for n, bad := range []struct {
		name string
		data []byte
		want string
	}{
		{"half.pdf", good[:len(good)/2], "damaged"},
		{"no-table.pdf", objects, "damaged"},
		{"hollow.pdf", []byte("%PDF-1.4\n" + strings.Repeat("\x00", 500) + "startxref\n9\n%%EOF\n"), "damaged"},
		{"locked.pdf", sample.EncryptedPDF("Secret", "950314"), "password"},
		{"locked.hwp", sample.HWPSections(compressed|password, "x"), "password"},
		{"hollow.hwp", sample.Compound("FileHeader", "DocInfo"), "damaged"},
		{"garbled.docx", sample.Zip("[Content_Types].xml", "<Types/>", "word/document.xml", "<w:document><w:bo"), "damaged"},
		{"half.jpg", sample.Photo(300, 400)[:700], "damaged"},
	} {
		files := func(name string, data []byte) J {
			return J{"resume": s.Upload(p, application.Resume, name, data), "answers": J{"work": s.Upload(p, application.Attachment, name, data)}}
		}
		me := s.ApplyAs(p, n, files("good.pdf", good))
		s.Settle()
		me.Correct(files(bad.name, bad.data))
		s.Settle()

		a := s.Applicant(me.ApplicantID)
		equal(t, bad.name, []any{a.Resume.Filename, download(s, a.Resume.URL)}, []any{"good.pdf", good})
		equal(t, bad.name+" as an answer", a.Answers["work"].Values, []string{"good.pdf"})
		told := 0
		for _, mail := range s.MailsTo()[stacktest.Email(n)] {
			if strings.Contains(mail.Subject, "could not accept") && strings.Contains(mail.Body, bad.want) {
				told++
			}
		}
		equal(t, bad.name+": mails that give the reason", told, 2)
	}
	s.AuditIsClean()
}

func TestFirstFileThatCannotBeOpenedIsRefusedOnlyIfItsSenderCanBeAsked(t *testing.T) {
	s, p := setup(t)
	for n, data := range [][]byte{sample.PDF("CV")[:900], sample.EncryptedPDF("CV", "950314")} {
		applied, entered := s.Apply(p, n, withResume(s, p, "cv.pdf", data)), s.Register(p, 10+n, 1)[0]
		s.Create("POST /v1/applicants/"+entered+"/files", J{"upload": s.Upload(p, application.Resume, "cv.pdf", data)})
		s.Settle()
		equal(
			t,
			"the applicant's",
			[]any{s.Applicant(applied).Resume.Status, len(s.MailsTo()[stacktest.Email(n)])},
			[]any{application.Rejected, 2},
		)
		kept := s.Applicant(entered).Resume
		equal(t, "staff's", []any{kept.Status, kept.Text, download(s, kept.URL)}, []any{application.Ready, application.TextNone, data})
	}
	equal(t, "dead letters", len(s.DeadLetters()), 0)
}

func TestFileThatOpensForAnyoneReplacesTheOld(t *testing.T) {
	s, p := setup(t)
	const compressed, distribution = 1, 4
	me := s.ApplyAs(p, 0, withResume(s, p, "first.pdf", sample.PDF("First")))
	for name, data := range map[string][]byte{
		"no-printing.pdf": sample.EncryptedPDF("Certificate", ""), "scan.pdf": sample.PDF(""), "scan.jpg": sample.Photo(300, 400),
		"padded.pdf":      append(sample.PDF("CV"), make([]byte, 4096)...),
		"downloaded.pdf":  append(sample.PDF("CV"), "<html><object></object></html>"...),
		"distributed.hwp": sample.HWPSections(compressed|distribution, "x"),
	} {
		me.Correct(withResume(s, p, name, data))
		s.Settle()
		equal(t, "the résumé", s.Applicant(me.ApplicantID).Resume.Filename, name)
		if name == "no-printing.pdf" {
			equal(t, "its words are found", len(s.Find("text", "Certificate")), 1)
		}
	}
}
