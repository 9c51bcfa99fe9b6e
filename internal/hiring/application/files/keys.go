// Package files takes an applicant's photo, résumé or attachment from the upload folder to its record, and gives links
// to it.
//
// S3 cannot join a transaction. So each attempt writes objects under its own keys, and then records or deletes them.
// However the effect ends, it enqueues a clean-up, which removes the incoming file and anything that an attempt left
// behind.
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

// FolderOf returns an applicant's folder. Everything in it is erased with the applicant.
func FolderOf(companyID, applicantID string) string {
	return PublishedFolder + companyID + "/" + applicantID + "/"
}

// Published is the folder of an applicant's file. Each attempt has one of its own, so
// that undoing one never touches another's.
func Published(companyID, applicantID, kind string, attempt int) string {
	return FolderOf(companyID, applicantID) + path.Join(kind, strconv.Itoa(attempt)) + "/"
}

// TextOf returns the key of an upload's extracted text or, for "", the folder of all texts. Attempts share the key,
// since they write the same text.
func TextOf(companyID, applicantID, uploadID string) string {
	return FolderOf(companyID, applicantID) + "text/" + uploadID
}

var UploadType = &table.Type[Upload]{Name: "upload"}

func UploadItem(companyID, id string) table.Item[Upload] {
	return UploadType.At(table.Partition("upload", companyID, id), "upload")
}
