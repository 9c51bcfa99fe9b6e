package intake

import (
	"context"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

func (c Candidate) uploads() map[applicant.FileKind]string {
	uploads := map[applicant.FileKind]string{}
	if c.Photo != "" {
		uploads[applicant.Photo] = c.Photo
	}
	if c.Resume != "" {
		uploads[applicant.Resume] = c.Resume
	}
	return uploads
}

func uploadKeys(companyID string, candidates []Candidate) (keys []table.Key) {
	for _, c := range candidates {
		for _, id := range c.uploads() {
			keys = append(keys, files.UploadItem(companyID, id).Key)
		}
	}
	return keys
}

// attach puts a candidate's uploads on the applicant, or notes why they cannot be used.
// arrived spares a batch from asking the bucket again for every chunk.
func attach(ctx context.Context, d access.Desk, tx *table.Tx, a *applicant.Applicant, c Candidate, arrived, taken map[string]bool, problems *refusal.Fields) error {
	a.Files = map[applicant.FileKind]applicant.File{}
	for kind, id := range c.uploads() {
		upload, err := files.Usable(ctx, tx, a.PostingID, id, kind)
		switch {
		case err == nil && taken[id]:
			err = files.ErrUnusable
		case err == nil && !arrived[id]:
			err = files.Arrived(ctx, d.Bucket, upload)
		}
		if err == nil {
			arrived[id], taken[id] = true, true
			a.Files[kind] = applicant.File{UploadID: id, Status: applicant.Processing, Filename: upload.Filename}
		} else if refusal.As(err) == nil {
			return err
		}
		problems.Check(string(kind), err)
	}
	return nil
}
