package blob

import (
	"path"
	"strconv"
)

// The top folders of the bucket. The template's policies and lifecycle rules name them.
const (
	StagedFolder    = "staging/"
	PublishedFolder = "files/"
	ImportsFolder   = "imports/"
	ExportsFolder   = "exports/"
)

// Staged is where a browser sends an upload.
func Staged(companyID, uploadID string) string { return StagedFolder + companyID + "/" + uploadID }

// FilesOf is the folder of an applicant's published objects.
func FilesOf(companyID, applicantID string) string {
	return PublishedFolder + companyID + "/" + applicantID + "/"
}

// Published is one object of an applicant's file. Each attempt has keys of its own, so
// that undoing one never touches another's.
func Published(companyID, applicantID, kind string, attempt int, name string) string {
	return FilesOf(companyID, applicantID) + path.Join(kind, strconv.Itoa(attempt), name)
}

// PartsOf is the folder of an import's checked rows.
func PartsOf(companyID, importID string) string {
	return ImportsFolder + companyID + "/" + importID + "/"
}

// Part is the nth part that an attempt made of an import's file.
func Part(companyID, importID string, attempt, n int) string {
	return PartsOf(companyID, importID) + strconv.Itoa(attempt) + "/" + strconv.Itoa(n) + ".json"
}

// OutputsOf is the folder of what an export or an import wrote for people to fetch.
func OutputsOf(companyID, id string) string { return ExportsFolder + companyID + "/" + id + "/" }

// Exported is an export's file.
func Exported(companyID, exportID string) string {
	return OutputsOf(companyID, exportID) + "applicants"
}

// Problems is the full list of an import's problems.
func Problems(companyID, importID string) string { return OutputsOf(companyID, importID) + "problems" }

// Preview is the first rows of an import's dry run.
func Preview(companyID, importID string) string { return OutputsOf(companyID, importID) + "preview" }
