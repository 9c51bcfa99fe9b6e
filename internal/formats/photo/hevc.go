package photo

import (
	"bytes"
	"encoding/binary"
)

// streamLevels returns the levels that a HEIC's video stream declares, given its "hvcC"
// box. The decoder knows them but does not tell. If they cannot be read they are
// taken to be JPEG's, and the decoder judges whether the file is sound.
func streamLevels(config []byte) videoLevels {
	sps := &bitReader{data: bytes.ReplaceAll(sequenceParameters(config), []byte{0, 0, 3}, []byte{0, 0})}
	skipToUsability(sps)
	levels := usabilityLevels(sps)
	if sps.overrun() {
		return videoLevels{}
	}
	return levels
}

// sequenceParameters returns the first sequence parameter set in an "hvcC" box, or nil.
func sequenceParameters(config []byte) []byte {
	const firstArray, spsType = 23, 33
	rest := config[min(firstArray, len(config)):]
	for len(rest) >= 3 {
		kind, count := rest[0]&0x3f, binary.BigEndian.Uint16(rest[1:])
		for rest = rest[3:]; count > 0 && len(rest) >= 2; count-- {
			end := min(2+int(binary.BigEndian.Uint16(rest)), len(rest))
			if kind == spsType {
				return rest[2:end]
			}
			rest = rest[end:]
		}
	}
	return nil
}

// skipToUsability passes over a sequence parameter set up to its video usability
// information. The fields are those of ITU-T H.265, 7.3.2.2.
func skipToUsability(r *bitReader) {
	r.skip(16 + 4) // the unit's header, and the video parameter set
	subLayers := r.bits(3)
	r.skip(1)
	skipProfiles(r, subLayers)
	r.skipNumbers(1)
	if chroma444 := r.number() == 3; chroma444 {
		r.skip(1)
	}
	r.skipNumbers(2) // size
	if cropped := r.flag(); cropped {
		r.skipNumbers(4)
	}
	r.skipNumbers(2) // bit depths
	orderBits := r.number() + 4
	if orderingForEachLayer := r.flag(); orderingForEachLayer {
		r.skipNumbers(3 * subLayers)
	}
	r.skipNumbers(3 + 6) // ordering, and block sizes
	if scaled := r.flag(); scaled && r.flag() {
		skipScalingLists(r)
	}
	r.skip(2)
	if pcm := r.flag(); pcm {
		r.skip(8)
		r.skipNumbers(2)
		r.skip(1)
	}
	skipReferenceSets(r)
	if longTerm := r.flag(); longTerm {
		r.skip(r.number() * (orderBits + 1))
	}
	r.skip(2)
}

// skipProfiles follows 7.3.3.
func skipProfiles(r *bitReader, subLayers int) {
	const profileBits, levelBits = 88, 8
	r.skip(profileBits + levelBits)
	if subLayers == 0 {
		return
	}
	present := 0
	for range subLayers {
		present += r.bits(1) * profileBits
		present += r.bits(1) * levelBits
	}
	r.skip(2*(8-subLayers) + present)
}

// skipScalingLists follows 7.3.4.
func skipScalingLists(r *bitReader) {
	for _, size := range []struct{ lists, numbers int }{{6, 16}, {6, 64}, {6, 65}, {2, 65}} {
		for range size.lists {
			if spelledOut := r.flag(); spelledOut {
				r.skipNumbers(size.numbers)
			} else {
				r.skipNumbers(1)
			}
		}
	}
}

// skipReferenceSets follows 7.3.7.
func skipReferenceSets(r *bitReader) {
	pictures := 0 // in the set before
	for set := range r.number() {
		if predicted := set > 0 && r.flag(); predicted {
			r.skip(1)
			r.skipNumbers(1)
			candidates := pictures + 1
			for pictures = 0; candidates > 0 && !r.overrun(); candidates-- {
				if used := r.flag(); used || r.flag() {
					pictures++
				}
			}
			continue
		}
		pictures = r.number()
		pictures += r.number()
		for i := 0; i < pictures && !r.overrun(); i++ {
			r.skipNumbers(1)
			r.skip(1)
		}
	}
}

// usabilityLevels follows E.2.1. A stream that does not say is in limited range.
func usabilityLevels(r *bitReader) videoLevels {
	const unspecified, customRatio = 2, 255
	if present := r.flag(); !present {
		return declaredLevels(unspecified, false)
	}
	if hasRatio := r.flag(); hasRatio && r.bits(8) == customRatio {
		r.skip(32)
	}
	if overscan := r.flag(); overscan {
		r.skip(1)
	}
	if hasSignalType := r.flag(); !hasSignalType {
		return declaredLevels(unspecified, false)
	}
	r.skip(3)
	fullRange := r.flag()
	if hasColours := r.flag(); !hasColours {
		return declaredLevels(unspecified, fullRange)
	}
	r.skip(16) // primaries and transfer
	return declaredLevels(uint8(r.bits(8)), fullRange)
}
