//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/client"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("JIWON_AS_COMMAND") != "" {
		main()
		return
	}
	m.Run()
}

type dev struct {
	stacktest.Company
	banner string
	stop   func() // as Ctrl-C does
	kill   func() // as kill -9 does
}

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "JIWON_AS_COMMAND=1", "AWS_EC2_METADATA_DISABLED=true", "TMPDIR="+t.TempDir())
	return cmd
}

var devArgs = []string{"dev", "--addr", "127.0.0.1:0"}

func start(t *testing.T, dir string, flags ...string) dev {
	d, cmd := dev{Company: stacktest.Company{T: t}}, command(t, dir, slices.Concat(devArgs, flags)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	d.Must(err)
	d.Must(cmd.Start())
	for lines := bufio.NewScanner(out); !strings.Contains(d.banner, "Ctrl-C") && lines.Scan(); {
		d.banner += lines.Text() + "\n"
	}
	var ready struct {
		URL string
		Key string `json:"api_key"`
	}
	data, err := os.ReadFile(filepath.Join(dir, ".jiwon", "dev.json"))
	d.Must(err)
	d.Must(json.Unmarshal(data, &ready))
	d.Client = client.Client{URL: ready.URL, Key: ready.Key}
	d.stop = func() {
		d.Must(cmd.Process.Signal(os.Interrupt))
		d.Must(cmd.Wait())
	}
	d.kill = func() {
		d.Must(cmd.Process.Kill())
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != -1 {
			t.Fatalf("it had ended by itself: %v", err)
		}
	}
	return d
}

// await waits until missing has nothing to name.
func (d dev) await(missing func() string) {
	d.T.Helper()
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		what := missing()
		if what == "" {
			return
		}
		if time.Now().After(deadline) {
			d.T.Fatalf("still waiting for %s", what)
		}
	}
}

// sent counts the inbox's messages by recipient.
func (d dev) sent() map[string]int {
	var inbox struct{ Items []local.Sent }
	d.Do("GET /_dev/inbox", nil, &inbox)
	counts := map[string]int{}
	for _, m := range inbox.Items {
		counts[m.To]++
	}
	return counts
}

// resume waits until an applicant's résumé is published, and downloads it.
func (d dev) resume(id string) string {
	d.T.Helper()
	var link string
	d.await(func() string {
		if link = d.Applicant(id).Resume.URL; link == "" {
			return "the résumé of " + id
		}
		return ""
	})
	var content strings.Builder
	d.Must(client.Download(d.T.Context(), link, &content))
	return content.String()
}

// isSound fails the test if the audit finds anything, or the stack has complained since its start.
func isSound(t *testing.T, dir string) {
	t.Helper()
	if out, err := command(t, dir, "audit", "--data", ".jiwon").CombinedOutput(); err != nil {
		t.Errorf("the audit says %s", out)
	}
	if log, err := os.ReadFile(
		filepath.Join(dir, ".jiwon", "functions.log"),
	); err != nil ||
		strings.Contains(string(log), `"msg":"`+local.Complaint+`"`) {
		t.Errorf("the log is %s, %v", log, err)
	}
}

func (d dev) awaitMail(to string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var inbox json.RawMessage
		if d.Do("GET /_dev/inbox", nil, &inbox); strings.Contains(string(inbox), `"to":"`+to) {
			return
		}
	}
	d.T.Fatalf("no mail reached %s", to)
}

func TestDevsPrintedRequestWorksAndItsDataSurvivesARestart(t *testing.T) {
	dir := t.TempDir()
	d := start(t, dir)
	if out, err := command(t, dir, devArgs...).CombinedOutput(); err == nil || !strings.Contains(string(out), "another jiwon dev") {
		t.Errorf("a second one in the folder said %q", out)
	}
	d.Do("PUT /_dev/faults", []string{"stream"}, nil) // so that the receipt is still unsent at the stop
	printed := regexp.MustCompile(`curl ` + d.Client.URL + `/v1/applications .* -d '(.*)'`).FindStringSubmatch(d.banner)
	id := d.Create("POST /v1/applications", json.RawMessage(printed[1]))
	everyone := len(d.Find())
	d.stop()

	again := start(t, dir)
	defer again.stop()
	if found := again.Find(
		"q",
		"길동",
	); len(found) != 1 || found[0].ID != id || len(again.Find()) != everyone ||
		again.Client.Key != d.Client.Key {
		t.Errorf("after the restart, search finds %v", found)
	}
	again.awaitMail("gildong@example.com")
}
