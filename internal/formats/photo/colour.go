package photo

import (
	"bytes"
	"image"

	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// toSRGB converts from the colours that the file names. A profile that is broken or
// does not suit the pixels is passed over, as browsers do: the face is still there.
func toSRGB(img image.Image, file metadata) image.Image {
	if len(file.profile) > 0 {
		if converted, ok := applyProfile(img, file.profile); ok {
			return converted
		}
	}
	source := meta.SRGB
	source.ColorPrimaries = file.primaries
	pipeline := source.PipelineToSRGB()
	if pipeline == nil {
		return img
	}
	out := imaging.Clone(img)
	for p := out.Pix; len(p) > 0; p = p[4:] {
		r, g, b := pipeline.Transform(float64(p[0])/255, float64(p[1])/255, float64(p[2])/255)
		p[0], p[1], p[2] = level(255*r), level(255*g), level(255*b)
	}
	return out
}

func applyProfile(img image.Image, data []byte) (converted image.Image, ok bool) {
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	profile, err := icc.NewProfileReader(bytes.NewReader(data)).ReadProfile()
	if err != nil {
		return nil, false
	}
	converted, err = imaging.ConvertToSRGB(profile, imaging.Relative, true, img)
	return converted, err == nil
}

func level(value float64) uint8 { return uint8(min(max(value+0.5, 0), 255)) }
