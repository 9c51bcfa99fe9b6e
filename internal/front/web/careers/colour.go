package careers

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
)

// colour is red, green and blue, each a whole number from 0 to 255.
type colour [3]float64

var white = colour{255, 255, 255}

// palette is a company's colour, and the shades of it that carry text or lie behind it.
type palette struct{ brand, accent, dark, pale colour }

// leastContrast is WCAG's minimum for text, with a little to spare.
const leastContrast = 4.6

// paletteOf darkens a colour, written as #rrggbb, until it is readable on the darkest background that a page has.
func paletteOf(hex string) palette {
	n, _ := strconv.ParseUint(hex[1:], 16, 24) // package brand has checked it
	p := palette{brand: colour{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)}}
	p.pale = p.brand.towards(white, .92)
	for black := 0.0; ; black += .02 {
		p.accent = p.brand.towards(colour{}, black)
		p.dark = p.accent.towards(colour{}, .2)
		if min(contrast(p.accent, p.pale), contrast(p.accent, colour{0xf5, 0xf6, 0xfa})) >= leastContrast {
			return p
		}
	}
}

func (p palette) css() template.CSS {
	return template.CSS(fmt.Sprintf(":root{--brand:%s;--accent:%s;--accent-dark:%s;--accent-pale:%s}", p.brand, p.accent, p.dark, p.pale))
}

func (c colour) String() string { return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2])) }

func (c colour) towards(other colour, share float64) colour {
	for i := range c {
		c[i] = math.Round(c[i] + share*(other[i]-c[i]))
	}
	return c
}

func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{.2126, .7152, .0722} {
		if share := c[i] / 255; share <= .04045 {
			sum += weight * share / 12.92
		} else {
			sum += weight * math.Pow((share+.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(dark, light colour) float64 {
	return (light.luminance() + .05) / (dark.luminance() + .05)
}
