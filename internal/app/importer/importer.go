// Package importer builds the function that reads and writes spreadsheets.
package importer

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/transfer"
	"jiwon/internal/hiring/transfer/exporting"
	"jiwon/internal/hiring/transfer/importing"
)

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	env := f.Hiring()
	importer, exporter := importing.Importer{Env: env}, exporting.Exporter{Env: env}
	return worker.Build(f, 1,
		transfer.ReadFile.Call(importer.Read),
		transfer.RegisterPart.Call(importer.Register),
		transfer.EndImport.Call(importer.Cleanup),
		transfer.WriteExport.Call(exporter.Write),
		transfer.WriteSelection.Call(exporter.Write),
		transfer.Expiry.Call(exporter.Expire),
	)
}
