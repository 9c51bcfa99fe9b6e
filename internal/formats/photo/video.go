package photo

import (
	"image"
	"image/color"
)

// videoLevels says what a file's YCbCr samples mean. HEIC and lossy WebP come from
// video, while Go takes all YCbCr to be JPEG's, which the zero value means.
type videoLevels struct {
	matrix  uint8 // as numbered by ITU-T H.273
	limited bool  // black is 16 and white 235
	gbr     bool  // the three planes are green, blue and red, as in a lossless HEIC
}

// declaredLevels returns the levels that a file names in the terms of ITU-T H.273.
func declaredLevels(matrix uint8, fullRange bool) videoLevels {
	const identity, bt470, bt601 = 0, 5, 6
	if fullRange && (matrix == bt470 || matrix == bt601) {
		return videoLevels{}
	}
	return videoLevels{matrix: matrix, limited: !fullRange, gbr: matrix == identity}
}

// shares returns how much red and blue count towards brightness.
func (v videoLevels) shares() (red, blue float64) {
	const bt709, bt2020 = 1, 9
	switch v.matrix {
	case bt709:
		return 0.2126, 0.0722
	case bt2020:
		return 0.2627, 0.0593
	}
	return 0.299, 0.114
}

// toRGB converts a YCbCr image that Go would misread, and returns any other as it is.
func (v videoLevels) toRGB(img image.Image) image.Image {
	var samples *image.YCbCr
	alpha := func(int, int) uint8 { return 0xff }
	switch img := img.(type) {
	case *image.YCbCr:
		samples = img
	case *image.NYCbCrA:
		samples, alpha = &img.YCbCr, func(x, y int) uint8 { return img.A[img.AOffset(x, y)] }
	}
	if samples == nil || v == (videoLevels{}) {
		return img
	}
	black, lumaGain, chromaGain := 0.0, 1.0, 1.0
	if v.limited {
		black, lumaGain, chromaGain = 16, 255.0/219, 255.0/224
	}
	red, blue := v.shares()
	out := image.NewNRGBA(samples.Rect)
	for y := range out.Rect.Dy() {
		for x := range out.Rect.Dx() {
			c := samples.YCbCrAt(x, y)
			luma := (float64(c.Y) - black) * lumaGain
			r := luma + 2*(1-red)*chromaGain*(float64(c.Cr)-128)
			b := luma + 2*(1-blue)*chromaGain*(float64(c.Cb)-128)
			g := (luma - red*r - blue*b) / (1 - red - blue)
			if v.gbr {
				r, g, b = (float64(c.Cr)-black)*lumaGain, luma, (float64(c.Cb)-black)*lumaGain
			}
			out.SetNRGBA(x, y, color.NRGBA{level(r), level(g), level(b), alpha(x, y)})
		}
	}
	return out
}
