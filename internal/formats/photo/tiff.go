package photo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"golang.org/x/image/tiff"

	"jiwon/internal/platform/usererr"
)

const (
	tagSubfileType = 254
	tagWidth       = 256
	tagHeight      = 257
	tagCompression = 259
	tagFillOrder   = 266
	tagSamples     = 277
	tagStripSizes  = 279
	tagPlanar      = 284
	tagTileSizes   = 325
	tagProfile     = 34675

	// Strips may overlap, and so have the decoder read one file many times over.
	maxStripBytes = 256 << 20
)

func isBigTIFF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("II+\x00")) || bytes.HasPrefix(data, []byte("MM\x00+"))
}

// inspectTIFF describes the first page, which is the one that is decoded.
func inspectTIFF(data []byte) (metadata, error) {
	page := firstPage(data)
	if page.wouldBeMisread() {
		return metadata{}, errKindOfTIFF()
	}
	total := 0
	for _, size := range append(page.numbers(tagStripSizes), page.numbers(tagTileSizes)...) {
		total += min(size, len(data))
	}
	if total > maxStripBytes {
		return metadata{}, errDamaged()
	}
	// EXIF is itself a TIFF directory, with the orientation under the same tag.
	meta := metadata{width: page.number(tagWidth), height: page.number(tagHeight), exif: data, memory: 25}
	if profile, _ := page.value(tagProfile); len(profile) <= maxProfileBytes {
		meta.profile = profile
	}
	return meta, nil
}

func decodeTIFF(r io.Reader) (image.Image, error) {
	img, err := tiff.Decode(r)
	if _, unsupported := errors.AsType[tiff.UnsupportedError](err); unsupported {
		return nil, errKindOfTIFF()
	}
	return img, err
}

func errKindOfTIFF() error {
	return usererr.Invalid("unreadable_tiff", "The photo is a kind of TIFF that cannot be read, such as CMYK or a camera's raw file. Save it as JPEG.")
}

// tiffPage is the directory of one image in a TIFF file.
type tiffPage struct {
	file    []byte
	order   binary.ByteOrder
	entries map[uint16][]byte // by tag: its type, its count, and its value or where that is
}

// firstPage panics if the directory is cut short, which [develop] reports as damage.
func firstPage(file []byte) tiffPage {
	const entrySize = 12
	page := tiffPage{file, binary.BigEndian, map[uint16][]byte{}}
	if file[0] == 'I' {
		page.order = binary.LittleEndian
	}
	directory := file[page.order.Uint32(file[4:]):len(file):len(file)]
	for i := range int(page.order.Uint16(directory)) {
		entry := directory[2+i*entrySize:][:entrySize]
		page.entries[page.order.Uint16(entry)] = entry[2:]
	}
	return page
}

// wouldBeMisread reports what the decoder neither understands nor refuses.
func (p tiffPage) wouldBeMisread() bool {
	const reduced, separatePlanes, lowBitFirst, group3, group4 = 1, 2, 2, 3, 4
	compression := p.number(tagCompression)
	return p.number(tagSubfileType)&reduced != 0 || // a raw file starts with a thumbnail
		p.number(tagPlanar) == separatePlanes && p.number(tagSamples) > 1 ||
		p.number(tagFillOrder) == lowBitFirst && compression != group3 && compression != group4
}

// value returns a tag's bytes and the size of each of its items. A tag that is
// missing, or points outside the file, has no bytes.
func (p tiffPage) value(tag uint16) (content []byte, itemSize int) {
	const short, long = 3, 4
	entry, ok := p.entries[tag]
	if !ok {
		return nil, 1
	}
	itemSize = max(1, map[uint16]int{short: 2, long: 4}[p.order.Uint16(entry)])
	size, offset := itemSize*int(p.order.Uint32(entry[2:])), int(p.order.Uint32(entry[6:]))
	switch {
	case size <= 4:
		return entry[6 : 6+size], itemSize
	case offset+size > len(p.file):
		return nil, itemSize
	}
	return p.file[offset : offset+size], itemSize
}

func (p tiffPage) numbers(tag uint16) []int {
	content, itemSize := p.value(tag)
	numbers := make([]int, len(content)/itemSize)
	for i := range numbers {
		switch itemSize {
		case 1:
			numbers[i] = int(content[i])
		case 2:
			numbers[i] = int(p.order.Uint16(content[2*i:]))
		default:
			numbers[i] = int(p.order.Uint32(content[4*i:]))
		}
	}
	return numbers
}

// number returns a tag's first number, or 0.
func (p tiffPage) number(tag uint16) int {
	if numbers := p.numbers(tag); len(numbers) > 0 {
		return numbers[0]
	}
	return 0
}
