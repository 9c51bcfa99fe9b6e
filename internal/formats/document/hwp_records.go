package document

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
)

// The tags of the records that bear on the text.
const (
	tagParagraph = 66
	tagText      = 67
	tagControl   = 71 // something anchored in a paragraph
	tagList      = 72 // the paragraphs of a cell, a text box, a note or the like follow
	tagTable     = 77 // a list for each cell follows, at the same level
	tagMemos     = 93 // the memos follow, at the same level
)

const (
	hiddenComment = "tmct" // a control's id, "tcmt", as it is stored
	cellRowAt     = 10
)

type record struct {
	tag, level int
	data       []byte
}

// scope is a record that later records belong to.
type scope struct {
	level   int // the first record below this level ends it
	depth   int // of the body, before it began
	leftOut bool
	table   bool
	row     int // of the table's last cell
}

// section follows the records of one section. Their levels make them a tree.
type section struct {
	out  *body
	open []scope
}

func readRecords(r io.Reader, out *body) error {
	s := section{out: out, open: []scope{{}}}
	var buffer bytes.Buffer
	for out.err() == nil {
		next, err := readRecord(r, &buffer)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(s.open) > maxDepth:
			return errTooLarge
		}
		s.step(next)
	}
	return out.err()
}

// readRecord returns the next record, with only as much of its data as the limit allows.
// The data is valid until the buffer is used again.
func readRecord(r io.Reader, buffer *bytes.Buffer) (record, error) {
	const longRecord = 0xfff // its size is in the next word
	var header uint32
	if err := binary.Read(r, binary.LittleEndian, &header); err != nil {
		return record{}, err
	}
	size := header >> 20
	var err error
	if size == longRecord {
		err = binary.Read(r, binary.LittleEndian, &size)
	}
	kept := min(size, maxTokenBytes)
	buffer.Reset()
	_, keepErr := io.CopyN(buffer, r, int64(kept))
	_, skipErr := io.CopyN(io.Discard, r, int64(size-kept))
	if err = cmp.Or(err, keepErr, skipErr); errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return record{tag: int(header & 0x3ff), level: int(header >> 10 & 0x3ff), data: buffer.Bytes()}, err
}

func (s *section) step(r record) {
	current := &s.open[len(s.open)-1]
	for r.level < current.level {
		s.out.closeTo(current.depth)
		s.open = s.open[:len(s.open)-1]
		current = &s.open[len(s.open)-1]
	}
	switch depth := s.out.depth(); {
	case current.leftOut:
	case r.tag == tagParagraph:
		s.open = append(s.open, scope{level: r.level + 1, depth: s.out.begin(paragraph)})
	case r.tag == tagText:
		s.out.write(paragraphText(r.data))
	case r.tag == tagControl && bytes.HasPrefix(r.data, []byte(hiddenComment)):
		s.open = append(s.open, scope{level: r.level + 1, depth: depth, leftOut: true})
	case r.tag == tagMemos:
		s.open = append(s.open, scope{level: r.level, depth: depth, leftOut: true})
	case r.tag == tagTable:
		s.open = append(s.open, scope{level: r.level, depth: depth, table: true, row: -1})
	case r.tag == tagList && current.table && r.level == current.level && len(r.data) >= cellRowAt+2:
		if number := int(binary.LittleEndian.Uint16(r.data[cellRowAt:])); number != current.row {
			current.row = number
			s.out.closeTo(current.depth)
			s.out.begin(row)
		}
		s.out.closeTo(current.depth + 1)
		s.out.begin(cell)
	}
}

// paragraphText decodes UTF-16 in which the units below 32 are controls. Most controls
// take eight units, which are not text.
func paragraphText(data []byte) string {
	const controlBytes = 16
	units := make([]uint16, 0, len(data)/2)
	for len(data) >= 2 {
		unit, width := binary.LittleEndian.Uint16(data), 2
		switch {
		case unit >= ' ' || unit == '\n':
			units = append(units, unit)
		case unit == '\t':
			units, width = append(units, unit), controlBytes
		case unit == 24:
			units = append(units, '-')
		case unit == 30 || unit == 31: // spaces that do not break or stretch
			units = append(units, ' ')
		case unit != 0 && unit != '\r' && unit < 24:
			width = controlBytes
		}
		data = data[min(width, len(data)):]
	}
	return string(utf16.Decode(units))
}
