package process

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"jiwon/internal/formats/document"
	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

const docx = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

// checkResume checks a résumé that staff add beside one with the given status, which is empty for none.
func checkResume(t *testing.T, data []byte, contentType string, present application.FileStatus) error {
	t.Helper()
	a := &application.Applicant{Files: map[application.FileKind]application.File{}}
	if present != "" {
		a.Files[application.Resume] = application.File{UploadID: "old", Status: present}
	}
	incoming := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	file := application.File{UploadID: "new", ContentType: contentType, AddedAt: march(1)}
	return Files{MemoryMB: 1024}.checkOpens(t.Context(), incoming, a, application.Resume.Slot("new"), file)
}

func TestDamagedFileIsRejectedOnlyIfItWouldReplaceAnother(t *testing.T) {
	for contentType, whole := range map[string][]byte{docx: sample.DOCX("Cook"), "image/jpeg": sample.Photo(200, 200)} {
		for present, want := range map[application.FileStatus]error{"": nil, application.Rejected: nil, application.Ready: document.ErrDamaged} {
			if err := checkResume(t, whole[:len(whole)/4], contentType, present); !errors.Is(err, want) {
				t.Errorf("%s beside a résumé that is %q: got %v, want %v", contentType, present, err, want)
			}
		}
	}
}

func TestWholeFileMayReplaceAnother(t *testing.T) {
	for contentType, whole := range map[string][]byte{docx: sample.DOCX("Cook"), "image/jpeg": sample.Photo(200, 200)} {
		if err := checkResume(t, whole, contentType, application.Ready); err != nil {
			t.Errorf("%s: %v", contentType, err)
		}
	}
}
