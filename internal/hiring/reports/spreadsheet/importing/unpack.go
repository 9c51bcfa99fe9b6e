package importing

import (
	"context"
	"errors"
	"io"
	"os"

	"jiwon/internal/formats/archive"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/roster"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

func (im Importer) listFiles(ctx context.Context, record *spreadsheet.Import) ([]archive.Entry, error) {
	zip, err := im.Bucket.Window(ctx, files.Incoming(hiring.CompanyOf(record.PostingID), record.FilesID))
	if err != nil {
		return nil, err
	}
	return roster.ListFiles(zip, zip.Size(), record.Encoding)
}

// unpacker makes an upload of each file that goes with a row. From there on it is like any other:
// it is checked once its applicant is registered, or removed when the import ends if none is.
type unpacker struct {
	Importer
	record  *spreadsheet.Import
	entries []archive.Entry
	matches map[int][]spreadsheet.Match
	uploads map[int]map[string]string // ids, by row and question; "" for a file that is damaged
	taker   files.Taker
}

func (im Importer) newUnpacker(ctx context.Context, record *spreadsheet.Import) (u *unpacker, err error) {
	u = &unpacker{Importer: im, record: record, uploads: map[int]map[string]string{}, taker: files.Taker{Bucket: im.Bucket}}
	if record.Matched == 0 {
		return u, nil
	}
	if u.entries, err = im.listFiles(ctx, record); err != nil {
		return nil, err
	}
	return u, im.Bucket.GetJSON(ctx, spreadsheet.Matches(hiring.CompanyOf(record.PostingID), record.ID, record.Attempt), &u.matches)
}

// row unpacks a row's files, unless that is already done.
func (u *unpacker) row(ctx context.Context, number int) (err error) {
	if u.uploads[number] != nil || len(u.matches[number]) == 0 {
		return nil
	}
	u.uploads[number] = map[string]string{}
	for _, m := range u.matches[number] {
		kind := application.Resume
		if m.Question != "" {
			kind = application.Attachment
		}
		if m.Entry >= len(u.entries) {
			return errors.New("the ZIP has been replaced since it was read")
		}
		if u.uploads[number][m.Question], err = u.upload(ctx, kind, m.Entry); err != nil && usererr.As(err) == nil {
			return err
		}
	}
	return nil
}

// upload returns the upload's id, or "" with a user error.
func (u *unpacker) upload(ctx context.Context, kind application.FileKind, n int) (id string, err error) {
	entry, postingID := u.entries[n], u.record.PostingID
	upload, err := files.NewUpload(postingID, kind, entry.Name(), entry.Size)
	if err != nil {
		return "", err
	}
	upload.ID = u.record.UnpackedID(n)
	companyID := hiring.CompanyOf(postingID)
	item := files.UploadItem(companyID, upload.ID)
	err = blob.WithTempFile(func(file *os.File) error {
		if err := entry.Unpack(file); err != nil {
			return err
		}
		id = upload.ID
		err := u.DB.Update(ctx, func(tx *table.Tx) error { // first, so that no object is ever without its expiry
			if earlier, err := item.Get(ctx, tx); earlier != nil || err != nil {
				return err
			}
			item.Put(tx, upload)
			files.Requested.Raise(tx, u.Follows, files.Requested.Event(companyID, postingID, tx.Now()), files.OfUpload{UploadID: id})
			return nil
		})
		if err != nil {
			return err
		}
		return u.Bucket.Put(ctx, files.Incoming(companyID, id), "application/octet-stream", io.NewSectionReader(file, 0, entry.Size))
	})
	return id, err
}

// removeUnclaimed removes what an import has unpacked for rows that it did not register after all.
func (im Importer) removeUnclaimed(ctx context.Context, companyID string, record *spreadsheet.Import) error {
	if record.DryRun || record.Attached == record.Matched {
		return nil
	}
	var matches map[int][]spreadsheet.Match
	err := im.Bucket.GetJSON(ctx, spreadsheet.Matches(companyID, record.ID, record.Attempt), &matches)
	if err != nil && !errors.Is(err, blob.ErrMissing) { // an earlier attempt has got further
		return err
	}
	var ids []string
	for _, ofRow := range matches {
		for _, m := range ofRow {
			ids = append(ids, record.UnpackedID(m.Entry))
		}
	}
	uploads, err := table.GetReadable(ctx, im.DB, table.Each(companyID, ids, files.UploadItem))
	if err != nil {
		return err
	}
	for _, upload := range uploads {
		if upload == nil || upload.ClaimedBy != "" {
			continue
		}
		if err := im.Bucket.Delete(ctx, files.Incoming(companyID, upload.ID)); err != nil {
			return err
		}
		err := im.DB.Update(ctx, func(tx *table.Tx) error {
			files.UploadItem(companyID, upload.ID).Delete(tx)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
