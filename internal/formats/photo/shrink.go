package photo

import (
	"image"

	"github.com/kovidgoyal/imaging"
)

// fit returns the image shrunk to within a square, or as it is if it fits.
//
// What cameras make is shrunk plane by plane. The library would first turn every
// pixel into RGB, which costs more than decoding and loses what a CMYK profile needs.
func fit(img image.Image, side int) image.Image {
	from := img.Bounds().Size()
	longest := max(from.X, from.Y)
	if longest <= side {
		return img
	}
	to := image.Pt(max(1, (from.X*side+longest/2)/longest), max(1, (from.Y*side+longest/2)/longest))
	rect := image.Rectangle{Max: to}
	switch img := img.(type) {
	case *image.YCbCr:
		return shrinkYCbCr(img, to)
	case *image.NYCbCrA:
		alpha := plane{img.A, img.AStride, from, 1}.resample(to)
		return &image.NYCbCrA{YCbCr: *shrinkYCbCr(&img.YCbCr, to), A: alpha, AStride: to.X}
	case *image.Gray:
		return &image.Gray{Pix: plane{img.Pix, img.Stride, from, 1}.resample(to), Stride: to.X, Rect: rect}
	case *image.CMYK:
		return &image.CMYK{Pix: plane{img.Pix, img.Stride, from, 4}.resample(to), Stride: 4 * to.X, Rect: rect}
	}
	return imaging.ResizeWithOpacity(img, to.X, to.Y, imaging.CatmullRom, imaging.IsOpaque(img))
}

func shrinkYCbCr(img *image.YCbCr, to image.Point) *image.YCbCr {
	from := img.Rect.Size()
	chroma := image.Pt(img.COffset(from.X-1, 0)+1, img.COffset(0, from.Y-1)/img.CStride+1)
	return &image.YCbCr{
		Y:       plane{img.Y, img.YStride, from, 1}.resample(to),
		Cb:      plane{img.Cb, img.CStride, chroma, 1}.resample(to),
		Cr:      plane{img.Cr, img.CStride, chroma, 1}.resample(to),
		YStride: to.X, CStride: to.X, SubsampleRatio: image.YCbCrSubsampleRatio444, Rect: image.Rectangle{Max: to},
	}
}

// plane is a grid of 8-bit samples, with one or more channels to a pixel.
type plane struct {
	pix      []uint8
	stride   int
	size     image.Point
	channels int
}

// resample returns the plane at another size, without padding between its rows. It
// blends rows first, so that the source is read in order.
func (p plane) resample(to image.Point) []uint8 {
	out := make([]uint8, 0, to.X*to.Y*p.channels)
	line := make([]float32, p.size.X*p.channels)
	columns := blends(p.size.X, to.X)
	for _, rows := range blends(p.size.Y, to.Y) {
		clear(line)
		for i, weight := range rows.weights {
			addScaled(line, p.pix[(rows.first+i)*p.stride:], weight)
		}
		for _, column := range columns {
			for channel := range p.channels {
				sum, at := float32(0.5), column.first*p.channels+channel
				for _, weight := range column.weights {
					sum += weight * line[at]
					at += p.channels
				}
				out = append(out, uint8(min(max(int32(sum), 0), 255)))
			}
		}
	}
	return out
}

func addScaled(sums []float32, samples []uint8, weight float32) {
	for i, sample := range samples[:len(sums)] {
		sums[i] += weight * float32(sample)
	}
}

// blend is the run of source samples that make one result. Its weights add up to 1.
type blend struct {
	first   int
	weights []float32
}

func blends(from, to int) []blend {
	filter, step := imaging.CatmullRom, float64(from)/float64(to)
	scale := max(step, 1)
	reach := filter.Support * scale
	all := make([]blend, to)
	for i := range all {
		centre := (float64(i)+0.5)*step - 0.5
		first, last := max(0, int(centre-reach+1)), min(from-1, int(centre+reach))
		weights, total := make([]float32, last-first+1), float32(0)
		for j := range weights {
			weights[j] = float32(filter.Kernel((float64(first+j) - centre) / scale))
			total += weights[j]
		}
		for j := range weights {
			weights[j] /= total
		}
		all[i] = blend{first, weights}
	}
	return all
}
