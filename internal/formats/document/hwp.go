package document

import (
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"
)

const (
	hwp3Signature = "HWP Document File V"
	hwp5Signature = "HWP Document File\x00"
	hwpFlagsAt    = 36

	hwpCompressed   = 1 << 0
	hwpEncrypted    = 1<<1 | 1<<4 | 1<<8 | 1<<10 // by a password, DRM or a certificate
	hwpDistribution = 1 << 2
)

// readHWP reads HWP 5: a compound file with a stream of records for each section.
func readHWP(_ context.Context, file *source, out *body) error {
	head := make([]byte, len(hwp3Signature))
	if _, err := file.ReadAt(head, 0); err == nil && string(head) == hwp3Signature {
		return errOldHWP
	}
	var compound *mscfb.Reader
	err := file.within(maxCompoundDirectoryBytes, func() (err error) {
		compound, err = mscfb.New(file)
		return err
	})
	if err != nil {
		return err
	}

	header := make([]byte, hwpFlagsAt+4)
	var sections []*mscfb.File
	for _, stream := range compound.File {
		switch {
		case len(stream.Path) == 0 && stream.Name == "FileHeader":
			if _, err := io.ReadFull(stream, header); err != nil {
				return err
			}
		case slices.Equal(stream.Path, []string{"BodyText"}) && strings.HasPrefix(stream.Name, "Section"):
			sections = append(sections, stream)
		}
	}
	flags := binary.LittleEndian.Uint32(header[hwpFlagsAt:])
	switch {
	case !bytes.HasPrefix(header, []byte(hwp5Signature)):
		return errDamaged
	case flags&hwpEncrypted != 0:
		return errPassword
	case flags&hwpDistribution != 0: // its sections hold only a notice to get a viewer
		return errDistribution
	case len(sections) == 0:
		return errDamaged
	}

	slices.SortFunc(sections, func(a, b *mscfb.File) int { return byNumber(a.Name, b.Name) })
	return readEach(sections, func(section *mscfb.File) error {
		if section.Size > file.size { // only a chain of sectors that loops is so long
			return errDamaged
		}
		defer out.endPart()
		var records io.Reader = section
		if flags&hwpCompressed != 0 {
			records = flate.NewReader(section)
		}
		return readRecords(bufio.NewReader(unpacked{file, records}), out)
	})
}
