package audit

import (
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/platform/table"
)

// uploads is what the check for leftovers needs.
type uploads struct {
	unclaimed map[table.Key]*files.Upload
	certified map[string]time.Time // by posting: when its latest finished erasure began
}

func (s *inventory) addUpload(key table.Key, upload *files.Upload) {
	if upload.ClaimedBy == "" {
		s.uploads.unclaimed[key] = upload
	}
}

func (s *inventory) addErasure(r *erasure.Record) {
	if r.State == job.Done && r.BeganAt.After(s.uploads.certified[r.PostingID]) {
		s.uploads.certified[r.PostingID] = r.BeganAt
	}
}

// checkLeftovers looks for an upload that only waits to expire, though it should have gone sooner (G8).
func (s *inventory) checkLeftovers() {
	importing := s.outstanding(spreadsheet.ReadFile.Name, spreadsheet.RegisterPart.Name, spreadsheet.EndImport.Name)
	requested := map[string]time.Time{}
	for _, row := range s.unfinished {
		if upload, err := files.Expiry.Args(row); err == nil && row.Kind == files.Expiry.Name {
			requested[upload.UploadID] = row.Event.At
		}
	}
	for object := range s.objects.staged {
		companyID, id, _ := strings.Cut(strings.TrimPrefix(object, files.IncomingFolder), "/")
		if key := files.UploadItem(companyID, id).Key; !s.has(key) && spreadsheet.UnpackedBy(id) != "" {
			s.uploads.unclaimed[key] = &files.Upload{ID: id} // only its record has gone
		}
	}
	for key, upload := range s.uploads.unclaimed {
		object := files.Incoming(key.Tenant(), upload.ID)
		arrived, isThere := s.objects.staged[object]
		erased := s.uploads.certified[upload.PostingID]
		if importID := spreadsheet.UnpackedBy(upload.ID); importID != "" && !importing[importID] {
			const detail = "an import that has ended left a file of its ZIP"
			s.suspect("leftover", key.Tenant(), object, detail, s.revision(key), s.discard(key, object))
		} else if isThere && !arrived.After(erased) && requested[upload.ID].Before(erased) {
			// It may belong to someone who is still filling in the form, so it is left to expire.
			const detail = "an erasure is done, but an earlier upload to its posting is still there"
			s.suspect("leftover", key.Tenant(), object, detail, s.revision(key), nil)
		}
	}
}

func (s *inventory) discard(key table.Key, object string) func(context.Context) error {
	bucket, forget := s.Bucket, s.update(func(_ context.Context, tx *table.Tx) error {
		key.Delete(tx)
		return nil
	})
	return func(ctx context.Context) error {
		if err := bucket.Delete(ctx, object); err != nil {
			return err
		}
		return forget(ctx)
	}
}
