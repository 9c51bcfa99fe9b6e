package desk

import (
	"context"
	"errors"

	"jiwon/internal/applicant"
	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/intake"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/roster"
	"jiwon/internal/store"
)

// ImportRequest asks for an uploaded spreadsheet to be registered.
type ImportRequest struct {
	PostingID   string `json:"posting_id"`
	Upload      string `json:"upload" doc:"The id of an upload of kind import."`
	Encoding    string `json:"encoding,omitempty" example:"cp949" doc:"Of a CSV or TSV file that is not UTF-8."`
	DryRun      bool   `json:"dry_run,omitempty" doc:"Only check the file. The upload can be used again."`
	SkipInvalid bool   `json:"skip_invalid,omitempty" doc:"Register the good rows even if others have problems."`
	Notify      bool   `json:"notify,omitempty" doc:"Send each applicant a receipt."`
}

// Import is an import as it stands.
type Import struct {
	*bulk.Import
	bulk.Report
	Preview     []bulk.Row // a dry run's first rows, for a day
	ProblemsURL string     // of all the problems, for a day, if the report holds only the first
}

// StartImport returns the import's id. The rest is a chain of effects. key is the
// Idempotency-Key, or empty.
func (s Staff) StartImport(ctx context.Context, r ImportRequest, key string) (string, error) {
	once := s.once(effect.ApplicantImported, key, r)
	return once.Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		event := s.event(tx, once.Scope, r.PostingID)
		return event.ID, s.stageImport(ctx, tx, event, r)
	})
}

func (s Staff) stageImport(ctx context.Context, tx *store.Tx, event effect.Event, r ImportRequest) error {
	p, err := s.posting(ctx, tx, r.PostingID)
	if err != nil {
		return err
	}
	if !p.Accepts(tx.Now()) {
		return posting.ErrClosed
	}
	upload, err := intake.Usable(ctx, tx, p.ID, applicant.Spreadsheet, r.Upload)
	if err == nil {
		err = s.Arrived(ctx, upload)
	}
	if err != nil && refusal.As(err) == nil {
		return err
	}
	var problems refusal.Fields
	problems.Check("upload", err)
	problems.Check("encoding", roster.CheckEncoding(r.Encoding))
	if err := problems.Err(); err != nil {
		return err
	}
	store.Import(s.CompanyID, event.ID).Put(tx, &bulk.Import{
		Progress: bulk.Progress{ID: event.ID, PostingID: p.ID, State: bulk.Running},
		UploadID: upload.ID, Encoding: r.Encoding, DryRun: r.DryRun, SkipInvalid: r.SkipInvalid, Notify: r.Notify,
	})
	reader := effect.New(effect.Import, event, effect.Args{"upload": upload.ID})
	store.Save(tx, reader)
	if r.DryRun {
		return nil
	}
	return intake.Claim(ctx, tx, upload.ID, reader)
}

// Import returns an import's progress and report.
func (s Staff) Import(ctx context.Context, id string) (*Import, error) {
	record, err := store.Import(s.CompanyID, id).Get(ctx, s.DB)
	switch {
	case err != nil:
		return nil, err
	case record == nil:
		return nil, refusal.NotFound("import_not_found", "There is no such import.")
	}
	im := &Import{Import: record}
	if im.Report, err = store.Or(store.Report(s.CompanyID, id).Get(ctx, s.DB)); err != nil {
		return nil, err
	}
	if p, err := store.Posting(im.PostingID).Get(ctx, s.DB); p.Gone() {
		return im, err // its rows went with the posting
	}
	if im.DryRun && im.State == bulk.Done {
		if err := s.Bucket.GetJSON(ctx, blob.Preview(s.CompanyID, id), &im.Preview); err != nil && !errors.Is(err, blob.ErrMissing) {
			return nil, err
		}
	}
	if im.More && (im.State == bulk.Running || s.DB.Now().Before(im.EndedAt.Add(bulk.FileLife))) {
		im.ProblemsURL, err = s.Bucket.Download(ctx, blob.Problems(s.CompanyID, id), "problems.csv")
	}
	return im, err
}
