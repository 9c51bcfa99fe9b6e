package sample

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

// HWP returns an HWP 5 document with a paragraph for each line of the text. It has no
// styles, so no word processor opens it.
func HWP(text string) []byte {
	var section strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		section.WriteString(HWPParagraph(0, line))
	}
	return HWPSections(1, section.String())
}

// HWPSections returns an HWP 5 document with the flags of its header, and the records
// of each section. The lowest flag has the sections compressed.
func HWPSections(flags uint32, sections ...string) []byte {
	header := make([]byte, 256)
	copy(header, "HWP Document File")
	copy(header[32:], words(0x05000300, flags))
	streams := []string{"FileHeader", string(header), "DocInfo", ""}
	for i, section := range sections {
		if flags&1 != 0 {
			section = deflate(section)
		}
		streams = append(streams, fmt.Sprint("BodyText/Section", i), section)
	}
	return Streams(streams...)
}

// HWPParagraph returns the records of a paragraph at a level.
func HWPParagraph(level int, text string) string {
	const paragraphTag, textTag = 66, 67
	units := utf16.Encode([]rune(strings.ReplaceAll(text, "\t", "\t\x00\x00\x00\x00\x00\x00\t") + "\r"))
	data, err := binary.Append(nil, binary.LittleEndian, units)
	must(err)
	return HWPRecord(paragraphTag, level, string(words(uint32(len(units)), 0, 0, 0, 0, 0))) + HWPRecord(textTag, level+1, string(data))
}

// HWPRecord returns one record of a section.
func HWPRecord(tag, level int, data string) string {
	const long = 0xfff
	header := words(uint32(tag) | uint32(level)<<10 | uint32(min(len(data), long))<<20)
	if len(data) >= long {
		header = append(header, words(uint32(len(data)))...)
	}
	return string(header) + data
}

func deflate(data string) string {
	var out bytes.Buffer
	packer, err := flate.NewWriter(&out, flate.BestSpeed)
	must(err)
	_, err = packer.Write([]byte(data))
	must(err)
	must(packer.Close())
	return out.String()
}
