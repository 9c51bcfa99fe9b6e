//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"jiwon/internal/outbox"
)

func TestOlderFolderOpensAndItsPendingEffectsFinish(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, ".jiwon"), os.DirFS("../../internal/ops/migrate/devfolder/testdata/ee4076a")); err != nil {
		t.Fatal(err)
	}
	d := start(t, dir)
	defer d.stop()
	settled, outstanding := d.Find("q", "길동"), d.Find("q", "철수")
	if len(settled) != 1 || len(outstanding) != 1 || len(d.Find()) != 2 {
		t.Fatalf("search finds %v and %v", settled, outstanding)
	}
	for person, id := range map[string]string{"settled": settled[0].ID, "owed": outstanding[0].ID} {
		if got := d.resume(id); got != "The résumé of "+person+".\n" {
			t.Errorf("the résumé of %s is %q", person, got)
		}
	}
	d.await(func() string {
		for _, e := range d.Applicant(outstanding[0].ID).Effects {
			if e.State != outbox.Done {
				return "the effect " + string(e.Kind)
			}
		}
		return ""
	})
	if sent := d.sent(); sent["settled@example.com"] != 1 || sent["owed@example.com"] != 1 || sent["01000001002"] != 1 {
		t.Errorf("the inbox has %v", sent)
	}
	if letters := d.DeadLetters(); len(letters) != 1 || letters[0].ApplicantID != settled[0].ID ||
		d.Posting(letters[0].PostingID).ApplicantCount != 2 {
		t.Errorf("the dead letters are %+v", letters)
	}
	isSound(t, dir)
}
