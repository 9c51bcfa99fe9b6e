//go:build linux

package photo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkLargestPhoto reports the peak resident memory of rendering the most pixels
// allowed, in the forms that take most to decode. Several runs in a row show
// what a warm function needs. vips and heif-enc make the files.
func BenchmarkLargestPhoto(b *testing.B) {
	const functionMB = 3008
	enlarge := func(fixture, out string) string {
		return `vips thumbnail "$FIXTURES/` + fixture + `" '` + out + `' 9248 --height 6936 --size force`
	}
	const heic = " && heif-enc -p preset=ultrafast in.png "
	for _, c := range []struct{ name, command string }{
		{"baseline.jpg", enlarge("palette.png", "baseline.jpg")},
		{"progressive-cmyk.jpg", enlarge("palette.png", "progressive-cmyk.jpg[interlace,subsample-mode=off]") + " --export-profile cmyk"},
		{"interlaced-16-bit.png", enlarge("clear.png", "in.v") +
			" && vips colourspace in.v 'interlaced-16-bit.png[interlace,compression=3]' rgb16"},
		{"lossless.webp", enlarge("clear.png", "lossless.webp[lossless,effort=0]")},
		{"one-strip-16-bit.tiff", enlarge("clear.png", "in.v") + " && vips colourspace in.v 'one-strip-16-bit.tiff[compression=deflate,tile-height=6944]' rgb16"},
		{"plain.heic", enlarge("palette.png", "in.png[compression=1]") + heic + "-o plain.heic"},
		{"10-bit-50mp.heic", `vips thumbnail "$FIXTURES/palette.png" in.v 8160 --height 6120 --size force` +
			" && vips colourspace in.v 'in.png[compression=1]' rgb16" + heic + "-b 10 -o 10-bit-50mp.heic"},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := generated(b, c.name, c.command)
			debug.FreeOSMemory()
			if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600); err != nil { // forget the peak so far
				b.Fatal(err)
			}
			for b.Loop() {
				render(b, data)
			}
			peak := peakMB(b)
			b.ReportMetric(peak, "peak-MB")
			if peak > functionMB {
				b.Errorf("the peak is %.0f MB, and the function has %d", peak, functionMB)
			}
		})
	}
}

func generated(b *testing.B, name, command string) []byte {
	b.Helper()
	for _, tool := range []string{"vips", "heif-enc"} {
		if _, err := exec.LookPath(tool); err != nil && strings.Contains(command, tool) {
			b.Skipf("%s is not installed", tool)
		}
	}
	cmd := exec.CommandContext(b.Context(), "sh", "-c", command)
	fixtures, err := filepath.Abs("testdata")
	if err != nil {
		b.Fatal(err)
	}
	cmd.Dir, cmd.Env = b.TempDir(), append(os.Environ(), "FIXTURES="+fixtures)
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	data, err := os.ReadFile(filepath.Join(cmd.Dir, filepath.Clean(name)))
	if err != nil {
		b.Fatal(err)
	}
	return data
}

func peakMB(b *testing.B) float64 {
	b.Helper()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		b.Fatal(err)
	}
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kilobytes / 1024
}
