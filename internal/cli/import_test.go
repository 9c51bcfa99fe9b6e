package cli

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

func TestDoubtfulFileIsAttachedOnlyOnceItIsConfirmed(t *testing.T) {
	s, p, jiwon := setup(t)
	sheet, zip := filepath.Join(t.TempDir(), "people.csv"), filepath.Join(t.TempDir(), "cv.zip")
	s.Must(os.WriteFile(sheet, []byte("name,email\nKim Min,kim@example.com"), 0o600))
	s.Must(os.WriteFile(zip, sample.Folder(map[string][]byte{"Kim Min backend.txt": []byte("words")}), 0o600))
	id := ident.Hash("Kim Min backend.txt", "2")[:10]
	jiwon(works, "--confirm "+id, "import", sheet, "--files", zip, "--dry-run")
	jiwon(fails, "a dry run lists", "import", sheet, "--files", zip, "--posting", p, "--confirm", "Kim Min backend.txt")
	jiwon(works, "being checked: 0", "import", sheet, "--files", zip, "--posting", p)
	jiwon(works, "being checked: 1", "import", sheet, "--files", zip, "--posting", p, "--confirm", id)
}

func TestExportThatLeavesSomeoneOutSaysWhoAndFails(t *testing.T) {
	s, p, jiwon := setup(t)
	ids := s.Register(p, 0, 2)
	s.Settle()
	key := application.Item(s.ID, ids[1]).Key
	s.Change(func(tx *table.Tx) {
		(&table.Type[string]{Name: application.Type.Name}).At(key.Partition, key.Sort).Overwrite(tx, new("no applicant"))
	})
	file := filepath.Join(t.TempDir(), "out.csv")
	jiwon(fails, ids[1], "export", "--posting", p, "-o", file)
	_, err := os.Stat(file)
	s.Must(err)
}

func TestProgressIsNotDrawnIntoAFileOrAPipe(t *testing.T) {
	t.Parallel()
	s, dir := stacktest.New(t), t.TempDir()
	s.Must(writeJSON(filepath.Join(dir, "dev.json"), devFile{URL: s.URL, APIKey: s.Client.Key}))
	file := filepath.Join(dir, "people.csv")
	s.Must(os.WriteFile(file, stacktest.Sheet(3), 0o600))
	log, err := os.Create(filepath.Join(dir, "log"))
	s.Must(err)
	s.Must(Run(t.Context(), []string{"import", file, "--posting", s.NewPosting(), "--data", dir}, io.Discard, log))
	s.Must(log.Close())
	written, err := os.ReadFile(log.Name())
	if s.Must(err); bytes.ContainsRune(written, '\r') {
		t.Errorf("standard error has %q", written)
	}
}
