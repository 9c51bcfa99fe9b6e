package web

import (
	"encoding/json"
	"fmt"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
)

// FileField is a field that holds an upload's id, for the template "upload".
type FileField struct {
	Field
	Kind             applicant.FileKind
	Filename, Accept string
	MaxBytes         int64
	MaxMegabytes     int64
}

var accepted = map[applicant.FileKind]string{
	applicant.Photo:       "image/jpeg,image/png,image/webp,image/heic,image/tiff,.heic,.heif",
	applicant.Spreadsheet: ".csv,.tsv,.txt,.xlsx",
}

// File returns the field for a file of that kind. An upload that was refused leaves only its
// name there, so that the form is not sent without it unasked.
func (v *Visit) File(name string, kind applicant.FileKind, label string) FileField {
	f := FileField{Field: v.Field(name, label), Kind: kind, Accept: accepted[kind], MaxBytes: kind.MaxBytes(), MaxMegabytes: kind.MaxBytes() >> 20}
	if f.Value() != "" {
		f.Filename = v.Form.Get(name + "_filename")
	}
	if f.Problem != "" {
		f.Values = nil
	}
	return f
}

// Upload answers the script that sends a file: with a form for the bucket, or with why not.
func (v *Visit) Upload(actor access.Actor, postingID string) error {
	var ticket files.Ticket
	in, err := Bind[struct {
		Kind     applicant.FileKind `form:"kind"`
		Filename string             `form:"filename"`
		Size     int64              `form:"size"`
	}](v.Form)
	if err == nil {
		ticket, err = files.RequestUpload(v.Context(), actor, files.UploadRequest{PostingID: postingID, Kind: in.Kind, Filename: in.Filename, Size: in.Size}, "")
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
	v.write("application/json", string(body))
	return nil
}
