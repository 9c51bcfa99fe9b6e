// Package photo turns an uploaded photo into the two JPEGs that are published. They
// are made from the pixels alone, so nothing else in the upload survives.
package photo

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"runtime/debug"

	"github.com/gabriel-vasile/mimetype"
	"github.com/kovidgoyal/imaging"
	imagingjpeg "github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/webp"

	"jiwon/internal/platform/usererr"
)

const (
	imageSide     = 1024
	thumbnailSide = 256
	quality       = 85

	// Counted in whole millions: a "64 MP" camera makes 9248 by 6936 pixels.
	maxMegapixels = 64
	maxSide       = 65_535
	largePixels   = 16_000_000

	restMB = 400 // for the file itself and the rest of the process, which may hold the PDF reader
)

// Rendition is a photo as it is published: JPEGs within 1024 px and 256 px.
type Rendition struct{ Image, Thumbnail []byte }

// Render makes the published JPEGs of a JPEG, PNG, WebP, HEIC or TIFF photo: upright,
// in sRGB, on white and never enlarged. Anything wrong with the file is a user error.
func Render(data []byte) (Rendition, error) { return RenderWithin(data, math.MaxInt32) }

// RenderWithin is [Render] for a process with limited memory. It refuses a photo that would not fit.
func RenderWithin(data []byte, megabytes int) (Rendition, error) {
	img, err := develop(data, megabytes)
	if err != nil {
		return Rendition{}, err
	}
	var rendition Rendition
	if rendition.Image, err = encode(img); err != nil {
		return Rendition{}, err
	}
	if rendition.Thumbnail, err = encode(fit(img, thumbnailSide)); err != nil {
		return Rendition{}, err
	}
	return rendition, nil
}

// format is how one type of file is read. The decoders are called directly, so that
// no other format is reachable and no outside program is ever run.
type format struct {
	inspect func([]byte) (metadata, error)
	decode  func(io.Reader) (image.Image, error)
}

func formatOf(data []byte) (format, error) {
	if len(data) == 0 {
		return format{}, usererr.Invalid("file_empty", "The file is empty.")
	}
	if isBigTIFF(data) {
		return format{}, errKindOfTIFF()
	}
	switch mimetype.Detect(data).String() {
	case "image/jpeg":
		return format{inspectJPEG, imagingjpeg.Decode}, nil
	case "image/png", "image/apng", "image/vnd.mozilla.apng":
		return format{inspectPNG, png.Decode}, nil
	case "image/webp":
		return format{inspectWebP, webp.Decode}, nil
	case "image/heic", "image/heif", "image/heic-sequence", "image/heif-sequence":
		return format{inspectHEIC, decodeHEIC}, nil
	case "image/tiff":
		return format{inspectTIFF, decodeTIFF}, nil
	}
	return format{}, usererr.Invalid("wrong_type", "A photo must be a JPEG, PNG, WebP, HEIC or TIFF file.")
}

// develop returns the larger image. It shrinks first, so that colour and rotation
// cost the same for any photo. The decoders read only memory, so whatever stops
// them, a panic included, is the file's fault.
func develop(data []byte, megabytes int) (img image.Image, err error) {
	defer func() {
		if recover() != nil {
			img, err = nil, errDamaged()
		}
	}()
	format, err := formatOf(data)
	if err != nil {
		return nil, err
	}
	meta, err := format.inspect(data)
	if err != nil {
		return nil, err
	}
	if err := checkSize(meta.width, meta.height); err != nil {
		return nil, err
	}
	if most := float64(megabytes-restMB) / meta.memory; float64(meta.width*meta.height) > most*1e6 {
		return nil, usererr.TooLarge("too_many_pixels", "A photo of this kind may have at most %s megapixels here. Make it smaller.", int(most))
	}
	if meta.width*meta.height > largePixels {
		// The last photo's pixels may still be held, and two of the largest do not fit.
		debug.FreeOSMemory()
	}
	img, err = format.decode(bytes.NewReader(data))
	switch {
	case usererr.As(err) != nil:
		return nil, err
	case err != nil || img.Bounds().Empty():
		return nil, errDamaged()
	}
	img = toSRGB(meta.video.toRGB(fit(img, imageSide)), meta)
	return imaging.PasteOntoBackground(upright(img, orientation(meta.exif)), color.White), nil
}

func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return errDamaged()
	case float64(width)*float64(height) >= (maxMegapixels+1)*1e6:
		return usererr.TooLarge("too_many_pixels", "The photo has more than %s megapixels.", maxMegapixels)
	case max(width, height) > maxSide:
		return usererr.TooLarge("too_many_pixels", "A side of the photo is longer than %s pixels.", maxSide)
	}
	return nil
}

func encode(img image.Image) ([]byte, error) {
	// Opaque pixels are the same in both types, and the encoder is fast only for RGBA.
	opaque := imaging.AsNRGBA(img)
	rgba := &image.RGBA{Pix: opaque.Pix, Stride: opaque.Stride, Rect: opaque.Rect}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, rgba, &jpeg.Options{Quality: quality}); err != nil {
		return nil, fmt.Errorf("encode the photo: %w", err)
	}
	return out.Bytes(), nil
}

func errDamaged() error { return usererr.Invalid("damaged", "The photo is damaged or incomplete.") }
