package devfolder_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/google/go-cmp/cmp"

	"jiwon/internal/local"
	"jiwon/internal/local/disk"
	"jiwon/internal/local/mailbox"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/migrate/devfolder"
)

const released = "testdata/ee4076a"

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func copyOfReleased(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(released)))
	return dir
}

// claim claims the folder and releases it, and returns what the user was told.
func claim(dir string) (string, error) {
	var notes strings.Builder
	folder, err := devfolder.Claim(dir, &notes)
	if err == nil {
		err = folder.Release()
	}
	return notes.String(), err
}

// files returns the content of every file below a folder.
func files(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		found[path] = string(content)
		return err
	}))
	return found
}

func start(t *testing.T, dir string) *stacktest.Stack {
	return stacktest.New(t, func(o *local.Options) { o.Dir, o.StoresOnly = filepath.Join(dir, "stores"), true })
}

// isWhole checks that the folder's stores hold all of the released data, and that the old is gone.
func isWhole(t *testing.T, dir string) {
	t.Helper()
	old, s := files(t, filepath.Join(released, "aws")), start(t, dir)
	var snapshot struct {
		Tables map[string]struct {
			Items map[string]map[string]map[string]string
		}
		Buckets map[string]struct {
			Objects map[string]struct{ BodyRef string }
		}
	}
	must(t, json.Unmarshal([]byte(old["dynamodb.json"]), &snapshot), json.Unmarshal([]byte(old["s3.json"]), &snapshot))
	stored := map[string]map[string]map[string]string{}
	for _, item := range s.Items() {
		plain := map[string]map[string]string{}
		for name, value := range item {
			if plain[name] = map[string]string{"S": item.Text(name)}; item.Text(name) == "" {
				plain[name] = map[string]string{"N": value.(*types.AttributeValueMemberN).Value}
			}
		}
		stored[item.Text("pk")+" "+item.Text("sk")] = plain
	}
	items, objects := snapshot.Tables["jiwon-Table"].Items, snapshot.Buckets["jiwon-bucket"].Objects
	for _, item := range items {
		equal(t, "item", stored[item["pk"]["S"]+" "+item["sk"]["S"]], item)
	}
	for key, object := range objects {
		must(t, s.Files.WithCopy(t.Context(), key, 1<<20, func(body *io.SectionReader) error {
			content, err := io.ReadAll(body)
			equal(t, key, string(content), old["s3-objects/"+object.BodyRef])
			return err
		}))
	}
	equal(t, "items, objects and mails", []int{len(items), len(objects), len(s.MailsTo()["settled@example.com"])}, []int{50, 2, 1})
	for _, name := range []string{"aws", "stores.new", "stores/converted"} {
		if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is still there", name)
		}
	}
}

func TestReleasedFolderIsConvertedWholeAndOnlyOnce(t *testing.T) {
	dir := copyOfReleased(t)
	first, firstErr := claim(dir)
	second, secondErr := claim(dir)
	must(t, firstErr, secondErr)
	equal(t, "notes", []any{strings.HasPrefix(first, "Converting"), second}, []any{true, ""})
	isWhole(t, dir)
}

func TestConversionThatWasCutShortAtAnyStepIsFinished(t *testing.T) {
	converted := copyOfReleased(t)
	_, err := claim(converted)
	must(t, err)
	// copyStores leaves the stores under a name, as they are once the conversion has written them.
	copyStores := func(dir, name string) error {
		return errors.Join(
			os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(converted, "stores"))),
			os.WriteFile(filepath.Join(dir, name, "converted"), nil, 0o600),
		)
	}
	for step, leave := range map[string]func(dir string) error{
		"while writing": func(dir string) error {
			return errors.Join(os.Mkdir(filepath.Join(dir, "stores.new"), 0o700),
				os.WriteFile(filepath.Join(dir, "stores.new", "table.db"), []byte("half"), 0o600))
		},
		"before the rename": func(dir string) error { return copyStores(dir, "stores.new") },
		"while removing the old": func(dir string) error {
			return errors.Join(copyStores(dir, "stores"), os.Remove(filepath.Join(dir, "aws", "dynamodb.json")))
		},
		"after removing the old": func(dir string) error {
			return errors.Join(copyStores(dir, "stores"), os.RemoveAll(filepath.Join(dir, "aws")))
		},
	} {
		t.Run(step, func(t *testing.T) {
			dir := copyOfReleased(t)
			must(t, leave(dir))
			_, err := claim(dir)
			must(t, err)
			isWhole(t, dir)
		})
	}
}

func TestFailedConversionChangesNothingAndCanBeTriedAgain(t *testing.T) {
	dir := copyOfReleased(t)
	path := filepath.Join(dir, "aws", "sesv2.json")
	mail, err := os.ReadFile(path)
	must(t, err, os.WriteFile(path, mail[:len(mail)/2], 0o600), os.WriteFile(filepath.Join(dir, "lock"), nil, 0o600))
	before := files(t, dir)
	if _, err := claim(dir); err == nil || !strings.Contains(err.Error(), "sesv2.json") {
		t.Errorf("the error is %v", err)
	}
	equal(t, "files", files(t, dir), before)
	must(t, os.WriteFile(path, mail, 0o600))
	_, err = claim(dir)
	must(t, err)
	isWhole(t, dir)
}

func TestDataThatTheFirstReleaseWroteAfterAConversionIsNotRemoved(t *testing.T) {
	dir := copyOfReleased(t)
	_, err := claim(dir)
	must(t, err, os.CopyFS(filepath.Join(dir, "aws"), os.DirFS(filepath.Join(released, "aws"))))
	before := files(t, dir)
	if _, err := claim(dir); err == nil || !strings.Contains(err.Error(), "move one of them away") {
		t.Errorf("the error is %v", err)
	}
	equal(t, "files", files(t, dir), before)
}

func TestObjectWhoseContentAKillHadRemovedIsReportedAndLeftOut(t *testing.T) {
	dir := copyOfReleased(t)
	bodies, err := filepath.Glob(filepath.Join(dir, "aws", "s3-objects", "*"))
	must(t, err, os.Remove(bodies[0]))
	notes, err := claim(dir)
	must(t, err)
	equal(t, "notes and objects", []int{strings.Count(notes, "is left out"), len(start(t, dir).Objects(""))}, []int{1, 1})
}

func TestMailEventsInTheOldQueueStillRun(t *testing.T) {
	dir := copyOfReleased(t)
	path := filepath.Join(dir, "aws", "sqs.json")
	queues, err := os.ReadFile(path)
	must(t, err, os.WriteFile(path, bytes.ReplaceAll(queues, []byte(`"messages":[]`), []byte(`"messages":[{"Body":"an event"}]`)), 0o600))
	_, err = claim(dir)
	must(t, err)
	box, err := mailbox.Open(filepath.Join(dir, "stores", "mailbox.db"), disk.Unsynced)
	must(t, err)
	outstanding, err := box.Unreported()
	must(t, err, box.Close())
	equal(t, "owed", outstanding, []string{"an event"})
}
