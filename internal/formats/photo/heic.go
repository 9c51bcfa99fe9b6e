package photo

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"

	"github.com/gen2brain/heic"

	"jiwon/internal/platform/usererr"
)

const (
	// The decoder garbles the colours of anything narrower.
	minHEICWidth = 100
	// The decoder needs about 13 times the memory of the samples. This admits 64
	// megapixels as phones save them, and 50 at 10 bits.
	maxHEICSampleBytes = 150e6
)

// inspectHEIC reads the file's boxes itself. The decoder tells nothing of colour,
// and looks for the size only in the first 32 KB, while phones may put it last.
func inspectHEIC(data []byte) (metadata, error) {
	file := containerOf(data)
	var meta metadata
	// Tiles and other images are decoded too, so the largest size is the one to check.
	for name, content := range file.allProperties() {
		if name == "ispe" {
			meta.width = max(meta.width, int(binary.BigEndian.Uint32(content[4:])))
			meta.height = max(meta.height, int(binary.BigEndian.Uint32(content[8:])))
		}
	}
	if err := checkSize(meta.width, meta.height); err != nil {
		return metadata{}, err
	}
	if most := maxHEICSampleBytes / bytesPerPixel(file); float64(meta.width*meta.height) > most {
		return metadata{}, usererr.TooLarge("too_many_pixels",
			"A HEIC photo of this colour depth may have at most %s megapixels. Save it as JPEG.", int(most/1e6))
	}
	meta.memory = 14 * bytesPerPixel(file)
	// The video stream says what its samples mean, unless a "colr" box overrules it.
	for _, config := range file.properties(file.primary(), "hvcC") {
		meta.video = streamLevels(config)
	}
	for _, colour := range file.properties(file.primary(), "colr") {
		switch string(colour[:4]) {
		case "prof", "rICC":
			meta.profile = colour[4:]
		case "nclx":
			meta.primaries = colour[5]
			meta.video = declaredLevels(colour[9], colour[10]&0x80 != 0)
		}
	}
	if file.isTiled(file.primary()) {
		meta.video = videoLevels{} // the decoder joins tiles in RGB, and returns JPEG's levels
	}
	return meta, nil
}

// bytesPerPixel is what the file's deepest image takes once decoded.
func bytesPerPixel(file container) float64 {
	const chromaFormat, extraBits = 16, 17 // positions in an "hvcC" box
	most := 1.0
	for name, content := range file.allProperties() {
		if name == "hvcC" {
			samples := [4]float64{1, 1.5, 2, 3}[content[chromaFormat]&3]
			most = max(most, samples*float64(1+min(content[extraBits]&7, 1)))
		}
	}
	if alphaOf(file) != 0 {
		return 2 * most
	}
	return most
}

// decodeHEIC returns the primary image, already upright.
func decodeHEIC(r io.Reader) (image.Image, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	// The decoder refuses a file whose first brand is the generic "mif1".
	copy(data[8:], "heic")
	img, err := decodePrimary(data)
	if err != nil {
		// It fails alike for a sound 10-bit file in 4:4:4 or with transparency.
		return nil, usererr.Invalid("unreadable_heic", "The photo is damaged, or a kind of HEIC that cannot be read. Save it as JPEG.")
	}
	if img.Bounds().Dx() < minHEICWidth {
		return nil, usererr.Invalid("photo_too_small", "A HEIC photo must be at least %s pixels wide.", minHEICWidth)
	}
	colours, ok := img.(*image.YCbCr)
	file := containerOf(data)
	alpha := alphaOf(file)
	if !ok || alpha == 0 {
		return img, nil
	}
	// The decoder drops transparency from YCbCr. It is an image of its own in the file.
	file.setPrimary(alpha)
	mask, err := decodePrimary(data)
	if err != nil {
		return nil, err
	}
	return withAlpha(colours, mask), nil
}

// decodePrimary decodes, and repairs the start of the first row from the row below.
//
// The WebAssembly decoder frees the buffer that it returns. The memory is the image's
// alone from then on, but the allocator has written its links over the first bytes.
func decodePrimary(data []byte) (image.Image, error) {
	const overwritten = 24 // six 32-bit words
	img, err := heic.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var pix []uint8
	var stride int
	switch img := img.(type) {
	case *image.YCbCr:
		pix, stride = img.Y, img.YStride
	case *image.Gray:
		pix, stride = img.Pix, img.Stride
	case *image.NRGBA:
		pix, stride = img.Pix, img.Stride
	case *image.RGBA:
		pix, stride = img.Pix, img.Stride
	}
	if stride >= overwritten && len(pix) >= stride+overwritten {
		copy(pix[:overwritten], pix[stride:])
	}
	return img, nil
}

// alphaOf returns the item that holds the primary image's transparency, or 0.
func alphaOf(file container) uint32 {
	for item, owner := range file.references("auxl") {
		if owner != file.primary() {
			continue
		}
		for _, role := range file.properties(item, "auxC") {
			switch urn, _, _ := bytes.Cut(role[versionAndFlags:], []byte{0}); string(urn) {
			case "urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha":
				return item
			}
		}
	}
	return 0
}

// withAlpha adds a mask's brightness as opacity. A mask of another size is passed over.
func withAlpha(colours *image.YCbCr, mask image.Image) image.Image {
	if mask.Bounds() == colours.Rect {
		switch mask := mask.(type) {
		case *image.Gray:
			return &image.NYCbCrA{YCbCr: *colours, A: mask.Pix, AStride: mask.Stride}
		case *image.YCbCr:
			return &image.NYCbCrA{YCbCr: *colours, A: mask.Y, AStride: mask.YStride}
		}
	}
	return colours
}
