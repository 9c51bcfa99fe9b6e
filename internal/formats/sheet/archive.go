package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"jiwon/internal/platform/refusal"
)

const (
	maxUnzippedBytes = 500 << 20
	// Whatever is not cells, such as pictures and styles, is unzipped into memory.
	maxOtherBytes = 64 << 20
	maxTokenBytes = 1 << 20
)

// checkArchive refuses what excelize would unzip before it refuses, and what it
// would read in part without a word. The declared sizes can be trusted: reading
// past one is an error.
func checkArchive(path, ending string) (err error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return damaged(err)
	}
	defer closing(&err, archive.Close)

	var all, other uint64
	for _, part := range archive.File {
		size := min(part.UncompressedSize64, maxUnzippedBytes+1)
		all += size
		if !holdsCells(part) {
			other += size
		}
	}
	switch {
	case all > maxUnzippedBytes:
		return refusal.TooLarge("unzipped_too_large", "The workbook is larger than %s MB when unzipped.", maxUnzippedBytes>>20)
	case !slices.ContainsFunc(archive.File, holdsCells) && ending == ".xlsx":
		return errOtherKind(".xlsb")
	case !slices.ContainsFunc(archive.File, holdsCells):
		return errOtherKind(ending)
	case other > maxOtherBytes:
		return refusal.TooLarge("unzipped_too_large", "The workbook holds more than %s MB besides its cells. Save the table alone as .csv.", maxOtherBytes>>20)
	}
	// A sheet may have any name. Only the shared strings are sure to hold no rows.
	var count tally
	for _, part := range archive.File {
		if partName(part) != sharedStrings {
			if err := skim(part, &count); err != nil {
				return err
			}
		}
	}
	for _, part := range archive.File {
		if holdsCells(part) {
			if err := checkXML(part); err != nil {
				return damaged(err)
			}
		}
	}
	return nil
}

const sharedStrings = "xl/sharedstrings.xml"

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

func holdsCells(part *zip.File) bool {
	name := partName(part)
	return name == sharedStrings || strings.HasPrefix(name, "xl/worksheets/") && strings.HasSuffix(name, ".xml")
}

func checkXML(part *zip.File) (err error) {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer closing(&err, content.Close)
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(limited)
	decoder.CharsetReader = charset.NewReaderLabel
	for err == nil {
		limited.N = maxTokenBytes
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
