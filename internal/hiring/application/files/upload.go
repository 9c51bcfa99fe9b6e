package files

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// UploadLife is how long an upload waits to be claimed.
const UploadLife = 24 * time.Hour

// Upload is a file that a browser was allowed to send to the upload folder.
type Upload struct {
	ID          string               `json:"id"`         // secret: anyone who knows it can claim the file
	PostingID   string               `json:"posting_id"` // for a logo or a cover, the company's id
	Kind        application.FileKind `json:"kind"`
	Filename    string               `json:"filename"`
	Size        int64                `json:"size"`
	ClaimedBy   string               `json:"claimed_by,omitempty"`  // the effect that will read it
	PreviewedAt time.Time            `json:"previewed_at,omitzero"` // of a spreadsheet: when its last dry run of an update began
}

// NewUpload checks a request to send a file.
func NewUpload(postingID string, kind application.FileKind, filename string, size int64) (*Upload, error) {
	var problems usererr.Fields
	if kind.MaxBytes() == 0 || kind.OfMail() {
		problems.Add("kind", "unknown_value", "Choose one of: %s.", "photo, resume, attachment, import, archive, logo, cover")
	}
	filename, err := normal.RequiredLine(filename, 255)
	problems.Check("filename", err)
	if size < 1 {
		problems.Add("size", "file_empty", "The file is empty.")
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if kind == application.Spreadsheet && strings.EqualFold(path.Ext(filename), ".zip") && kind.CheckSize(size) != nil {
		kind = application.Archive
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
	PostingID string               `json:"posting_id" required:"false" doc:"A logo or a cover has none."`
	Kind      application.FileKind `json:"kind" enum:"photo,resume,attachment,import,archive,logo,cover"`
	Filename  string               `json:"filename"`
	Size      int64                `json:"size" doc:"Exactly, in bytes."`

	ForReply bool `json:"-"` // the caller has checked an applicant's token
}

// RequestUpload allows a file to be sent. The same transaction enqueues the file's removal, in case
// nobody claims it.
func RequestUpload(ctx context.Context, actor access.Actor, r UploadRequest, key string) (Ticket, error) {
	action, owner := access.Upload, r.PostingID
	switch r.Kind {
	case application.Spreadsheet, application.Archive:
		action = access.Import
	case application.Logo, application.Cover:
		action, owner, r.PostingID = access.EditSettings, actor.Who().CompanyID, ""
	}
	companyID := hiring.CompanyOf(owner)
	auth, err := actor.May(action, r.PostingID)
	if err != nil {
		return Ticket{}, err
	}
	upload, err := NewUpload(owner, r.Kind, r.Filename, r.Size)
	if err != nil {
		return Ticket{}, err
	}
	allow := func(tx *table.Tx, id string) error {
		Requested.Raise(tx, auth.Follows, Requested.Event(companyID, r.PostingID, tx.Now()), OfUpload{id})
		if auth.Role != access.Public {
			auth.Log(tx, access.Uploaded, r.PostingID, "")
			return nil
		}
		return charge(ctx, tx, companyID, access.Source(ctx), upload)
	}
	// A form may send one key with each of its files, so the file is part of the key's scope.
	request := once.Request{Tenant: companyID, Scope: fmt.Sprint(Requested.Name, r), Key: key}
	id, err := request.Create(ctx, auth.DB, func(tx *table.Tx) (string, error) {
		if action != access.EditSettings {
			p, err := posting.Read(ctx, auth, tx, r.PostingID)
			if err != nil {
				return "", err
			}
			if err := takes(p, actor, r.Kind, tx.Now()); err != nil && (!r.ForReply || r.Kind != application.Attachment) {
				return "", err
			}
		}
		UploadItem(companyID, upload.ID).Put(tx, upload)
		return upload.ID, allow(tx, upload.ID)
	})
	if err == nil && id != upload.ID {
		// A repeated request gets a new form, which can send the file again after its removal, so enqueue another removal.
		err = auth.DB.Update(ctx, func(tx *table.Tx) error { return allow(tx, id) })
	}
	if err != nil {
		return Ticket{}, err
	}
	post, err := auth.Bucket.PresignPost(ctx, Incoming(companyID, id), r.Size)
	return Ticket{id, post}, err
}

// takes returns a user error if the posting accepts no such file from the actor. Staff may add files after it closes.
func takes(p *posting.Posting, actor access.Actor, kind application.FileKind, now time.Time) error {
	notStaff := actor.CheckIn(access.EditApplicants, p.ID, p.PostingTeam)
	switch asksForFile := slices.ContainsFunc(p.Questions, func(q posting.Question) bool { return q.Type == posting.File }); {
	case notStaff == nil && (kind != application.Spreadsheet || p.Published(now)):
		return nil
	case kind == application.Attachment && !asksForFile && p.Published(now):
		return notStaff
	}
	return p.Admit(now, notStaff != nil)
}

// Taker checks the uploads that one request claims. It asks the bucket once for each, however often
// a transaction runs.
type Taker struct {
	Bucket   *blob.Bucket
	FileType func(io.ReaderAt, int64, string) (string, error) // only [Taker.TakeAttachments] needs it
	arrived  map[string]bool
}

// Take returns an upload that has arrived, is unclaimed and is of one of the kinds, or else a user error.
func (t *Taker) Take(ctx context.Context, r table.Reader, postingID, id string, kinds ...application.FileKind) (*Upload, error) {
	if !ident.Valid(id) {
		return nil, ErrUnusable
	}
	upload, err := UploadItem(hiring.CompanyOf(postingID), id).Get(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case upload == nil || upload.PostingID != postingID || !slices.Contains(kinds, upload.Kind) || upload.ClaimedBy != "":
		return nil, ErrUnusable
	case t.arrived[id]:
		return upload, nil
	}
	if exists, err := t.Bucket.Exists(ctx, Incoming(hiring.CompanyOf(postingID), id)); !exists {
		return nil, cmp.Or(err, ErrNotArrived)
	}
	if t.arrived == nil {
		t.arrived = map[string]bool{}
	}
	t.arrived[id] = true
	return upload, nil
}

// Why an upload cannot be claimed.
var (
	ErrUnusable   = usererr.Invalid("upload_unusable", "This upload is unknown, expired or already used. Upload the file again.")
	ErrNotArrived = usererr.Invalid("file_not_arrived", "The file never arrived. Upload it again.")
)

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
