package audit

import (
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
)

// objects is the bucket as it was listed before the scan, and what the table says of it.
type objects struct {
	keys       []checksum // sorted
	recorded   []bool     // for each key, whether a record names it
	processing []unprocessed
	staged     map[string]time.Time // when each in the upload folder was written
}

type unprocessed struct {
	key   table.Key
	owner string
	kind  application.FileKind
}

func listObjects(ctx context.Context, bucket *blob.Bucket) (objects, error) {
	var keys []checksum
	staged := map[string]time.Time{}
	err := bucket.Each(ctx, "", func(key string, written time.Time) {
		if strings.HasPrefix(key, files.IncomingFolder) {
			staged[key] = written
		}
		// Search snapshots have their own check, and each indexing run deletes what an earlier run left.
		if !strings.HasPrefix(key, snapshot.Folder) {
			keys = append(keys, checksumOf(key))
		}
	})
	slices.Sort(keys)
	return objects{keys: keys, recorded: make([]bool, len(keys)), staged: staged}, err
}

// addFile checks that the bucket has the objects of a file that an item names.
func (s *inventory) addFile(key table.Key, owner string, kind application.FileKind, file application.File) {
	for _, object := range file.Objects() {
		if i, stored := slices.BinarySearch(s.objects.keys, checksumOf(object)); stored {
			s.objects.recorded[i] = true
		} else {
			s.suspect("missing_object", key.Tenant(), owner, "the bucket lacks "+object, s.revision(key), nil)
		}
	}
	if file.Status == application.Processing {
		s.objects.processing = append(s.objects.processing, unprocessed{key, owner, kind})
	}
}

// checkObjects looks for a file that nobody will process, and for an object that no record names.
func (s *inventory) checkObjects(ctx context.Context) error {
	working := s.outstanding(
		files.Process.Name, files.ReadText.Name, files.Cleanup.Name, privacy.Purge.Name, files.Expiry.Name,
		brand.Publish.Name, brand.Tidy.Name, files.ProcessShared.Name, files.CleanupShared.Name, conversation.File.Name,
		spreadsheet.ReadFile.Name, spreadsheet.RegisterPart.Name, spreadsheet.EndImport.Name,
		spreadsheet.WriteExport.Name, spreadsheet.WriteSelection.Name, spreadsheet.Expiry.Name,
	)
	for _, file := range s.objects.processing {
		if !working[file.owner] {
			s.suspect("file", file.key.Tenant(), file.owner, "no effect will process the "+string(file.kind), s.revision(file.key), nil)
		}
	}
	for _, row := range s.unfinished {
		for _, object := range conversation.ObjectsOf(row) {
			if i, stored := slices.BinarySearch(s.objects.keys, checksumOf(object)); stored {
				s.objects.recorded[i] = true
			}
		}
	}
	if !slices.Contains(s.objects.recorded, false) {
		return nil
	}
	return s.Bucket.Each(ctx, "", func(key string, written time.Time) {
		// Every key is <folder>/<company>/<the id of what it belongs to>/…
		parts := append(strings.Split(key, "/"), "", "")
		companyID, owner := parts[1], parts[2]
		if i, listed := slices.BinarySearch(s.objects.keys, checksumOf(key)); !listed || s.objects.recorded[i] || owner != "" && working[owner] {
			return
		}
		if strings.HasPrefix(key, conversation.InboundFolder) { // G18. Its notification may be on its way for a while.
			if key != conversation.SetupObject && s.now.Sub(written) > time.Hour {
				s.suspect("unfiled_mail", "", key, "a mail came in, and no effect will file it", "", nil)
			}
			return
		}
		var repair func(context.Context) error
		switch bucket := s.Bucket; parts[0] + "/" {
		case files.IncomingFolder, files.PublishedFolder, brand.Folder, spreadsheet.ImportsFolder, spreadsheet.ExportsFolder:
			repair = func(ctx context.Context) error { return bucket.Delete(ctx, key) }
		}
		evidence := s.revision(application.Item(companyID, owner).Key, files.UploadItem(companyID, owner).Key,
			spreadsheet.ImportItem(companyID, owner).Key, spreadsheet.ExportItem(companyID, owner).Key, brand.Item(companyID).Key)
		s.suspect("orphan_object", companyID, key, "the object belongs to no record", evidence, repair)
	})
}
