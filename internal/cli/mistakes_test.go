package cli

import (
	"io"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestSearchInAStageThatDoesNotExistNamesThoseThatDo(t *testing.T) {
	s, p, jiwon := setup(t)
	s.Apply(p, 0)
	jiwon(fails, "applied (접수)", "search", "--stage", "Applied")
	jiwon(fails, "applied (접수)", "search", "--stage", "Applied", "--posting", p)
	jiwon(works, "Nobody was found", "search", "--stage", "offer")
}

func TestStackThatCannotBeReachedIsExplained(t *testing.T) {
	stopped, dir := httptest.NewServer(nil), t.TempDir()
	stopped.Close()
	if err := writeJSON(
		filepath.Join(dir, "dev.json"),
		devFile{URL: stopped.URL, AWSEndpoint: stopped.URL, Table: "table", Bucket: "bucket"},
	); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JIWON_API_KEY", "key")
	for _, c := range []struct{ url, args, want string }{
		{stopped.URL, "search", "Nothing answers at " + stopped.Listener.Addr().String()},
		{stopped.Listener.Addr().String(), "search", "JIWON_URL must start with https:// or http://"},
		{"", "search --data " + dir, "jiwon dev"},
		{"", "audit --data " + dir, "jiwon dev"},
		{"", "search --data " + t.TempDir(), "jiwon dev"},
	} {
		t.Setenv("JIWON_URL", c.url)
		err := Run(t.Context(), strings.Fields(c.args), io.Discard, io.Discard)
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(c.want)) || strings.Contains(err.Error(), "dial tcp") ||
			strings.Contains(err.Error(), "no such file") {
			t.Errorf("jiwon %s: got %v, want %q and no raw error", c.args, err, c.want)
		}
	}
}
