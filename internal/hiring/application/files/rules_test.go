package files

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestUploadIsRefusedPastTheLimitOfItsKind(t *testing.T) {
	for _, c := range []struct {
		kind application.FileKind
		size int64
		want string
	}{
		{"photo", 25 << 20, ""}, {"photo", 25<<20 + 1, "file_too_large"},
		{"resume", 100 << 20, ""}, {"resume", 100<<20 + 1, "file_too_large"},
		{"import", 50 << 20, ""}, {"import", 50<<20 + 1, "file_too_large"},
		{"resume", 0, "size file_empty"}, {"video", 1, "kind unknown_value"},
	} {
		if _, err := NewUpload("acme_1", c.kind, "file", c.size); usererrtest.Codes(err) != c.want {
			t.Errorf("a %s of %d bytes: got %q, want %q", c.kind, c.size, usererrtest.Codes(err), c.want)
		}
	}
}

func TestUploadKeepsItsNameWithoutTheSendersFolders(t *testing.T) {
	for _, filename := range []string{"이력서.pdf", `C:\Users\kim\이력서.pdf`, "Documents/이력서.pdf"} {
		if got, err := NewUpload("acme_1", application.Resume, filename, 1); err != nil || got.Filename != "이력서.pdf" {
			t.Errorf("%s: got %+v and %v", filename, got, err)
		}
	}
}

func TestNewFileIsProcessedAndRemovedFileIsCleanedUp(t *testing.T) {
	with := func(file application.File) *application.Applicant {
		file.Status = application.Processing
		return &application.Applicant{ID: "a", Files: map[application.FileKind]application.File{application.Resume: file}}
	}
	first, second := with(application.File{UploadID: "first"}), with(application.File{UploadID: "second"})
	for name, c := range map[string]struct {
		before, after *application.Applicant
		want          []string
	}{
		"new applicant":           {nil, first, []string{"file first"}},
		"unchanged":               {first, first, nil},
		"removed":                 {first, &application.Applicant{ID: "a"}, []string{"file_cleanup first"}},
		"exchanged":               {first, second, []string{"file second", "file_cleanup first"}},
		"kept as an earlier file": {first, with(application.File{UploadID: "first", ReplacedAt: march(1)}), []string{"file_cleanup first"}},
	} {
		var got []string
		cause := application.Cause{Changes: []application.Change{{Before: c.before, After: c.after}}}
		for _, row := range PlanProcessing(application.WasEdited.Event("acme", "acme_1", march(1)), cause) {
			file, err := Process.Args(row)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(row.Kind)+" "+file.UploadID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
