package photo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image/png"
	"io"

	imagingjpeg "github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/webp"

	"jiwon/internal/platform/usererr"
)

const (
	maxProfileBytes = 4 << 20
	// Each scan of a progressive JPEG visits every pixel. Encoders write about ten.
	maxScans = 64
)

// metadata is what a file says before its pixels are decoded. The imaging library's
// own readers are not used for it: they allocate whatever a file declares.
type metadata struct {
	width, height int
	exif          []byte
	profile       []byte // ICC
	primaries     uint8  // as numbered by ITU-T H.273; used if there is no profile
	video         videoLevels
	memory        float64 // bytes a pixel that decoding may take, from BenchmarkLargestPhoto
}

func inspectJPEG(data []byte) (metadata, error) {
	config, err := imagingjpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return metadata{}, errDamaged()
	}
	const app1, app2, progressive, startOfScan, endOfImage = 0xe1, 0xe2, 0xc2, 0xda, 0xd9
	meta, scans := metadata{width: config.Width, height: config.Height, memory: 8}, 0
	for {
		at := bytes.IndexByte(data, 0xff)
		if at < 0 || at+4 > len(data) || data[at+1] == endOfImage {
			return meta, nil
		}
		marker := data[at+1]
		if bare := marker == 0 || marker == 0xff || marker >= 0xd0 && marker <= 0xd8; bare {
			data = data[at+1:]
			continue
		}
		end := at + 2 + int(binary.BigEndian.Uint16(data[at+2:]))
		if end < at+4 || end > len(data) {
			return metadata{}, errDamaged()
		}
		switch segment := data[at+4 : end]; {
		case marker == app1 && meta.exif == nil && bytes.HasPrefix(segment, []byte(exifPrefix)):
			meta.exif = segment
		case marker == app2 && len(segment) > 14 && bytes.HasPrefix(segment, []byte("ICC_PROFILE\x00")):
			meta.profile = append(meta.profile, segment[14:]...)
		case marker == progressive:
			meta.memory = 25
		case marker == startOfScan:
			if scans++; scans > maxScans {
				return metadata{}, errDamaged()
			}
		}
		data = data[end:]
	}
}

func inspectPNG(data []byte) (metadata, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return metadata{}, errDamaged()
	}
	meta := metadata{width: config.Width, height: config.Height, memory: 17}
	var packedProfile []byte
	for data = data[8:]; len(data) >= 12; {
		end := 8 + int(binary.BigEndian.Uint32(data))
		if end+4 > len(data) {
			break
		}
		switch name, chunk := string(data[4:8]), data[8:end]; {
		case name == "eXIf":
			meta.exif = chunk
		case name == "cICP" && len(chunk) > 0:
			meta.primaries = chunk[0]
		case name == "iCCP":
			_, packedProfile, _ = bytes.Cut(chunk, []byte{0, 0})
		}
		data = data[end+4:]
	}
	meta.profile = unpack(packedProfile)
	return meta, nil
}

// unpack returns a PNG's profile, or none if it is broken; see [toSRGB].
func unpack(packed []byte) []byte {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	profile, err := io.ReadAll(io.LimitReader(reader, maxProfileBytes))
	if err != nil {
		return nil
	}
	return profile
}

func inspectWebP(data []byte) (metadata, error) {
	config, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return metadata{}, errDamaged()
	}
	meta := metadata{width: config.Width, height: config.Height, memory: 8, video: videoLevels{limited: true}}
	for data = data[12:]; len(data) >= 8; {
		end := 8 + int(binary.LittleEndian.Uint32(data[4:]))
		if end > len(data) {
			break
		}
		switch string(data[:4]) {
		case "EXIF":
			meta.exif = data[8:end]
		case "ICCP":
			meta.profile = data[8:end]
		case "ANIM":
			return metadata{}, usererr.Invalid("animation", "The file is an animation, not a photo.")
		}
		data = data[min(end+end%2, len(data)):]
	}
	return meta, nil
}
