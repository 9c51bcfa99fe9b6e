package exporting

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/formats/archive"
	"jiwon/internal/hiring/application"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/outcome"
)

var errZipTooLarge = outcome.Skip("files_too_large", "The files are more than one ZIP may hold: %s, and %s GB. Select fewer applicants, and export them in parts.", "10,000", 2)

// writeZip packs objects under their paths, within an import's limits. It does not compress, since most already are.
func (e Exporter) writeZip(ctx context.Context, key string, objects map[string]string) error {
	if len(objects) > archive.MaxFiles {
		return errZipTooLarge
	}
	return blob.WithTempFile(func(file *os.File) error {
		var writing sync.Mutex
		out, room := zip.NewWriter(file), application.Archive.MaxBytes()
		group, fetching := errgroup.WithContext(ctx)
		group.SetLimit(8)
		for _, path := range slices.Sorted(maps.Keys(objects)) {
			group.Go(func() error {
				return e.Bucket.WithCopy(fetching, objects[path], application.Resume.MaxBytes(), func(content *io.SectionReader) error {
					const headers = 256
					writing.Lock()
					defer writing.Unlock()
					if room -= content.Size() + int64(2*len(path)+headers); room < 0 {
						return errZipTooLarge
					}
					entry, err := out.CreateHeader(&zip.FileHeader{Name: path, Modified: e.DB.Now()})
					if err == nil {
						_, err = io.Copy(entry, content)
					}
					return err
				})
			})
		}
		if err := errors.Join(group.Wait(), out.Close()); err != nil {
			return err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return e.Bucket.Put(ctx, key, "application/zip", file)
	})
}
