package bench

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

// build builds a function with the Makefile's flags.
func build(b *testing.B, source, arch string) string {
	binary := filepath.Join(b.TempDir(), "bootstrap")
	cmd := exec.Command("go", "build", "-trimpath", "-tags", "lambda.norpc,nodynamic", "-ldflags", "-s -w", "-o", binary, source)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+arch)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatal(string(out), err)
	}
	return binary
}

// run starts a binary against a stand-in for Lambda's runtime API, and gives it the events. It
// returns how long its first poll took to come, and its peak memory once it has no more to do.
func run(s *stacktest.Stack, function, binary string, events ...any) (startUp time.Duration, peakMB float64) {
	polls := make(chan time.Time, len(events)+1)
	runtime := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			var reply struct{ StatusCode int }
			if err := json.NewDecoder(r.Body).
				Decode(&reply); err != nil || reply.StatusCode >= http.StatusBadRequest ||
				strings.HasSuffix(r.URL.Path, "/error") {
				s.T.Errorf("%s answered %d at %s (%v)", function, reply.StatusCode, r.URL.Path, err)
			}
			w.WriteHeader(http.StatusAccepted)
			return
		}
		if polls <- time.Now(); len(events) == 0 {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", "id")
		w.Header().Set("Lambda-Runtime-Deadline-Ms", fmt.Sprint(time.Now().Add(2*time.Minute).UnixMilli()))
		event := events[0]
		events = events[1:]
		_ = json.NewEncoder(w).Encode(event)
	}))
	defer runtime.Close()
	cmd := exec.Command(binary)
	cmd.Env = []string{
		"AWS_LAMBDA_RUNTIME_API=" + strings.TrimPrefix(runtime.URL, "http://"), "AWS_ENDPOINT_URL=" + s.Endpoint,
		"AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
	}
	for name, value := range s.Functions[function].Environment.Variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	start, remaining := time.Now(), len(events)
	s.Must(cmd.Start())
	startUp = (<-polls).Sub(start)
	for range remaining {
		<-polls
	}
	peakMB, running := peakOf(cmd.Process.Pid)
	s.Must(cmd.Process.Kill())
	if err := cmd.Wait(); !running { // otherwise it reports the kill
		s.T.Fatal(function, "has ended:", err)
	}
	return startUp, peakMB
}

// peakOf is the most memory that a process has had so far.
func peakOf(pid int) (megabytes float64, running bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // without one, it has ended
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err := fmt.Sscan(peak, &megabytes)
	return megabytes / 1024, err == nil
}

func BenchmarkRegisterStartUp(b *testing.B) {
	s := saving(b, b.TempDir())
	starting := func(binary string) func(int) time.Duration {
		return func(int) time.Duration {
			took, _ := run(s, "Register", binary)
			return took
		}
	}
	compare(b, 2, starting(build(b, "jiwon/functions/register", "")), starting(build(b, "./testdata/bare", "")))
}

func BenchmarkRegisterZipped(b *testing.B) {
	s := saving(b, b.TempDir())
	binary, err := os.ReadFile(build(b, "jiwon/functions/register", "arm64"))
	s.Must(err)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	file, err := archive.Create("bootstrap")
	s.Must(err)
	_, err = file.Write(binary)
	s.Must(err)
	s.Must(archive.Close())
	report(b, "zipped-MB", float64(zipped.Len())/1e6, 9)
}

// A file that staff add is only copied. An applicant's is also opened, which compiles PDFium.
func BenchmarkLargestResume(b *testing.B) {
	pdf, file := sample.PDF("x"), make([]byte, application.Resume.MaxBytes())
	ending := pdf[bytes.LastIndex(pdf, []byte("startxref")):]
	copy(file, pdf)
	copy(file[len(file)-len(ending):], ending)
	peak := func(add func(s *stacktest.Stack, p, upload string) (id string)) float64 {
		s, p := followed(b)
		s.Break(local.StreamFault)
		id := add(s, p, s.Upload(p, application.Resume, "cv.pdf", file))
		body, err := json.Marshal(outbox.Message{Tenant: s.ID, ID: s.Row(files.Process.Name).ID, Dispatch: 1})
		s.Must(err)
		_, megabytes := run(s, "Image", build(b, "jiwon/functions/image", ""), J{"Records": []J{{"body": string(body)}}})
		if resume := s.Applicant(id).Resume; resume.Status != application.Ready {
			b.Fatalf("the résumé is %+v", resume)
		}
		return megabytes
	}
	report(b, "opened-peak-MB", peak(func(s *stacktest.Stack, p, upload string) string { return s.Apply(p, 0, J{"resume": upload}) }), 100)
	report(b, "copied-peak-MB", peak(func(s *stacktest.Stack, p, upload string) string {
		id := s.Apply(p, 0)
		s.Do("POST /v1/applicants/"+id+"/files", J{"upload": upload}, nil)
		return id
	}), 100)
}
