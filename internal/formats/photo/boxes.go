package photo

import (
	"encoding/binary"
	"iter"
	"slices"
)

const versionAndFlags = 4

// container is the "meta" box of a HEIC file, which describes its images. Reading a
// box that is cut short panics, which [develop] reports as damage.
type container []byte

func containerOf(file []byte) container { return box(file, "meta")[versionAndFlags:] }

func (c container) primary() uint32 {
	pitm := box(c, "pitm")
	id, _ := itemID(pitm[0], pitm[versionAndFlags:])
	return id
}

// setPrimary changes, in place, which image a decoder returns.
func (c container) setPrimary(item uint32) {
	if pitm := box(c, "pitm"); pitm[0] == 0 {
		binary.BigEndian.PutUint16(pitm[versionAndFlags:], uint16(item))
	} else {
		binary.BigEndian.PutUint32(pitm[versionAndFlags:], item)
	}
	const hidden, firstImageVersion = 1, 2
	iinf := box(c, "iinf")
	_, entries := itemID(iinf[0], iinf[versionAndFlags:]) // their count is as wide as an id
	for _, infe := range boxes(entries) {
		if id, _ := itemID(max(infe[0], firstImageVersion)-firstImageVersion, infe[versionAndFlags:]); id == item {
			infe[3] &^= hidden
		}
	}
}

// references gives the links of one kind between items, each from one to its first other.
func (c container) references(kind string) map[uint32]uint32 {
	found := map[uint32]uint32{}
	iref := box(c, "iref")
	if iref == nil {
		return found
	}
	for name, reference := range boxes(iref[versionAndFlags:]) {
		if name == kind {
			from, rest := itemID(iref[0], reference)
			found[from], _ = itemID(iref[0], rest[2:])
		}
	}
	return found
}

func (c container) isTiled(item uint32) bool { return c.references("dimg")[item] != 0 }

// allProperties gives the properties of every image.
func (c container) allProperties() iter.Seq2[string, []byte] {
	return boxes(box(box(c, "iprp"), "ipco"))
}

// properties returns the contents of an item's properties of one name.
func (c container) properties(item uint32, name string) [][]byte {
	positions := positionsOf(item, box(box(c, "iprp"), "ipma"))
	var found [][]byte
	position := 0
	for candidate, content := range c.allProperties() {
		if candidate == name && slices.Contains(positions, position) {
			found = append(found, content)
		}
		position++
	}
	return found
}

// positionsOf reads an "ipma" box for the positions of an item's properties.
func positionsOf(item uint32, ipma []byte) []int {
	version, wide := ipma[0], int(ipma[3]&1)
	for rest := ipma[8:]; len(rest) > 0; {
		var id uint32
		id, rest = itemID(version, rest)
		var positions []int
		for i := range int(rest[0]) {
			entry := rest[1+i<<wide:]
			number := int(entry[0] & 0x7f)
			if wide == 1 {
				number = number<<8 | int(entry[1])
			}
			if number > 0 {
				positions = append(positions, number-1)
			}
		}
		if id == item {
			return positions
		}
		rest = rest[1+int(rest[0])<<wide:]
	}
	return nil
}

func itemID(version byte, data []byte) (id uint32, rest []byte) {
	if version == 0 {
		return uint32(binary.BigEndian.Uint16(data)), data[2:]
	}
	return binary.BigEndian.Uint32(data), data[4:]
}

// box returns the content of the first box of that name, or nil.
func box(data []byte, name string) []byte {
	for found, content := range boxes(data) {
		if found == name {
			return content
		}
	}
	return nil
}

func boxes(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= 8 {
			start, end := uint64(8), uint64(binary.BigEndian.Uint32(data))
			switch end {
			case 0:
				end = uint64(len(data))
			case 1:
				start, end = 16, binary.BigEndian.Uint64(data[8:])
			}
			if end < start || end > uint64(len(data)) || !yield(string(data[4:8]), data[start:end:end]) {
				return
			}
			data = data[end:]
		}
	}
}
