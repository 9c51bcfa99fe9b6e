// Package importer builds the function that reads and writes spreadsheets.
package importer

import (
	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/reports/spreadsheet/exporting"
	"jiwon/internal/hiring/reports/spreadsheet/importing"
	"jiwon/internal/outbox"
)

func Build(f app.Function) (any, error) { return worker.Build(f, 1, Handlers(f)...) }

func Handlers(f app.Function) []outbox.Handler {
	env := f.Hiring()
	importer, exporter := importing.Importer{Env: env}, exporting.Exporter{Env: env}
	return []outbox.Handler{
		spreadsheet.ReadFile.Call(importer.Read),
		spreadsheet.RegisterPart.Call(importer.Register),
		spreadsheet.EndImport.Call(importer.Cleanup),
		spreadsheet.WriteExport.Call(exporter.Write),
		spreadsheet.WriteSelection.Call(exporter.Write),
		spreadsheet.Expiry.Call(exporter.Expire),
		spreadsheet.PartsExpiry.Call(exporter.RemoveParts),
	}
}
