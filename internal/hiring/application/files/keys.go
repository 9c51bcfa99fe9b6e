// Package files takes an applicant's photo, résumé or attachment from the upload folder to its record, and
// gives links to it.
//
// S3 joins no transaction. An attempt writes objects under keys of its own and then records
// them, or undoes them. The effect's row is the intent: however it ends, it owes a clean-up,
// which removes the incoming file and whatever an attempt left behind.
package files

import (
	"path"
	"strconv"

	"jiwon/internal/platform/table"
)

// The folders of the bucket that hold uploads. The template's policies and lifecycle rules name them.
const (
	IncomingFolder  = "staging/"
	PublishedFolder = "files/"
)

// Incoming is where a browser sends an upload.
func Incoming(companyID, uploadID string) string { return IncomingFolder + companyID + "/" + uploadID }

// FolderOf is an applicant's own. Whatever a feature keeps there is erased with the applicant.
func FolderOf(companyID, applicantID string) string {
	return PublishedFolder + companyID + "/" + applicantID + "/"
}

// Published is the folder of an applicant's file. Each attempt has one of its own, so
// that undoing one never touches another's.
func Published(companyID, applicantID, kind string, attempt int) string {
	return FolderOf(companyID, applicantID) + path.Join(kind, strconv.Itoa(attempt)) + "/"
}

// TextOf is where the text of a published upload is or, for "", the folder of all. Every attempt would write the same.
func TextOf(companyID, applicantID, uploadID string) string {
	return FolderOf(companyID, applicantID) + "text/" + uploadID
}

// UploadType is the type of an upload.
var UploadType = &table.Type[Upload]{Name: "upload"}

// UploadItem is a file on its way in.
func UploadItem(companyID, id string) table.Item[Upload] {
	return UploadType.At(table.Partition("upload", companyID, id), "upload")
}
