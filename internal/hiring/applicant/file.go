package applicant

import (
	"strings"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// FileKind says what an upload is for.
type FileKind string

// The kinds of upload. An applicant has at most one photo and one résumé.
const (
	Photo       FileKind = "photo"
	Resume      FileKind = "resume"
	Spreadsheet FileKind = "import"
)

// MaxBytes is the largest upload of that kind, or 0 if there is no such kind.
func (k FileKind) MaxBytes() int64 {
	return map[FileKind]int64{Photo: 25 << 20, Resume: 100 << 20, Spreadsheet: 50 << 20}[k]
}

// CheckSize refuses a file that is past its kind's limit.
func (k FileKind) CheckSize(size int64) error {
	if size > k.MaxBytes() {
		return refusal.TooLarge("file_too_large", "The file is larger than %s MB.", k.MaxBytes()>>20)
	}
	return nil
}

// FileStatus says how far a file has come.
type FileStatus string

// The statuses of a file.
const (
	Processing FileStatus = "processing"
	Ready      FileStatus = "ready"
	Rejected   FileStatus = "rejected"
)

// File is an applicant's photo or résumé.
type File struct {
	UploadID    string        `json:"upload_id"`
	Status      FileStatus    `json:"status,omitempty"`
	Filename    string        `json:"filename,omitempty"`
	Reason      phrase.Phrase `json:"reason,omitzero"` // why it was rejected
	ContentType string        `json:"content_type,omitempty"`
	Object      string        `json:"object,omitempty"`
	Thumbnail   string        `json:"thumbnail,omitempty"`
	Text        Text          `json:"text,omitzero"` // of a résumé; zero until it has been read
}

// Text is what came of reading a résumé.
type Text struct {
	Object  string        `json:"object,omitempty"`
	Partial bool          `json:"partial,omitempty"` // a limit cut it short
	Reason  phrase.Phrase `json:"reason,omitzero"`   // why there is none
}

// TextStatus says whether a file's words can be searched.
type TextStatus string

// The statuses of a file's text.
const (
	TextPending TextStatus = "pending"
	TextIndexed TextStatus = "indexed"
	TextNone    TextStatus = "none"
)

// Unread reports whether a résumé may have text that has not been read yet.
func (f File) Unread() bool {
	return f.UploadID != "" && f.Status != Rejected && f.Text.Object == "" && !f.Textless()
}

// Textless reports whether a résumé was read and gave no text, as a scan does.
func (f File) Textless() bool { return f.Text.Reason.Format != "" }

// Objects returns the keys of the file's published objects.
func (f File) Objects() []string {
	return strings.Fields(f.Object + " " + f.Thumbnail + " " + f.Text.Object)
}
