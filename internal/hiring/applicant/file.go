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
}

// Objects returns the keys of the file's published objects.
func (f File) Objects() []string { return strings.Fields(f.Object + " " + f.Thumbnail) }
