package photo_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"jiwon/internal/formats/photo"
)

// The colours of the test card, in reading order.
var (
	red      = color.RGBA{200, 60, 50, 255}
	green    = color.RGBA{70, 160, 90, 255}
	blue     = color.RGBA{60, 80, 190, 255}
	dark     = color.RGBA{30, 30, 30, 255}
	white    = color.RGBA{255, 255, 255, 255}
	quarters = [4]color.RGBA{red, green, blue, dark}
)

func card(width, height int) image.Image {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			img.SetRGBA(x, y, quarters[2*(2*y/height)+2*x/width])
		}
	}
	return img
}

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", filepath.Clean(name)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decoded(tb testing.TB, data []byte) image.Image {
	tb.Helper()
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		tb.Fatal(err)
	}
	return img
}

func render(tb testing.TB, data []byte) photo.Rendition {
	tb.Helper()
	rendition, err := photo.Render(data)
	if err != nil {
		tb.Fatal(err)
	}
	return rendition
}

func asPNG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := png.Encode(&out, img); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func asJPEG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func be16(n int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(n)) }
func be32(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func pngChunk(name string, content []byte) []byte {
	body := append([]byte(name), content...)
	return slices.Concat(be32(len(content)), body, be32(int(crc32.ChecksumIEEE(body))))
}

// withChunk adds a chunk after a PNG's header.
func withChunk(file []byte, name string, content []byte) []byte {
	return slices.Insert(file, 33, pngChunk(name, content)...)
}

// withSegment adds a segment at the start of a JPEG.
func withSegment(file []byte, marker byte, content []byte) []byte {
	return slices.Concat(file[:2], []byte{0xff, marker}, be16(len(content)+2), content, file[2:])
}

// difference is the largest gap between two colours' channels, out of 255.
func difference(a, b color.Color) int {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	gap := func(x, y uint32) int { return int(max(x, y)-min(x, y)) >> 8 }
	return max(gap(ar, br), gap(ag, bg), gap(ab, bb))
}

// wantQuarters checks the middle of each quarter, in both sizes.
func wantQuarters(t *testing.T, rendition photo.Rendition, want [4]color.RGBA) {
	t.Helper()
	for _, data := range [][]byte{rendition.Image, rendition.Thumbnail} {
		img := decoded(t, data)
		size := img.Bounds().Size()
		for i, colour := range want {
			if got := img.At(size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4); difference(got, colour) > 5 {
				t.Errorf("quarter %d at %v is %v, want %v", i, size, color.RGBAModel.Convert(got), colour)
			}
		}
	}
}
