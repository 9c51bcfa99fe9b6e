// Package combined builds the function that does the work of bookkeeping, image and importer in a small account,
// so that one queue serves all three.
package combined

import (
	"slices"

	"jiwon/internal/app"
	"jiwon/internal/app/bookkeeping"
	"jiwon/internal/app/image"
	"jiwon/internal/app/importer"
	"jiwon/internal/app/worker"
)

func Build(f app.Function) (any, error) {
	return worker.Build(f, 1, slices.Concat(bookkeeping.Handlers(f), image.Handlers(f), importer.Handlers(f))...)
}
