//go:build linux

package photo_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"jiwon/internal/formats/photo"
	"jiwon/internal/formats/sample"
)

// BenchmarkBesideVips makes both sizes of a 12-megapixel JPEG, and has vipsthumbnail
// do the same in two ways: both from the upload, and the smaller from the larger.
func BenchmarkBesideVips(b *testing.B) {
	if _, err := exec.LookPath("vipsthumbnail"); err != nil {
		b.Skip("vipsthumbnail is not installed")
	}
	data := grainy(b, 4000, 3000)
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "in.jpg"), data, 0o600); err != nil {
		b.Fatal(err)
	}
	vips := func(in, size, out string) time.Duration {
		cmd := exec.CommandContext(b.Context(), "vipsthumbnail", in, "--size", size, "-o", out+"[Q=85,strip]")
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var ours, twice, chained time.Duration
	for b.Loop() {
		before := cpuTime(b)
		if _, err := photo.Render(data); err != nil {
			b.Fatal(err)
		}
		ours += cpuTime(b) - before
		large := vips("in.jpg", "1024", "large.jpg")
		twice += large + vips("in.jpg", "256", "small.jpg")
		chained += large + vips("large.jpg", "256", "small.jpg")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(data))/1e6, "MB-in")
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "cpu-ms")
	b.ReportMetric(float64(twice.Milliseconds())/float64(b.N), "vips-cpu-ms")
	b.ReportMetric(float64(ours)/float64(twice), "x-vips")
	b.ReportMetric(float64(ours)/float64(chained), "x-vips-chained")
}

// grainy returns a JPEG that takes as many bytes, and as much decoding, as a camera's.
func grainy(b *testing.B, width, height int) []byte {
	b.Helper()
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, decoded(b, sample.Photo(width, height)), image.Point{}, draw.Src)
	random := rand.New(rand.NewPCG(1, 2))
	for p := img.Pix; len(p) > 0; p = p[4:] {
		grain := uint8(random.IntN(20))
		p[0], p[1], p[2] = p[0]-grain, p[1]-grain, p[2]-grain
	}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: 92}); err != nil {
		b.Fatal(err)
	}
	return out.Bytes()
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
