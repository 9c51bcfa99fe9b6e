package photo_test

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"testing"
)

// exif returns big-endian EXIF data with one tag.
func exif(orientation int) []byte {
	return slices.Concat([]byte("MM\x00\x2a"), be32(8), be16(1), be16(0x0112), be16(3), be32(1), be16(orientation), be16(0), be32(0))
}

func TestPortraitsComeOutUpright(t *testing.T) {
	t.Parallel()
	upright := decoded(t, render(t, fixture(t, "orientation/Portrait_1.jpg")).Thumbnail)
	for _, orientation := range []string{"3", "5", "6", "8"} {
		t.Run(orientation, func(t *testing.T) {
			t.Parallel()
			got := decoded(t, render(t, fixture(t, "orientation/Portrait_"+orientation+".jpg")).Thumbnail)
			size := got.Bounds().Size()
			if size != image.Pt(171, 256) {
				t.Fatalf("the size is %v", size)
			}
			total := 0
			for y := range size.Y {
				for x := range size.X {
					total += difference(got.At(x, y), upright.At(x, y))
				}
			}
			// Each portrait has its own number drawn on it.
			if mean := total / (size.X * size.Y); mean > 5 {
				t.Errorf("pixels differ from the upright portrait's by %d on average", mean)
			}
		})
	}
}

func TestEveryOrientationIsCorrected(t *testing.T) {
	t.Parallel()
	for orientation, want := range map[int][4]color.RGBA{
		1: {red, green, blue, dark}, 2: {green, red, dark, blue}, 3: {dark, blue, green, red},
		4: {blue, dark, red, green}, 5: {red, blue, green, dark}, 6: {blue, red, dark, green},
		7: {dark, green, blue, red}, 8: {green, dark, red, blue}, 9: quarters,
	} {
		t.Run(strconv.Itoa(orientation), func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, withSegment(asJPEG(t, card(96, 64)), 0xe1, append([]byte("Exif\x00\x00"), exif(orientation)...))), want)
			wantQuarters(t, render(t, withChunk(asPNG(t, card(96, 64)), "eXIf", exif(orientation))), want)
		})
	}
}

func TestLittleEndianOrientationIsRead(t *testing.T) {
	t.Parallel()
	tags := "Exif\x00\x00II\x2a\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x03\x00\x00\x00"
	wantQuarters(t, render(t, withSegment(asJPEG(t, card(96, 64)), 0xe1, []byte(tags))), [4]color.RGBA{dark, blue, green, red})
}

func TestBrokenEXIFDoesNotCostThePhoto(t *testing.T) {
	t.Parallel()
	tags := "Exif\x00\x00MM\x00\x2a\x7f\xff\xff\xff"
	wantQuarters(t, render(t, withSegment(asJPEG(t, card(96, 64)), 0xe1, []byte(tags))), quarters)
}
