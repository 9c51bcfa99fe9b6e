package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
)

// skim checks one part of a workbook against the limits. It looks only at how each tag starts, since parsing the
// XML would take many times as long. [checkXML] then checks that the part is well formed.
func skim(part *zip.File, count *tally) (err error) {
	content, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer closing(&err, content.Close)
	reader := bufio.NewReaderSize(content, 64<<10)
	rows := rowSkimmer{count: count}
	for {
		chunk, err := reader.Peek(reader.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return damaged(err)
		}
		// The last tag may be cut short, so it starts the next chunk.
		end := bytes.LastIndexByte(chunk, '<')
		if end <= 0 || err != nil {
			end = len(chunk)
		}
		if failure := rows.seeAll(chunk, end); failure != nil || err != nil {
			return failure
		}
		if _, err := reader.Discard(end); err != nil {
			return damaged(err)
		}
	}
}

// rowSkimmer follows the rows of a sheet. A row counts as the cells that are written
// for it, or as its columns up to the last value if those are more: reading fills the gaps.
type rowSkimmer struct {
	count   *tally
	inRows  bool
	written int // cells in this row so far
	counted int // what this row has added to the tally
	column  int // of the latest cell, from 1
}

// seeAll takes the tags that start before the end.
func (s *rowSkimmer) seeAll(chunk []byte, end int) error {
	for i, b := range chunk[:min(end, max(len(chunk)-3, 0))] {
		if b != '<' {
			continue
		}
		// Nearly half of all tags are </c> and </v>, which tell nothing.
		if chunk[i+1] == '/' && chunk[i+3] == '>' {
			continue
		}
		if err := s.see(tagName(chunk[i+1:])); err != nil {
			return err
		}
	}
	return nil
}

// see takes a tag's name, and the XML from there on.
func (s *rowSkimmer) see(name, rest []byte) error {
	switch string(name) {
	case "sheetData": // what follows its end has text and formulas that are in no cell
		*s = rowSkimmer{count: s.count}
	case "row":
		*s = rowSkimmer{count: s.count, inRows: true}
		return s.reach(1)
	case "c":
		if !s.inRows {
			return nil
		}
		if s.written++; s.written > programColumns {
			return errTooWide()
		}
		s.column++
		if column := columnOf(rest); column > 0 {
			s.column = column
		}
		return s.reach(s.written)
	case "v", "t", "f":
		// A formula takes its place in the row even without a result.
		if name[0] != 'f' && isEmpty(rest) {
			return nil
		}
		if s.column > MaxColumns {
			return errTooWide()
		}
		return s.reach(s.column)
	}
	return nil
}

func (s *rowSkimmer) reach(cells int) error {
	more := max(cells-s.counted, 0)
	s.counted += more
	return s.count.add(more)
}

// tagName splits a tag after its name, which is returned without a prefix. An end tag
// gives no name, unless it ends the rows.
func tagName(tag []byte) (name, rest []byte) {
	isEnd, start := tag[0] == '/', 0
	for i, b := range tag {
		switch {
		case b >= 'A':
		case b == ':', b == '/' && i == 0:
			start = i + 1
		case b <= ' ', b == '>', b == '/', b == '<':
			if name = tag[start:i]; isEnd && string(name) != "sheetData" {
				return nil, nil
			}
			return name, tag[i:]
		}
	}
	return nil, nil
}

// isEmpty reports whether an element has no text, given the XML after its name.
func isEmpty(rest []byte) bool {
	for i, b := range rest {
		if b == '>' || b == '<' {
			return i > 0 && rest[i-1] == '/' || i+1 < len(rest) && rest[i+1] == '<'
		}
	}
	return true
}

// columnOf returns the column, from 1, in a cell's attribute such as r="AB12", or 0.
func columnOf(rest []byte) (column int) {
	for i, b := range rest {
		if b == '>' || b == '<' {
			break
		}
		if b != 'r' || i == 0 || rest[i-1] > ' ' {
			continue
		}
		for _, b := range rest[i+1:] {
			switch letter := b &^ ('a' - 'A'); {
			case letter >= 'A' && letter <= 'Z' && column <= programColumns:
				column = 26*column + int(letter-'A') + 1
			case b > ' ' && b != '=' && b != '"' && b != '\'' && b != '$':
				return column
			}
		}
	}
	return column
}
