package audit

import (
	"context"
	"strings"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/platform/blob"
	"jiwon/internal/store"
)

// checkObjects checks the bucket against the table, in both directions.
func (s *snapshot) checkObjects() {
	stored, recorded := map[string]bool{}, map[string]bool{}
	for _, key := range s.objects {
		stored[key] = true
	}
	working := s.owed(effect.File, effect.FileCleanup, effect.Purge, effect.UploadExpiry,
		effect.Import, effect.ImportPart, effect.ImportEnd, effect.Export, effect.ExportExpiry)
	for key, a := range s.applicants {
		for kind, file := range a.Files {
			for _, object := range file.Objects() {
				if recorded[object] = true; !stored[object] {
					s.suspect("missing_object", key.CompanyID(), a.ID, "the bucket lacks "+object, s.revisions[key], nil)
				}
			}
			if file.Status == applicant.Processing && !working[a.ID] {
				s.suspect("file", key.CompanyID(), a.ID, "no effect will process the "+string(kind), s.revisions[key], nil)
			}
		}
	}
	for _, key := range s.objects {
		// Every key is <folder>/<company>/<the id of what it belongs to>/…
		parts := append(strings.Split(key, "/"), "", "")
		companyID, owner := parts[1], parts[2]
		if recorded[key] || owner != "" && working[owner] {
			continue
		}
		var repair func(context.Context) error
		switch bucket := s.Bucket; parts[0] + "/" {
		case blob.StagedFolder, blob.PublishedFolder, blob.ImportsFolder, blob.ExportsFolder:
			repair = func(ctx context.Context) error { return bucket.Delete(ctx, key) }
		}
		evidence := s.revisions[store.Applicant(companyID, owner).Key] + s.revisions[store.Upload(companyID, owner).Key] +
			s.revisions[store.Import(companyID, owner).Key] + s.revisions[store.Export(companyID, owner).Key]
		s.suspect("orphan_object", companyID, key, "the object belongs to no record", evidence, repair)
	}
}
