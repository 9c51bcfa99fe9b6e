package web

import (
	"encoding/json"
	"fmt"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
)

// FileField is a field that holds an upload's id, for the template "upload".
type FileField struct {
	Field
	Kind             application.FileKind
	Filename, Accept string
	MaxBytes         int64
	MaxMegabytes     int64
	SentAt           string // when the browser sent it, so that a draft knows when it has expired
	Present          []File // in an editor, the files that an upload would replace
	Removing         bool
}

const pictures = "image/jpeg,image/png,image/webp,image/heic,image/tiff,.heic,.heif"

var accepted = map[application.FileKind]string{
	application.Photo: pictures, application.Logo: pictures, application.Cover: pictures,
	application.Spreadsheet: ".csv,.tsv,.txt,.xlsx", application.Archive: ".zip",
}

// File returns the field for a file of that kind. After an upload is refused, the field keeps only the file's name, so
// that the form is not sent without the file by accident.
func (v *Visit) File(name string, kind application.FileKind, label string) FileField {
	return v.file(v.Field(name, label), kind)
}

// Needed is [Visit.File] for a photo or a résumé, as a posting's form asks for it.
func (v *Visit) Needed(kind application.FileKind, label string, need posting.Need) FileField {
	f := v.File(string(kind), kind, label)
	f.Required = need == posting.Required
	return f
}

// Holds reports whether a field has a new upload or a stored file.
func (v *Visit) Holds(name string) bool {
	return v.Form.Get(name) != "" || v.Stored != nil && len(v.Stored.Files[name]) > 0
}

// Replacement is what an editor does with a file: nil leaves it, empty removes it, and any other is an upload's id.
func (v *Visit) Replacement(name string) *string {
	if upload := v.Form.Get(name); upload != "" || slices.Contains(v.Form["remove"], name) {
		return &upload
	}
	return nil
}

func (v *Visit) file(field Field, kind application.FileKind) FileField {
	f := FileField{Field: field, Kind: kind, Accept: accepted[kind], MaxBytes: kind.MaxBytes(), MaxMegabytes: kind.MaxBytes() >> 20}
	if f.Value() != "" {
		f.Filename, f.SentAt = v.Form.Get(f.Name+"_filename"), v.Form.Get(f.Name+"_at")
	}
	if v.Stored != nil {
		f.Present, f.Removing = v.Stored.Files[f.Name], slices.Contains(v.Form["remove"], f.Name)
	}
	if f.Problem != "" {
		f.Values = nil
	}
	return f
}

// Upload answers the upload script with a presigned form, or with the reason for refusing the file.
func (v *Visit) Upload(actor access.Actor, postingID string) error {
	return v.UploadBy(func(r files.UploadRequest) (files.Ticket, error) {
		r.PostingID = postingID
		return files.RequestUpload(v.Context(), actor, r, "")
	})
}

// UploadBy is [Visit.Upload] with another command.
func (v *Visit) UploadBy(request func(files.UploadRequest) (files.Ticket, error)) error {
	var ticket files.Ticket
	in, err := Bind[struct {
		Kind     application.FileKind `form:"kind"`
		Filename string               `form:"filename"`
		Size     int64                `form:"size"`
	}](v.Form)
	if err == nil {
		ticket, err = request(files.UploadRequest{Kind: in.Kind, Filename: in.Filename, Size: in.Size})
	}
	reply := map[string]any{"id": ticket.ID, "url": ticket.URL, "fields": ticket.Fields}
	if err != nil {
		v.Refuse(err)
		reply = map[string]any{"problem": append(v.Problems(), v.Alert)[0]}
	}
	body, err := json.Marshal(reply)
	if err != nil {
		return fmt.Errorf("write an upload's form: %w", err)
	}
	v.Write("application/json", string(body))
	return nil
}
