package bench

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"jiwon/internal/local/datadir"
	"jiwon/internal/local/demo"
)

// BenchmarkLargestImportAndStart imports the most rows that a file may have, and then times the
// built `jiwon dev` on that folder, from its launch until it says that it is ready.
func BenchmarkLongLargestImportAndStart(b *testing.B) {
	const rows = 100_000
	binary, dir := build(b, "jiwon/cmd/jiwon", ""), b.TempDir()
	folder, err := datadir.Claim(dir)
	if err != nil {
		b.Fatal(err)
	}
	s := saving(b, folder.Stores)
	p := s.NewPosting()
	start := time.Now()
	importSheet(s, p, rows)
	b.ReportMetric(time.Since(start).Seconds(), "s-for-100000")
	company, err := json.Marshal(demo.Company{ID: s.ID, Key: s.Client.Key})
	s.Must(errors.Join(err, s.Close(), folder.Release(), os.WriteFile(filepath.Join(dir, "company.json"), company, 0o600)))
	table, err := os.Stat(filepath.Join(folder.Stores, "table.db"))
	s.Must(err)
	b.ReportMetric(float64(table.Size())/1e6, "table-MB")

	cmd := exec.CommandContext(b.Context(), binary, "dev", "--json", "--addr", "127.0.0.1:0", "--data", dir)
	cmd.Env, cmd.Stderr = []string{"AWS_EC2_METADATA_DISABLED=true"}, os.Stderr
	out, err := cmd.StdoutPipe()
	s.Must(err)
	start = time.Now()
	s.Must(cmd.Start())
	var ready struct{ URL string }
	s.Must(json.NewDecoder(out).Decode(&ready))
	report(b, "s-to-start", time.Since(start).Seconds(), 3)
	s.Client.URL = ready.URL
	isImported(s.Company, p, rows)
	s.Must(errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()))
}
