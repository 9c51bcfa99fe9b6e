package audit

import (
	"context"
	"strings"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/transfer"
)

// checkObjects checks the bucket against the table, in both directions.
func (s *snapshot) checkObjects() {
	stored, recorded := map[string]bool{}, map[string]bool{}
	for _, key := range s.objects {
		stored[key] = true
	}
	working := s.owed(files.Process.Name, files.ReadText.Name, files.Cleanup.Name, privacy.Purge.Name, files.Expiry.Name,
		transfer.ReadFile.Name, transfer.RegisterPart.Name, transfer.EndImport.Name, transfer.WriteExport.Name, transfer.WriteSelection.Name, transfer.Expiry.Name)
	for key, a := range s.applicants {
		for kind, file := range a.Files {
			for _, object := range file.Objects() {
				if recorded[object] = true; !stored[object] {
					s.suspect("missing_object", key.Tenant(), a.ID, "the bucket lacks "+object, s.revisions[key], nil)
				}
			}
			if file.Status == applicant.Processing && !working[a.ID] {
				s.suspect("file", key.Tenant(), a.ID, "no effect will process the "+string(kind), s.revisions[key], nil)
			}
		}
	}
	for _, key := range s.objects {
		// Every key is <folder>/<company>/<the id of what it belongs to>/…
		parts := append(strings.Split(key, "/"), "", "")
		companyID, owner := parts[1], parts[2]
		// The catalog has its own check, and the next fold collects what one left.
		if recorded[key] || strings.HasPrefix(key, blocks.Folder) || owner != "" && working[owner] {
			continue
		}
		var repair func(context.Context) error
		switch bucket := s.Bucket; parts[0] + "/" {
		case files.IncomingFolder, files.PublishedFolder, transfer.ImportsFolder, transfer.ExportsFolder:
			repair = func(ctx context.Context) error { return bucket.Delete(ctx, key) }
		}
		evidence := s.revisions[applicant.Item(companyID, owner).Key] + s.revisions[files.UploadItem(companyID, owner).Key] +
			s.revisions[transfer.ImportItem(companyID, owner).Key] + s.revisions[transfer.ExportItem(companyID, owner).Key]
		s.suspect("orphan_object", companyID, key, "the object belongs to no record", evidence, repair)
	}
}
