package spreadsheet

import (
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
)

// The events that start an import or an export. The import or export takes the event's id.
var (
	ImportRequested    = &outbox.Topic[files.OfUpload]{Name: application.WasImported.Name}
	ExportRequested    = &outbox.Topic[outbox.None]{Name: "export.requested"}
	SelectionRequested = &outbox.Topic[outbox.None]{Name: "export.selected"}
)

// An import reads its whole file, registers it a part at a time, and cleans up. An export writes its file. The
// files that either leaves for download expire a day later.
var (
	ReadFile = outbox.Kind[files.OfUpload]{Spec: outbox.Spec{
		Name: "import", Queue: hiring.ImportsQueue, Cleanup: &EndImport.Spec, Label: phrase.New("Read an import's file"),
	}}
	RegisterPart = outbox.Kind[files.OfUpload]{Spec: outbox.Spec{
		Name: "import_part", Queue: hiring.ImportsQueue, Cleanup: &EndImport.Spec, Label: phrase.New("Register imported rows"),
	}}
	EndImport = outbox.Kind[files.OfUpload]{Spec: outbox.Spec{
		Name: "import_cleanup", Queue: hiring.ImportsQueue, Essential: true, Label: phrase.New("Remove an import's files"),
	}}
	WriteExport = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "export", Queue: hiring.ImportsQueue, Cleanup: &Expiry.Spec, Label: phrase.New("Write an export"),
	}}
	// WriteSelection writes only the selected applicants, where WriteExport writes a whole posting.
	WriteSelection = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "export_selection", Queue: hiring.ImportsQueue, Cleanup: &Expiry.Spec, Label: phrase.New("Write an export"),
	}}
	PartsExpiry = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "export_parts_expiry", Queue: hiring.ImportsQueue, Essential: true, Label: phrase.New("Remove an export's file"),
	}}
	Expiry = outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "export_expiry", Queue: hiring.ImportsQueue, Essential: true, Label: phrase.New("Remove an export's file"),
	}}
)

// ExpireAfter returns the effect that removes, a day from now, the files that an earlier effect left for download.
func ExpireAfter(earlier *outbox.Row, now time.Time) *outbox.Row {
	return Expiry.Then(earlier, outbox.None{}, now).At(now.Add(job.FileLife))
}
