package files

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// UploadLife is how long an upload waits to be claimed.
const UploadLife = 24 * time.Hour

// Upload is a file that a browser was allowed to send to the upload folder.
type Upload struct {
	ID        string             `json:"id"` // secret: whoever knows it can claim the file
	PostingID string             `json:"posting_id"`
	Kind      applicant.FileKind `json:"kind"`
	Filename  string             `json:"filename"`
	Size      int64              `json:"size"`
	ClaimedBy string             `json:"claimed_by,omitempty"` // the effect that will read it
}

// NewUpload checks a request to send a file.
func NewUpload(postingID string, kind applicant.FileKind, filename string, size int64) (*Upload, error) {
	var problems refusal.Fields
	if kind.MaxBytes() == 0 {
		problems.Add("kind", "unknown_value", "Choose one of: %s.", "photo, resume, attachment, import")
	}
	filename, err := normal.RequiredLine(filename, 255)
	problems.Check("filename", err)
	if size < 1 {
		problems.Add("size", "file_empty", "The file is empty.")
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if err := kind.CheckSize(size); err != nil {
		return nil, err
	}
	filename = path.Base(strings.ReplaceAll(filename, `\`, "/"))
	return &Upload{ID: ident.Secret(), PostingID: postingID, Kind: kind, Filename: filename, Size: size}, nil
}

// Ticket lets a browser send one file straight to the bucket.
type Ticket struct {
	ID string
	blob.Post
}

// UploadRequest asks for a form that sends one file.
type UploadRequest struct {
	PostingID string             `json:"posting_id"`
	Kind      applicant.FileKind `json:"kind" enum:"photo,resume,attachment,import"`
	Filename  string             `json:"filename"`
	Size      int64              `json:"size" doc:"Exactly, in bytes."`
}

// RequestUpload allows a file to be sent. The same transaction owes the file's removal, should
// nobody claim it.
func RequestUpload(ctx context.Context, actor access.Actor, r UploadRequest, key string) (Ticket, error) {
	action, companyID := access.Upload, hiring.CompanyOf(r.PostingID)
	switch r.Kind {
	case applicant.Spreadsheet:
		action = access.Import
	case applicant.Attachment:
		action = access.EditApplicants
	}
	d, err := actor.May(action, r.PostingID)
	if err != nil {
		return Ticket{}, err
	}
	upload, err := NewUpload(r.PostingID, r.Kind, r.Filename, r.Size)
	if err != nil {
		return Ticket{}, err
	}
	expire := func(tx *table.Tx, id string) {
		Requested.Raise(tx, d.Follows, Requested.Event(companyID, r.PostingID, tx.Now()), OfUpload{id})
	}
	// A form may send one key with each of its files, so the file is part of the key's scope.
	request := once.Request{Tenant: companyID, Scope: fmt.Sprint(Requested.Name, r), Key: key}
	id, err := request.Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		p, err := posting.Read(ctx, d, tx, r.PostingID)
		switch {
		case err != nil:
			return "", err
		case !p.Accepts(tx.Now()) && (r.Kind == applicant.Spreadsheet || actor.CheckIn(access.EditApplicants, p.ID, p.Circle) != nil): // staff add files after it closes too
			return "", posting.ErrClosed
		}
		UploadItem(companyID, upload.ID).Put(tx, upload)
		expire(tx, upload.ID)
		return upload.ID, nil
	})
	if err == nil && id != upload.ID {
		// The repeat's form can send the file again after it has been cleared away.
		err = d.DB.Update(ctx, func(tx *table.Tx) error { expire(tx, id); return nil })
	}
	if err != nil {
		return Ticket{}, err
	}
	post, err := d.Bucket.PresignPost(ctx, Incoming(companyID, id), r.Size)
	return Ticket{id, post}, err
}

// Usable returns an upload of one of some kinds that may be claimed, or a refusal that says why not.
func Usable(ctx context.Context, r table.Reader, postingID, id string, kinds ...applicant.FileKind) (*Upload, error) {
	upload, err := UploadItem(hiring.CompanyOf(postingID), id).Get(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case upload == nil || upload.PostingID != postingID || !slices.Contains(kinds, upload.Kind) || upload.ClaimedBy != "":
		return nil, ErrUnusable
	}
	return upload, nil
}

// ErrUnusable refuses an upload that cannot be claimed.
var ErrUnusable = refusal.Invalid("upload_unusable", "This upload is unknown, expired or already used. Upload the file again.")

// Arrived refuses an upload whose file is not in the bucket.
func Arrived(ctx context.Context, bucket *blob.Bucket, upload *Upload) error {
	exists, err := bucket.Exists(ctx, Incoming(hiring.CompanyOf(upload.PostingID), upload.ID))
	if err == nil && !exists {
		return refusal.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
	}
	return err
}

// Claim gives an upload to the effect that will read it, so that it does not expire.
func Claim(ctx context.Context, tx *table.Tx, uploadID string, reader *outbox.Row) error {
	item := UploadItem(reader.Event.Tenant, uploadID)
	upload, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	upload.ClaimedBy = reader.ID
	item.Put(tx, upload)
	return nil
}
