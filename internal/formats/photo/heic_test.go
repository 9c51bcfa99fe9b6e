package photo_test

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/photo"
	"jiwon/internal/platform/usererr"
)

// heicFile rebuilds the 128 px fixture as phones lay their photos out: the pixels
// first and the description last, past what the decoder reads to find a size.
type heicFile struct {
	brand        string
	quarterTurns byte // anticlockwise
	tiled        bool // a grid, of that one tile
	matrix       int
	limited      bool
}

func isoBox(name string, parts ...[]byte) []byte {
	content := slices.Concat(parts...)
	return slices.Concat(be32(8+len(content)), []byte(name), content)
}

func (h heicFile) bytes(t *testing.T) []byte {
	t.Helper()
	source := fixture(t, "tile.heic")
	find := func(name string) []byte {
		start := source[bytes.Index(source, []byte(name))-4:]
		return start[:binary.BigEndian.Uint32(start)]
	}
	version0, tile, grid := be32(0), find("mdat")[8:], slices.Concat(be32(0), be16(128), be16(128))
	head := slices.Concat(isoBox("ftyp", []byte(h.brand), version0, []byte("mif1heic")), isoBox("free", make([]byte, 40_000)))
	location := func(id, offset int, data []byte) []byte {
		return slices.Concat(be16(id), be16(0), be16(1), be32(len(head)+8+offset), be32(len(data)))
	}
	item := func(id int, kind string) []byte {
		return isoBox("infe", be32(2<<24), be16(id), be16(0), []byte(kind+"\x00"))
	}
	primary, fullRange, tileProperties := 1, byte(0x80), []byte{4, 0x81, 2, 3, 0x84}
	if h.tiled {
		primary, tileProperties = 2, []byte{3, 0x81, 2, 3}
	}
	if h.limited {
		fullRange = 0
	}
	return slices.Concat(head, isoBox("mdat", tile, grid), isoBox("meta", version0,
		find("hdlr"),
		isoBox("pitm", version0, be16(primary)),
		isoBox("iloc", version0, []byte{0x44, 0}, be16(2), location(1, 0, tile), location(2, len(tile), grid)),
		isoBox("iinf", version0, be16(2), item(1, "hvc1"), item(2, "grid")),
		isoBox("iref", version0, isoBox("dimg", be16(2), be16(1), be16(1))),
		isoBox("iprp",
			isoBox("ipco", find("hvcC"), find("ispe"),
				isoBox("colr", []byte("nclx"), be16(1), be16(13), be16(h.matrix), []byte{fullRange}),
				isoBox("irot", []byte{h.quarterTurns})),
			isoBox("ipma", version0, be32(2), be16(1), tileProperties, be16(2), []byte{3, 2, 3, 0x84})),
	))
}

func TestDeepHEICThatWouldNotFitInMemoryIsRefused(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"10-bit.heic", "clear.heic"} {
		data := fixture(t, name)
		copy(data[bytes.Index(data, []byte("ispe"))+8:], slices.Concat(be32(8000), be32(8000)))
		if _, err := photo.Render(data); !usererr.Is(err, usererr.KindTooLarge) || !strings.Contains(err.Error(), "50 megapixels") {
			t.Errorf("%s: got %v, want a user error that names the limit", name, err)
		}
	}
}

func TestHEICAsPhonesWriteItIsUprightAndTrueInColour(t *testing.T) {
	t.Parallel()
	const bt709, bt601 = 1, 6
	// The card's samples, read as limited-range BT.709.
	asVideo := [4]color.RGBA{{225, 67, 38, 255}, {57, 152, 85, 255}, {48, 80, 206, 255}, {16, 16, 16, 255}}
	for name, c := range map[string]struct {
		file heicFile
		want [4]color.RGBA
	}{
		"generic brand":      {heicFile{brand: "mif1", matrix: bt601}, quarters},
		"turned":             {heicFile{brand: "heic", matrix: bt601, quarterTurns: 3}, [4]color.RGBA{blue, red, dark, green}},
		"tiled and turned":   {heicFile{brand: "heic", matrix: bt601, quarterTurns: 3, tiled: true}, [4]color.RGBA{blue, red, dark, green}},
		"video levels":       {heicFile{brand: "heic", matrix: bt709, limited: true}, asVideo},
		"tiled video levels": {heicFile{brand: "heic", matrix: bt709, limited: true, tiled: true}, asVideo},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, c.file.bytes(t)), c.want)
		})
	}
}

func TestHEICWithoutAColourBoxHasTheLevelsOfItsStream(t *testing.T) {
	t.Parallel()
	// The colours are those that heif-convert gives.
	limited := [4]color.RGBA{{213, 53, 41, 255}, {65, 167, 87, 255}, {53, 76, 200, 255}, {16, 16, 16, 255}}
	for name, want := range map[string][4]color.RGBA{
		"limited.heic":        limited,
		"limited-10-bit.heic": limited,
		"limited-tiled.heic":  limited,
		"limited-709.heic":    {{227, 68, 38, 255}, {57, 153, 85, 255}, {49, 81, 206, 255}, {16, 16, 16, 255}},
		"gbr.heic":            {{199, 101, 99, 255}, {89, 125, 108, 255}, {109, 87, 186, 255}, {128, 30, 128, 255}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantQuarters(t, render(t, fixture(t, name)), want)
		})
	}
}

func TestHEICHasNoStrayPixelsInItsFirstRow(t *testing.T) {
	t.Parallel()
	for name, data := range map[string][]byte{
		"flat": fixture(t, "flat.heic"), "plain": fixture(t, "plain.heic"), "10 bits": fixture(t, "10-bit.heic"),
		"transparent": fixture(t, "clear.heic"), "tiled": heicFile{brand: "heic", matrix: 6, tiled: true}.bytes(t),
	} {
		img := decoded(t, render(t, data).Image)
		for x := range 40 {
			if got, want := img.At(x, 0), img.At(x, 16); difference(got, want) > 3 {
				t.Errorf("%s: column %d is %v, want %v", name, x, got, want)
			}
		}
	}
}
