// Package sample makes small files for tests and for the demo data of the local
// stack. Each function gives the same bytes every time.
package sample

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
)

var palettes = [][2]color.RGBA{
	{{219, 234, 254, 255}, {59, 110, 190, 255}},
	{{220, 243, 228, 255}, {52, 134, 98, 255}},
	{{253, 235, 214, 255}, {200, 116, 54, 255}},
	{{236, 228, 250, 255}, {118, 88, 184, 255}},
	{{252, 226, 232, 255}, {190, 84, 116, 255}},
}

// Photo returns a JPEG of a head and shoulders. Its colours follow from its size.
func Photo(width, height int) []byte {
	var out bytes.Buffer
	must(jpeg.Encode(&out, portrait(width, height), &jpeg.Options{Quality: 90}))
	return out.Bytes()
}

func portrait(width, height int) *image.RGBA {
	palette := palettes[(width+height)%len(palettes)]
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	unit := float64(min(width, height))
	for y := range height {
		backdrop := blend(palette[0], palette[1], 0.18*float64(y)/float64(height))
		for x := range width {
			across, up := (float64(x)-float64(width)/2)/unit, float64(height-y)/unit
			head := 0.2 - math.Hypot(across, (up-0.66)/1.12)
			shoulders := 0.42 - math.Hypot(across, (up+0.02)/0.98)
			cover := min(max(max(head, shoulders)*unit+0.5, 0), 1)
			img.SetRGBA(x, y, blend(backdrop, palette[1], cover))
		}
	}
	return img
}

func blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-share) + float64(b)*share) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

// must is for writes to memory, which fail only through a mistake in this package.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
