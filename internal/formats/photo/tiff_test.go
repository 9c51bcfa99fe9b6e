package photo_test

import (
	"bytes"
	"image/color"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"jiwon/internal/formats/photo"
	"jiwon/internal/platform/usererr"
)

// tiffFile returns the card as an uncompressed, big-endian TIFF with some tags changed.
func tiffFile(changed map[int]int) []byte {
	const side, bitsAt, pixelsAt = 64, 8, 14
	var pixels []byte
	for i := range side * side {
		c := quarters[2*(2*(i/side)/side)+2*(i%side)/side]
		pixels = append(pixels, c.R, c.G, c.B)
	}
	tags := map[int]int{256: side, 257: side, 258: 0, 259: 1, 262: 2, 273: pixelsAt, 277: 3, 279: len(pixels)}
	maps.Copy(tags, changed)
	file := slices.Concat([]byte("MM\x00*"), be32(pixelsAt+len(pixels)), be16(8), be16(8), be16(8), pixels, be16(len(tags)))
	for _, tag := range slices.Sorted(maps.Keys(tags)) {
		entry := slices.Concat(be16(tag), be16(3), be32(1), be16(tags[tag]), be16(0))
		if tag == 258 {
			entry = slices.Concat(be16(tag), be16(3), be32(3), be32(bitsAt))
		}
		file = append(file, entry...)
	}
	return append(file, be32(0)...)
}

func TestTIFFIsTurnedUpright(t *testing.T) {
	t.Parallel()
	for orientation, want := range map[int][4]color.RGBA{
		1: quarters, 2: {green, red, dark, blue}, 3: {dark, blue, green, red}, 4: {blue, dark, red, green},
		5: {red, blue, green, dark}, 6: {blue, red, dark, green}, 7: {dark, green, blue, red}, 8: {green, dark, red, blue},
	} {
		wantQuarters(t, render(t, tiffFile(map[int]int{274: orientation})), want)
	}
}

func TestTIFFThatWouldComeOutWrongIsRefusedByKind(t *testing.T) {
	t.Parallel()
	files := map[string][]byte{
		"a raw file's thumbnail": tiffFile(map[int]int{254: 1}),
		"reversed bits":          tiffFile(map[int]int{266: 2}),
		"separate planes":        tiffFile(map[int]int{284: 2}),
	}
	for _, name := range []string{"cmyk.tiff", "jpeg.tiff", "float.tiff", "big.tiff"} {
		files[name] = fixture(t, name)
	}
	for name, data := range files {
		if _, err := photo.Render(data); usererr.As(err) == nil || !strings.Contains(err.Error(), "kind of TIFF") {
			t.Errorf("%s: got %v, want a user error that names the kind", name, err)
		}
	}
}

func TestTIFFWithADamagedDirectoryIsReadOrRefused(t *testing.T) {
	t.Parallel()
	sound := tiffFile(nil)
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(sound)
		data[len(data)-rapid.IntRange(1, 102).Draw(t, "from the end")] = rapid.Byte().Draw(t, "byte")
		if _, err := photo.Render(data); err != nil && usererr.As(err) == nil {
			t.Fatal(err)
		}
	})
}
