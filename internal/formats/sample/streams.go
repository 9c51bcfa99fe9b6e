package sample

import (
	"encoding/binary"
	"slices"
	"strings"
)

const (
	sectorBytes     = 512
	miniSectorBytes = 64
	miniStreamLimit = 4096 // a shorter stream lies in mini sectors
	noEntry         = 0xffffffff
	endOfChain      = 0xfffffffe
	tableMark       = 0xfffffffd
)

// Streams returns a compound file of up to 6 MB. Each stream is given as a name and
// then its content, and a name such as "BodyText/Section0" puts it in a storage.
func Streams(namesAndContents ...string) []byte {
	var file, mini sectors
	entries := []entry{{name: "Root Entry", kind: 5}}
	add := func(parent int, e entry) int {
		e.sibling, entries[parent].child = entries[parent].child, len(entries)
		entries = append(entries, e)
		return len(entries) - 1
	}
	for i := 0; i+1 < len(namesAndContents); i += 2 {
		name, content, parent := namesAndContents[i], []byte(namesAndContents[i+1]), 0
		if storage, rest, nested := strings.Cut(name, "/"); nested {
			name, parent = rest, slices.IndexFunc(entries, func(e entry) bool { return e.name == storage })
			if parent < 0 {
				parent = add(0, entry{name: storage, kind: 1})
			}
		}
		stream := entry{name: name, kind: 2, size: len(content)}
		if len(content) < miniStreamLimit {
			stream.start = mini.add(content, miniSectorBytes)
		} else {
			stream.start = file.add(content, sectorBytes)
		}
		add(parent, stream)
	}
	entries[0].start, entries[0].size = file.add(mini.data, sectorBytes), len(mini.data)
	miniTable := file.add(words(mini.table...), sectorBytes)
	var directory []byte
	for _, e := range entries {
		directory = append(directory, e.bytes()...)
	}
	directoryStart := file.add(directory, sectorBytes)

	const perSector = sectorBytes / 4
	tableSectors := slices.Repeat([]uint32{noEntry}, 109)
	count := len(file.table)/(perSector-1) + 1
	for i := range count {
		tableSectors[i] = uint32(len(file.table))
		file.table = append(file.table, tableMark)
	}
	header := make([]byte, sectorBytes)
	copy(header, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	copy(header[24:], "\x3e\x00\x03\x00\xfe\xff\x09\x00\x06\x00")
	miniTableSectors := uint32((len(mini.table) + perSector - 1) / perSector)
	copy(header[44:], words(uint32(count), directoryStart, 0, miniStreamLimit, miniTable, miniTableSectors, endOfChain, 0))
	copy(header[76:], words(tableSectors...))
	free := slices.Repeat([]uint32{noEntry}, count*perSector-len(file.table))
	return slices.Concat(header, file.data, words(file.table...), words(free...))
}

// sectors holds streams, and the table that gives the sector after each.
type sectors struct {
	data  []byte
	table []uint32
}

func (s *sectors) add(content []byte, size int) (start uint32) {
	if len(content) == 0 {
		return endOfChain
	}
	start = uint32(len(s.table))
	for sector := range slices.Chunk(content, size) {
		s.data = append(append(s.data, sector...), make([]byte, size-len(sector))...)
		s.table = append(s.table, uint32(len(s.table)+1))
	}
	s.table[len(s.table)-1] = endOfChain
	return start
}

// entry is a line of the directory. A sibling or child of 0 is none.
type entry struct {
	name                 string
	kind                 byte
	sibling, child, size int
	start                uint32
}

func (e entry) bytes() []byte {
	id := func(index int) uint32 {
		if index == 0 {
			return noEntry
		}
		return uint32(index)
	}
	out := make([]byte, 128)
	for i := range len(e.name) {
		out[2*i] = e.name[i]
	}
	out[64], out[66], out[67] = byte(2*len(e.name)+2), e.kind, 1
	copy(out[68:], words(id(e.sibling), noEntry, id(e.child)))
	copy(out[116:], words(e.start, uint32(e.size)))
	return out
}

func words(values ...uint32) []byte {
	out, err := binary.Append(nil, binary.LittleEndian, values)
	must(err)
	return out
}
