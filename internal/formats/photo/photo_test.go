package photo_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/photo"
	"jiwon/internal/formats/sample"
	"jiwon/internal/platform/usererr"
)

func TestEveryFormatKeepsItsColours(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"progressive.jpg", "subsampled-422.jpg", "cmyk.jpg", "16-bit.png", "palette.png",
		"lossy.webp", "lossless.webp", "plain.heic", "10-bit.heic", "lzw.tiff", "tiled.tiff", "16-bit.tiff",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, fixture(t, name)), quarters)
		})
	}
}

func TestGreyscaleKeepsItsBrightness(t *testing.T) {
	t.Parallel()
	var greys [4]color.RGBA
	for i, colour := range quarters {
		y, _, _ := color.RGBToYCbCr(colour.R, colour.G, colour.B)
		greys[i] = color.RGBA{y, y, y, 255}
	}
	wantQuarters(t, render(t, fixture(t, "grey.jpg")), greys)
}

func TestWideGamutBecomesSRGB(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"p3.jpg", "p3.png", "p3.webp", "p3.heic", "turned-p3.tiff"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, fixture(t, name)), quarters)
		})
	}
}

func TestPrimariesServeWhereThereIsNoProfile(t *testing.T) {
	t.Parallel()
	redInP3 := image.NewPaletted(image.Rect(0, 0, 16, 16), color.Palette{color.RGBA{185, 72, 59, 255}})
	file := withChunk(asPNG(t, redInP3), "cICP", []byte{12, 13, 0, 1})
	wantQuarters(t, render(t, file), [4]color.RGBA{red, red, red, red})
}

func TestBrokenProfileDoesNotCostThePhoto(t *testing.T) {
	t.Parallel()
	file := withSegment(asJPEG(t, card(64, 64)), 0xe2, []byte("ICC_PROFILE\x00\x01\x01not a profile"))
	wantQuarters(t, render(t, file), quarters)
}

func TestTransparencyBecomesWhite(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"clear.png", "clear.webp", "clear.heic", "clear.tiff"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, fixture(t, name)), [4]color.RGBA{red, green, blue, white})
		})
	}
}

func TestPhotoIsShrunkToFitAndNeverEnlarged(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ given, image, thumbnail image.Point }{
		{image.Pt(1201, 301), image.Pt(1024, 257), image.Pt(256, 64)},
		{image.Pt(200, 400), image.Pt(200, 400), image.Pt(128, 256)},
		{image.Pt(1, 1), image.Pt(1, 1), image.Pt(1, 1)},
		{image.Pt(1, 5000), image.Pt(1, 1024), image.Pt(1, 256)},
	} {
		got := render(t, asJPEG(t, card(c.given.X, c.given.Y)))
		large, small := decoded(t, got.Image).Bounds().Size(), decoded(t, got.Thumbnail).Bounds().Size()
		if large != c.image || small != c.thumbnail {
			t.Errorf("%v gave %v and %v, want %v and %v", c.given, large, small, c.image, c.thumbnail)
		}
	}
}

func TestFineStripesShrinkToEvenGrey(t *testing.T) {
	t.Parallel()
	stripes := image.NewGray(image.Rect(0, 0, 3000, 30))
	for i := range stripes.Pix {
		stripes.Pix[i] = uint8(i % 2 * 200)
	}
	img := decoded(t, render(t, asPNG(t, stripes)).Image)
	for x := 8; x < 1016; x++ {
		if got := img.At(x, 5); difference(got, color.Gray{100}) > 4 {
			t.Fatalf("column %d is %v, want a brightness of 100", x, got)
		}
	}
}

func TestNoMetadataIsPublished(t *testing.T) {
	t.Parallel()
	const place = "37.5665N 126.9780E"
	file := withSegment(fixture(t, "p3.jpg"), 0xe1, slices.Concat([]byte("Exif\x00\x00"), exif(6), []byte(place)))
	got := render(t, withSegment(file, 0xfe, []byte(place)))
	for _, data := range [][]byte{got.Image, got.Thumbnail} {
		for _, trace := range []string{place, "Exif", "ICC_PROFILE", "\xff\xe1"} {
			if bytes.Contains(data, []byte(trace)) {
				t.Errorf("the result holds %q", trace)
			}
		}
	}
}

func TestUserErrorSaysWhatIsWrongWithTheFile(t *testing.T) {
	t.Parallel()
	const otherType = "must be a JPEG, PNG, WebP, HEIC or TIFF"
	type refused struct {
		data []byte
		want string
	}
	cases := map[string]refused{
		"empty":     {nil, "empty"},
		"program":   {sample.Program(), otherType},
		"PDF":       {sample.PDF("photo"), otherType},
		"SVG":       {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), otherType},
		"GIF":       {[]byte("GIF89a\x01\x00\x01\x00"), otherType},
		"animation": {fixture(t, "animated.webp"), "animation"},
		"tiny HEIC": {fixture(t, "tiny.heic"), "100 pixels wide"},
		"ribbon":    {declaredPNG(70_000, 1), "longer than 65535"},
	}
	for _, name := range []string{"cmyk.jpg", "progressive.jpg", "16-bit.png", "lossy.webp", "tile.heic", "lzw.tiff"} {
		data := fixture(t, name)
		for _, end := range []int{40, len(data) / 2} {
			cases[fmt.Sprintf("%s cut at %d", name, end)] = refused{data[:end], "damaged"}
		}
	}
	for name, c := range cases {
		if _, err := photo.Render(c.data); usererr.As(err) == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a user error with %q", name, err, c.want)
		}
	}
}

// declaredPNG returns a PNG that has a size and no pixels.
func declaredPNG(width, height int) []byte {
	header := slices.Concat(be32(width), be32(height), []byte{8, 6, 0, 0, 0})
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"), pngChunk("IHDR", header), pngChunk("IDAT", nil), pngChunk("IEND", nil))
}

// Not parallel: it counts what the whole process allocates.
func TestTooManyPixelsAreRefusedBeforeDecoding(t *testing.T) {
	jpg := asJPEG(t, card(8, 8))
	copy(jpg[bytes.Index(jpg, []byte{0xff, 0xc0})+5:], slices.Concat(be16(60_000), be16(60_000)))
	heic := fixture(t, "tile.heic")
	copy(heic[bytes.Index(heic, []byte("ispe"))+8:], slices.Concat(be32(60_000), be32(60_000)))
	for name, data := range map[string][]byte{
		"PNG": declaredPNG(60_000, 60_000), "PNG of 65 megapixels": declaredPNG(10_000, 6500), "JPEG": jpg, "HEIC": heic,
		"TIFF": tiffFile(map[int]int{256: 60_000, 257: 60_000}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := photo.Render(data)
		runtime.ReadMemStats(&after)
		if !usererr.Is(err, usererr.KindTooLarge) || !strings.Contains(err.Error(), "64 megapixels") {
			t.Errorf("%s: got %v, want a user error that names the limit", name, err)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("%s: allocated %d bytes", name, allocated)
		}
	}
}
