package spreadsheet

import (
	"strconv"
	"strings"

	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
)

var (
	ImportType = &table.Type[Import]{Name: "import"}
	ReportType = &table.Type[Report]{Name: "report"}
	ExportType = &table.Type[Export]{Name: "export"}

	MappingsType = &table.Type[Mappings]{Name: "import_mappings"}
)

func ImportItem(companyID, id string) table.Item[Import] {
	return ImportType.At(job.Partition(companyID, id), "import")
}

// ReportItem says how an import's file was understood.
func ReportItem(companyID, importID string) table.Item[Report] {
	return ReportType.At(job.Partition(companyID, importID), "report")
}

func ExportItem(companyID, id string) table.Item[Export] {
	return ExportType.At(job.Partition(companyID, id), "export")
}

// MappingsItem is in its posting's partition, and so is erased with that.
func MappingsItem(postingID string) table.Item[Mappings] {
	return MappingsType.At(posting.Partition(postingID), "import_mappings")
}

// The folders of the bucket. The template's policies and lifecycle rules name them.
const (
	ImportsFolder = "imports/"
	ExportsFolder = "exports/"
)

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

// FindingsOf is an import's [Findings].
func FindingsOf(companyID, importID string) string {
	return OutputsOf(companyID, importID) + "findings"
}

// Matches is the files that an attempt found for each row.
func Matches(companyID, importID string, attempt int) string {
	return PartsOf(companyID, importID) + strconv.Itoa(attempt) + "/matches.json"
}

func ExportedFiles(companyID, exportID string) string {
	return OutputsOf(companyID, exportID) + "files"
}

// UnpackedID is the id of the upload that an import makes of a file in its ZIP. Every attempt gives the same id,
// so a retry leaves no stray upload. It is as hard to guess as the ZIP's id.
func (im *Import) UnpackedID(entry int) string {
	return im.ID + "-" + ident.Hash(im.FilesID, strconv.Itoa(entry))
}

// UnpackedBy returns the id of the import that made an upload, or "" if none did.
func UnpackedBy(uploadID string) string {
	if importID, _, has := strings.Cut(uploadID, "-"); has && ident.Sortable(importID) {
		return importID
	}
	return ""
}
