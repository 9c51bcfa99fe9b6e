package intake

import (
	"context"
	"fmt"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// Ticket lets a browser send one file straight to the bucket.
type Ticket struct {
	ID string
	blob.Post
}

// UploadRequest asks for a form that sends one file.
type UploadRequest struct {
	PostingID string             `json:"posting_id"`
	Kind      applicant.FileKind `json:"kind" enum:"photo,resume,import"`
	Filename  string             `json:"filename"`
	Size      int64              `json:"size" doc:"Exactly, in bytes."`
}

// Upload allows a file to be sent. staffOf is the caller's company, or empty for the
// public. The same transaction owes the file's removal, should nobody claim it.
func (in *Intake) Upload(ctx context.Context, staffOf string, r UploadRequest, key string) (Ticket, error) {
	companyID := posting.CompanyOf(r.PostingID)
	upload, err := applicant.NewUpload(r.PostingID, r.Kind, r.Filename, r.Size)
	switch {
	case r.Kind == applicant.Spreadsheet && staffOf == "":
		return Ticket{}, refusal.Unauthorized("key_required", "A valid API key is required.")
	case staffOf != "" && staffOf != companyID:
		return Ticket{}, posting.ErrNotFound
	case err != nil:
		return Ticket{}, err
	}
	expire := func(tx *store.Tx, id string) {
		event := effect.NewEvent(effect.UploadRequested, companyID, r.PostingID, tx.Now())
		store.Save(tx, effect.New(effect.UploadExpiry, event, effect.Args{"upload": id}).At(tx.Now().Add(applicant.UploadLife)))
	}
	// A form may send one key with each of its files, so the file is part of the key's scope.
	once := Once{CompanyID: companyID, Scope: fmt.Sprint(effect.UploadRequested, r), Key: key}
	id, err := once.Create(ctx, in.DB, func(tx *store.Tx) (string, error) {
		p, err := store.Posting(r.PostingID).Get(ctx, tx)
		switch {
		case err != nil:
			return "", err
		case p.Gone():
			return "", posting.ErrNotFound
		case !p.Accepts(tx.Now()):
			return "", posting.ErrClosed
		}
		store.Upload(companyID, upload.ID).Put(tx, upload)
		expire(tx, upload.ID)
		return upload.ID, nil
	})
	if err == nil && id != upload.ID {
		// The repeat's form can send the file again after it has been cleared away.
		err = in.DB.Update(ctx, func(tx *store.Tx) error { expire(tx, id); return nil })
	}
	if err != nil {
		return Ticket{}, err
	}
	post, err := in.Bucket.PresignPost(ctx, blob.Staged(companyID, id), r.Size)
	return Ticket{id, post}, err
}

// Usable returns an upload that may be claimed, or a refusal that says why not.
func Usable(ctx context.Context, r store.Reader, postingID string, kind applicant.FileKind, id string) (*applicant.Upload, error) {
	upload, err := store.Upload(posting.CompanyOf(postingID), id).Get(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case upload == nil || upload.PostingID != postingID || upload.Kind != kind || upload.ClaimedBy != "":
		return nil, errUnusable
	}
	return upload, nil
}

var errUnusable = refusal.Invalid("upload_unusable", "This upload is unknown, expired or already used. Upload the file again.")

// Arrived refuses an upload whose file is not in the bucket.
func (in *Intake) Arrived(ctx context.Context, upload *applicant.Upload) error {
	exists, err := in.Bucket.Exists(ctx, blob.Staged(posting.CompanyOf(upload.PostingID), upload.ID))
	if err == nil && !exists {
		return refusal.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
	}
	return err
}

// Claim gives an upload to the effect that will read it, so that it does not expire.
func Claim(ctx context.Context, tx *store.Tx, uploadID string, reader *effect.Row) error {
	item := store.Upload(reader.Event.CompanyID, uploadID)
	upload, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	upload.ClaimedBy = reader.ID
	item.Put(tx, upload)
	return nil
}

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

func uploadKeys(companyID string, candidates []Candidate) (keys []store.Key) {
	for _, c := range candidates {
		for _, id := range c.uploads() {
			keys = append(keys, store.Upload(companyID, id).Key)
		}
	}
	return keys
}

// attach puts a candidate's uploads on the applicant, or notes why they cannot be used.
// arrived spares a batch from asking the bucket again for every chunk.
func (in *Intake) attach(ctx context.Context, tx *store.Tx, a *applicant.Applicant, c Candidate, arrived, taken map[string]bool, problems *refusal.Fields) error {
	a.Files = map[applicant.FileKind]applicant.File{}
	for kind, id := range c.uploads() {
		upload, err := Usable(ctx, tx, a.PostingID, kind, id)
		switch {
		case err == nil && taken[id]:
			err = errUnusable
		case err == nil && !arrived[id]:
			err = in.Arrived(ctx, upload)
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
