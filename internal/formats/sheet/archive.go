package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"jiwon/internal/platform/usererr"
)

const (
	maxUnzippedBytes = 500 << 20
	// Whatever is not cells, such as pictures and styles, is unzipped into memory.
	maxOtherBytes = 64 << 20
	maxTokenBytes = 1 << 20
)

// checkArchive refuses a workbook that is too large, before excelize unzips it. The declared sizes can be trusted,
// since reading past one is an error.
func checkArchive(archive *zip.Reader, ending string) error {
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
		return usererr.TooLarge("unzipped_too_large", "The workbook is larger than %s MB when unzipped.", maxUnzippedBytes>>20)
	case !slices.ContainsFunc(archive.File, holdsCells) && ending == ".xlsx":
		return errOtherKind(".xlsb")
	case !slices.ContainsFunc(archive.File, holdsCells):
		return errOtherKind(ending)
	case other > maxOtherBytes:
		return usererr.TooLarge("unzipped_too_large",
			"The workbook holds more than %s MB besides its cells. Save the table alone as .csv.", maxOtherBytes>>20)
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
	return nil
}

const sharedStrings = "xl/sharedstrings.xml"

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

func holdsCells(part *zip.File) bool {
	name := partName(part)
	return name == sharedStrings || strings.HasPrefix(name, "xl/worksheets/") && strings.HasSuffix(name, ".xml")
}

// checkXML refuses malformed XML, which excelize would silently read in part. It returns the areas that it found, by part.
func checkXML(archive *zip.Reader) (map[string][]area, error) {
	areas, count := map[string][]area{}, 0
	for _, part := range archive.File {
		if !holdsCells(part) {
			continue
		}
		name := partName(part)
		err := walkXML(part, func(element xml.StartElement) {
			if a, is := areaOf(element); is {
				if count++; count <= maxAreas {
					areas[name] = append(areas[name], a)
				}
			}
		})
		if err != nil {
			return nil, damaged(err)
		}
	}
	if count > maxAreas {
		return nil, errTooManyAreas()
	}
	return areas, nil
}

func walkXML(part *zip.File, visit func(xml.StartElement)) (err error) {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer closing(&err, content.Close)
	limited := &io.LimitedReader{R: content}
	for decoder := newDecoder(limited); ; {
		limited.N = maxTokenBytes
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if element, starts := token.(xml.StartElement); starts {
			visit(element)
		}
	}
}
